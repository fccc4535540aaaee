//! Steps 2 to 4 of the feature kernel: evidence sets, component kernels, and their weights.

use ebl_svm::{Kernel, Vectors};
use image::{ImageBuffer, Luma};
use imageproc::filter::gaussian_blur_f32;

use super::contrast::{Contrast, Feature, drawing};
use super::pixels::{cubic, inks};
use crate::frame::SIDE;
use crate::prototypes::best_explanation;
use crate::{Alignment, Error, Glyph};

/// The thresholds tried, as shares of a stroke's highest correlation.
const THRESHOLDS: [f32; 4] = [0.05, 0.15, 0.3, 0.5];
/// The weight of the class without a stroke against that of the class with it. At 1, the stroke's
/// neighbours in the other class would eat most of its evidence.
const NEGATIVE_WEIGHT: f32 = 0.03;
/// A few samples show only some of the places where a stroke may fall; this blur fills in the rest.
const BLUR: f32 = 2.5;
/// The cubic kernel's least share of the variance.
const CUBIC_SHARE: f64 = 0.3;
/// With this many samples, the weights lie halfway between even ones and the aligned ones.
const SHRINKAGE_SAMPLES: f64 = 100.0;
/// Alignment looks at this many samples at most, since it holds a Gram matrix for each component.
const MAX_ALIGNED: usize = 300;

pub(super) fn mean_ink(glyphs: &[Glyph]) -> Vec<f32> {
    let mut mean = vec![0.0; SIDE * SIDE];
    for glyph in glyphs {
        mean.iter_mut()
            .zip(glyph.image.iter())
            .for_each(|(mean, &value)| *mean += f32::from(value) / (255.0 * glyphs.len() as f32));
    }
    mean
}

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
        let drawn = |side: usize| {
            self.prototypes[side].iter().map(|prototype| Glyph::of_normalised(drawing(prototype)))
        };
        let glyphs =
            [0, 1].map(|side| Vec::from_iter(samples[side].iter().cloned().chain(drawn(side))));
        let mut explained = Vec::new();
        for (side, glyphs) in glyphs.iter().enumerate() {
            for (glyph, ink) in glyphs.iter().zip(inks(glyphs)) {
                let found = best_explanation(&self.prototypes[side], &ink);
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

/// The evidence sets at the threshold that makes the fewest errors in detecting the feature.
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
    THRESHOLDS.map(sets_at).into_iter().min_by_key(errors).unwrap_or_default()
}

/// The component kernels and the cubic one, weighted for the greatest alignment with the labels.
pub(super) fn feature_kernel(
    sets: Vec<Vec<Vec<u32>>>,
    vectors: &Vectors,
    labels: &[usize],
    alignment: Alignment,
) -> Result<Kernel, Error> {
    let step = labels.len().div_ceil(MAX_ALIGNED);
    let some: Vectors = vectors.rows().iter().step_by(step).cloned().collect();
    let labels: Vec<_> = labels.iter().step_by(step).map(|&label| label == 0).collect();
    // Each monomial has degree 3, as the cubic's have: two pixels from the feature, and one from any.
    let any: Vec<u32> = sets.iter().flatten().flatten().copied().collect();
    let component = |sets: &Vec<Vec<u32>>| {
        Kernel::component(sets.iter().cycle().take(2).chain([&any]).cloned())
    };
    let kernels: Vec<_> = sets.iter().map(component).chain([cubic()]).collect();
    let grams: Vec<_> = kernels.iter().map(|kernel| kernel.gram(&some, &some)).collect();
    let size = labels.len();
    // The variance in feature space, which is what a kernel adds to distances.
    let spread = |gram: &Vec<f32>| {
        let mean = |values: &mut dyn Iterator<Item = &f32>, count: usize| {
            values.map(|&value| f64::from(value)).sum::<f64>() / count as f64
        };
        (mean(&mut gram.iter().step_by(size + 1), size) - mean(&mut gram.iter(), size * size))
            .max(1e-12)
    };
    let spreads: Vec<_> = grams.iter().map(spread).collect();
    let weights = alignment.weights(&grams, &labels)?;
    let total: f64 = weights
        .iter()
        .zip(&spreads)
        .map(|(weight, spread)| weight * spread)
        .sum::<f64>()
        .max(1e-12);
    let (trust, components) = (size as f64 / (size as f64 + SHRINKAGE_SAMPLES), sets.len());
    let weight = |index: usize| {
        let prior = if index < components {
            (1.0 - CUBIC_SHARE) * (1.0 - trust) / components as f64
        } else {
            CUBIC_SHARE
        };
        (1.0 - CUBIC_SHARE) * trust * weights[index] / total + prior / spreads[index]
    };
    Ok(Kernel::sum(kernels.into_iter().enumerate().map(|(index, kernel)| (weight(index), kernel))))
}
