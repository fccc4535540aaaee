//! Linear discriminant analysis of the plain gradients: one dot product for each subclass.

use nalgebra::{Cholesky, DMatrix, DVector};
use pulp::Arch;
use rayon::prelude::*;

use super::gradients::LENGTH;

/// Vectors in one matrix product.
const BATCH: usize = 512;
/// Added to each variance, as a share of their mean.
const RIDGE: f32 = 0.5;
/// At most this many subclasses tell how far one typically leads.
const LEADS: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Shortlist {
    /// [`LENGTH`] for each subclass.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

/// What a shortlist is computed from.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Moments {
    /// A column for each subclass.
    pub means: DMatrix<f32>,
    /// The Cholesky factor of the scatter within subclasses, with its ridge.
    pub factor: DMatrix<f32>,
}

impl Moments {
    /// From each subclass's mean gradients, and a column of gradients for some or all of its examples.
    pub(super) fn of(subclasses: &[(DVector<f32>, DMatrix<f32>)]) -> Self {
        let (means, examples): (Vec<_>, Vec<_>) =
            subclasses.iter().map(|(mean, all)| (mean.clone(), all)).unzip();
        let means = DMatrix::from_columns(&means);
        let columns = examples
            .iter()
            .enumerate()
            .flat_map(|(subclass, all)| (0..all.ncols()).map(move |column| (subclass, column)));
        let columns: Vec<_> = columns.collect();
        let mut scatter = DMatrix::<f32>::zeros(LENGTH, LENGTH);
        for batch in columns.chunks(BATCH) {
            let deviations = batch.iter().map(|&(subclass, column)| {
                examples[subclass].column(column) - means.column(subclass)
            });
            let deviations = DMatrix::from_columns(&Vec::from_iter(deviations));
            scatter.gemm(1.0 / columns.len() as f32, &deviations, &deviations.transpose(), 1.0);
        }
        let ridge = RIDGE * scatter.trace() / LENGTH as f32 + 1e-6;
        scatter += DMatrix::from_diagonal_element(LENGTH, LENGTH, ridge);
        Self {
            means,
            factor: scatter.cholesky().expect("the ridge makes it positive definite").unpack(),
        }
    }

    /// Scores are scaled so that a subclass's mean typically leads its nearest rival of another class by 1.
    pub(super) fn shortlist(&self, classes: &[usize]) -> Shortlist {
        let means = &self.means;
        let centre = means.column_mean();
        let offsets = DMatrix::from_fn(LENGTH, means.ncols(), |row, subclass| {
            means[(row, subclass)] - centre[row]
        });
        let weights = Cholesky::pack_dirty(self.factor.clone()).solve(&offsets);
        let bias =
            |subclass| -0.5 * weights.column(subclass).dot(&(means.column(subclass) + &centre));
        let mut shortlist = Shortlist {
            biases: (0..means.ncols()).map(bias).collect(),
            weights: weights.data.into(),
        };
        let lead = |subclass: usize| {
            let scores = shortlist.scores(means.column(subclass).as_slice());
            scores[subclass]
                - scores[best(&scores, 1, |other| classes[other] != classes[subclass])[0]]
        };
        let mut leads: Vec<_> = (0..classes.len())
            .into_par_iter()
            .step_by(classes.len().div_ceil(LEADS))
            .map(lead)
            .collect();
        leads.sort_by(f32::total_cmp);
        let unit = leads[leads.len() / 2].max(1.0);
        shortlist.weights.iter_mut().chain(&mut shortlist.biases).for_each(|value| *value /= unit);
        shortlist
    }
}

impl Shortlist {
    /// The shortlist of these subclasses alone.
    pub(super) fn among(&self, subclasses: &[usize]) -> Self {
        let weights =
            subclasses.iter().flat_map(|subclass| &self.weights[subclass * LENGTH..][..LENGTH]);
        Self {
            weights: weights.copied().collect(),
            biases: subclasses.iter().map(|&at| self.biases[at]).collect(),
        }
    }

    /// Each subclass's score.
    pub(super) fn scores(&self, gradients: &[f32]) -> Vec<f32> {
        let mut scores = self.biases.clone();
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for (score, weights) in scores.iter_mut().zip(self.weights.chunks(LENGTH)) {
                    let mut sums = [0.0; 32];
                    for (a, b) in
                        weights.as_chunks::<32>().0.iter().zip(gradients.as_chunks::<32>().0)
                    {
                        for lane in 0..32 {
                            sums[lane] += a[lane] * b[lane];
                        }
                    }
                    *score += sums.iter().sum::<f32>();
                }
            },
        );
        scores
    }
}

/// The indices of the `count` highest scores among those that `admits`, the highest first.
pub(super) fn best(scores: &[f32], count: usize, admits: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut best: Vec<usize> = Vec::with_capacity(count + 1);
    for (index, &score) in scores.iter().enumerate() {
        if (best.len() < count || score > scores[best[count - 1]]) && admits(index) {
            best.insert(best.partition_point(|&other| scores[other] >= score), index);
            best.truncate(count);
        }
    }
    best
}
