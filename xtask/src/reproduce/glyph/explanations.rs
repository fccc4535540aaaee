//! When explanations help EA-SVM.

use anyhow::Result;
use ebl::glyph::{Method, Trainer, experiment};
use ebl::report::Plot;

use super::handwriting::{Handwriting, mean_errors};
use crate::reproduce::Finding;
use crate::reproduce::claims::{BETTER_KNOWLEDGE, DIFFICULTY, WRONG_KNOWLEDGE};
use crate::table::{Table, listed};

const DRAWS: usize = 5;

pub(super) fn difficulty(set: &Handwriting) -> Result<Finding> {
    const SAMPLES: usize = 5;
    let pairs = set.closest_first(0..set.classes.len());
    let errors = |pairs: &[Vec<usize>]| -> Result<_> {
        let [plain, explained] = [Method::Svm, Method::EaSvm]
            .map(|method| set.errors(&Trainer::new().method(method), pairs, SAMPLES, DRAWS));
        Ok([plain?, explained?])
    };
    let (hard, easy) = (errors(&pairs[..15])?, errors(&pairs[pairs.len() - 15..])?);
    let mut table = Table::new(["error, %", "svm", "ea-svm"]);
    table.row("the 15 closest pairs", hard);
    table.row("the 15 farthest pairs", easy);
    let method = format!(
        "All pairs of classes are ranked by the distance between their mean images, and trained on {DRAWS} draws of {SAMPLES} samples."
    );
    let measured = format!(
        "hard pairs go from {} to {} %, easy ones from {} to {} %",
        hard[0], hard[1], easy[0], easy[1]
    );
    let [hard, easy] = [hard, easy].map(|[plain, explained]| plain.mean - explained.mean);
    let finding = Finding::new(format!("Hard and easy pairs: {}", set.name), method).table(table);
    Ok(finding.tests(&DIFFICULTY, set.name, measured, hard > easy.max(0.0)))
}

pub(super) fn corruption(set: &Handwriting) -> Result<Finding> {
    const WRONG: [u8; 4] = [0, 25, 50, 100];
    let n = set.sizes[2].min(20);
    let plain = set.errors(&Trainer::new().method(Method::Svm), &set.pairs, n, DRAWS)?;
    let mut table = Table::new(["explanations", "error, %", "median Q"]);
    table.row("none (svm)", [plain.to_string(), String::new()]);
    let (mut errors, mut confidences) = (Vec::new(), Vec::new());
    for wrong in WRONG {
        let trainer = experiment::corrupt_explanations(
            Trainer::new().method(Method::EaSvm),
            f64::from(wrong) / 100.0,
        );
        let trials = set.trials(&trainer, &set.pairs, n, DRAWS)?;
        let mut chosen = Vec::from_iter(trials.iter().flatten().map(|trial| trial.1));
        chosen.sort_by(f64::total_cmp);
        let (error, confidence) = (mean_errors(&trials), chosen[chosen.len() / 2]);
        table.row(format!("{wrong} % wrong"), [error.to_string(), confidence.to_string()]);
        errors.push(error);
        confidences.push(confidence);
    }
    let mut plot = Plot::new("share of each explanation that is wrong, %", "error, %", WRONG);
    plot.curve("svm", WRONG.map(|_| (plain.mean, plain.deviation)));
    plot.curve("ea-svm", errors.iter().map(|error| (error.mean, error.deviation)));
    let method = format!(
        "The confusable pairs, on {DRAWS} draws of {n} samples. In a random share of the image the explanation is \
         turned round: it keeps what does not matter, and drops what does."
    );
    let [right, quarter, half, wrong] = [0, 1, 2, 3].map(|index| errors[index].mean);
    Ok(Finding::new(format!("Corrupted explanations: {}", set.name), method)
        .figures([plot.figure("The bands reach one standard deviation over the draws.")?])
        .table(table)
        .tests(
            &BETTER_KNOWLEDGE,
            set.name,
            format!("{} %, where the SVM has {plain} %", listed(&errors[..3])),
            right < quarter.min(plain.mean) && quarter < half,
        )
        .tests(
            &WRONG_KNOWLEDGE,
            set.name,
            format!(
                "{} % against {plain} %, and the median Q goes from {} to {}",
                errors[3], confidences[0], confidences[3]
            ),
            wrong < plain.mean + 1.5 && confidences[3] < confidences[0],
        ))
}
