//! EA-SVM on a table: an explanation undoes a misleading feature.

use anyhow::Result;
use ebl::report::glyph::Sketch;
use ebl::svm::{Kernel, Samples, Svm, Vectors};

use super::{Finding, Options};
use crate::decoy::Digits;
use crate::table::{Spread, Table};

pub(super) fn run(options: &Options) -> Result<Vec<Finding>> {
    let folder = options
        .data
        .as_ref()
        .map_or_else(|| crate::in_project("fixtures/digits/idx"), |data| data.join("mnist"));
    let [train, test] =
        ["train", "t10k"].map(|part| Digits::first(crate::mnist(&folder, part), 10_000));
    let (train, test, seeds) = (train?, test?, if options.quick { 1 } else { 3 });
    let accuracy = |train: &Digits, test: &Digits, confidence: f64| -> Result<f64> {
        let samples = Samples::new(Vectors::from_dense(&train.rows)?, train.labels.clone())?;
        let samples =
            samples.with_explanations(Vectors::from_dense(&train.explanations().rows)?)?;
        let model = Svm::new(Kernel::rbf(0.02)).cost(10.0).confidence(confidence).fit(&samples)?;
        let test = Samples::new(Vectors::from_dense(&test.rows)?, test.labels.clone())?;
        Ok(100.0 * (1.0 - model.evaluate(&test).error()))
    };
    let misled = |confidence| -> Result<Spread> {
        let run = |seed: u64| {
            accuracy(&train.patched(true, 2 * seed), &test.patched(false, 2 * seed + 1), confidence)
        };
        Ok(Spread::of((0..seeds).map(run).collect::<Result<Vec<_>>>()?))
    };
    let (plain, explained, clean) =
        (misled(0.0)?, misled(1.0)?, Spread::of([accuracy(&train, &test, 0.0)?]));
    let mut table = Table::new(["machine", "right, %"]);
    table.row("SVM", [plain]);
    table.row("EA-SVM, Q = 1", [explained]);
    table.row("SVM, trained and tested on clean images", [clean]);
    let (lost, won) = (clean.mean - plain.mean, explained.mean - plain.mean);
    let shown = train.patched(true, 0);
    let picture = |(row, label): (&Vec<f32>, &usize)| {
        let image = image::GrayImage::from_fn(28, 28, |x, y| {
            [(255.0 * row[(28 * y + x) as usize]) as u8].into()
        });
        Sketch::new(&image).figure(100, &format!("a training {label}"))
    };
    let method = format!(
        "{} training and {} test digits; RBF, C = 10, γ = 0.02; seeds: {seeds}. In training, a 4 × 4 patch in one corner \
         has the shade 255 − 25·digit; in testing its shade is random. The explanation leaves the corners out.",
        train.rows.len(),
        test.rows.len()
    );
    Ok(vec![
        Finding::new("Decoy MNIST", method)
            .figures(
                shown
                    .rows
                    .iter()
                    .zip(&shown.labels)
                    .take(6)
                    .map(picture)
                    .collect::<Result<Vec<_>, _>>()?,
            )
            .table(table)
            .claim(
                "The patch misleads the plain SVM",
                format!("it loses {lost:.1} points"),
                lost > 3.0,
            )
            .claim(
                "EA-SVM wins back at least 80 % of that",
                format!("{:.0} %", 100.0 * won / lost),
                won >= 0.8 * lost,
            ),
    ])
}
