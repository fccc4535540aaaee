//! Multinomial logistic regression on soft labels, by steps under one fixed bound on the Hessian
//! (Böhning 1992), with momentum. The labels may change from step to step at no cost.

use ebl_kernel::numeric::softmax;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::inverse::inverse;
use crate::Error;

/// Böhning's bound is ½, and any value above half of it converges.
const CURVATURE: f32 = 0.4;
const MOMENTUM: f32 = 0.5;
const LAST_MOMENTUM: f32 = 0.8;

/// Sums are cut into this many parts whatever the thread count, so their rounding never changes.
const PARTS: usize = 16;

/// The regions of one image, a column each.
pub(super) struct Batch<'a> {
    pub design: &'a DMatrix<f32>,
    /// These sum to one over all batches.
    pub weights: Vec<f32>,
    /// Each label's probability.
    pub targets: DMatrix<f32>,
    /// The logarithm of each label's share of the image's scene, and −∞ if it is not allowed.
    pub shares: DVector<f32>,
}

#[derive(Clone)]
pub(super) struct Regression {
    /// A row for each label. The labels' priors are an offset, so it scores ln p(x | r).
    pub weights: DMatrix<f32>,
    velocity: DMatrix<f32>,
    momentum: f32,
    moments: DMatrix<f32>,
    penalties: DVector<f32>,
    inverse: DMatrix<f32>,
    /// The part of the loss in which a label competes only with those that its scene allows.
    within: f32,
}

impl Regression {
    pub(super) fn new(batches: &[&Batch], penalty: f32) -> Result<Self, Error> {
        let weights = DMatrix::zeros(batches[0].targets.nrows(), batches[0].design.nrows());
        Self::with_moments(moments(batches), weights, penalty, 0.0)
    }

    /// Goes on from the present weights with another objective, toward labels that no longer change.
    pub(super) fn continued(
        &self,
        batches: &[&Batch],
        penalty: f32,
        within: f32,
    ) -> Result<Self, Error> {
        Ok(Self {
            momentum: LAST_MOMENTUM,
            ..Self::with_moments(moments(batches), self.weights.clone(), penalty, within)?
        })
    }

    fn with_moments(
        moments: DMatrix<f32>,
        weights: DMatrix<f32>,
        penalty: f32,
        within: f32,
    ) -> Result<Self, Error> {
        let size = moments.nrows();
        // Standardised vectors have a squared length of `size`. The last feature, one, goes free.
        let mut penalties = DVector::from_element(size, penalty * (size - 1) as f32);
        penalties[size - 1] = 0.0;
        let bound = &moments * CURVATURE + DMatrix::from_diagonal(&penalties);
        let inverse = inverse(bound).ok_or(ebl_crf::Error::Overflow)?;
        Ok(Self {
            velocity: &weights * 0.0,
            momentum: MOMENTUM,
            weights,
            moments,
            penalties,
            inverse,
            within,
        })
    }

    pub(super) fn restarted(&self) -> Self {
        let weights = DMatrix::zeros(self.weights.nrows(), self.weights.ncols());
        Self { velocity: weights.clone(), weights, ..self.clone() }
    }

    pub(super) fn step(&mut self, batches: &[&Batch]) {
        let ahead = &self.weights + &self.velocity * self.momentum;
        let offsets = priors(batches).map(f32::ln);
        let mut slope = sum(batches, (ahead.ncols(), ahead.nrows()), |batch, total| {
            let (mut residuals, mut inner) = (&ahead * batch.design, offsets.clone());
            for (region, mut column) in residuals.column_iter_mut().enumerate() {
                inner.copy_from(&column);
                column += &offsets;
                softmax(column.as_mut_slice(), exp);
                if self.within > 0.0 {
                    inner += &batch.shares;
                    softmax(inner.as_mut_slice(), exp);
                    column.axpy(self.within, &inner, 1.0 - self.within);
                }
                column.axpy(
                    batch.weights[region],
                    &batch.targets.column(region),
                    -batch.weights[region],
                );
            }
            total.gemm(1.0, batch.design, &residuals.transpose(), 1.0);
        });
        for (mut slope, weights) in slope.column_iter_mut().zip(ahead.row_iter()) {
            slope -= weights.transpose().component_mul(&self.penalties);
        }
        self.velocity = ahead + (&self.inverse * slope).transpose() - &self.weights;
        self.weights += &self.velocity;
    }

