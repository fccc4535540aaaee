//! What the network is shown in training: a sample's features under another light, whitened, and with noise.

use nalgebra::{DMatrix, DVector};
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::features::PLACES;
use crate::pyramid::Kind;
use crate::sampling::Samples;

/// Noise is drawn once, and read from any of so many places on.
const NOISES: usize = 4096;
/// The noise on what no light changes: on a backbone's features and the edges' directions, and on a pixel's place.
const SURE_NOISE: [f32; 2] = [1.0, 0.15];

/// How a sample is varied each time that it is learnt. Each is a standard deviation.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Augmentation {
    /// Of the logarithms of the light, of the contrast, and of one colour over another.
    pub gain: f32,
    pub contrast: f32,
    pub hue: f32,
    /// Of each feature, in its own deviations.
    pub noise: f32,
}

pub(crate) fn normal(random: &mut ChaCha8Rng) -> f32 {
    random.sample(StandardNormal)
}

/// The features as the network learns them: a value less its channel's coarsest, and each standardised.
pub(crate) struct Whitening {
    bases: Vec<Option<usize>>,
    means: Vec<f32>,
    factors: Vec<f32>,
}

impl Whitening {
    /// The features from `used` on count for nothing.
    pub(crate) fn of(samples: &Samples, used: usize) -> Self {
        let base = |(feature, kind): (usize, &Kind)| {
            if let Kind::Value { base, .. } = *kind {
                (base != feature).then_some(base)
            } else {
                None
            }
        };
        let bases = Vec::from_iter(samples.kinds.iter().enumerate().map(base));
        let moments = |(feature, base): (usize, &Option<usize>)| {
            let values = DVector::from_iterator(
                samples.all.len(),
                samples.all.iter().map(|sample| {
                    sample.features[feature] - base.map_or(0.0, |base| sample.features[base])
                }),
            );
            // The light may change by more than it does within one image.
            let least = match samples.kinds[feature] {
                Kind::Value { is_hue, .. } if base.is_none() => {
                    if is_hue {
                        0.05
                    } else {
                        0.3
                    }
                }
                _ => 0.01,
            };
            (values.mean(), f32::from(feature < used) / values.variance().sqrt().hypot(least))
        };
        let (means, factors) = bases.par_iter().enumerate().map(moments).unzip();
        Self { bases, means, factors }
    }

    /// Makes a first layer take the features as they are.
    pub(crate) fn fold_into(&self, layer: &mut DMatrix<f32>) {
        let last = self.bases.len();
        for mut weights in layer.column_iter_mut() {
            for feature in 0..last {
                weights[feature] *= self.factors[feature];
                weights[last] -= weights[feature] * self.means[feature];
            }
            for (feature, base) in self.bases.iter().enumerate() {
                base.inspect(|&base| weights[base] -= weights[feature]);
            }
        }
    }
}

/// An augmentation, laid out by feature so that one loop without branches applies it.
pub(crate) struct Variation<'a> {
    whitening: &'a Whitening,
    augmentation: Augmentation,
    /// The features that have a base, with it; and the bases, with whether they are hues.
    relative: Vec<(usize, usize)>,
    absolute: Vec<(usize, bool)>,
    /// The power of the contrast that each feature grows with.
    powers: Vec<f32>,
    spreads: Vec<f32>,
    noises: Vec<f32>,
}

impl<'a> Variation<'a> {
    pub(crate) fn new(
        kinds: &[Kind],
        whitening: &'a Whitening,
        augmentation: Augmentation,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let noises = Vec::from_iter((0..NOISES + kinds.len()).map(|_| normal(random)));
        let mut own = Self {
            whitening,
            augmentation,
            relative: Vec::new(),
            absolute: Vec::new(),
            powers: vec![0.0; kinds.len()],
            spreads: vec![augmentation.noise; kinds.len()],
            noises,
        };
        for (feature, (kind, base)) in kinds.iter().zip(&whitening.bases).enumerate() {
            match (*kind, *base) {
                (_, Some(base)) => {
                    own.relative.push((feature, base));
                    own.powers[feature] = 1.0;
                }
                (Kind::Value { is_hue, .. }, None) => own.absolute.push((feature, is_hue)),
                (Kind::Contrast, _) => own.powers[feature] = 0.5,
                (Kind::Other, _) => {
                    own.spreads[feature] = SURE_NOISE[usize::from(feature + PLACES >= kinds.len())]
                }
            }
        }
        own
    }

    pub(crate) fn apply(&self, features: &[f32], random: &mut ChaCha8Rng, inputs: &mut [f32]) {
        let (Augmentation { gain, contrast, hue, .. }, width) = (self.augmentation, inputs.len());
        let (light, stretch) = (gain * normal(random), (contrast * normal(random)).exp());
        let (root, noises) = (stretch.sqrt(), &self.noises[random.random_range(0..NOISES)..]);
        inputs.copy_from_slice(features);
        for &(feature, base) in &self.relative {
            inputs[feature] -= features[base];
        }
        for &(feature, is_hue) in &self.absolute {
            inputs[feature] =
                features[feature] + hue * normal(random) + if is_hue { 0.0 } else { light };
        }
        let Whitening { means, factors, .. } = self.whitening;
        let [powers, means, factors, spreads, noises] =
            [&self.powers[..], means, factors, &self.spreads, noises].map(|all| &all[..width]);
        for at in 0..width {
            let growth = if powers[at] > 0.75 {
                stretch
            } else if powers[at] > 0.25 {
                root
            } else {
                1.0
            };
            inputs[at] = (growth * inputs[at] - means[at]) * factors[at] + spreads[at] * noises[at];
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_variation_is_that_of_each_feature_by_its_kind() {
        let value = |base, is_hue| Kind::Value { base, is_hue };
        let mut kinds = vec![
            value(1, false),
            value(1, false),
            Kind::Contrast,
            value(4, true),
            value(4, true),
            Kind::Other,
        ];
        kinds.extend([Kind::Other; PLACES]);
        let mut bases = vec![None; kinds.len()];
        (bases[0], bases[3]) = (Some(1), Some(4));
        for seed in 0..20 {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let [features, means, factors] =
                [(); 3].map(|()| Vec::from_iter(kinds.iter().map(|_| normal(random))));
            let whitening = Whitening { bases: bases.clone(), means, factors };
            let augmentation = Augmentation { gain: 0.4, contrast: 0.5, hue: 0.1, noise: 0.8 };
            let (variation, mut inputs) =
                (Variation::new(&kinds, &whitening, augmentation, random), vec![0.0; kinds.len()]);
            variation.apply(&features, &mut random.clone(), &mut inputs);

            let (light, stretch, start) = (
                0.4 * normal(random),
                (0.5 * normal(random)).exp(),
                random.random_range(0..NOISES),
            );
            for (at, input) in inputs.into_iter().enumerate() {
                let (value, spread) = match at {
                    0 | 3 => (stretch * (features[at] - features[at + 1]), 0.8),
                    1 => (features[at] + 0.1 * normal(random) + light, 0.8),
                    2 => (stretch.sqrt() * features[at], 0.8),
                    4 => (features[at] + 0.1 * normal(random), 0.8),
                    _ => (features[at], SURE_NOISE[usize::from(at > 5)]),
                };
                let whitened = (value - whitening.means[at]) * whitening.factors[at];
                assert_eq!(input, whitened + spread * variation.noises[start + at]);
            }
        }
    }
}
