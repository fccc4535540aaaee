//! Where each weight θ lies in the one vector that is optimised and saved.

use std::ops::Range;

use nalgebra::{DMatrix, DMatrixView};

use crate::field::Field;
use crate::{Error, Graph, Knowledge, Regions};

/// L-BFGS keeps some thirty vectors of this length, about 2 GiB at the limit.
const MAX_WEIGHTS: usize = 8_000_000;

/// Three blocks: θ(r) as a labels × features matrix, θ(y, r), and θ(y, r, r′). An edge has no
/// direction, so the last block holds each unordered pair once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    pub scenes: usize,
    pub labels: usize,
    pub dimension: usize,
}

impl Layout {
    pub(crate) fn new(knowledge: &Knowledge, dimension: usize) -> Result<Self, Error> {
        let (scenes, labels) = (knowledge.scenes().len(), knowledge.labels().len());
        let each_label = (scenes.saturating_mul(labels + 3) / 2).saturating_add(dimension);
        let what = "weights (labels × (features + scenes × labels / 2))";
        Error::check_limit(what, labels.saturating_mul(each_label), MAX_WEIGHTS)?;
        Ok(Self { scenes, labels, dimension })
    }

    pub(crate) fn len(self) -> usize {
        self.pair(self.scenes, 0, 0)
    }

    pub(crate) fn appearance(self) -> Range<usize> {
        0..self.labels * self.dimension
    }

    pub(crate) fn bias(self, scene: usize, label: usize) -> usize {
        self.appearance().end + scene * self.labels + label
    }

    pub(crate) fn pair(self, scene: usize, a: usize, b: usize) -> usize {
        let triangle = |side: usize| side * (side + 1) / 2;
        self.bias(self.scenes, 0) + scene * triangle(self.labels) + triangle(a.max(b)) + a.min(b)
    }

    /// θ(r), with a row for each label.
    pub(crate) fn appearance_of(self, weights: &[f64]) -> DMatrixView<'_, f64> {
        DMatrixView::from_slice(&weights[self.appearance()], self.labels, self.dimension)
    }

    /// φ(xⱼ)·θ(r), with a column of labels for each region.
    pub(crate) fn scores(self, weights: &[f64], regions: &Regions) -> DMatrix<f64> {
        self.appearance_of(weights) * regions.features.map(f64::from)
    }

    /// One scene's field over `labels`, which must include every `known` region label.
    pub(crate) fn field<'a>(
        self,
        weights: &[f64],
        scores: &DMatrix<f64>,
        graph: &'a Graph,
        (scene, labels): (usize, &'a [usize]),
        known: &[Option<usize>],
    ) -> Field<'a> {
        let biases = &weights[self.bias(scene, 0)..][..self.labels];
        let mut unary = Vec::with_capacity(graph.nodes() * labels.len());
        for (region, scores) in scores.as_slice().chunks_exact(self.labels).enumerate() {
            let known = known.get(region).copied().flatten();
            unary.extend(labels.iter().map(|&label| match known {
                Some(other) if other != label => f64::NEG_INFINITY,
                _ => scores[label] + biases[label],
            }));
        }
        let row = |&a: &usize| labels.iter().map(move |&b| weights[self.pair(scene, a, b)]);
        Field { graph, labels, unary, pairwise: labels.iter().flat_map(row).collect() }
    }
}
