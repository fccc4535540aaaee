//! EA-SVM's explanations: the pixels of a sample's distinctive strokes, and the places where the
//! other class would have its own.

use ebl_hough::{Explanation, draw};
use ebl_svm::{Row, Vectors};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::contrast::{Contrast, Shape};
use super::difference::{softened, trust_in};
use super::pixels::inks;
use crate::frame::{SIDE, between};
use crate::plan::Plan;
use crate::prototypes::best_explanation;
use crate::{Class, Error};

/// The width of the band round a distinctive stroke, in pixels.
const WIDTH: f32 = 9.5;
/// The weight of the bands beside that of the classes' difference, before any sample is seen.
const BANDS: f32 = 0.15;
/// An explanation holds the fewest pixels that make up this share of the weight.
const KEPT: f32 = 0.65;
/// Corruption turns an explanation round in squares of this many pixels.
const PATCH: usize = 5;

/// The least weight in the [`KEPT`] share. Classes that differ all over keep more pixels.
fn least_kept(weights: &[f32]) -> f32 {
    let mut sorted = weights.to_vec();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    let mut wanted = KEPT * sorted.iter().sum::<f32>();
    let is_last = |weight: &f32| {
        wanted -= weight;
        wanted <= 0.0
    };
    sorted.into_iter().find(is_last).unwrap_or(0.0)
}

/// A map over the prototype's frame, moved halfway to where the explanation puts each place.
fn followed(map: &[f32], explanation: &Explanation) -> Vec<f32> {
    let places: Vec<_> =
        (0..SIDE * SIDE).map(|pixel| [pixel % SIDE, pixel / SIDE].map(|at| at as f32)).collect();
    let value = |(home, &place)| {
        let [x, y] = between(place, home, 0.5).map(|at| (at.round() as usize).min(SIDE - 1));
        map[y * SIDE + x]
    };
    explanation.to_prototype(&places).into_iter().zip(&places).map(value).collect()
}

pub(super) fn explanations(
    contrast: &Contrast,
    pair: [&Class; 2],
    plan: &Plan,
) -> Result<Vectors, Error> {
    let mut random = ChaCha8Rng::seed_from_u64(plan.seed);
    let written = pair.map(Class::samples);
    let (difference, mut masks) = (softened(contrast.difference(written), 0.5), Vec::new());
    let of_bands = BANDS * (1.0 - trust_in(written));
    let samples = |side: usize| inks(&pair[side].samples).into_iter().map(move |ink| (side, ink));
    for (label, ink) in samples(0).chain(samples(1)) {
        let (mut lines, mut followed_difference) = (Vec::new(), Vec::new());
        for (side, prototypes) in contrast.prototypes.iter().enumerate() {
            let Some((prototype, explanation)) =
                best_explanation(prototypes, contrast.explainer, &ink)
            else {
                continue;
            };
            if side == label {
                followed_difference = followed(&difference, &explanation);
            }
            let mut segments = explanation.expected_segments();
            // The fit of the wrong class strays, so each stroke is taken part of the way back to its place.
            for (segment, rest) in segments.iter_mut().zip(prototypes[prototype].segments()) {
                (segment.start, segment.end) =
                    (between(segment.start, rest.start, 0.6), between(segment.end, rest.end, 0.6));
            }
            let own = contrast
                .features
                .iter()
                .filter(|feature| (feature.side, feature.prototype) == (side, prototype));
            let strokes = own
                .filter(|feature| feature.shape == Shape::Stroke)
                .map(|feature| segments[feature.segments[0]]);
            lines.extend(strokes.map(|segment| vec![segment.start, segment.end]));
        }
        let bands = softened(draw(&lines, SIDE as u32, WIDTH).iter().copied().map(f32::from), 2.0);
        let weights: Vec<_> = bands
            .iter()
            .zip(&followed_difference)
            .map(|(band, difference)| of_bands * band + difference)
            .collect();
        let cut = least_kept(&weights);
        let is_wrong: Vec<_> =
            (0..(SIDE / PATCH).pow(2)).map(|_| random.random::<f64>() < plan.corruption).collect();
        let matters = |pixel: &usize| {
            (weights[*pixel] >= cut)
                != is_wrong[pixel / SIDE / PATCH * (SIDE / PATCH) + pixel % SIDE / PATCH]
        };
        masks.push(Row::sparse((0..SIDE * SIDE).filter(matters).map(|pixel| (pixel as u32, 1.0)))?);
    }
    Ok(masks.into_iter().collect())
}
