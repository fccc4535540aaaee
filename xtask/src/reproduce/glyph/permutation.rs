//! Claim 1: only a learner that knows of strokes cares where the pixels are.

use anyhow::Result;
use ebl::glyph::{Class, Method, Trainer, experiment};
use ebl::report::glyph::Sketch;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::Table;

const SAMPLES: usize = 3;

pub(super) fn run(digits: &Handwriting, quick: bool) -> Result<Finding> {
    let scrambled = |class: &Class| {
        let samples = class.samples().iter().map(|glyph| experiment::permuted(glyph, 1));
        Class::new(class.name()).with_samples(samples).with_prototypes(class.prototypes().to_vec())
    };
    let [classes, tests] =
        [&digits.classes, &digits.tests].map(|all| all.iter().map(scrambled).collect());
    let permuted = Handwriting { classes, tests, pairs: Vec::new(), ..*digits };
    let (task, draws) = ([vec![3, 6]], if quick { 3 } else { 10 });
    let (mut table, mut errors) = (Table::new(["error, %", "as written", "permuted"]), Vec::new());
    for method in [Method::Svm, Method::FeatureKernel, Method::EaSvm, Method::Auto] {
        let draws = if quick && method == Method::Auto { 1 } else { draws };
        let [plain, mixed] = [digits, &permuted]
            .map(|set| set.errors(&Trainer::new().method(method), &task, SAMPLES, draws));
        let both = [plain?, mixed?];
        table.row(method, both);
        errors.push(both.map(|spread| spread.mean));
    }
    let gains = [0, 1].map(|side| {
        errors[0][side] - errors[1..].iter().map(|errors| errors[side]).sum::<f64>() / 3.0
    });
    let mut figures = Vec::new();
    for (set, state) in [(digits, ""), (&permuted, ", permuted")] {
        for digit in [3, 3, 6, 6] {
            figures.push(
                Sketch::new(set.tests[digit].samples()[figures.len() % 2].image())
                    .figure(100, &format!("{digit}{state}"))?,
            );
        }
    }
    let method = format!(
        "3 against 6, from {SAMPLES} samples of each, over up to {draws} draws. One fixed permutation is applied to the pixels of \
         every image. The paper (Figure 1) says that the two problems are the same to a polynomial SVM."
    );
    Ok(Finding::new("Permuted pixels", method)
        .figures(figures)
        .table(table)
        .claim(
            "A permutation does not change the polynomial SVM",
            format!("{:.2} % against {:.2} %", errors[0][0], errors[0][1]),
            (errors[0][0] - errors[0][1]).abs() <= 0.1,
        )
        .claim(
            "The methods that use strokes lose their gain",
            format!(
                "their mean gain over the SVM goes from {:.1} to {:.1} points",
                gains[0], gains[1]
            ),
            gains[0] > 0.0 && gains[1] < 0.25 * gains[0],
        ))
}
