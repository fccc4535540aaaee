//! Only a learner that knows of strokes cares where the pixels are.

use anyhow::Result;
use ebl::glyph::{Class, Method, Trainer, experiment};
use ebl::report::glyph::Sketch;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::reproduce::claims::PERMUTATION;
use crate::table::Table;

const SAMPLES: usize = 3;

pub(super) fn run(digits: &Handwriting) -> Result<Finding> {
    let scrambled = |class: &Class| {
        let samples = class.samples().iter().map(|glyph| experiment::permuted(glyph, 1));
        Class::new(class.name()).with_samples(samples).with_prototypes(class.prototypes().to_vec())
    };
    let all = |classes: &Vec<Class>| classes.iter().map(scrambled).collect();
    let (classes, tests) = (all(&digits.classes), digits.tests.as_ref().map(all));
    let permuted = Handwriting { classes, tests, pairs: Vec::new(), ..*digits };
    let (task, draws) = ([vec![3, 6]], 10);
    let (mut table, mut errors) = (Table::new(["error, %", "as written", "permuted"]), Vec::new());
    for method in [Method::Svm, Method::FeatureKernel, Method::EaSvm] {
        let [plain, mixed] = [digits, &permuted]
            .map(|set| set.errors(&Trainer::new().method(method), &task, SAMPLES, draws));
        let both = [plain?, mixed?];
        table.row(method, both);
        errors.push(both);
    }
    let gains = [0, 1]
        .map(|side| errors[0][side].mean - 0.5 * (errors[1][side].mean + errors[2][side].mean));
    let mut figures = Vec::new();
    for (set, state) in [(digits, ""), (&permuted, ", permuted")] {
        for digit in [3, 3, 6, 6] {
            figures.push(
                Sketch::new(set.classes[digit].samples()[figures.len() % 2].image())
                    .figure(100, &format!("{digit}{state}"))?,
            );
        }
    }
    let method = format!(
        "3 against 6, from {SAMPLES} samples of each, over {draws} draws. One fixed permutation is applied to the pixels of \
         every image."
    );
    let [plain, mixed] = errors[0];
    let measured = format!(
        "the SVM has {plain} and {mixed} %; the gain goes from {:.1} to {:.1} points",
        gains[0], gains[1]
    );
    let holds =
        (plain.mean - mixed.mean).abs() <= 0.1 && gains[0] > 0.0 && gains[1] < 0.25 * gains[0];
    let finding = Finding::new("Permuted pixels", method).figures(figures).table(table);
    Ok(finding.tests(&PERMUTATION, digits.name, measured, holds))
}
