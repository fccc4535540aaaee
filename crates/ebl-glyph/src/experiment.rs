//! Ways to make a method worse on purpose, to measure what its parts are worth.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::glyph::SMOOTHING;
use crate::{Glyph, Part, Trainer};

/// Leaves a part out of the default method.
pub fn without(mut trainer: Trainer, part: Part) -> Trainer {
    trainer.0.left_out.push(part);
    trainer
}

/// Makes this share of each of EA-SVM's explanations wrong, from 0 to 1.
pub fn corrupt_explanations(mut trainer: Trainer, share: f64) -> Trainer {
    trainer.0.corruption = share;
    trainer
}

/// The glyph with the pixels that each method sees in the order that `seed` picks.
pub fn permuted(glyph: &Glyph, seed: u64) -> Glyph {
    let [image, smoothed] = [glyph.image.clone(), glyph.smoothed(SMOOTHING)].map(|mut image| {
        image.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        image
    });
    Glyph { smoothed: Some(smoothed.into()), ..Glyph::of_normalised(image) }
}
