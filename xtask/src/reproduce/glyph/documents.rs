//! Real scans, read whole, beside Tesseract.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ebl::glyph::{Class, Glyph, Recogniser};
use ebl::io::read_image;
use ebl::metrics::edit_distance;
use ebl::page::Cutter;
use rayon::prelude::*;
use xshell::{Shell, cmd};

use super::pages::{model, read, transcript};
use crate::reproduce::Finding;
use crate::table::Table;

/// The cheques that are tested on. The samples were cut from those before them.
const CHEQUES: usize = 128;
/// An amount looks sure if the product of its digits' probabilities is above this.
const SURE: f64 = 0.9;

/// What was read from an image, and its truth.
type Reading = [Vec<String>; 2];

fn error(readings: &[Reading]) -> f64 {
    let sum = |count: fn(&Reading) -> usize| readings.iter().map(count).sum::<usize>() as f64;
    100.0 * sum(|[read, truth]| edit_distance(read, truth)) / sum(|[_, truth]| truth.len())
}

fn exact(readings: &[Reading]) -> f64 {
    100.0 * readings.iter().filter(|[read, truth]| read == truth).count() as f64
        / readings.len() as f64
}

fn characters(text: &str) -> Vec<String> {
    text.chars().filter(|letter| !letter.is_whitespace()).map(String::from).collect()
}

/// `None` if Tesseract or its model is not installed.
fn tesseract(image: &Path, settings: &str) -> Option<String> {
    let (shell, settings) = (Shell::new().ok()?, settings.split(' '));
    cmd!(shell, "tesseract {image} - {settings...}")
        .env("OMP_THREAD_LIMIT", "1")
        .ignore_stderr()
        .read()
        .ok()
}

fn cell(figure: Option<f64>) -> String {
    figure.map_or(String::new(), |figure| format!("{figure:.1}"))
}

pub(super) fn run(folder: &Path) -> Result<Finding> {
    let trained = |name: &str| model(folder.join(name).join("samples"), None, usize::MAX);
    let reading =
        |recogniser: &Recogniser, image: &str, truth: &str, cutter: Cutter| -> Result<Reading> {
            Ok([read(recogniser, &folder.join(image), cutter)?.0, transcript(&folder.join(truth))?])
        };
    let fraktur =
        [reading(&trained("fraktur")?, "fraktur/p0020.png", "fraktur/p0020.txt", Cutter::new())?];
    // Tesseract writes a ligature as its letters, and an umlaut as it is written today.
    let spelt = |text: &str| {
        let modern = [("ﬅ", "ſt"), ("aͤ", "ä"), ("oͤ", "ö"), ("uͤ", "ü"), ("⸗", "-")];
        characters(&modern.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new)))
    };
    let in_letters = |read: &str| error(&[[spelt(read), spelt(&fraktur[0][1].concat())]]);
    let their_fraktur =
        tesseract(&folder.join("fraktur/p0020.png"), "-l Fraktur").map(|text| in_letters(&text));

    let cipher = trained("copiale")?;
    let line = |line: usize| {
        let [image, truth] =
            ["png", "txt"].map(|ending| format!("copiale/lines/T2_{line:04}.{ending}"));
        reading(&cipher, &image, &truth, Cutter::new())
    };
    let copiale = error(&(0..10).map(line).collect::<Result<Vec<_>>>()?);

    let digits = trained("kannada")?;
    let sheets = |names: [&str; 2], cutter: Cutter| -> Result<f64> {
        let [first, second] = names.map(|name| {
            reading(&digits, &format!("kannada/{name}.png"), "kannada/sheet.txt", cutter)
        });
        Ok(error(&[first?, second?]))
    };
    let (unruled, ruled) =
        (sheets(["unruled-d1", "unruled-d2"], Cutter::new())?, ["ruled-p37", "ruled-p49"]);
    let Cheques { ours, theirs, sure } = cheques(&folder.join("cheques"))?;

    let mut table = Table::new(["symbol error, %", "ebl", "Tesseract"]);
    for (name, ours, theirs) in [
        ("Fraktur, the whole scan", error(&fraktur), None),
        (
            "the same in letters, with ligatures spelt out",
            in_letters(&fraktur[0][0].concat()),
            their_fraktur,
        ),
        ("Copiale", copiale, None),
        ("cheques", error(&ours), theirs.as_deref().map(error)),
        ("cheques: amounts exactly right", exact(&ours), theirs.as_deref().map(exact)),
        ("Kannada, unruled", unruled, None),
        ("Kannada, ruled, as lines", sheets(ruled, Cutter::new())?, None),
        ("Kannada, ruled, as grids", sheets(ruled, Cutter::new().grid(true))?, None),
    ] {
        table.row(name, [Some(ours), theirs].map(cell));
    }
    let (fraktur, right) = (error(&fraktur), exact(&ours));
    let method = "Each model learns the samples of its set, and the cheques' also the digits' drawings. The error is the edit distance over \
        the labels. Tesseract's column is empty unless it is installed, with its Fraktur model.";
    Ok(Finding::new("Real scans", method)
        .table(table)
        .claim(
            "At most 12 % of the Fraktur page is misread",
            format!("{fraktur:.1} %"),
            fraktur <= 12.0,
        )
        .claim("At most 17 % of the cipher is", format!("{copiale:.1} %"), copiale <= 17.0)
        .claim(
            "At most 8 % of the unruled Kannada sheets is",
            format!("{unruled:.1} %"),
            unruled <= 8.0,
        )
        .claim(
            "At least 55 % of the amounts are exactly right",
            format!("{right:.1} %"),
            right >= 55.0,
        )
        .claim(
            "So are nine in ten of those that look sure",
            format!("{:.1} % of {}", exact(&sure), sure.len()),
            exact(&sure) >= 90.0,
        ))
}

