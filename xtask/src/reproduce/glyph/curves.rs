//! Claim 2: learning curves.

use anyhow::Result;
use ebl::glyph::{Method, Trainer};
use ebl::report::Plot;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::{Spread, Table};

pub(super) fn run(set: &Handwriting, quick: bool) -> Result<Finding> {
    let sizes: &[usize] = match (set.is_chinese, quick) {
        (true, _) => &[5, 20, 100],
        (false, false) => &[2, 5, 20],
        (false, true) => &[2, 10],
    };
    let pairs = if quick { &set.pairs[..2] } else { &set.pairs[..] };
    let mut table = Table::new(
        ["error, %".to_owned()].into_iter().chain(sizes.iter().map(|n| format!("n = {n}"))),
    );
    let (mut plot, mut curves) =
        (Plot::new("samples of each class", "error, %", sizes), Vec::new());
    for method in [Method::Svm, Method::FeatureKernel, Method::EaSvm, Method::Auto] {
        let draws = if !set.is_chinese && method == Method::Auto { 1 } else { 3 };
        let errors =
            sizes.iter().map(|&n| set.errors(&Trainer::new().method(method), pairs, n, draws));
        let curve: Vec<Spread> = errors.collect::<Result<_>>()?;
        plot.curve(&method.to_string(), curve.iter().map(|error| (error.mean, error.deviation)));
        table.row(method, curve.clone());
        curves.push(curve);
    }
    let gains = |own: usize, other: usize| {
        Vec::from_iter(
            curves[other].iter().zip(&curves[own]).map(|(other, own)| other.mean - own.mean),
        )
    };
    let listed = |gains: &[f64]| {
        gains.iter().map(|gain| format!("{gain:.1}")).collect::<Vec<_>>().join(", ")
    };
    let all_above_zero = |gains: &[f64]| gains.iter().all(|&gain| gain > 0.0);
    let method = format!(
        "The mean error over the pairs {}, each trained alone, on up to three draws of n samples. In the paper's Figure 4 \
         the feature kernel lies below the polynomial kernel throughout.",
        set.names(pairs)
    );
    Ok(Finding::new(format!("Learning curves: {}", set.name), method)
        .figures([plot.figure("The bands reach one standard deviation over the draws.")?])
        .table(table)
        .claim_if(
            set.is_chinese,
            "The feature kernel's curve lies below the polynomial kernel's",
            format!("it gains {} points", listed(&gains(1, 0))),
            all_above_zero(&gains(1, 0)),
        )
        .claim(
            "The default's curve lies below all three",
            format!("it gains {} points on the feature kernel", listed(&gains(3, 1))),
            (0..3).all(|other| all_above_zero(&gains(3, other))),
        ))
}
