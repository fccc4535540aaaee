//! The default method: beside its peers, and without each of its parts.

use anyhow::Result;
use ebl::glyph::{Part, Trainer, experiment};

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::{Cell, Table};

pub(super) fn ablation(set: &Handwriting) -> Result<Finding> {
    const SAMPLES: usize = 5;
    let (name, draws) = (set.script(), if set.is_chinese { 3 } else { 1 });
    let parts = [
        ("samples rendered from prototypes", Part::RenderedSamples),
        ("the embedding", Part::Embedding),
        ("the gradients", Part::Gradients),
        ("the explanations", Part::Explanation),
    ];
    let whole = set.errors(&Trainer::new(), &set.all(), SAMPLES, draws)?;
    let (mut table, mut least) = (Table::new(["the default", "error, %"]), f64::INFINITY);
    table.row("whole", [whole]);
    for (name, part) in parts {
        let error =
            set.errors(&experiment::without(Trainer::new(), part), &set.all(), SAMPLES, draws)?;
        table.row(format!("without {name}"), [error]);
        least = least.min(error.mean - whole.mean);
    }
    let method = format!(
        "All {} classes from {SAMPLES} samples each, with one part left out at a time; draws: {draws}.",
        set.classes.len()
    );
    Ok(Finding::new(format!("What each part of the default is worth: {name}"), method)
        .table(table)
        .claim_if(
            set.is_chinese,
            "Every part lowers the error",
            format!("the least useful gains {least:.1} points"),
            least > 0.0,
        ))
}

pub(super) fn against_peers(hanzi: &Handwriting, mnist: &Handwriting) -> Result<Finding> {
    // Each row: n, and the errors recorded for an SVM on gradients and for the CNN.
    type Rows = &'static [(usize, Option<f64>, Option<f64>)];
    let tasks: [(&str, &Handwriting, Vec<Vec<usize>>, Rows); 3] = [
        (
            "Chinese pairs",
            hanzi,
            hanzi.pairs.clone(),
            &[
                (0, None, None),
                (5, Some(16.5), Some(5.3)),
                (20, Some(8.9), None),
                (100, Some(4.7), None),
            ],
        ),
        (
            "20 Chinese characters",
            hanzi,
            hanzi.all(),
            &[
                (0, None, None),
                (1, Some(57.3), None),
                (5, Some(26.0), Some(9.7)),
                (20, Some(14.5), Some(5.8)),
            ],
        ),
        (
            "MNIST",
            mnist,
            mnist.all(),
            &[
                (0, None, None),
                (1, Some(37.6), None),
                (5, Some(12.6), Some(3.6)),
                (30, Some(3.8), Some(1.9)),
            ],
        ),
    ];
    let (mut table, mut leads) =
        (Table::new(["error, %", "ebl", "SVM on gradients", "CNN"]), [Vec::new(), Vec::new()]);
    for (name, set, tasks, rows) in tasks {
        for &(n, svm, cnn) in rows {
            let error = set.errors(&Trainer::new(), &tasks, n, 3)?;
            let cell = |peer: Option<f64>| peer.map_or(Cell::from(""), Cell::from);
            table.row(format!("{name}, n = {n}"), [error.into(), cell(svm), cell(cnn)]);
            leads
                .iter_mut()
                .zip([svm, cnn])
                .for_each(|(leads, peer)| leads.extend(peer.map(|peer| peer - error.mean)));
        }
    }
    let wins = leads[1].iter().filter(|&&lead| lead > 0.0).count();
    let rows = format!("it leads in {wins} of {} rows", leads[1].len());
    let [svm, cnn] = leads.map(|leads| leads.into_iter().fold(f64::INFINITY, f64::min));
    let method = "The mean over three draws of n samples a class, on the whole test set. The peers are not run here: their \
        figures were recorded on the same draws, the CNN's (augmented, with rendered prototypes) on the first draw only.";
    Ok(Finding::new("The default beside its peers", method)
        .table(table)
        .claim(
            "It beats an SVM on gradient features",
            format!("its least lead is {svm:.1} points"),
            svm > 0.0,
        )
        .claim(
            "It is nowhere half a point behind the CNN",
            format!("its least lead is {cnn:.1} points"),
            cnn > -0.5,
        )
        .claim_if(false, "It beats the CNN everywhere", rows, cnn > 0.0))
}