struct Cheques {
    ours: Vec<Reading>,
    theirs: Option<Vec<Reading>>,
    sure: Vec<Reading>,
}

fn cheques(folder: &Path) -> Result<Cheques> {
    let recogniser = model(
        folder.join("samples"),
        Some(crate::in_project("fixtures/digits/prototypes")),
        usize::MAX,
    )?;
    let table = std::fs::read_to_string(folder.join("amounts.csv"))?;
    let row = |line: &str| {
        line.split_once(',')
            .map(|(file, digits)| (folder.join("amounts").join(file), characters(digits)))
    };
    let amounts = table
        .lines()
        .rev()
        .take(CHEQUES)
        .map(row)
        .collect::<Option<Vec<_>>>()
        .context("a row is short")?;
    let (mut ours, mut sure) = (Vec::new(), Vec::new());
    for (image, truth) in &amounts {
        let (labels, probability) = read(&recogniser, image, Cutter::new())?;
        sure.extend((probability > SURE).then(|| [labels.clone(), truth.clone()]));
        ours.push([labels, truth.clone()]);
    }
    let settings = "--psm 7 -c tessedit_char_whitelist=0123456789";
    let theirs = amounts
        .par_iter()
        .map(|(image, truth)| Some([characters(&tesseract(image, settings)?), truth.clone()]))
        .collect();
    Ok(Cheques { ours, theirs, sure })
}

/// Print, from the true boxes of one page and the samples of another.
pub(super) fn boxed_fraktur(folder: &Path) -> Result<Finding> {
    let (recogniser, page) =
        (model(folder.join("samples"), None, 5)?, read_image(&folder.join("p0020.png"))?);
    let mut classes = Vec::new();
    for line in std::fs::read_to_string(folder.join("p0020.boxes.csv"))?.lines().skip(1) {
        let [_, _, x, y, width, height, label] = Vec::from_iter(line.splitn(7, ','))[..] else {
            bail!("a row is short")
        };
        if let Some(class) = recogniser.class(label.trim_matches('"')) {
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
    Ok(Finding::new("Fraktur from its true boxes", method).claim(
        "At most 2.6 % are misread",
        format!("{error:.2} % of {count}"),
        error <= 2.6,
    ))
}
