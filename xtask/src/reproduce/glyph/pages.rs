//! Reading whole pages and forms.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ebl::glyph::{Prediction, Recogniser, Trainer};
use ebl::io::glyph::{Images, Options, read_dataset};
use ebl::io::read_image;
use ebl::metrics::edit_distance;
use ebl::page::Cutter;
use ebl::progress::UNOBSERVED;
use ebl_files::names::composed;

use super::documents;
use crate::reproduce::Finding;
use crate::table::{Spread, Table};

const KINDS: [&str; 5] = ["plain", "ruled", "squared", "boxes", "photo"];

pub(super) fn model(
    samples: PathBuf,
    prototypes: Option<PathBuf>,
    each: usize,
) -> Result<Recogniser> {
    let options = prototypes.into_iter().fold(Options::new().per_class(each), Options::prototypes);
    Ok(read_dataset(samples, &options)?.fit(&Trainer::new())?)
}

/// The labels as `read` prints them, and the product of their probabilities.
pub(super) fn read(
    recogniser: &Recogniser,
    photo: &Path,
    cutter: Cutter,
) -> Result<(Vec<String>, f64)> {
    let lines = recogniser.read_page(&read_image(photo)?, &cutter)?;
    let predictions = || lines.iter().flatten().filter_map(|entry| entry.prediction.as_ref());
    let labels = predictions().map(|prediction| prediction.label().unwrap_or("?").to_owned());
    Ok((labels.collect(), predictions().map(Prediction::probability).product()))
}

pub(super) fn transcript(path: &Path) -> Result<Vec<String>> {
    Ok(std::fs::read_to_string(path)?.split_whitespace().map(composed).collect())
}

/// The edit distance from what was read to the transcript beside the photo, in % of its labels.
fn error(recogniser: &Recogniser, photo: &Path, cutter: Cutter) -> Result<f64> {
    let truth = transcript(&photo.with_extension("txt"))?;
    Ok(100.0 * edit_distance(&read(recogniser, photo, cutter)?.0, &truth) as f64
        / truth.len() as f64)
}

/// The error on the files from which a sheet was made, in %.
fn one_by_one(recogniser: &Recogniser, sheet: &Path, folder: &Path) -> Result<f64> {
    let table = std::fs::read_to_string(sheet.with_extension("csv"))?;
    let row = |line: &str| {
        let mut cells = line.rsplit(',');
        let (file, label) = (cells.next()?, cells.next()?);
        Some((label.to_owned(), folder.join(label).join(file)))
    };
    let (labels, files): (Vec<_>, Vec<_>) =
        table.lines().skip(1).map(row).collect::<Option<_>>().context("a row is short")?;
    let mut wrong = 0.0;
    for (answer, label) in
        Images::unlabelled(&files, drop).predict(recogniser, UNOBSERVED).zip(&labels)
    {
        wrong += f64::from(answer?.1.is_none_or(|prediction| prediction.class_name() != label));
    }
    Ok(100.0 * wrong / labels.len() as f64)
}

pub(crate) fn run(options: &crate::reproduce::Options) -> Result<Vec<Finding>> {
    let fixture = |path: &str| crate::in_project("fixtures").join(path);
    let digits = model(fixture("digits/train"), Some(fixture("digits/prototypes")), usize::MAX)?;
    let page = error(&digits, &fixture("pages/digits.jpg"), Cutter::new())?;
    let method = "The README's digit model reads the page in the fixtures. The error is the edit distance to its transcript.";
    let mut findings = vec![Finding::new("A photographed page", method).claim(
        "At most 8 % of it is misread",
        format!("{page:.1} %"),
        page <= 8.0,
    )];
    if let Some(data) = &options.data {
        findings.extend([
            documents::boxed_fraktur(&data.join("documents/fraktur"))?,
            documents::run(&data.join("documents"))?,
            forms(&data.join("forms"), &digits)?,
            sheets(data, digits)?,
        ]);
    }
    Ok(findings)
}

fn sheets(data: &Path, digits: Recogniser) -> Result<Finding> {
    let scripts = [
        ("digits", digits, crate::in_project("fixtures/digits/test")),
        ("greek", model(data.join("omniglot/greek"), None, 5)?, data.join("omniglot/greek")),
        (
            "hanzi",
            model(data.join("hanzi/train"), Some(data.join("hanzi/prototypes")), 5)?,
            data.join("hanzi/test"),
        ),
    ];
    let (mut table, mut excesses) =
        (Table::new(["error, %: the page / one by one"].into_iter().chain(KINDS)), Vec::new());
    for (script, recogniser, sources) in scripts {
        let mut cells = Vec::new();
        for kind in KINDS {
            let sheet = data.join(format!("sheets/{script}-{kind}.jpg"));
            let (page, alone) = (
                error(&recogniser, &sheet, Cutter::new())?,
                one_by_one(&recogniser, &sheet, &sources)?,
            );
            cells.push(format!("{page:.1} / {alone:.1}"));
            excesses.push(page - alone);
        }
        table.row(script, cells);
    }
    let (worst, mean) =
        (excesses.iter().copied().fold(f64::MIN, f64::max), Spread::of(excesses).mean);
    let method = "Each sheet is read as lines of writing. Beside its edit-distance error stands the error on the images \
        that it was made from. The Greek and the Chinese model have five samples a class.";
    Ok(Finding::new("Sheets of separate glyphs", method)
        .table(table)
        .claim(
            "A page adds at most 4 points of error, in the mean",
            format!("{mean:.1} points"),
            mean <= 4.0,
        )
        .claim_if(
            false,
            "It adds at most 1, and at most 4 on any sheet",
            format!("the worst adds {worst:.1}"),
            mean <= 1.0 && worst <= 4.0,
        ))
}

fn forms(folder: &Path, digits: &Recogniser) -> Result<Finding> {
    let grid = Cutter::new().grid(true);
    let [first, second] =
        ["sudoku-2002.jpg", "sudoku-2003.jpg"].map(|name| error(digits, &folder.join(name), grid));
    let (first, second) = (first?, second?);
    let rows = grid.cut(&read_image(&folder.join("persian-1.jpg"))?)?;
    let is_marker =
        |row: usize, column: usize| !(2..19).contains(&row) && !(2..12).contains(&column);
    let (mut cells, mut markers) = (0, 0);
    for (row, marks) in rows.iter().enumerate() {
        for (column, _) in marks.iter().enumerate().filter(|mark| mark.1.image.is_some()) {
            *(if is_marker(row, column) { &mut markers } else { &mut cells }) += 1;
        }
    }
    Ok(Finding::new(
        "Photographed forms",
        "Phone photographs, read as grids; the sudokus by the README's digit model.",
    )
    .claim(
        "At most 12 % of the sudokus' cells are misread",
        format!("{first:.1} and {second:.1} %"),
        first + second <= 24.0,
    )
    .claim(
        "At least 270 of the Persian form's 278 glyphs are found",
        format!("{cells}, and {markers} parts of markers"),
        (270..=278).contains(&cells),
    ))
}
