//! The graph of mutual nearest neighbours, and label spreading on it (Zhou et al. 2004).

use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::scores::best;

/// Points in one matrix product.
const BLOCK: usize = 256;
const STEPS: usize = 40;

/// Each point's neighbours. Only mutual ones count, so that a large class does not reach into a small one.
pub(super) struct Neighbours(pub Vec<Vec<usize>>);

impl Neighbours {
    /// Among columns, by the angle between them about their mean.
    pub(super) fn of(mut points: DMatrix<f32>, nearest: usize) -> Self {
        let centre = points.column_mean();
        for mut point in points.column_iter_mut() {
            point -= &centre;
            point.try_normalize_mut(0.0);
        }
        let (rows, count) = (points.transpose(), points.ncols());
        let block = |first: usize| {
            let cosines = &rows * points.columns(first, BLOCK.min(count - first));
            let near =
                |(own, cosines): (usize, &[f32])| best(cosines, nearest, |other| other != own);
            Vec::from_iter((first..).zip(cosines.as_slice().chunks(count)).map(near))
        };
        let near: Vec<_> = (0..count).into_par_iter().step_by(BLOCK).flat_map_iter(block).collect();
        let mutual = |own: usize| {
            near[own].iter().copied().filter(|&other| near[other].contains(&own)).collect()
        };
        Self((0..count).map(mutual).collect())
    }

    /// Makes each point's values the mean of its neighbours' and of its own first ones, which count as `own` neighbours.
    pub(super) fn spread(&self, values: &[Vec<f32>], own: f32) -> Vec<Vec<f32>> {
        (0..STEPS).fold(values.to_vec(), |now, _| {
            let mean = |(first, neighbours): (&Vec<f32>, &Vec<usize>)| {
                let weight = 1.0 / (own + neighbours.len() as f32);
                let mut mean = Vec::from_iter(first.iter().map(|value| weight * own * value));
                for &neighbour in neighbours {
                    mean.iter_mut()
                        .zip(&now[neighbour])
                        .for_each(|(mean, value)| *mean += weight * value);
                }
                mean
            };
            values.par_iter().zip(&self.0).map(mean).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn neighbours_are_those_that_a_full_sort_by_angle_makes_mutual() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let points = DMatrix::from_fn(6, 300, |_, _| random.random::<f32>());
        let centred =
            Vec::from_iter(points.column_iter().map(|point| point - points.column_mean()));
        let nearest = |own: usize| {
            let mut others = Vec::from_iter((0..300).filter(|&other| other != own));
            others.sort_by_cached_key(|&other| centred[own].angle(&centred[other]).to_bits());
            others[..4].to_vec()
        };
        let near = Vec::from_iter((0..300).map(nearest));
        for (own, found) in Neighbours::of(points.clone(), 4).0.into_iter().enumerate() {
            assert_eq!(
                found,
                Vec::from_iter(
                    near[own].iter().copied().filter(|&other| near[other].contains(&own))
                )
            );
        }
    }
}
