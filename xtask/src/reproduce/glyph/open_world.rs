//! Classes that a model does not have: telling them from its own, and learning one more.

use std::path::Path;

use anyhow::Result;
use ebl::glyph::{Class, Prediction, Trainer};
use ebl::io::glyph::{Options, read_dataset};
use ebl::metrics::area_under_curve;
use ebl::progress::UNOBSERVED;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::{Spread, Table};

const SAMPLES: usize = 5;

/// An alphabet without prototypes, tested on the writers that a model does not learn from.
pub(super) fn alphabet(folder: &Path, name: &'static str) -> Result<Handwriting> {
    let classes = read_dataset(folder, &Options::new())?.classes().to_vec();
    let later =
        |class: &Class| Class::new(class.name()).with_samples(class.samples()[SAMPLES..].to_vec());
    let tests = Some(classes.iter().map(later).collect());
    Ok(Handwriting {
        name,
        classes,
        tests,
        pairs: Vec::new(),
        sizes: [SAMPLES; 3],
        is_chinese: false,
    })
}

pub(super) fn outliers(sets: &[&Handwriting]) -> Result<Finding> {
    let mut table = Table::new([
        "classes",
        "area: known",
        "area: best probability",
        "own glyphs lost, %",
        "outliers refused, %",
    ]);
    let (mut least_lead, mut most_lost) = (f64::INFINITY, 0.0_f64);
    for set in sets {
        let half = set.classes.len() / 2;
        let recogniser = set.train(&Trainer::new(), &Vec::from_iter(0..half), SAMPLES, 0)?;
        let (own, others) = set.tests.as_ref().unwrap_or(&set.classes).split_at(half);
        let answers = [own, others].map(|classes| {
            Vec::from_iter(classes.iter().flat_map(|class| recogniser.predict(class.samples())))
        });
        let area = |score: fn(&Prediction) -> f64| {
            let [own, others] =
                answers.each_ref().map(|answers| Vec::from_iter(answers.iter().map(score)));
            area_under_curve(&own, &others).unwrap_or(0.0)
        };
        let (known, plain) =
            (area(|answer| answer.known.unwrap_or(0.0)), area(Prediction::probability));
        let [lost, refused] = answers.each_ref().map(|answers| {
            100.0 * Spread::of(answers.iter().map(|answer| f64::from(answer.is_outlier()))).mean
        });
        table.row(set.script(), [known, plain, lost, refused]);
        (least_lead, most_lost) = (least_lead.min(known - plain), most_lost.max(lost));
    }
    let method = format!(
        "A model learns the first half of the classes from {SAMPLES} samples each, and the other half are outliers. \
         An area is that under the ROC curve."
    );
    Ok(Finding::new("None of these", method)
        .table(table)
        .claim(
            "known finds outliers better than the best probability does",
            format!("its least lead is {least_lead:.3}"),
            least_lead > 0.0,
        )
        .claim(
            "It loses at most a tenth of the model's own glyphs",
            format!("at most {most_lost:.1} %"),
            most_lost <= 10.0,
        ))
}

pub(super) fn one_more_class(set: &Handwriting) -> Result<Finding> {
    let (trainer, all, tests) = (
        Trainer::new(),
        Vec::from_iter(0..set.classes.len()),
        set.tests.as_ref().unwrap_or(&set.classes),
    );
    let afresh = 100.0 * set.train(&trainer, &all, SAMPLES, 0)?.evaluate(tests)?.error();
    let updated = |&new: &usize| -> Result<f64> {
        let old = set.train(
            &trainer,
            &Vec::from_iter(all.iter().copied().filter(|&class| class != new)),
            SAMPLES,
            0,
        )?;
        let recogniser =
            trainer.update(&old, &set.part(&[new], |_| 0..SAMPLES), &[], UNOBSERVED)?;
        Ok(100.0 * recogniser.evaluate(tests)?.error())
    };
    let updated = Spread::of(all.iter().step_by(5).map(updated).collect::<Result<Vec<_>>>()?);
    let method = format!(
        "Every fifth class in turn is left out of training, and then added by an update; {SAMPLES} samples a class."
    );
    Ok(Finding::new(format!("Adding a class: {}", set.script()), method).claim(
        "The update is within 1 point of training afresh",
        format!("{updated} % against {afresh:.1} %"),
        updated.mean <= afresh + 1.0,
    ))
}
