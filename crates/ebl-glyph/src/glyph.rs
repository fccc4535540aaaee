use ebl_hough::{Explanation, Ink, Prototype, k};
use image::{DynamicImage, GrayImage};

use crate::Error;
use crate::frame::{SIDE, normalise};
use crate::separation::ink_of;

/// The ink of one symbol, in a standard place and size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Glyph(pub(crate) GrayImage);

impl Glyph {
    /// Finds the symbol in an image, whatever its ink, paper, margins and size. `None` if it is blank.
    pub fn new(image: &DynamicImage) -> Option<Self> {
        ink_of(image, k!(SOURCE, 96.0) as u32).map(|ink| Self(normalise(&ink)))
    }

    /// Takes back an [`image`](Self::image) that was altered, as it is. `None` if its size changed.
    pub fn from_normalised(image: GrayImage) -> Option<Self> {
        (image.dimensions() == (SIDE as u32, SIDE as u32)).then_some(Self(image))
    }

    /// The normalised pixels, with bright ink on black. Places in a glyph are in these pixels.
    pub fn image(&self) -> &GrayImage {
        &self.0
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
