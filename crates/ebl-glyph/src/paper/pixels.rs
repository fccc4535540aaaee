//! Glyphs as the paper's methods see them.

use ebl_hough::Ink;
use ebl_svm::{Kernel, Row, Vectors};

use crate::glyph::SMOOTHING;
use crate::{Class, Glyph};

/// A glyph's pixels, with norm 1.
pub(super) fn pixels(glyph: &Glyph, smoothing: f32) -> Row {
    let image = glyph.smoothed(smoothing);
    let norm = image.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt().max(1.0);
    Row::sparse((0..).zip(image.iter().map(|&value| f32::from(value) / norm)))
        .expect("the values are finite")
}

pub(super) fn cubic() -> Kernel {
    Kernel::polynomial(3).gamma(4.0)
}

pub(super) fn labelled(classes: &[&Class]) -> (Vectors, Vec<usize>) {
    let samples = || {
        classes
            .iter()
            .enumerate()
            .flat_map(|(label, class)| class.samples.iter().map(move |glyph| (glyph, label)))
    };
    (
        samples().map(|(glyph, _)| pixels(glyph, SMOOTHING)).collect(),
        samples().map(|(_, label)| label).collect(),
    )
}

pub(super) fn inks(glyphs: &[Glyph]) -> Vec<Ink> {
    glyphs.iter().map(|glyph| Ink::new(&glyph.image)).collect()
}
