//! Steps 3 and 4 of the feature kernel: a component kernel for each feature, and their weights.

use ebl_svm::{Kernel, Vectors};

use super::pixels::cubic;
use crate::{Alignment, Error};

/// The cubic kernel's least share of the variance.
const CUBIC_SHARE: f64 = 0.35;
/// With this many samples, the weights lie halfway between the expected and the aligned ones.
const SHRINKAGE_SAMPLES: f64 = 100.0;
/// Alignment looks at this many samples at most, since it holds a Gram matrix for each component.
const MAX_ALIGNED: usize = 300;

/// The evidence set of each of a feature's segments.
type Sets = Vec<Vec<u32>>;

/// Each monomial takes a pixel from each of the feature's strokes, a third from either, and a fourth
/// from the evidence of any feature.
fn component(sets: &Sets, any: &[u32]) -> Kernel {
    Kernel::component(sets.iter().cycle().take(2).cloned().chain([sets.concat(), any.to_vec()]))
}

/// The share of the variance that each feature is expected to deserve, by how much the classes
/// differ on its evidence.
fn expected_shares(features: &[Sets], difference: &[f32]) -> Vec<f64> {
    let energy = |set: &Vec<u32>| {
        set.iter().map(|&pixel| f64::from(difference[pixel as usize]).powi(2)).sum::<f64>()
            / set.len().max(1) as f64
    };
    let worth = |sets: &Sets| (sets.iter().map(energy).sum::<f64>() / sets.len() as f64).powi(2);
    let total = features.iter().map(worth).sum::<f64>().max(f64::MIN_POSITIVE);
    features.iter().map(|sets| worth(sets) / total).collect()
}

/// The variance in feature space, which is what a kernel adds to distances.
fn variance(gram: &[f32], size: usize) -> f64 {
    let sum = |step: usize| gram.iter().step_by(step).map(|&value| f64::from(value)).sum::<f64>();
    (sum(size + 1) / size as f64 - sum(1) / gram.len() as f64).max(1e-12)
}

/// The component kernels and the cubic one, weighted for the greatest alignment with the labels.
pub(super) fn feature_kernel(
    features: &[Sets],
    difference: &[f32],
    vectors: &Vectors,
    labels: &[usize],
    alignment: Alignment,
) -> Result<Kernel, Error> {
    let step = labels.len().div_ceil(MAX_ALIGNED);
    let some: Vectors = vectors.rows().iter().step_by(step).cloned().collect();
    let labels: Vec<_> = labels.iter().step_by(step).map(|&label| label == 0).collect();
    let any = features.concat().concat();
    let kernels: Vec<_> =
        features.iter().map(|sets| component(sets, &any)).chain([cubic()]).collect();
    let grams: Vec<_> = kernels.iter().map(|kernel| kernel.gram(&some, &some)).collect();
    let variances: Vec<_> = grams.iter().map(|gram| variance(gram, labels.len())).collect();

    let aligned = alignment.weights(&grams, &labels)?;
    let total: f64 =
        aligned.iter().zip(&variances).map(|(weight, variance)| weight * variance).sum();
    let trust = labels.len() as f64 / (labels.len() as f64 + SHRINKAGE_SAMPLES);
    let expected = expected_shares(features, difference);
    let weight = |index: usize| {
        let share = expected
            .get(index)
            .map_or(CUBIC_SHARE, |share| (1.0 - CUBIC_SHARE) * (1.0 - trust) * share);
        (1.0 - CUBIC_SHARE) * trust * aligned[index] / total.max(1e-12) + share / variances[index]
    };
    Ok(Kernel::sum(kernels.into_iter().enumerate().map(|(index, kernel)| (weight(index), kernel))))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weight of the first of two like features over that of the second. Pixel 0 tells the
    /// classes apart, and pixel 1 varies as much and does not.
    fn preference(difference: [f32; 2], samples: usize, alignment: Alignment) -> f64 {
        let row = |index: usize| [index % 2, index / 2 % 2].map(|bit| bit as f32);
        let vectors = Vectors::from_dense(Vec::from_iter((0..samples).map(row))).unwrap();
        let labels = Vec::from_iter((0..samples).map(|index| index % 2));
        let features = [vec![vec![0]], vec![vec![1]]];
        let kernel = feature_kernel(&features, &difference, &vectors, &labels, alignment).unwrap();
        kernel.terms()[0].0 / kernel.terms()[1].0
    }

    #[test]
    fn the_samples_decide_the_weights_as_they_grow_in_number() {
        for alignment in [Alignment::Centred, Alignment::Uncentred] {
            let [few, many] = [4, 200].map(|samples| preference([1.0; 2], samples, alignment));
            assert!((1.0..1.2).contains(&few) && many > 3.0, "{alignment:?}: {few}, {many}");
        }
    }

    #[test]
    fn with_few_samples_the_difference_between_the_classes_decides() {
        assert!(preference([0.5, 1.0], 4, Alignment::Centred) < 0.2);
    }
}
