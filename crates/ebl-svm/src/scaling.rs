//! The spread of each feature, and standardisation by it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Row, Vectors};

/// For each feature in use: the share of rows that have it, its mean and its variance.
pub(crate) fn moments<'a>(rows: impl Iterator<Item = &'a Row>) -> BTreeMap<u32, (f64, f64, f64)> {
    // Welford's running sums over the values that are present; the zeros are added at the end.
    let (mut sums, mut total) = (BTreeMap::<u32, (f64, f64, f64)>::new(), 0.0);
    for row in rows {
        total += 1.0;
        for (feature, value) in row.precise_entries() {
            let (count, mean, squares) = sums.entry(feature).or_default();
            let before = value - *mean;
            *count += 1.0;
            *mean += before / *count;
            *squares += before * (value - *mean);
        }
    }
    for (count, mean, squares) in sums.values_mut() {
        let share = *count / total;
        (*count, *mean, *squares) =
            (share, share * *mean, *squares / total + share * (1.0 - share) * *mean * *mean);
    }
    sums
}

/// Gives each feature variance 1. A feature that is zero in most rows is not centred, so that
/// sparse data stays sparse.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scaling {
    pub means: BTreeMap<u32, f64>,
    pub factors: BTreeMap<u32, f64>,
}

impl Scaling {
    pub(crate) fn fit(vectors: &Vectors, indicators: &BTreeSet<u32>) -> Self {
        let mut moments = moments(vectors.rows().iter());
        moments.retain(|_, (_, _, variance)| *variance > 0.0);
        moments
            .iter_mut()
            .filter(|(feature, _)| indicators.contains(feature))
            .for_each(|(_, moments)| *moments = (0.0, 0.0, 1.0));
        Self {
            means: moments
                .iter()
                .filter(|(_, m)| m.0 >= 0.5)
                .map(|(&feature, m)| (feature, m.1))
                .collect(),
            factors: moments.iter().map(|(&feature, m)| (feature, m.2.sqrt().recip())).collect(),
        }
    }

    /// Only centres, if the vectors lie so far from the origin that their products would lose their differences,
    /// as those with a column of years do.
    pub(crate) fn centring(vectors: &Vectors) -> Option<Self> {
        let some = moments(vectors.rows().iter().step_by(vectors.rows().len().div_ceil(200)));
        let (squares, variance) =
            some.values().fold((0.0, 0.0), |sums, m| (sums.0 + m.1 * m.1, sums.1 + m.2));
        (squares > 1000.0 * variance && variance > 0.0).then(|| {
            let mut scaling = Self::fit(vectors, &BTreeSet::new());
            scaling.factors.values_mut().for_each(|factor| *factor = 1.0);
            scaling
        })
    }

    /// Features that did not vary in training are dropped.
    pub(crate) fn apply(&self, row: &Row) -> Row {
        let mut centred: BTreeMap<u32, f64> =
            self.means.iter().map(|(&feature, mean)| (feature, -mean)).collect();
        row.precise_entries()
            .for_each(|(feature, value)| *centred.entry(feature).or_default() += value);
        let scaled = |(feature, value): (u32, f64)| {
            Some((feature, (value * self.factors.get(&feature)?).clamp(-1e30, 1e30) as f32))
        };
        Row::sparse(centred.into_iter().filter_map(scaled)).unwrap_or_default()
    }
}
