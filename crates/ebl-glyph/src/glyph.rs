use ebl_hough::{Explanation, Ink, Prototype};
use image::{DynamicImage, GrayImage};
use imageproc::filter::gaussian_blur_f32;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::frame::normalise;
use crate::separation::ink_of;

/// The paper's methods see the pixels through a Gaussian of this deviation.
const SMOOTHING: f32 = 1.1;

/// The ink of one symbol, in a standard place and size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Glyph {
    pub(crate) image: GrayImage,
    /// Kept only when it no longer follows from the image.
    smoothed: Option<Box<GrayImage>>,
}

impl Glyph {
    pub(crate) fn of_normalised(image: GrayImage) -> Self {
        Self { image, smoothed: None }
    }

    pub(crate) fn smoothed(&self) -> GrayImage {
        self.smoothed
            .as_deref()
            .cloned()
            .unwrap_or_else(|| gaussian_blur_f32(&self.image, SMOOTHING))
    }

    /// Finds the symbol in an image, whatever its ink, paper, margins and size. `None` if it is blank.
    pub fn new(image: &DynamicImage) -> Option<Self> {
        ink_of(image, 96).map(|ink| Self::of_normalised(normalise(&ink)))
    }

    /// For experiments: the glyph with the pixels that each method sees in the order that `seed` picks.
    pub fn permuted(&self, seed: u64) -> Self {
        let [image, smoothed] = [self.image.clone(), self.smoothed()].map(|mut image| {
            image.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
            image
        });
        Self { image, smoothed: Some(smoothed.into()) }
    }

    /// The normalised pixels, with bright ink on black. Places in a glyph are in these pixels.
    pub fn image(&self) -> &GrayImage {
        &self.image
    }
}

/// A prototype from a clean image of a symbol, whatever its ink, paper, margins and size.
pub fn trace(image: &DynamicImage) -> Result<Prototype, Error> {
    Ok(Prototype::trace(&ink_of(image, 128).ok_or(ebl_hough::Error::Empty)?)?)
}

/// The index of the prototype that explains the ink best, and its explanation.
pub(crate) fn best_explanation<'a>(
    prototypes: &'a [Prototype],
    ink: &'a Ink,
) -> Option<(usize, Explanation<'a>)> {
    let explanations = prototypes.iter().map(|prototype| prototype.explain(ink));
    let scored = explanations
        .enumerate()
        .map(|(index, explanation)| (misfit(&prototypes[index], &explanation), index, explanation));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, explanation)| (index, explanation))
}

/// Missing and surplus ink, and how far the strokes of a placed prototype had to move.
fn misfit(prototype: &Prototype, explanation: &Explanation) -> f32 {
    let (rest, moved) = (prototype.points().concat(), explanation.strokes().concat());
    let cost = |((&rest, moved), share): ((_, _), &f32)| {
        (share - 1.0).abs() + 0.1 * crate::frame::distance(rest, moved)
    };
    rest.iter().zip(moved).zip(explanation.shares()).map(cost).sum::<f32>() / rest.len() as f32
        + explanation.surplus()
}
