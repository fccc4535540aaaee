//! A network with one hidden layer, trained by Adam (Kingma and Ba 2015).

use nalgebra::{DMatrix, DMatrixView, DVector};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::features::PLACES;
use crate::pyramid::Kind;
use crate::sampling::{Sample, Samples};

const HIDDEN: usize = 48;
const BATCH: usize = 128;
/// The first learning rate, which falls to nothing, and the decay of the weights.
const RATE: f32 = 0.01;
const DECAY: f32 = 0.1;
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

/// Each layer has a row for each input and a last for its biases, and a column for each output.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Network(pub [DMatrix<f32>; 2]);

#[inline(always)]
fn through(layer: &DMatrix<f32>, inputs: DMatrixView<f32>, least: f32) -> DMatrix<f32> {
    let mut outputs = inputs * layer.rows(0, layer.nrows() - 1);
    for (values, bias) in outputs
        .as_mut_slice()
        .chunks_mut(inputs.nrows().max(1))
        .zip(layer.row(layer.nrows() - 1).iter())
    {
        values
            .iter_mut()
            .for_each(|value| *value = if *value + bias > least { *value + bias } else { least });
    }
    outputs
}

/// The features as the network learns them: a value less its channel's coarsest, and each standardised.
struct Whitening {
    bases: Vec<Option<usize>>,
    means: Vec<f32>,
    factors: Vec<f32>,
}

impl Whitening {
    /// The features from `used` on count for nothing.
    fn of(samples: &Samples, used: usize) -> Self {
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
        let (means, factors) = bases.iter().enumerate().map(moments).unzip();
        Self { bases, means, factors }
    }

    /// Makes a first layer take the features as they are.
    fn fold_into(&self, layer: &mut DMatrix<f32>) {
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

impl Network {
    /// The labels' scores, with a row for each pixel as the features have.
    #[inline(always)]
    pub(crate) fn scores(&self, features: DMatrixView<f32>) -> DMatrix<f32> {
        through(&self.0[1], through(&self.0[0], features, 0.0).as_view(), f32::MIN)
    }

    /// Learns from some of the samples, each time under another light, and from their first `used` features.
    pub(crate) fn fit(
        samples: &Samples,
        taught: &[&Sample],
        used: usize,
        steps: usize,
        augmentation: Augmentation,
    ) -> Self {
        let (random, whitening, width) =
            (&mut ChaCha8Rng::seed_from_u64(0), Whitening::of(samples, used), samples.kinds.len());
        let normal = |random: &mut ChaCha8Rng| random.sample::<f32, _>(StandardNormal);

        let mut layers = [(width, HIDDEN), (HIDDEN, samples.labels)].map(|(inputs, outputs)| {
            DMatrix::from_fn(inputs + 1, outputs, |_, _| {
                0.5 * normal(random) / (inputs as f32).sqrt()
            })
        });
        let mut moments = layers.each_ref().map(|layer| [layer * 0.0, layer * 0.0]);
        let Augmentation { gain, contrast, hue, noise } = augmentation;
        let noises = Vec::from_iter((0..4096 + width).map(|_| normal(random)));
        let spread = |(feature, kind): (usize, &Kind)| match kind {
            Kind::Other => SURE_NOISE[usize::from(feature + PLACES >= width)],
            _ => noise,
        };
        let spreads = Vec::from_iter(samples.kinds.iter().enumerate().map(spread));
        for step in 1..=steps * usize::from(!taught.is_empty()) {
            let batch =
                Vec::from_iter((0..BATCH).map(|_| taught[random.random_range(0..taught.len())]));
            let mut inputs = DMatrix::zeros(width, BATCH);
            for (inputs, sample) in inputs.as_mut_slice().chunks_mut(width).zip(&batch) {
                let (light, stretch, noises) = (
                    gain * normal(random),
                    (contrast * normal(random)).exp(),
                    &noises[random.random_range(0..4096)..],
                );
                let root = stretch.sqrt();
                for (feature, input) in inputs.iter_mut().enumerate() {
                    let value = sample.features[feature];
                    let value = match (samples.kinds[feature], whitening.bases[feature]) {
                        (_, Some(base)) => stretch * (value - sample.features[base]),
                        (Kind::Value { is_hue, .. }, None) => {
                            value + hue * normal(random) + if is_hue { 0.0 } else { light }
                        }
                        (Kind::Contrast, _) => root * value,
                        _ => value,
                    };
                    *input = (value - whitening.means[feature]) * whitening.factors[feature]
                        + spreads[feature] * noises[feature];
                }
            }
            let hidden = through(&layers[0], inputs.transpose().as_view(), 0.0);
            let mut errors = through(&layers[1], hidden.as_view(), f32::MIN).transpose();
            errors
                .as_mut_slice()
                .chunks_mut(samples.labels)
                .zip(&batch)
                .for_each(|(scores, sample)| samples.slope(sample, scores));
            let errors = errors.transpose();
            let blame = (&errors * layers[1].rows(0, hidden.ncols()).transpose())
                .zip_map(&hidden, |blame, output| if output > 0.0 { blame } else { 0.0 });
            let slopes = [
                inputs.insert_row(width, 1.0) * blame,
                hidden.transpose().insert_row(hidden.ncols(), 1.0) * errors,
            ];
            let (rate, warmth) =
                (RATE * (1.0 - step as f32 / (steps + 1) as f32), 1.0 - 0.99_f32.powi(step as i32));
            for ((layer, [means, squares]), slopes) in
                layers.iter_mut().zip(&mut moments).zip(slopes)
            {
                let moments = means.as_mut_slice().iter_mut().zip(squares.as_mut_slice());
                for ((weight, (mean, square)), slope) in
                    layer.as_mut_slice().iter_mut().zip(moments).zip(slopes.as_slice())
                {
                    (*mean, *square) =
                        (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope + 1e-20);
                    *weight -=
                        rate * (*mean / ((*square / warmth).sqrt() + 1e-6) + DECAY * *weight);
                }
            }
        }
        whitening.fold_into(&mut layers[0]);
        Self(layers)
    }
}
