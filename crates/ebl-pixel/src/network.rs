//! A network with one hidden layer, trained by Adam (Kingma and Ba 2015).

use nalgebra::{DMatrix, DMatrixView, Dim};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::inputs::{Augmentation, Variation, Whitening, normal};
use crate::sampling::{Sample, Samples};

const HIDDEN: usize = 48;
const BATCH: usize = 128;
/// The first learning rate, which falls to nothing, and the decay of the weights.
const RATE: f32 = 0.01;
const DECAY: f32 = 0.1;

/// Each layer has a row for each input and a last for its biases, and a column for each output.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Network(pub [DMatrix<f32>; 2]);

#[inline(always)]
fn through(layer: &DMatrix<f32>, inputs: DMatrixView<f32, impl Dim>, least: f32) -> DMatrix<f32> {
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

impl Network {
    /// The labels' scores, with a row for each pixel as the features have.
    #[inline(always)]
    pub(crate) fn scores(&self, features: DMatrixView<f32>) -> DMatrix<f32> {
        through(&self.0[1], DMatrixView::<_>::from(&through(&self.0[0], features, 0.0)), f32::MIN)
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

        let mut layers = [(width, HIDDEN), (HIDDEN, samples.labels)].map(|(inputs, outputs)| {
            DMatrix::from_fn(inputs + 1, outputs, |_, _| {
                0.5 * normal(random) / (inputs as f32).sqrt()
            })
        });
        let mut moments = layers.each_ref().map(|layer| [layer * 0.0, layer * 0.0]);
        let variation = Variation::new(&samples.kinds, &whitening, augmentation, random);
        // A column for each sample, with a 1 for the biases below its features.
        let mut inputs = DMatrix::repeat(width + 1, BATCH, 1.0);
        for step in 1..=steps * usize::from(!taught.is_empty()) {
            let batch =
                Vec::from_iter((0..BATCH).map(|_| taught[random.random_range(0..taught.len())]));
            for (inputs, sample) in inputs.as_mut_slice().chunks_mut(width + 1).zip(&batch) {
                variation.apply(&sample.features, random, &mut inputs[..width]);
            }
            let rows =
                DMatrixView::from_slice_with_strides(inputs.as_slice(), BATCH, width, width + 1, 1);
            let hidden = through(&layers[0], rows, 0.0);
            let mut errors =
                through(&layers[1], DMatrixView::<_>::from(&hidden), f32::MIN).transpose();
            errors
                .as_mut_slice()
                .chunks_mut(samples.labels)
                .zip(&batch)
                .for_each(|(scores, sample)| samples.slope(sample, scores));
            let errors = errors.transpose();
            let blame = (&errors * layers[1].rows(0, hidden.ncols()).transpose())
                .zip_map(&hidden, |blame, output| if output > 0.0 { blame } else { 0.0 });
            let slopes = [&inputs * blame, hidden.insert_column(HIDDEN, 1.0).transpose() * errors];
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
