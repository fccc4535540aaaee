//! The negative log-likelihood of the examples (equations 2 and 7) and its gradient (5, 6 and 8).
//!
//! Every kind of example is the same ratio: the labellings that agree with what it gives, over
//! all scenes and labellings. The gradient is the difference of the two expected feature counts.

use nalgebra::{DMatrix, DMatrixView, DMatrixViewMut};
use rayon::prelude::*;

use crate::batch::{Batch, Counts, Sweep};
use crate::field::{Field, PLAIN_RANGE};
use crate::lanes::LANES;
use crate::semiring::{largest, scene_shares};
use crate::weights::Layout;
use crate::{Example, Knowledge};

/// A scene less probable than this is left out of the gradient, which saves outward sweeps.
const NEGLIGIBLE: f64 = 1e-8;

/// The sum is cut into this many parts whatever the thread count, so its rounding never changes.
const PARTS: usize = 16;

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
    knowledge: &'a Knowledge,
    layout: Layout,
    constraints: Constraints,
    every: Vec<usize>,
}

/// The potentials that all examples share in one pass.
struct Batches<'a> {
    /// The denominator's scenes.
    rivals: Vec<Batch<'a>>,
    /// Each scene alone, as the numerator has it.
    given: Vec<Batch<'a>>,
    /// The size of the largest θ(y, r), and of the largest θ(y, r, r′).
    sizes: [f64; 2],
}

impl<'a> Likelihood<'a> {
    pub(crate) fn new(knowledge: &'a Knowledge, layout: Layout, constraints: Constraints) -> Self {
        Self { knowledge, layout, constraints, every: (0..layout.labels).collect() }
    }

    /// The value and the gradient.
    pub(crate) fn evaluate(&self, weights: &[f64], examples: &[Example]) -> (f64, Vec<f64>) {
        let (layout, batches) = (self.layout, self.batches(weights));
        let part = |sweeps: &mut Vec<Sweep>, examples: &[Example]| {
            let (mut value, mut gradient) = (0.0, vec![0.0; weights.len()]);
            for example in examples {
                let features = example.regions.features.map(f64::from);
                let scores = layout.appearance_of(weights) * &features;
                let mut residuals = DMatrix::zeros(layout.labels, features.ncols());
                let counts =
                    &mut Counts { labels: residuals.as_mut_slice(), gradient: &mut gradient };
                value += self
                    .batched(&batches, example, &scores, sweeps, counts)
                    .unwrap_or_else(|| self.scene_by_scene(weights, example, &scores, counts));
                let (dimension, regions) = features.shape();
                let transposed = DMatrixView::from_slice_with_strides(
                    features.as_slice(),
                    regions,
                    dimension,
                    dimension,
                    1,
                );
                DMatrixViewMut::from_slice(
                    &mut gradient[layout.appearance()],
                    layout.labels,
                    dimension,
                )
                .gemm(1.0, &residuals, &transposed, 1.0);
            }
            (value, gradient)
        };
        let parts: Vec<_> = examples
            .par_chunks(examples.len().div_ceil(PARTS).max(1))
            .map_init(Vec::new, part)
            .collect();
        parts.into_iter().fold(
            (0.0, vec![0.0; weights.len()]),
            |(sum, mut total), (value, gradient)| {
                total.iter_mut().zip(gradient).for_each(|(total, value)| *total += value);
                (sum + value, total)
            },
        )
    }

    /// A scene with the labels that the denominator sums over.
    fn rival(&self, scene: usize) -> (usize, &[usize]) {
        let is_bound = self.constraints == Constraints::Everywhere;
        (scene, if is_bound { self.knowledge.allowed(scene) } else { &self.every })
    }

    /// A scene with the labels that the numerator sums over.
    fn given(&self, scene: usize) -> (usize, &[usize]) {
        let is_bound = self.constraints != Constraints::Ignored;
        (scene, if is_bound { self.knowledge.allowed(scene) } else { &self.every })
    }

    fn own_labels(&self, example: &Example) -> Option<Vec<usize>> {
        example.own_labels(self.knowledge).filter(|_| self.constraints != Constraints::Ignored)
    }

