//! Scores of the scenes from an image's summary: kernel ridge regression with an RBF kernel.

use ebl_kernel::numeric::{Coordinate, rbf};
use ebl_model::{Reader, Writer};
use nalgebra::DMatrix;

use super::inverse::inverse;
use super::weights::{have_shape, read_rows, write_rows};
use crate::Error;
use crate::scaler::Scaler;

const ALGORITHM: &str = "kernel-ridge-on-zones";
/// Fitting takes time in the cube of the images, so it keeps about this many, evenly by scene.
const MAX_IMAGES: usize = 1500;
const RIDGE: f64 = 0.03;
/// The kernel is exp(−γ‖a − b‖² / length), and two summaries lie about 2 × length apart, squared.
const GAMMA: f64 = 0.25;
/// A photo may lie this many times as far from the training photos as nine in ten of those do from the others.
const REACH: f64 = 4.0;
/// Fewer photos do not show how far they lie apart.
const FEWEST_IMAGES: usize = 12;
/// Twice the variance of the Gaussian that weights the middle of a photo in its summary.
pub(super) const MIDDLE_WIDTH: f32 = 0.08;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct SceneClassifier {
    pub middle_width: f32,
    gamma: f64,
    /// A summary that lies farther than this from every point is an outlier.
    reach: Option<f64>,
    scaler: Scaler,
    /// Standardised summaries, and the coefficient of each for each scene.
    points: Vec<Vec<f32>>,
    coefficients: Vec<Vec<f32>>,
}

impl SceneClassifier {
    /// Also gives each image's leave-one-out scores.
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
            if i < j {
                0.0
            } else {
                kernel(GAMMA, &points[i], &points[j]) + RIDGE * f64::from(i == j)
            }
        });
        let inverse = inverse(gram).ok_or(ebl_crf::Error::Overflow)?;
        let targets = DMatrix::from_fn(size, count, |i, scene| {
            f64::from(scenes[kept[i]] == scene) - 1.0 / count as f64
        });
        let coefficients = &inverse * &targets;
        let rows =
            coefficients.row_iter().map(|row| row.iter().map(|&value| value as f32).collect());
        let classifier = Self {
            middle_width: MIDDLE_WIDTH,
            gamma: GAMMA,
            reach: (count > 1 && size >= FEWEST_IMAGES).then(|| REACH * usual_gap(&points)),
            scaler,
            points,
            coefficients: rows.collect(),
        };
        // Leaving an image out has a closed form (Allen 1974).
        let held_out = |image: usize| match kept.binary_search(&image) {
            Ok(i) => (targets.row(i) - coefficients.row(i) / inverse[(i, i)])
                .iter()
                .map(|&value| value as f32)
                .collect(),
            Err(_) => classifier.scores(&summaries[image]),
        };
        let scores = (0..scenes.len()).map(held_out).collect();
        Ok((classifier, scores))
    }

    /// A score for each scene, near 1 for a sure one and near 0 for the others.
    pub(super) fn scores(&self, summary: &[f32]) -> Vec<f32> {
        let point: Vec<_> = self.scaler.standardise(summary).collect();
        let mut scores = vec![0.0; self.coefficients[0].len()];
        for (other, coefficients) in self.points.iter().zip(&self.coefficients) {
            let similarity = kernel(self.gamma, &point, other) as f32;
            scores
                .iter_mut()
                .zip(coefficients)
                .for_each(|(score, coefficient)| *score += similarity * coefficient);
        }
        scores
    }

    pub(super) fn is_outlier(&self, summary: &[f32]) -> bool {
        let point: Vec<_> = self.scaler.standardise(summary).collect();

        self.reach.is_some_and(|reach| self.points.iter().all(|other| gap(&point, other) > reach))
    }

    pub(super) fn is_sound(&self, length: usize, scenes: usize) -> bool {
        let count = self.points.len().max(1);
        self.scaler.is_sound()
            && self.scaler.dimension() == length
            && (0.0..=1e3).contains(&self.gamma)
            && (0.01..=1e3).contains(&self.middle_width)
            && have_shape(&self.points, [count, length])
            && have_shape(&self.coefficients, [count, scenes])
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.value("algorithm", ALGORITHM);
        writer.value("middle_width", &self.middle_width);
        writer.value("gamma", &self.gamma);
        self.reach.inspect(|reach| writer.value("reach", reach));
        self.scaler.write(writer);
        write_rows(writer, "points", &self.points);
        write_rows(writer, "coefficients", &self.coefficients);
    }

    pub(super) fn read(reader: &Reader) -> Result<Self, ebl_model::Error> {
        reader.expect("algorithm", ALGORITHM)?;
        Ok(Self {
            middle_width: reader.value("middle_width")?,
            gamma: reader.value("gamma")?,
            reach: reader.value("reach")?,
            scaler: Scaler::read(reader)?,
            points: read_rows(reader, "points")?,
            coefficients: read_rows(reader, "coefficients")?,
        })
    }
}

/// The mean squared difference.
fn gap(a: &[f32], b: &[f32]) -> f64 {
    f32::squared_distance(a, b) / a.len() as f64
}

fn kernel(gamma: f64, a: &[f32], b: &[f32]) -> f64 {
    rbf(gamma, gap(a, b))
}

/// Nine in ten points have another this near. Copies of one photo must not make it small.
fn usual_gap(points: &[Vec<f32>]) -> f64 {
    let nearest = |own: usize| {
        (0..points.len())
            .filter(|&other| other != own)
            .map(|other| gap(&points[own], &points[other]))
            .fold(f64::MAX, f64::min)
    };
    let mut gaps =
        Vec::from_iter((0..points.len()).step_by(points.len().div_ceil(200)).map(nearest));
    gaps.sort_by(f64::total_cmp);
    gaps[gaps.len() * 9 / 10].max(1.0)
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
        fn held_out_scores_equal_those_of_a_fit_without_the_image(
            summaries in prop::collection::vec(prop::collection::vec(-3.0..3.0f32, 4), 3..9),
        ) {
            let scenes: Vec<_> = (0..summaries.len()).map(|image| image % 2).collect();
            let (classifier, all) = SceneClassifier::fit(&summaries, &scenes, 2).unwrap();
            let point = |image: usize| &classifier.points[image];
            for (held, scores) in all.iter().enumerate() {
                let rest: Vec<_> = (0..scenes.len()).filter(|&image| image != held).collect();
                let n = rest.len();
                let gram = DMatrix::from_fn(n, n, |i, j| kernel(GAMMA, point(rest[i]), point(rest[j]))) + DMatrix::identity(n, n) * RIDGE;
                let targets = DMatrix::from_fn(n, 1, |i, _| scenes[rest[i]] as f64 - 0.5);
                let row = DMatrix::from_fn(1, n, |_, j| kernel(GAMMA, point(held), point(rest[j])));
                assert_abs_diff_eq!(f64::from(scores[1]), (row * gram.try_inverse().unwrap() * targets)[0], epsilon = 1e-4);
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
