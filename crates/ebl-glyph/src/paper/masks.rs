//! EA-SVM's explanations: the pixels of a sample's distinctive strokes, and the places where the
//! other class would have its own.

use ebl_hough::draw;
use ebl_svm::{Row, Vectors};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Contrast, Shape, inks};
use crate::frame::{SIDE, between};
use crate::glyph::best_explanation;
use crate::{Class, Error, Trainer};

/// The width of the band round a distinctive stroke, in pixels.
const WIDTH: f32 = 9.5;
/// Corruption turns an explanation round in squares of this many pixels.
const PATCH: usize = 5;

pub(super) fn explanations(
    contrast: &Contrast,
    pair: [&Class; 2],
    trainer: &Trainer,
) -> Result<Vectors, Error> {
    let mut random = ChaCha8Rng::seed_from_u64(trainer.seed);
    let mut masks = Vec::new();
    for ink in pair.iter().flat_map(|class| inks(&class.samples)) {
        let mut lines = Vec::new();
        for (side, prototypes) in contrast.prototypes.iter().enumerate() {
            let Some((prototype, explanation)) = best_explanation(prototypes, &ink) else {
                continue;
            };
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
        let mask = draw(&lines, SIDE as u32, WIDTH);
        let is_wrong: Vec<_> = (0..(SIDE / PATCH).pow(2))
            .map(|_| random.random::<f64>() < trainer.corruption)
            .collect();
        let matters = |pixel: &usize| {
            (mask.as_raw()[*pixel] > 127)
                != is_wrong[pixel / SIDE / PATCH * (SIDE / PATCH) + pixel % SIDE / PATCH]
        };
        masks.push(Row::sparse((0..SIDE * SIDE).filter(matters).map(|pixel| (pixel as u32, 1.0)))?);
    }
    Ok(masks.into_iter().collect())
}