    fn batches(&self, weights: &[f64]) -> Batches<'_> {
        let layout = self.layout;
        let mut rivals: Vec<_> = (0..layout.scenes).map(|scene| self.rival(scene)).collect();
        // A batch costs what its largest table does.
        rivals.sort_by_key(|scene| std::cmp::Reverse(scene.1.len()));
        let blocks = weights[layout.bias(0, 0)..].split_at(layout.scenes * layout.labels);
        Batches {
            rivals: rivals
                .chunks(LANES)
                .map(|scenes| Batch::new(layout, weights, scenes))
                .collect(),
            given: (0..layout.scenes)
                .map(|scene| Batch::new(layout, weights, &[self.given(scene)]))
                .collect(),
            sizes: [blocks.0, blocks.1]
                .map(|block| block.iter().fold(0.0, |top, weight| weight.abs().max(top))),
        }
    }

    /// An example's term, unless its graph has cycles or affinities, or plain numbers could overflow.
    fn batched(
        &self,
        batches: &Batches,
        example: &Example,
        scores: &DMatrix<f64>,
        sweeps: &mut Vec<Sweep>,
        counts: &mut Counts,
    ) -> Option<f64> {
        let (graph, labels) = (example.regions.graph(), self.layout.labels);
        if !graph.is_forest() || graph.edges.iter().any(|edge| edge.affinity != 0.0) {
            return None;
        }
        let room =
            PLAIN_RANGE - batches.sizes[0] - 2.0 * batches.sizes[1] * graph.max_degree as f64;
        // What is divided out of a region's potentials cancels in the ratio.
        let mut potentials = Vec::with_capacity(scores.len());
        for row in scores.as_slice().chunks_exact(labels) {
            let top = largest(row).1;
            row.iter().all(|score| top - score <= room).then_some(())?;
            potentials.extend(row.iter().map(|score| (score - top).exp()));
        }

        sweeps.resize_with(batches.rivals.len() + 1, Sweep::default);
        let (own, sweeps) = sweeps.split_last_mut()?;
        let mut rivals = Vec::new();
        for (batch, sweep) in batches.rivals.iter().zip(&mut *sweeps) {
            batch.inward(graph, &potentials, sweep);
            rivals.extend(batch.scenes.iter().copied().zip(sweep.log_partitions));
        }
        let (mut factors, denominator) = scene_shares(rivals.iter().map(|rival| rival.1));
        let same = rivals.iter().position(|rival| rival.0 == self.given(example.scene));
        let narrowed = self.own_labels(example);
        let numerator = match same
            .filter(|_| narrowed.is_none() && example.labels.iter().all(Option::is_none))
        {
            Some(rival) => {
                factors[rival] -= 1.0;
                rivals[rival].1
            }
            None => {
                for (row, known) in potentials.chunks_exact_mut(labels).zip(&example.labels) {
                    if let Some(narrowed) = &narrowed {
                        (0..labels)
                            .filter(|label| !narrowed.contains(label))
                            .for_each(|label| row[label] = 0.0);
                    }
                    let Some(known) = *known else { continue };
                    row[..known].fill(0.0);
                    row[known + 1..].fill(0.0);
                }
                batches.given[example.scene].inward(graph, &potentials, own);
                batches.given[example.scene].count(graph, own, &[-1.0], counts);
                own.log_partitions[0]
            }
        };
        for ((batch, sweep), factors) in
            batches.rivals.iter().zip(sweeps).zip(factors.chunks(LANES))
        {
            if factors.iter().any(|factor| factor.abs() > NEGLIGIBLE) {
                batch.count(graph, sweep, factors, counts);
            }
        }
        Some(denominator - numerator)
    }

    /// An example's term on any graph, and with any weights.
    fn scene_by_scene(
        &self,
        weights: &[f64],
        example: &Example,
        scores: &DMatrix<f64>,
        counts: &mut Counts,
    ) -> f64 {
        let (layout, graph) = (self.layout, example.regions.graph());
        let rivals: Vec<Field> = (0..layout.scenes)
            .map(|scene| layout.field(weights, scores, graph, self.rival(scene), &[]))
            .collect();
        let (probabilities, denominator) =
            scene_shares(rivals.iter().map(|field| field.log_partition().0));

        let mut count = |scene: usize, field: &Field, factor: f64| {
            let (posterior, states) = (field.posterior(true), field.labels.len());
            for (region, row) in posterior.marginals.chunks_exact(states).enumerate() {
                for (&label, share) in field.labels.iter().zip(row) {
                    counts.labels[region * layout.labels + label] += factor * share;
                    counts.gradient[layout.bias(scene, label)] += factor * share;
                }
            }
            for (&a, row) in field.labels.iter().zip(posterior.pairs.chunks_exact(states)) {
                for (&b, share) in field.labels.iter().zip(row) {
                    counts.gradient[layout.pair(scene, a, b)] += factor * share;
                }
            }
            posterior.log_partition
        };
        for (scene, (field, &probability)) in rivals.iter().zip(&probabilities).enumerate() {
            if probability > NEGLIGIBLE {
                count(scene, field, probability);
            }
        }
        let narrowed = self.own_labels(example);
        let labels = narrowed.as_deref().unwrap_or(self.given(example.scene).1);
        let given = layout.field(weights, scores, graph, (example.scene, labels), &example.labels);
        denominator - count(example.scene, &given, -1.0)
    }
}