    /// The root mean square of the scores less their constants, with labels weighted by their priors.
    pub(super) fn spread(&self, batches: &[&Batch]) -> f32 {
        let mut slopes = self.weights.clone();
        slopes.column_mut(self.weights.ncols() - 1).fill(0.0);
        (&slopes * &self.moments)
            .component_mul(&slopes)
            .column_sum()
            .dot(&priors(batches))
            .max(0.0)
            .sqrt()
    }
}

fn moments(batches: &[&Batch]) -> DMatrix<f32> {
    let size = batches[0].design.nrows();
    sum(batches, (size, size), |batch, total| {
        let mut weighted = batch.design.transpose();
        weighted.column_iter_mut().for_each(|mut feature| {
            feature.iter_mut().zip(&batch.weights).for_each(|(value, weight)| *value *= weight)
        });
        total.gemm(1.0, batch.design, &weighted, 1.0);
    })
}

/// Each label's share of the weight. None is zero, so that each has a logarithm.
pub(super) fn priors(batches: &[&Batch]) -> DVector<f32> {
    let mut priors = DVector::from_element(batches[0].targets.nrows(), 1e-9);
    for batch in batches {
        priors.gemv(1.0, &batch.targets, &DVector::from_column_slice(&batch.weights), 1.0);
    }
    priors
}

fn sum(
    batches: &[&Batch],
    (rows, columns): (usize, usize),
    add: impl Fn(&Batch, &mut DMatrix<f32>) + Sync,
) -> DMatrix<f32> {
    let part = |batches: &[&Batch]| {
        let mut total = DMatrix::zeros(rows, columns);
        batches.iter().for_each(|batch| add(batch, &mut total));
        total
    };
    let parts: Vec<_> = batches.par_chunks(batches.len().div_ceil(PARTS)).map(part).collect();
    parts.into_iter().fold(DMatrix::zeros(rows, columns), |total, part| total + part)
}

/// The exponential of a softmax. It stops at e⁻⁴⁰, short of the slow subnormal numbers.
#[inline]
pub(super) fn exp(x: f32) -> f32 {
    x.max(-40.0).exp()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::canvas::tests::seeded(24))]

        #[test]
        fn steps_end_at_the_minimum_of_the_stated_loss(
            values in prop::collection::vec(-2.0..2.0f32, 24),
            within in prop::sample::select(vec![0.0f32, 0.7]),
        ) {
            let design = DMatrix::from_fn(3, 12, |row, region| if row == 2 { 1.0 } else { values[2 * region + row] });
            let targets = DMatrix::from_fn(3, 12, |label, region| f32::from(label == region % 3));
            let shares = DVector::from_vec(vec![-0.5, -1.0, -3.0]);
            let batch = Batch { design: &design, weights: vec![1.0 / 12.0; 12], targets, shares };
            let mut regression = Regression::new(&[&batch], 0.05).unwrap().continued(&[&batch], 0.05, within).unwrap();
            (0..300).for_each(|_| regression.step(&[&batch]));

            let loss = |weights: &DMatrix<f32>| {
                let (weights, mut loss) = (weights.map(f64::from), 0.0);
                for (region, scores) in (&weights * design.map(f64::from)).column_iter().enumerate() {
                    let entropy = |scores: DVector<f64>| scores.map(f64::exp).sum().ln() - scores[region % 3];
                    let (everywhere, inside) = (entropy(scores.into()), entropy(scores + batch.shares.map(f64::from)));
                    loss += (everywhere + f64::from(within) * (inside - everywhere)) / 12.0;
                }
                loss + 0.5 * 0.05 * 2.0 * weights.columns(0, 2).norm_squared()
            };
            for (index, change) in (0..9).flat_map(|index| [(index, -0.01), (index, 0.01)]) {
                let mut moved = regression.weights.clone();
                moved[index] += change;
                prop_assert!(loss(&moved) > loss(&regression.weights));
            }
        }
    }
}
