//! The labels that self-training gives the regions of one scene's images.

use ebl_kernel::numeric::softmax;
use nalgebra::{DMatrix, DVector};

use super::hyperparameters::Hyperparameters;
use super::regression::{Batch, exp};
use super::shares::{Shares, normalised};
use crate::{Example, Knowledge};

/// A Sinkhorn step goes this far toward the target, on a logarithmic scale.
const STEP_SIZE: f32 = 0.7;
/// A tagged label covers at least this much of its expected share.
const LEAST: f32 = 0.4;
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
    /// The share of each of its scene's labels that it is expected to have.
    expected: Vec<f32>,
    tags: Vec<usize>,
}

impl<'a> Image<'a> {
    pub(super) fn new(
        number: usize,
        example: &'a Example,
        design: &'a DMatrix<f32>,
        (knowledge, shares): (&Knowledge, &Shares),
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
        let (expected, shares) =
            (shares.expected(knowledge, example), DVector::from_element(labels, f32::NEG_INFINITY));
        Self {
            number,
            known,
            areas,
            weight,
            expected,
            tags: example.allowed_tags(knowledge).unwrap_or_default(),
            batch: Batch { design, weights, targets, shares },
        }
    }

    fn area(&self, label: usize) -> f32 {
        self.batch.targets.row(label).iter().zip(self.areas).map(|(share, area)| share * area).sum()
    }
}

pub(super) struct Scene<'a> {
    pub images: Vec<Image<'a>>,
    allowed: &'a [usize],
    /// The share of each allowed label that the masks, and the expected shares beside them, suggest.
    target: Vec<f32>,
    /// For each image, how many times likelier its tags make each allowed label.
    odds: Vec<Vec<f32>>,
}

impl<'a> Scene<'a> {
    /// Starts each unlabelled region with the scene's shares.
    pub(super) fn new(
        allowed: &'a [usize],
        mut images: Vec<Image<'a>>,
        settings: Hyperparameters,
    ) -> Self {
        let usual = normalised(
            (0..allowed.len())
                .map(|at| images.iter().map(|image| image.expected[at]).sum())
                .collect(),
        );
        let shown =
            |label: usize| images.iter().map(|image| image.weight * image.area(label)).sum::<f32>();
        let target = normalised(
            allowed
                .iter()
                .zip(&usual)
                .map(|(&label, usual)| settings.prior_masks * usual + shown(label))
                .collect(),
        );
        let odds = |image: &Image| {
            Vec::from_iter(
                image.expected.iter().zip(&usual).map(|(own, usual)| own / usual.max(1e-9)),
            )
        };
        let odds = Vec::from_iter(images.iter().map(odds));
        let starts = Vec::from_iter(odds.iter().map(|odds| {
            normalised(odds.iter().zip(&target).map(|(odds, share)| odds * share).collect())
        }));
        for (image, start) in images.iter_mut().zip(&starts) {
            for ((&label, share), target) in allowed.iter().zip(start).zip(&target) {
                image.batch.shares[label] = (share + 0.01 * target).ln();
            }
        }
        update(&mut images, allowed, |image, _, soft| soft.copy_from_slice(&starts[image]));
        Self { images, allowed, target, odds }
    }

    /// The share of the area that each allowed label has now.
    pub(super) fn shares(&self) -> Vec<f32> {
        let area = |&label: &usize| self.images.iter().map(|image| image.area(label)).sum();
        normalised(self.allowed.iter().map(area).collect())
    }

    pub(super) fn relabel(&mut self, weights: &DMatrix<f32>, balancing: usize, trust: f32) {
        let weights = weights.select_rows(self.allowed);
        let scores: Vec<_> =
            self.images.iter().map(|image| &weights * image.batch.design).collect();
        // Without trust, the target is no more than a prior.
        let offset = |(odds, share): (&f32, &f32)| (odds * share.powf(1.0 - trust)).ln();
        let offsets = Vec::from_iter(
            self.odds.iter().map(|odds| Vec::from_iter(odds.iter().zip(&self.target).map(offset))),
        );
        update(&mut self.images, self.allowed, |image, region, soft| {
            let scores = scores[image].column(region);
            soft.iter_mut()
                .zip(scores.iter().zip(&offsets[image]))
                .for_each(|(soft, (score, offset))| *soft = score + offset);
            softmax(soft, exp);
        });
        for _ in 0..balancing {
            let pull =
                |(target, share): (&f32, f32)| (target / (share + 1e-7)).powf(STEP_SIZE * trust);
            let factors: Vec<_> = self.target.iter().zip(self.shares()).map(pull).collect();
            update(&mut self.images, self.allowed, |_, _, soft| rescale(soft, &factors));
        }
        // A tag says that its label is there.
        for image in self.images.chunks_mut(1).filter(|image| !image[0].tags.is_empty()) {
            for _ in 0..4 {
                let [Image { tags, expected, .. }] = &*image else { continue };
                let pull = |(label, expected): (&usize, &f32)| {
                    let least = if tags.contains(label) { LEAST * expected } else { 0.0 };
                    (least / (image[0].area(*label) + 1e-9)).max(1.0)
                };
                let factors = Vec::from_iter(self.allowed.iter().zip(expected).map(pull));
                update(image, self.allowed, |_, _, soft| rescale(soft, &factors));
            }
        }
    }
}

fn rescale(soft: &mut [f32], factors: &[f32]) {
    soft.iter_mut().zip(factors).for_each(|(share, factor)| *share *= factor);
    let sum: f32 = soft.iter().sum();
    soft.iter_mut().for_each(|share| *share /= sum);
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

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::{Description, FeatureKind};

    #[test]
    fn scribbles_pull_the_shares_as_far_as_a_whole_mask() {
        let knowledge =
            Knowledge::new([("field", ["grass", "cow"]), ("park", ["grass", "tree"])]).unwrap();
        let description = Description::of_regions(&[[0.0]; 8], &[[0.0; 2]; 8]).unwrap();
        let settings =
            Hyperparameters { prior_masks: 1.0, ..Hyperparameters::of(FeatureKind::Regions) };
        for painted in [1, 8] {
            let labels = (0..8).map(|region| (region < painted).then_some(0)).collect();
            let example = Example::new(&description, 0).with_labels(labels).unwrap();
            let shares = Shares::of(&knowledge, &[example.clone(), Example::new(&description, 1)]);
            let image =
                Image::new(0, &example, &description.features, (&knowledge, &shares), settings);
            let scene = Scene::new(knowledge.allowed(0), vec![image], settings);
            assert_abs_diff_eq!(&scene.target[..], &[0.75, 0.25][..]);
        }
    }
}
