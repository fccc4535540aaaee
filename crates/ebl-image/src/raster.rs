//! An image with its samples as they were measured: of any depth, in any number of bands.

use image::{DynamicImage, RgbImage};

use crate::{SampleError, SampleType, on_white};

/// The samples of each pixel lie side by side.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Samples {
    Picture(RgbImage),
    Bytes(Vec<u8>),
    Words(Vec<u16>),
    Floats(Vec<f32>),
}

/// An image with its samples as they were measured.
#[derive(Debug, Clone, PartialEq)]
pub struct Raster {
    pub(crate) size: (u32, u32),
    pub(crate) bands: usize,
    pub(crate) samples: Samples,
    pub(crate) kind: SampleType,
    /// Whether each pixel lacks data; empty if none does.
    pub(crate) missing: Vec<bool>,
    pub(crate) georeference: Option<Georeference>,
}

/// Where an image lies on the earth: GeoTIFF's tags, by their numbers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Georeference {
    pub(crate) numbers: Vec<(u16, Vec<f64>)>,
    pub(crate) keys: Vec<u16>,
    pub(crate) text: Option<String>,
}

impl From<RgbImage> for Raster {
    fn from(picture: RgbImage) -> Self {
        Self::new(picture.dimensions(), 3, Samples::Picture(picture), SampleType::Byte)
    }
}

/// What is transparent looks as it does on white.
impl From<DynamicImage> for Raster {
    fn from(image: DynamicImage) -> Self {
        let size = (image.width(), image.height());
        let is_opaque = |image: &DynamicImage| {
            image.as_flat_samples_u16().is_some_and(|flat| {
                flat.samples
                    .chunks(image.color().channel_count().into())
                    .all(|pixel| pixel.last() == Some(&u16::MAX))
            })
        };
        match image {
            DynamicImage::ImageRgb8(picture) => picture.into(),
            DynamicImage::ImageLuma8(grey) => {
                Self::new(size, 1, Samples::Bytes(grey.into_raw()), SampleType::Byte)
            }
            DynamicImage::ImageRgb32F(floats) => {
                Self::new(size, 3, Samples::Floats(floats.into_raw()), SampleType::Float)
            }
            _ if image.as_flat_samples_u16().is_none()
                || (image.has_alpha() && !is_opaque(&image)) =>
            {
                on_white(&image).into()
            }
            _ if image.color().has_color() => {
                Self::new(size, 3, Samples::Words(image.into_rgb16().into_raw()), SampleType::Whole)
            }
            _ => Self::new(
                size,
                1,
                Samples::Words(image.into_luma16().into_raw()),
                SampleType::Whole,
            ),
        }
    }
}

impl Raster {
    /// The most bands.
    pub const MAX_BANDS: usize = 256;

    /// A pixel with a sample that is not finite lacks data.
    pub(crate) fn new(size: (u32, u32), bands: usize, samples: Samples, kind: SampleType) -> Self {
        let missing = match &samples {
            Samples::Floats(floats) if floats.iter().any(|sample| !sample.is_finite()) => floats
                .chunks(bands)
                .map(|pixel| pixel.iter().any(|sample| !sample.is_finite()))
                .collect(),
            _ => Vec::new(),
        };
        Self { size, bands, samples, kind, missing, georeference: None }
    }

    /// An array by row, column and perhaps band. Only a fourth band of bytes that is all opaque is taken for opacity.
    pub fn of_samples(
        shape: &[usize],
        samples: &[f32],
        kind: SampleType,
    ) -> Result<Self, SampleError> {
        let (height, width, bands) = match *shape {
            [height, width] => (height, width, 1),
            [height, width, bands] => (height, width, bands),
            _ => (0, 0, 0),
        };
        if samples.is_empty() || bands > Self::MAX_BANDS || height * width * bands != samples.len()
        {
            return Err(SampleError::Shape(shape.to_vec()));
        }
        let size = (width as u32, height as u32);
        let is_opaque = || samples.chunks(4).all(|pixel| pixel[3] == 255.0);
        Ok(match (kind, bands) {
            (SampleType::Byte, 4) if is_opaque() => {
                on_white(&crate::from_samples(shape, samples, kind)?).into()
            }
            (SampleType::Byte, 3) => crate::from_samples(shape, samples, kind)?.into(),
            (SampleType::Byte, _) => Self::new(
                size,
                bands,
                Samples::Bytes(samples.iter().map(|&sample| sample as u8).collect()),
                kind,
            ),
            _ => Self::new(size, bands, Samples::Floats(samples.to_vec()), kind),
        })
    }

    /// The width and the height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The number of samples in a pixel.
    pub fn bands(&self) -> usize {
        self.bands
    }

    /// Whether a pixel lacks data, as NaN or GeoTIFF's nodata say.
    pub fn is_missing(&self, x: u32, y: u32) -> bool {
        self.missing.get(y as usize * self.size.0 as usize + x as usize) == Some(&true)
    }

    /// Whether any does.
    pub fn has_gaps(&self) -> bool {
        !self.missing.is_empty()
    }

    /// The share of its pixels that have data.
    pub fn coverage(&self) -> f64 {
        1.0 - self.missing.iter().filter(|&&is_missing| is_missing).count() as f64
            / self.missing.len().max(1) as f64
    }

    /// Where it lies on the earth, if its file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    /// The bytes that its samples take.
    pub fn bytes(&self) -> usize {
        let depth = match self.samples {
            Samples::Picture(_) | Samples::Bytes(_) => 1,
            Samples::Words(_) => 2,
            Samples::Floats(_) => 4,
        };
        self.size.0 as usize * self.size.1 as usize * self.bands * depth
    }

    /// Fills `row` with one band's samples from a pixel on, and NaN where there are none. The pixels must lie in one row of the image.
    pub(crate) fn read(&self, band: usize, [x, y]: [usize; 2], row: &mut [f32]) {
        fn copy<T: Copy + Into<f32>>(samples: &[T], step: usize, row: &mut [f32]) {
            match step {
                1 => {
                    row.iter_mut().zip(samples).for_each(|(value, &sample)| *value = sample.into())
                }
                _ => row
                    .iter_mut()
                    .zip(samples.chunks(step))
                    .for_each(|(value, pixel)| *value = pixel[0].into()),
            }
        }
        let pixel = y * self.size.0 as usize + x;
        let start = pixel * self.bands + band;
        match &self.samples {
            Samples::Picture(picture) => copy(&picture.as_raw()[start..], 3, row),
            Samples::Bytes(bytes) => copy(&bytes[start..], self.bands, row),
            Samples::Words(words) => copy(&words[start..], self.bands, row),
            Samples::Floats(floats) => copy(&floats[start..], self.bands, row),
        }
        let gaps = row.iter_mut().zip(self.missing.iter().skip(pixel)).filter(|pixel| *pixel.1);
        gaps.for_each(|(value, _)| *value = f32::NAN);
    }
}
