//! The intensity scale: which samples stand for black and for white.

use std::borrow::Cow;

use image::RgbImage;

use crate::depth::range;
use crate::raster::Samples;
use crate::{Raster, SampleType};

/// About so many rows of an image are looked at.
const ROWS: usize = 200;
/// This share of the samples may lie past each end.
const CLIPPED: f32 = 0.001;

/// The samples that stand for black and for white in each band. It is learnt once, so a sample means the same in every image.
#[derive(Debug, Clone, PartialEq)]
pub struct Scale(pub Vec<[f32; 2]>);

/// Why an image cannot be read on a scale.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ScaleError {
    #[error("the image has {found} bands, and the training images have {expected}")]
    Bands { expected: usize, found: usize },
    #[error(
        "the image has 8 bits, and the training images' samples run from {0} to {1}: give it as it was measured"
    )]
    Bytes(String, String),
}

/// An image on a scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Scaled<'a> {
    raster: &'a Raster,
    ranges: Vec<[f32; 2]>,
}

impl Raster {
    /// Whether it has more than 8 bits, so that its scale must be learnt.
    pub fn is_deep(&self) -> bool {
        self.kind != SampleType::Byte
    }

    fn some_samples(&self, band: usize) -> Vec<f32> {
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        let (mut row, mut samples) = (vec![0.0; width], Vec::new());
        for y in (0..height).step_by(height / ROWS + 1) {
            self.read(band, [0, y], &mut row);
            samples
                .extend(row.iter().step_by(width / ROWS + 1).filter(|sample| sample.is_finite()));
        }
        samples
    }

    /// By its own depth, as [`in_8_bits`](crate::in_8_bits) has it.
    fn own_range(&self) -> [f32; 2] {
        match &self.samples {
            Samples::Words(words) => range(words.iter().map(|&word| word.into()), self.kind),
            Samples::Floats(floats) => {
                let pixels = floats
                    .chunks(self.bands)
                    .enumerate()
                    .filter(|pixel| self.missing.get(pixel.0) != Some(&true));
                range(pixels.flat_map(|pixel| pixel.1).copied(), self.kind)
            }
            _ => [0.0, 255.0],
        }
    }

    /// Its first three bands or its only one, scaled by its own depth.
    pub fn picture(&self) -> Cow<'_, RgbImage> {
        Scaled { raster: self, ranges: vec![self.own_range(); self.bands] }.picture()
    }
}

impl Scale {
    /// That of ordinary images.
    pub fn of_bytes(bands: usize) -> Self {
        Self(vec![[0.0, 255.0]; bands])
    }

    /// Spans nearly all the samples of some images. Black is 0, unless they keep far from that or go below it.
    /// Three bands share one range, so that colours stay.
    pub fn of(rasters: &[Raster]) -> Self {
        let bands = rasters.iter().map(Raster::bands).max().unwrap_or(1);
        if rasters.iter().any(|raster| !raster.is_deep()) || rasters.is_empty() {
            return Self::of_bytes(bands);
        }
        let range = |own: std::ops::Range<usize>| {
            let of_raster = |raster: &Raster| {
                Vec::from_iter(
                    own.clone().flat_map(|band| raster.some_samples(band.min(raster.bands - 1))),
                )
            };
            let mut samples = Vec::from_iter(rasters.iter().flat_map(of_raster));
            samples.sort_by(f32::total_cmp);
            let [low, high] = [CLIPPED, 1.0 - CLIPPED].map(|share| {
                samples.get((share * samples.len() as f32) as usize).copied().unwrap_or(0.0)
            });
            let high = if high > low {
                high
            } else {
                samples
                    .last()
                    .copied()
                    .filter(|&most| most > low)
                    .unwrap_or(low + low.abs().max(1.0))
            };
            [if (0.0..0.5 * high).contains(&low) { 0.0 } else { low - 0.1 * (high - low) }, high]
        };
        Self(if bands == 3 {
            vec![range(0..3); 3]
        } else {
            (0..bands).map(|band| range(band..band + 1)).collect()
        })
    }

    /// Grey and colour stand in for each other. On the scale of ordinary images, a deeper one goes by its own depth.
    pub fn apply<'a>(&self, raster: &'a Raster) -> Result<Scaled<'a>, ScaleError> {
        let (expected, found) = (self.0.len(), raster.bands);
        if expected != found && ![(1, 3), (3, 1)].contains(&(expected, found)) {
            return Err(ScaleError::Bands { expected, found });
        }
        let [low, high] = self.0[0];
        if *self == Self::of_bytes(expected) {
            Ok(Scaled { raster, ranges: vec![raster.own_range(); expected] })
        } else if raster.is_deep() || (low >= 0.0 && (16.0..=255.0).contains(&high)) {
            Ok(Scaled { raster, ranges: self.0.clone() })
        } else if low >= 0.0 && (0.0625..=1.5).contains(&high) {
            // Floats from 0 to 1 are the usual other form of 8 bits.
            let ranges = self.0.iter().map(|range| range.map(|end| 255.0 * end)).collect();
            Ok(Scaled { raster, ranges })
        } else {
            Err(ScaleError::Bytes(low.to_string(), high.to_string()))
        }
    }
}

impl<'a> Scaled<'a> {
    /// The image itself.
    pub fn raster(&self) -> &'a Raster {
        self.raster
    }

    /// The scale's number of bands.
    pub fn bands(&self) -> usize {
        self.ranges.len()
    }

    /// Fills `row` with one band from a pixel on: 0 for black, 1 for white and NaN for no data. The band must be one of the
    /// scale's, and the pixels must lie in one row of the image.
    pub fn read(&self, band: usize, start: [usize; 2], row: &mut [f32]) {
        self.raster.read(band.min(self.raster.bands - 1), start, row);
        if self.bands() < self.raster.bands {
            let mut other = vec![0.0; row.len()];
            for band in 1..3 {
                self.raster.read(band, start, &mut other);
                row.iter_mut()
                    .zip(&other)
                    .for_each(|(mean, other)| *mean += (other - *mean) / (band + 1) as f32);
            }
        }
        let [black, white] = self.ranges[band];
        let factor = (white - black).max(f32::MIN_POSITIVE).recip();
        row.iter_mut().for_each(|value| *value = (*value - black) * factor);
    }

    /// Its first three bands, or its only one, in 8 bits.
    pub fn picture(&self) -> Cow<'a, RgbImage> {
        if let (Samples::Picture(picture), [0.0, 255.0]) = (&self.raster.samples, self.ranges[0]) {
            return Cow::Borrowed(picture);
        }
        let (width, height) = self.raster.size;
        let (mut picture, mut row) = (RgbImage::new(width, height), vec![0.0; width as usize]);
        for (y, pixels) in picture.chunks_mut(3 * row.len().max(1)).enumerate() {
            for channel in 0..3 {
                self.read(channel.min(self.bands() - 1), [0, y], &mut row);
                pixels
                    .chunks_mut(3)
                    .zip(&row)
                    .for_each(|(pixel, value)| pixel[channel] = (255.0 * value + 0.5) as u8);
            }
        }
        Cow::Owned(picture)
    }
}
