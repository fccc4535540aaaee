//! What two of our departures from the paper are worth.

use anyhow::Result;
use ebl::glyph::{Alignment, Explainer, Method, Trainer};

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::Table;

pub(super) fn run(set: &Handwriting) -> Result<Finding> {
    let [kernel, explained] =
        [Method::FeatureKernel, Method::EaSvm].map(|method| Trainer::new().method(method));
    let variants = [
        ("feature-kernel, uncentred alignment", kernel.clone().alignment(Alignment::Uncentred)),
        ("feature-kernel, Hough explanations", kernel.explainer(Explainer::Hough)),
        ("ea-svm, Hough explanations", explained.explainer(Explainer::Hough)),
    ];
    let n = set.sizes[1];
    let mut table = Table::new(["error, %".to_owned(), format!("n = {n}")]);
    for (name, trainer) in variants {
        table.row(name, [set.errors(&trainer, &set.pairs, n, 3)?]);
    }
    let method = "The pairs and draws of the learning curves, with the paper's alignment in place of the centred one, \
        or its plain explanation by extracted strokes in place of the elastic one.";
    Ok(Finding::new(format!("The paper to the letter: {}", set.name), method).table(table))
}
