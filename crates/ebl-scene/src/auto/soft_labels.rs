//! The labels that self-training gives the regions of one scene's images.

use ebl_kernel::numeric::softmax;
use nalgebra::{DMatrix, DVector};

use super::hyperparameters::Hyperparameters;
use super::regression::{Batch, exp};
use crate::{Example, Knowledge};

/// A Sinkhorn step goes this far toward the target, on a logarithmic scale.
const STEP_SIZE: f32 = 0.7;
/// The regions under an image's scribbles weigh as much as a whole mask, up to this factor.
const MAX_WEIGHT: f32 = 10.0;

pub(super) struct Image<'a> {
    /// Its place among the examples.
    pub number: usize,
    pub known: Vec<Option<usize>>,
    pub batch: Batch<'a>,
    areas: &'a [f32],
    /// The weight of a labelled region's area.
    weight: f32,
}

impl<'a> Image<'a> {
    pub(super) fn new(
        number: usize,
        example: &'a Example,
        design: &'a DMatrix<f32>,
        knowledge: &Knowledge,
        settings: Hyperparameters,
    ) -> Self {
        let (areas, known) = (&example.description.areas, example.allowed_labels(knowledge));
        let regions = || areas.iter().zip(&known);
        let labelled: f32 = regions().filter_map(|(area, label)| label.and(Some(area))).sum();
        let weight = labelled.max(MAX_WEIGHT.recip()).recip();
        let weights = regions()
            .map(|(area, label)| area * label.map_or(settings.unlabelled, |_| weight))
            .collect();
        let labels = knowledge.labels().len();
        let targets = DMatrix::from_fn(labels, known.len(), |label, region| {
            f32::from(known[region] == Some(label))
        });
        let shares = DVector::from_element(labels, f32::NEG_INFINITY);
        Self { number, known, areas, weight, batch: Batch { design, weights, targets, shares } }
    }

    fn area(&self, label: usize) -> f32 {
        self.batch.targets.row(label).iter().zip(self.areas).map(|(share, area)| share * area).sum()
    }
}

pub(super) struct Scene<'a> {
    pub images: Vec<Image<'a>>,
    allowed: &'a [usize],
    /// The share of each allowed label that the masks, and equal shares beside them, suggest.
    target: Vec<f32>,
}

impl<'a> Scene<'a> {
    /// Starts each unlabelled region with the scene's shares.
    pub(super) fn new(
        allowed: &'a [usize],
        mut images: Vec<Image<'a>>,
        settings: Hyperparameters,
    ) -> Self {
        let equal = settings.prior_masks / allowed.len() as f32;
        let shown = |&label: &usize| {
            images.iter().map(|image| image.weight * image.area(label)).sum::<f32>()
        };
        let target = normalised(allowed.iter().map(|label| equal + shown(label)).collect());
        for image in &mut images {
            allowed
                .iter()
                .zip(&target)
                .for_each(|(&label, share)| image.batch.shares[label] = share.ln());
        }
        update(&mut images, allowed, |_, _, soft| soft.copy_from_slice(&target));
        Self { images, allowed, target }
    }

    /// The share of the area that each allowed label has now.
    pub(super) fn shares(&self) -> Vec<f32> {
        let area = |&label: &usize| self.images.iter().map(|image| image.area(label)).sum();
        normalised(self.allowed.iter().map(area).collect())
    }

    pub(super) fn relabel(&mut self, weights: &DMatrix<f32>, balancing: usize) {
        let weights = weights.select_rows(self.allowed);
        let scores: Vec<_> =
            self.images.iter().map(|image| &weights * image.batch.design).collect();
        update(&mut self.images, self.allowed, |image, region, soft| {
            soft.copy_from_slice(scores[image].column(region).as_slice());
            softmax(soft, exp);
        });
        for _ in 0..balancing {
            let pull = |(target, share): (&f32, f32)| (target / (share + 1e-7)).powf(STEP_SIZE);
            let factors: Vec<_> = self.target.iter().zip(self.shares()).map(pull).collect();
            update(&mut self.images, self.allowed, |_, _, soft| {
                soft.iter_mut().zip(&factors).for_each(|(share, factor)| *share *= factor);
                let sum: f32 = soft.iter().sum();
                soft.iter_mut().for_each(|share| *share /= sum);
            });
        }
    }
}

/// Changes each unlabelled region's probabilities of the allowed labels, given its image and itself.
fn update(images: &mut [Image], allowed: &[usize], change: impl Fn(usize, usize, &mut [f32])) {
    let mut soft = vec![0.0; allowed.len()];
    for (place, image) in images.iter_mut().enumerate() {
        for (region, mut column) in image.batch.targets.column_iter_mut().enumerate() {
            if image.known[region].is_none() {
                soft.iter_mut().zip(allowed).for_each(|(share, &label)| *share = column[label]);
                change(place, region, &mut soft);
                soft.iter().zip(allowed).for_each(|(&share, &label)| column[label] = share);
            }
        }
    }
}

pub(super) fn normalised(values: Vec<f32>) -> Vec<f32> {
    let sum: f32 = values.iter().sum();
    values.into_iter().map(|value| value / sum).collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::{Description, Source};

    #[test]
    fn scribbles_pull_the_shares_as_far_as_a_whole_mask() {
        let knowledge = Knowledge::new([("field", ["grass", "cow"])]).unwrap();
        let description = Description::of_regions(&[[0.0]; 8], &[[0.0; 2]; 8]).unwrap();
        let settings = Hyperparameters { prior_masks: 1.0, ..Hyperparameters::of(Source::Regions) };
        for painted in [1, 8] {
            let labels = (0..8).map(|region| (region < painted).then_some(0)).collect();
            let example = Example::new(&description, 0).with_labels(labels).unwrap();
            let image = Image::new(0, &example, &description.features, &knowledge, settings);
            let scene = Scene::new(knowledge.allowed(0), vec![image], settings);
            assert_abs_diff_eq!(&scene.target[..], &[0.75, 0.25][..]);
        }
    }
}
