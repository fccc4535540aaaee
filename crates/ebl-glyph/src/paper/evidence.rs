//! Step 2 of the feature kernel: the evidence sets.

use image::{ImageBuffer, Luma};
use imageproc::filter::gaussian_blur_f32;

use super::contrast::{Contrast, Feature};
use super::pixels::inks;
use crate::Glyph;
use crate::frame::SIDE;
use crate::prototypes::best_explanation;

/// The thresholds tried, as shares of a stroke's highest correlation.
const THRESHOLDS: [f32; 4] = [0.05, 0.15, 0.3, 0.5];
/// The weight of the class without a stroke against that of the class with it. At 1, the stroke's
/// neighbours in the other class would eat most of its evidence.
const NEGATIVE_WEIGHT: f32 = 0.03;
/// A few samples show only some of the places where a stroke may fall; this blur fills in the rest.
const BLUR: f32 = 3.2;

/// A glyph, and if it is written as some prototype, which, with the pixels of each segment.
struct Explained<'a> {
    glyph: &'a Glyph,
    side: usize,
    prototype: usize,
    pixels: Vec<Vec<usize>>,
}

impl Explained<'_> {
    fn pixels_of(&self, feature: &Feature, segment: usize) -> &[usize] {
        if (self.side, self.prototype) == (feature.side, feature.prototype) {
            &self.pixels[segment]
        } else {
            &[]
        }
    }
}

impl Contrast {
    /// For each of the [`features`](Self::features), the evidence set of each of its segments, as
    /// `y × width + x`: the pixels that speak for that stroke in these samples of the two classes.
    pub fn evidence_sets(&self, samples: [&[Glyph]; 2]) -> Vec<Vec<Vec<u32>>> {
        // Each drawing counts as a sample, so that no stroke goes unseen.
        let glyphs = [0, 1]
            .map(|side| Vec::from_iter(samples[side].iter().cloned().chain(self.drawings(side))));
        let mut explained = Vec::new();
        for (side, glyphs) in glyphs.iter().enumerate() {
            for (glyph, ink) in glyphs.iter().zip(inks(glyphs)) {
                let found = best_explanation(&self.prototypes[side], self.explainer, &ink);
                explained.extend(found.map(|(prototype, found)| Explained {
                    glyph,
                    side,
                    prototype,
                    pixels: found.pixels(),
                }));
            }
        }
        self.features.iter().map(|feature| best_sets(feature, &explained)).collect()
    }
}

/// Pr(x = 1, f = 1) − Pr(x = 1, f = −1) at each pixel, smoothed.
fn correlation(feature: &Feature, segment: usize, explained: &[Explained]) -> Vec<f32> {
    let has = |sample: &&Explained| !sample.pixels_of(feature, segment).is_empty();
    let lacks = |sample: &&Explained| sample.side != feature.side;
    let (with, without) = (
        explained.iter().filter(has).count() as f32,
        explained.iter().filter(lacks).count() as f32,
    );
    let mut map = ImageBuffer::<Luma<f32>, _>::new(SIDE as u32, SIDE as u32);
    let values: &mut [f32] = &mut map;
    for sample in explained {
        let ink = sample.glyph.image.as_raw();
        sample
            .pixels_of(feature, segment)
            .iter()
            .for_each(|&pixel| values[pixel] += f32::from(ink[pixel]) / with);
        if lacks(&sample) {
            values
                .iter_mut()
                .zip(ink)
                .for_each(|(value, &ink)| *value -= NEGATIVE_WEIGHT * f32::from(ink) / without);
        }
    }
    gaussian_blur_f32(&map, BLUR).into_raw()
}

/// The evidence sets at the lowest threshold that detects the feature about as well as any.
fn best_sets(feature: &Feature, explained: &[Explained]) -> Vec<Vec<u32>> {
    let maps: Vec<_> =
        feature.segments.iter().map(|&segment| correlation(feature, segment, explained)).collect();
    let sets_at = |threshold: f32| {
        let above = |map: &Vec<f32>| {
            let cut = threshold * map.iter().copied().fold(0.0, f32::max);
            (0..).zip(map).filter(|(_, value)| **value > cut).map(|(pixel, _)| pixel).collect()
        };
        maps.iter().map(above).collect::<Vec<Vec<u32>>>()
    };
    let errors = |sets: &Vec<Vec<u32>>| {
        let detect = |sample: &Explained| {
            let ink = |set: &Vec<u32>| {
                set.iter()
                    .map(|&pixel| u64::from(sample.glyph.image.as_raw()[pixel as usize]))
                    .sum::<u64>()
            };
            let is_there = feature
                .segments
                .iter()
                .all(|&segment| !sample.pixels_of(feature, segment).is_empty());
            (sets.iter().map(ink).product::<u64>(), is_there)
        };
        let mut responses: Vec<_> = explained.iter().map(detect).collect();
        responses.sort_unstable();
        // Raising the detector's cut past a sample mends an error or makes one.
        let changes = responses.iter().scan(0, |errors, response| {
            *errors += if response.1 { 1 } else { -1 };
            Some(*errors)
        });
        changes.fold(0, i32::min)
    };
    // The samples made the map, which flatters small sets; so one must win by more than chance.
    let chance = (explained.len() as f32).sqrt();
    let scored = THRESHOLDS.map(sets_at).map(|sets| (errors(&sets) as f32, sets));
    let fewest = scored.iter().map(|scored| scored.0).fold(0.0, f32::min);
    scored.into_iter().find(|scored| scored.0 <= fewest + chance).unwrap_or_default().1
}
