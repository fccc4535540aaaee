//! Few regions of many features, in the coordinates of their own span.
//!
//! The regression starts from zero under a penalty that is the same in every direction, so its
//! weights never leave that span. Its work then grows with the regions, and not with the features cubed.

use nalgebra::DMatrix;

/// With fewer features, or more regions than a share of them, the change of basis would not pay.
const MIN_FEATURES: usize = 512;
const MAX_SHARE: usize = 4;

/// An orthonormal basis, a column each, with the constant feature last.
pub(super) struct Span(DMatrix<f32>);

impl Span {
    /// For designs whose last feature is one. `None` if it would not pay.
    pub(super) fn of(designs: &[DMatrix<f32>]) -> Option<Self> {
        let (features, regions) =
            (designs[0].nrows() - 1, designs.iter().map(DMatrix::ncols).sum::<usize>());
        (features > MIN_FEATURES && MAX_SHARE * regions <= features).then(|| {
            let columns = Vec::from_iter(designs.iter().flat_map(DMatrix::column_iter));
            let all = DMatrix::from_columns(&columns).remove_row(features);
            let mut basis = all.qr().q().resize(features + 1, regions + 1, 0.0);
            basis[(features, regions)] = 1.0;
            Self(basis)
        })
    }

    pub(super) fn project(&self, designs: &[DMatrix<f32>]) -> Vec<DMatrix<f32>> {
        let rows = self.0.transpose();
        designs.iter().map(|design| &rows * design).collect()
    }

    /// The features for each coordinate. The penalty is stated for each feature.
    pub(super) fn compression(&self) -> f32 {
        (self.0.nrows() - 1) as f32 / (self.0.ncols() - 1) as f32
    }

    /// Rows of weights for the coordinates, as weights for the features.
    pub(super) fn restore(&self, weights: DMatrix<f32>) -> DMatrix<f32> {
        weights * self.0.transpose()
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DVector;

    use super::super::regression::{Batch, Regression};
    use super::*;

    #[test]
    fn the_regression_in_the_span_is_the_plain_one() {
        let design = DMatrix::from_fn(521, 6, |row, column| {
            if row == 520 { 1.0 } else { ((row * (column + 2)) as f32).sin() }
        });
        let fit = |design: &DMatrix<f32>, penalty: f32| {
            let targets = DMatrix::from_fn(2, 6, |label, region| f32::from(label == region % 2));
            let batch =
                Batch { design, weights: vec![1.0 / 6.0; 6], targets, shares: DVector::zeros(2) };
            let mut regression = Regression::new(&[&batch], penalty).unwrap();
            (0..5).for_each(|_| regression.step(&[&batch]));
            regression.weights
        };
        let designs = [design];
        let (span, plain) = (Span::of(&designs).unwrap(), fit(&designs[0], 0.01));
        let quick = span.restore(fit(&span.project(&designs)[0], 0.01 * span.compression()));
        assert!((quick - &plain).amax() < 1e-3 * plain.amax());
    }
}
