//! Soft matching of two sets of oriented points: unbalanced optimal transport by Sinkhorn's scaling,
//! as in robust point matching (Chui and Rangarajan 2003).

use crate::{Elasticity, Point};

const LANES: usize = 8;

/// Oriented points, one array for each coordinate, padded with massless points to whole vectors.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cloud {
    pub len: usize,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    cos: Vec<f32>,
    sin: Vec<f32>,
    /// Sums to 1.
    pub mass: Vec<f32>,
}

impl Cloud {
    /// From each point's place, doubled-angle orientation and mass.
    pub(crate) fn new(points: impl IntoIterator<Item = (Point, Point, f32)>) -> Self {
        let mut points: Vec<_> = points.into_iter().collect();
        let (len, total) =
            (points.len(), points.iter().map(|point| point.2).sum::<f32>().max(1e-20));
        points.resize(len.max(1).next_multiple_of(LANES), Default::default());
        let column = |f: &dyn Fn(&(Point, Point, f32)) -> f32| points.iter().map(f).collect();
        let (x, y) = (column(&|point| point.0[0]), column(&|point| point.0[1]));
        let (cos, sin) = (column(&|point| point.1[0]), column(&|point| point.1[1]));
        Self { len, x, y, cos, sin, mass: column(&|point| point.2 / total) }
    }

    pub(crate) fn place(&self, index: usize) -> Point {
        [self.x[index], self.y[index]]
    }
}

/// Close to exp(−`squared` / 2), but zero beyond 16 and far cheaper.
#[inline(always)]
pub(crate) fn bell(squared: f32) -> f32 {
    let base = 1.0 - squared * (1.0 / 16.0);
    let base = if base > 1e-3 { base } else { 0.0 };
    let fourth = (base * base) * (base * base);
    fourth * fourth
}

/// The dot products of `weights` with each of `columns`, all padded to whole vectors.
#[inline(always)]
pub(crate) fn dots<const N: usize>(weights: &[f32], columns: [&[f32]; N]) -> [f32; N] {
    let mut totals = [0.0; N];
    for (total, column) in totals.iter_mut().zip(columns) {
        let mut sums = [0.0; LANES];
        for (a, b) in weights.as_chunks::<LANES>().0.iter().zip(column.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                sums[lane] += a[lane] * b[lane];
            }
        }
        *total = sums.iter().sum();
    }
    totals
}

/// What the ink asks of each point of a prototype.
pub(crate) struct Matching {
    /// The way to the middle of the ink that the point was given.
    pub pulls: Vec<Point>,
    /// The ink that it was given, as a multiple of its own mass.
    pub shares: Vec<f32>,
}

/// Shares the ink among the points, matching those within about `reach` that run the same way.
#[inline(always)]
pub(crate) fn share_out(
    points: &Cloud,
    ink: &Cloud,
    reach: f32,
    elasticity: &Elasticity,
) -> Matching {
    let Elasticity { spacing, orientation_cost, point_slack, ink_slack, .. } = *elasticity;
    let (width, near) = (ink.x.len(), reach.powi(-2));
    let mut affinities = vec![0.0; points.len * width];
    for (i, row) in affinities.chunks_mut(width).enumerate() {
        let (x, y, cos, sin) = (points.x[i], points.y[i], points.cos[i], points.sin[i]);
        for ((((out, ix), iy), icos), isin) in
            row.iter_mut().zip(&ink.x).zip(&ink.y).zip(&ink.cos).zip(&ink.sin)
        {
            *out = bell(
                near * ((x - ix) * (x - ix) + (y - iy) * (y - iy))
                    + orientation_cost * (1.0 - cos * icos - sin * isin),
            );
        }
    }
    let typical = 2.5 * reach * points.mass[0] / spacing;
    let point_slack = point_slack * typical;
    let (mut given, mut claims) = (ink.mass.clone(), vec![0.0; points.len]);
    for _ in 0..elasticity.sinkhorn_steps {
        let mut claimed = vec![ink_slack; width];
        for ((row, claim), mass) in affinities.chunks(width).zip(&mut claims).zip(&points.mass) {
            *claim = 1.0 / (dots(row, [&given])[0] + point_slack);
            let factor = *claim * mass;
            claimed
                .iter_mut()
                .zip(row)
                .for_each(|(claimed, affinity)| *claimed += factor * affinity);
        }
        given
            .iter_mut()
            .zip(&ink.mass)
            .zip(&claimed)
            .for_each(|((given, mass), claimed)| *given = mass / claimed);
    }
    let weighted =
        |column: &[f32]| column.iter().zip(&given).map(|(a, b)| a * b).collect::<Vec<_>>();
    let (given_x, given_y) = (weighted(&ink.x), weighted(&ink.y));
    let (mut pulls, mut shares) = (Vec::with_capacity(points.len), Vec::with_capacity(points.len));
    for (i, row) in affinities.chunks(width).enumerate() {
        let [total, x, y] = dots(row, [&given, &given_x, &given_y]);
        pulls.push(if total > 1e-12 {
            [x / total - points.x[i], y / total - points.y[i]]
        } else {
            [0.0; 2]
        });
        shares.push(total * claims[i] * (1.0 + ink_slack));
    }
    Matching { pulls, shares }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn dots_equal_the_plain_sum(pairs in prop::collection::vec((-1.0..1.0_f32, -1.0..1.0_f32), 3 * LANES)) {
            let plain: f32 = pairs.iter().map(|(a, b)| a * b).sum();
            let (a, b): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            prop_assert!((dots(&a, [&b])[0] - plain).abs() < 1e-5);
        }

        #[test]
        fn the_bell_is_close_to_a_gaussian(squared in 0.0..40.0_f32) {
            prop_assert!((bell(squared) - (-squared / 2.0).exp()).abs() < 0.04);
        }
    }
}
