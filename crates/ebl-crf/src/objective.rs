//! The negative log-likelihood of the examples (equations 2 and 7) and its gradient (5, 6 and 8).
//!
//! Every kind of example is the same ratio: the labellings that agree with what it gives, over
//! all scenes and labellings. The gradient is the difference of the two expected feature counts.

use nalgebra::{DMatrix, DMatrixViewMut};
use rayon::prelude::*;

use crate::field::Field;
use crate::semiring::scene_shares;
use crate::weights::Layout;
use crate::{Example, Knowledge};

/// A scene less probable than this is left out of the gradient, which saves most outward sweeps.
const NEGLIGIBLE: f64 = 1e-8;

/// The sum is cut into this many parts whatever the thread count, so its rounding never changes.
const PARTS: usize = 16;

/// Adds up the value and the gradient that `term` gives for each item, in parallel.
pub(crate) fn sum_over<T: Sync>(
    items: &[T],
    length: usize,
    term: impl Fn(&T, &mut [f64]) -> f64 + Sync,
) -> (f64, Vec<f64>) {
    let part = |items: &[T]| {
        let mut gradient = vec![0.0; length];
        (items.iter().map(|item| term(item, &mut gradient)).sum::<f64>(), gradient)
    };
    let parts: Vec<_> = items.par_chunks(items.len().div_ceil(PARTS).max(1)).map(part).collect();
    parts.into_iter().fold((0.0, vec![0.0; length]), |(sum, mut total), (value, gradient)| {
        total.iter_mut().zip(gradient).for_each(|(total, value)| *total += value);
        (sum + value, total)
    })
}

/// Where the allowed labels enter the likelihood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraints {
    /// Nowhere: the paper's models ML and MUL.
    Ignored,
    /// In the numerator alone, as equation 7 is printed: the paper's model MULSC.
    Numerator,
    /// In the denominator too, which normalises over the allowed labellings only.
    Everywhere,
}

pub(crate) struct Likelihood<'a> {
    pub knowledge: &'a Knowledge,
    pub layout: Layout,
    pub constraints: Constraints,
}

impl Likelihood<'_> {
    pub(crate) fn evaluate(&self, weights: &[f64], examples: &[Example]) -> (f64, Vec<f64>) {
        sum_over(examples, weights.len(), |example, gradient| self.term(weights, example, gradient))
    }

    fn term(&self, weights: &[f64], example: &Example, gradient: &mut [f64]) -> f64 {
        let (layout, regions) = (self.layout, &example.regions);
        let every: Vec<usize> = (0..layout.labels).collect();
        let scores = layout.scores(weights, regions);
        let field = |scene: usize, constrained: bool, known: &[Option<usize>]| {
            let labels = if constrained { self.knowledge.allowed(scene) } else { &every };
            layout.field(weights, &scores, regions.graph(), (scene, labels), known)
        };
        let rivals: Vec<Field> = (0..layout.scenes)
            .map(|scene| field(scene, self.constraints == Constraints::Everywhere, &[]))
            .collect();
        let (probabilities, denominator) =
            scene_shares(rivals.iter().map(|field| field.log_partition().0));

        let mut residuals = DMatrix::zeros(layout.labels, regions.count());
        let mut count = |scene: usize, field: &Field, factor: f64| {
            let (posterior, states) = (field.posterior(true), field.labels.len());
            for (region, row) in posterior.marginals.chunks_exact(states).enumerate() {
                for (&label, share) in field.labels.iter().zip(row) {
                    residuals[(label, region)] += factor * share;
                    gradient[layout.bias(scene, label)] += factor * share;
                }
            }
            for (&a, row) in field.labels.iter().zip(posterior.pairs.chunks_exact(states)) {
                for (&b, share) in field.labels.iter().zip(row) {
                    gradient[layout.pair(scene, a, b)] += factor * share;
                }
            }
            posterior.log_partition
        };
        for (scene, (field, &probability)) in rivals.iter().zip(&probabilities).enumerate() {
            if probability > NEGLIGIBLE {
                count(scene, field, probability);
            }
        }
        let given = field(example.scene, self.constraints != Constraints::Ignored, &example.labels);
        let numerator = count(example.scene, &given, -1.0);

        let features = regions.features.transpose().map(f64::from);
        DMatrixViewMut::from_slice(
            &mut gradient[layout.appearance()],
            layout.labels,
            layout.dimension,
        )
        .gemm(1.0, &residuals, &features, 1.0);
        denominator - numerator
    }
}
