//! One vector for a whole image, from its regions' standardised features.

use nalgebra::{DMatrix, DVector};

use crate::{Description, FeatureKind};

/// A summary is this many times as long as a region's features.
pub(super) const BLOCKS: usize = 4;

/// The means over the top, the bottom and the middle, and then a backbone's own feature of the whole
/// or else the standard deviations. Ready-made regions have no known top, and get plain means.
pub(super) fn of(description: &Description, design: &DMatrix<f32>, middle_width: f32) -> Vec<f32> {
    let features = design.rows(0, design.nrows() - 1);
    let mean = |features: &DMatrix<f32>, zone: &dyn Fn([f32; 2]) -> f32| {
        let weight = |(&place, area): (&[f32; 2], &f32)| {
            area * if description.source == FeatureKind::Regions { 1.0 } else { zone(place) }
        };
        let weights = DVector::from_vec(
            description.positions.iter().zip(&description.areas).map(weight).collect(),
        );
        features * &weights / weights.sum()
    };
    let features = features.into_owned();
    let zones: [&dyn Fn([f32; 2]) -> f32; 3] =
        [&|[_, y]| (1.0 - y).powi(2), &|[_, y]| y * y, &|[x, y]| {
            (-((x - 0.5).powi(2) + (y - 0.5).powi(2)) / middle_width).exp()
        }];
    let mut summary: Vec<f32> =
        zones.iter().flat_map(|&zone| mean(&features, zone).as_slice().to_vec()).collect();
    if description.whole.is_empty() {
        let (means, squares) =
            (mean(&features, &|_| 1.0), mean(&features.map(|value| value * value), &|_| 1.0));
        summary.extend(
            means.iter().zip(&squares).map(|(mean, square)| (square - mean * mean).max(0.0).sqrt()),
        );
    } else {
        summary.extend(&description.whole);
    }
    summary
}
