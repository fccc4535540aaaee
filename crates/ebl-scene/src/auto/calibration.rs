//! How far to trust each of the two opinions on the scene.

use serde::{Deserialize, Serialize};

use super::regression::softmax;

/// The weights that are kept unless held-out images speak against them.
const USUAL: Blend = Blend { whole: 10.0, regions: 2.0 };

/// A scene's log-probability is `whole` × the namer's opinion + `regions` × the regions' fit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Blend {
    pub whole: f32,
    pub regions: f32,
}

impl Blend {
    /// The most probable weights on a grid, given opinions on held-out images and a log-normal prior.
    pub(super) fn fit(scenes: &[usize], opinions: &[Vec<f32>], fits: &[Vec<f32>]) -> Self {
        // Nothing can name the scene of its only image once that is held out.
        let mut sizes = vec![0; opinions[0].len()];
        scenes.iter().for_each(|&scene| sizes[scene] += 1);
        let images: Vec<_> = (0..scenes.len()).filter(|&image| sizes[scenes[image]] > 1).collect();
        let candidate = |[a, b]: [f32; 2]| {
            let blend = Self { whole: USUAL.whole * a.exp(), regions: USUAL.regions * b.exp() };
            let loss = |&image: &usize| {
                -blend.probabilities(&opinions[image], &fits[image])[scenes[image]].ln()
            };
            (images.iter().map(loss).sum::<f64>() + f64::from(a * a + b * b) / 2.0, blend)
        };
        let steps = || (-16..=16).map(|step| step as f32 / 4.0);
        let grid = steps().flat_map(|a| steps().map(move |b| [a, b]));
        grid.map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(USUAL, |best| best.1)
    }

    pub(super) fn probabilities(self, opinion: &[f32], fits: &[f32]) -> Vec<f64> {
        let score = |(whole, regions): (&f32, &f32)| {
            (self.whole * whole + self.regions * regions).clamp(-1e30, 1e30)
        };
        let mut scores: Vec<_> = opinion.iter().zip(fits).map(score).collect();
        softmax(&mut scores);
        scores.into_iter().map(f64::from).collect()
    }
}
