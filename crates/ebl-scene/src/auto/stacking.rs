//! Stacking (Wolpert 1992): the weights of the two scores of a scene, fitted to held-out images.

use ebl_kernel::numeric::softmax;
use serde::{Deserialize, Serialize};

use super::regression::exp;

/// The weights that are kept unless held-out images speak against them.
const USUAL: Stacking = Stacking { whole: 10.0, regions: 2.0 };

/// A scene's log-probability is `whole` × the scene classifier's score + `regions` × the regions'
/// log-likelihood.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stacking {
    pub whole: f32,
    pub regions: f32,
}

impl Stacking {
    /// The most probable weights on a grid, given the scores of held-out images and a log-normal prior.
    pub(super) fn fit(scenes: &[usize], wholes: &[Vec<f32>], likelihoods: &[Vec<f32>]) -> Self {
        // Nothing can name the scene of its only image once that is held out.
        let mut sizes = vec![0; wholes[0].len()];
        scenes.iter().for_each(|&scene| sizes[scene] += 1);
        let images: Vec<_> = (0..scenes.len()).filter(|&image| sizes[scenes[image]] > 1).collect();
        let candidate = |[a, b]: [f32; 2]| {
            let stacking = Self { whole: USUAL.whole * a.exp(), regions: USUAL.regions * b.exp() };
            let loss = |&image: &usize| {
                -stacking.probabilities(&wholes[image], &likelihoods[image])[scenes[image]].ln()
            };
            (images.iter().map(loss).sum::<f64>() + f64::from(a * a + b * b) / 2.0, stacking)
        };
        let steps = || (-16..=16).map(|step| step as f32 / 4.0);
        let grid = steps().flat_map(|a| steps().map(move |b| [a, b]));
        grid.map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(USUAL, |best| best.1)
    }

    pub(super) fn probabilities(self, whole: &[f32], likelihoods: &[f32]) -> Vec<f64> {
        let score = |(whole, regions): (&f32, &f32)| {
            (self.whole * whole + self.regions * regions).clamp(-1e30, 1e30)
        };
        let mut scores: Vec<_> = whole.iter().zip(likelihoods).map(score).collect();
        softmax(&mut scores, exp);
        scores.into_iter().map(f64::from).collect()
    }
}
