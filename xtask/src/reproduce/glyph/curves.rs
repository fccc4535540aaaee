//! Learning curves.

use anyhow::Result;
use ebl::glyph::{Method, Trainer};
use ebl::report::Plot;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::reproduce::claims::{EXPLANATIONS, FEATURE_KERNEL};
use crate::table::{Spread, Table, listed};

pub(super) fn run(set: &Handwriting, quick: bool) -> Result<Finding> {
    let sizes = &set.sizes[..if quick { 2 } else { 3 }];
    let mut table = Table::new(
        ["error, %".to_owned()].into_iter().chain(sizes.iter().map(|n| format!("n = {n}"))),
    );
    let mut plot = Plot::new("samples of each class", "error, %", sizes);
    let mut curve = |method: Method, draws: usize| -> Result<Vec<Spread>> {
        let trainer = Trainer::new().method(method);
        let curve: Vec<Spread> = sizes
            .iter()
            .map(|&n| set.errors(&trainer, &set.pairs, n, draws))
            .collect::<Result<_>>()?;
        plot.curve(&method.to_string(), curve.iter().map(|error| (error.mean, error.deviation)));
        table.row(method, curve.clone());
        Ok(curve)
    };
    let [plain, kernel, explained] =
        [curve(Method::Svm, 3)?, curve(Method::FeatureKernel, 3)?, curve(Method::EaSvm, 3)?];
    // The default takes a second for each pair.
    let default = (!quick && set.pairs.len() <= 10)
        .then(|| curve(Method::Auto, if set.is_chinese { 3 } else { 1 }))
        .transpose()?;

    let is_below = |own: &[Spread], other: &[Spread]| {
        own.iter().zip(other).all(|(own, other)| own.mean < other.mean)
    };
    let beside = |own: &[Spread]| {
        let each = |((n, own), plain)| format!("n = {n}: {own} against {plain} %");
        Vec::from_iter(sizes.iter().zip(own).zip(&plain).map(each)).join("; ")
    };
    let method = format!(
        "The mean error over {} pairs, each trained alone, on up to three draws of n samples: {}.",
        set.pairs.len(),
        set.names(&set.pairs)
    );
    let finding = Finding::new(format!("Learning curves: {}", set.name), method)
        .figures([plot.figure("The bands reach one standard deviation over the draws.")?])
        .table(table)
        .tests(&FEATURE_KERNEL, set.name, beside(&kernel), is_below(&kernel, &plain))
        .tests(&EXPLANATIONS, set.name, beside(&explained), is_below(&explained, &plain));
    let Some(default) = default else { return Ok(finding) };
    let is_best = [&plain, &kernel, &explained].iter().all(|other| is_below(&default, other));
    Ok(finding.claim(
        "The default's curve lies below all three",
        format!("{} %", listed(&default)),
        is_best,
    ))
}
