//! Reading whole pages and forms.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ebl::glyph::{Class, Entry, Glyph, Recogniser, Trainer};
use ebl::io::glyph::{Images, Options, read_dataset};
use ebl::io::read_image;
use ebl::metrics::edit_distance;
use ebl::page::Cutter;
use ebl::progress::UNOBSERVED;

use crate::reproduce::Finding;
use crate::table::{Spread, Table};

const KINDS: [&str; 5] = ["plain", "ruled", "squared", "boxes", "photo"];

fn model(samples: PathBuf, prototypes: Option<PathBuf>, each: usize) -> Result<Recogniser> {
    let options = prototypes.into_iter().fold(Options::new().per_class(each), Options::prototypes);
    Ok(read_dataset(samples, &options)?.fit(&Trainer::new())?)
}

/// The edit distance from what was read to the transcript beside the photo, in % of its labels.
fn error(recogniser: &Recogniser, photo: &Path, cutter: Cutter) -> Result<f64> {
    let lines = recogniser.read_page(&read_image(photo)?, &cutter)?;
    let name = |entry: &Entry| Some(entry.prediction.as_ref()?.class_name().to_owned());
    let read = Vec::from_iter(lines.iter().flatten().filter_map(name));
    let truth = std::fs::read_to_string(photo.with_extension("txt"))?;
    let truth = Vec::from_iter(truth.split_whitespace().map(String::from));
    Ok(100.0 * edit_distance(&read, &truth) as f64 / truth.len() as f64)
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
            fraktur(&data.join("documents/fraktur"))?,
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

/// Print, from the true boxes of one page and the samples of another.
fn fraktur(folder: &Path) -> Result<Finding> {
    // A folder such as U+017F_U+0069 stands for those characters.
    let character =
        |point: &str| char::from_u32(u32::from_str_radix(point.strip_prefix("U+")?, 16).ok()?);
    let spelt = |name: &String| {
        name.split('_').map(character).collect::<Option<String>>().unwrap_or(name.clone())
    };
    let (recogniser, page) =
        (model(folder.join("samples"), None, 5)?, read_image(&folder.join("p0020.png"))?);
    let (names, mut classes) = (Vec::from_iter(recogniser.classes().iter().map(spelt)), Vec::new());
    for line in std::fs::read_to_string(folder.join("p0020.boxes.csv"))?.lines().skip(1) {
        let [_, _, x, y, width, height, label] = Vec::from_iter(line.splitn(7, ','))[..] else {
            bail!("a row is short")
        };
        if let Some(class) = names.iter().position(|name| name == label.trim_matches('"')) {
            let [x, y, width, height] = [x, y, width, height].map(str::parse::<u32>);
            let glyph = Glyph::new(&page.crop_imm(
                x?.saturating_sub(1),
                y?.saturating_sub(1),
                width? + 2,
                height? + 2,
            ));
            classes.push(Class::new(&recogniser.classes()[class]).with_samples(glyph));
        }
    }
    let scores = recogniser.evaluate(&classes)?;
    let (error, count) = (100.0 * scores.error(), scores.confusion().count());
    let method = "A book of 1784: up to five samples a class from one page, and the glyphs of those classes on another, cut at their true boxes with a margin of one pixel, as the samples are.";
    Ok(Finding::new("Fraktur", method).claim(
        "At most 2.6 % are misread",
        format!("{error:.2} % of {count}"),
        error <= 2.6,
    ))
}
