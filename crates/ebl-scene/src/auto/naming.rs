//! An opinion on the scene from an image's summary: kernel ridge regression with an RBF kernel.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::are_moderate;
use crate::Error;
use crate::scaler::Scaler;

/// Fitting takes time in the cube of the images, so it keeps about this many, evenly by scene.
const MAX_IMAGES: usize = 1500;
const RIDGE: f64 = 0.03;
/// The kernel is exp(−γ‖a − b‖² / length), and two summaries lie about 2 × length apart, squared.
const GAMMA: f64 = 0.25;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Namer {
    scaler: Scaler,
    /// A standardised summary, and its coefficient for each scene.
    images: Vec<(Vec<f32>, Vec<f32>)>,
}

impl Namer {
    /// Also gives the opinion on each image of a namer that was fitted without it.
    pub(super) fn fit(
        summaries: &[Vec<f32>],
        scenes: &[usize],
        count: usize,
    ) -> Result<(Self, Vec<Vec<f32>>), Error> {
        let scaler = Scaler::fit(&[&DMatrix::from_vec(
            summaries[0].len(),
            summaries.len(),
            summaries.concat(),
        )]);
        let kept = thinned(scenes, count);
        let points: Vec<Vec<f32>> =
            kept.iter().map(|&image| scaler.standardise(&summaries[image]).collect()).collect();
        let size = kept.len();
        let gram = DMatrix::from_fn(size, size, |i, j| {
            if i < j { 0.0 } else { kernel(&points[i], &points[j]) + RIDGE * f64::from(i == j) }
        });
        let inverse = gram.cholesky().ok_or(ebl_crf::Error::Overflow)?.inverse();
        let targets = DMatrix::from_fn(size, count, |i, scene| {
            f64::from(scenes[kept[i]] == scene) - 1.0 / count as f64
        });
        let coefficients = &inverse * &targets;
        let rows =
            coefficients.row_iter().map(|row| row.iter().map(|&value| value as f32).collect());
        let namer = Self { scaler, images: points.into_iter().zip(rows).collect() };
        // Leaving an image out has a closed form (Allen 1974).
        let opinion = |image: usize| match kept.binary_search(&image) {
            Ok(i) => (targets.row(i) - coefficients.row(i) / inverse[(i, i)])
                .iter()
                .map(|&value| value as f32)
                .collect(),
            Err(_) => namer.opinion(&summaries[image]),
        };
        let opinions = (0..scenes.len()).map(opinion).collect();
        Ok((namer, opinions))
    }

    /// A score for each scene, near 1 for a sure one and near 0 for the others.
    pub(super) fn opinion(&self, summary: &[f32]) -> Vec<f32> {
        let point: Vec<_> = self.scaler.standardise(summary).collect();
        let mut scores = vec![0.0; self.images[0].1.len()];
        for (other, coefficients) in &self.images {
            let likeness = kernel(&point, other) as f32;
            scores
                .iter_mut()
                .zip(coefficients)
                .for_each(|(score, coefficient)| *score += likeness * coefficient);
        }
        scores
    }

    pub(super) fn is_sound(&self, length: usize, scenes: usize) -> bool {
        let fits = |values: &[f32], length| values.len() == length && are_moderate(values);
        self.scaler.is_sound()
            && self.scaler.dimension() == length
            && !self.images.is_empty()
            && self
                .images
                .iter()
                .all(|(point, coefficients)| fits(point, length) && fits(coefficients, scenes))
    }
}

fn kernel(a: &[f32], b: &[f32]) -> f64 {
    let distance: f64 = a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum();
    (-GAMMA * distance / a.len() as f64).exp()
}

/// The images to keep, in rising order: all of them, or an even spread of each large scene's.
fn thinned(scenes: &[usize], count: usize) -> Vec<usize> {
    let quota = if scenes.len() <= MAX_IMAGES { MAX_IMAGES } else { MAX_IMAGES.div_ceil(count) };
    let mut members = vec![Vec::new(); count];
    scenes.iter().enumerate().for_each(|(image, &scene)| members[scene].push(image));
    let spread = |members: Vec<usize>| {
        let kept = members.len().min(quota);
        (0..kept).map(move |place| members[place * members.len() / kept])
    };
    let mut kept: Vec<_> = members.into_iter().flat_map(spread).collect();
    kept.sort_unstable();
    kept
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::canvas::tests::seeded(32))]

        #[test]
        fn held_out_opinions_equal_those_of_a_fit_without_the_image(
            summaries in prop::collection::vec(prop::collection::vec(-3.0..3.0f32, 4), 3..9),
        ) {
            let scenes: Vec<_> = (0..summaries.len()).map(|image| image % 2).collect();
            let (namer, opinions) = Namer::fit(&summaries, &scenes, 2).unwrap();
            let point = |image: usize| &namer.images[image].0;
            for (held, opinion) in opinions.iter().enumerate() {
                let rest: Vec<_> = (0..scenes.len()).filter(|&image| image != held).collect();
                let n = rest.len();
                let gram = DMatrix::from_fn(n, n, |i, j| kernel(point(rest[i]), point(rest[j]))) + DMatrix::identity(n, n) * RIDGE;
                let targets = DMatrix::from_fn(n, 1, |i, _| scenes[rest[i]] as f64 - 0.5);
                let row = DMatrix::from_fn(1, n, |_, j| kernel(point(held), point(rest[j])));
                assert_abs_diff_eq!(f64::from(opinion[1]), (row * gram.try_inverse().unwrap() * targets)[0], epsilon = 1e-4);
            }
        }
    }

    #[test]
    fn thinning_keeps_all_of_a_small_scene() {
        let scenes: Vec<_> = (0..9000).map(|image| usize::from(image % 1000 == 7)).collect();
        let kept = thinned(&scenes, 2);
        assert_eq!(
            (kept.len(), kept.iter().filter(|&&image| scenes[image] == 1).count()),
            (759, 9)
        );
    }
}
