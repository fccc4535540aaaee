//! Where two classes differ, by their drawings and, as far as they are many, by their samples.

use image::{ImageBuffer, Luma};
use imageproc::filter::gaussian_blur_f32;

use super::contrast::{Contrast, drawing};
use crate::Glyph;
use crate::frame::SIDE;

/// A class's drawings count as this many samples.
const DRAWN_SAMPLES: f32 = 10.0;
/// Strokes this many pixels apart are much the same stroke.
const BLUR: f32 = 2.2;

pub(super) fn mean_ink(glyphs: &[Glyph]) -> Vec<f32> {
    let mut mean = vec![0.0; SIDE * SIDE];
    for glyph in glyphs {
        mean.iter_mut()
            .zip(glyph.image.iter())
            .for_each(|(mean, &value)| *mean += f32::from(value) / (255.0 * glyphs.len() as f32));
    }
    mean
}

/// A map over the frame, blurred and scaled to length 1.
pub(super) fn softened(map: impl IntoIterator<Item = f32>, blur: f32) -> Vec<f32> {
    let map = ImageBuffer::<Luma<f32>, _>::from_raw(SIDE as u32, SIDE as u32, Vec::from_iter(map));
    let map = gaussian_blur_f32(&map.expect("there is a value for each pixel"), blur);
    let length = map.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-9);
    map.iter().map(|value| value / length).collect()
}

impl Contrast {
    pub(super) fn drawings(&self, side: usize) -> Vec<Glyph> {
        self.prototypes[side].iter().map(drawing).map(Glyph::of_normalised).collect()
    }

    /// For each pixel, by how much the ink that the two classes are expected to have there differs.
    pub(super) fn difference(&self, samples: [&[Glyph]; 2]) -> Vec<f32> {
        // One weight for both, or the difference would be that between drawings and handwriting.
        let trust = trust_in(samples);
        let [first, second] = [0, 1].map(|side| {
            let [drawn, written] = [&self.drawings(side), samples[side]]
                .map(|glyphs| softened(mean_ink(glyphs), BLUR));
            drawn
                .into_iter()
                .zip(written)
                .map(move |(drawn, written)| drawn + trust * (written - drawn))
        });
        first.zip(second).map(|(a, b)| (a - b).abs()).collect()
    }
}

/// The weight of the samples against the drawings, from 0 to 1.
pub(super) fn trust_in(samples: [&[Glyph]; 2]) -> f32 {
    let count = samples[0].len().min(samples[1].len()) as f32;
    count / (count + DRAWN_SAMPLES)
}
