//! What the training vectors were like, so that others which are counted or scaled otherwise are refused.

use std::collections::HashMap;

use ebl_svm::Row;
use serde::{Deserialize, Serialize};

/// About this many rows are looked at, and at most this many features are kept.
const ROWS: usize = 1000;
const FEATURES: usize = 1000;
/// Fewer rows do not show what others are like.
const FEWEST_ROWS: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Profile {
    /// The index, the mean and the variance of the features with the largest means.
    features: Vec<(u32, f32, f32)>,
    /// The least and the greatest length of a row.
    lengths: [f64; 2],
}

/// Each feature's mean and mean square.
fn moments(rows: &[Row]) -> HashMap<u32, [f64; 2]> {
    let (some, mut moments) =
        (rows.iter().step_by(rows.len().div_ceil(ROWS).max(1)), HashMap::<_, [f64; 2]>::new());
    let count = some.len() as f64;
    for (feature, value) in some.flat_map(Row::precise_entries) {
        let [mean, square] = moments.entry(feature).or_default();
        (*mean, *square) = (*mean + value / count, *square + value * value / count);
    }
    moments
}

fn sorted_lengths(rows: &[Row]) -> Vec<f64> {
    let mut lengths = Vec::from_iter(rows.iter().map(|row| row.squared_norm().sqrt()));
    lengths.sort_by(f64::total_cmp);
    lengths
}

impl Profile {
    pub(crate) fn of(rows: &[Row]) -> Option<Self> {
        let summary = |(feature, [mean, square]): (u32, [f64; 2])| {
            (feature, mean as f32, (square - mean * mean).clamp(0.0, 1e38) as f32)
        };
        let mut features = Vec::from_iter(moments(rows).into_iter().map(summary));
        features.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0)));
        features.truncate(FEATURES);
        let lengths = Some(sorted_lengths(rows)).filter(|lengths| lengths.len() >= FEWEST_ROWS)?;
        Some(Self { features, lengths: [*lengths.first()?, *lengths.last()?] })
    }

    /// By how much these rows' indices are too high, if they fit far better that way.
    pub(crate) fn shift(&self, rows: &[Row]) -> Option<i32> {
        let mut variances =
            Vec::from_iter(self.features.iter().map(|feature| f64::from(feature.2)));
        variances.sort_by(f64::total_cmp);
        let (moments, floor) = (moments(rows), 0.1 * variances.get(variances.len() / 2)? + 1e-30);
        // The mean squared distance of the means, in deviations.
        let distance = |shift: i32| {
            let term = |&(feature, mean, variance): &(u32, f32, f32)| {
                let found =
                    feature.checked_add_signed(shift).and_then(|feature| moments.get(&feature));
                (found.map_or(0.0, |found| found[0]) - f64::from(mean)).powi(2)
                    / (f64::from(variance) + floor)
            };
            self.features.iter().map(term).sum::<f64>() / self.features.len() as f64
        };
        let (unshifted, chance) = (distance(0), 3.0 / rows.len() as f64);
        let is_telling = rows.len() * self.features.len() >= 30 && unshifted > 0.05 + chance;
        [-1, 1].into_iter().find(|&shift| is_telling && distance(shift) < 0.3 * unshifted)
    }

    /// The usual length of these rows and the range in training, if they are ten times apart.
    pub(crate) fn other_scale(&self, rows: &[Row]) -> Option<(f64, [f64; 2])> {
        let (usual, [least, most]) = (*sorted_lengths(rows).get(rows.len() / 2)?, self.lengths);
        (usual > 10.0 * most || (0.0 < usual && usual < 0.1 * least))
            .then_some((usual, self.lengths))
    }
}
