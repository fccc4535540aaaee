//! Samples of any depth to 8 bits, and transparency.

use std::borrow::Cow;

use image::{DynamicImage, ImageBuffer, Rgb, RgbImage};

/// The depths that cameras and scanners have. Their files and arrays seldom say which was used.
const DEPTHS: [i32; 6] = [1, 8, 10, 12, 14, 16];

/// The type of an array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleType {
    /// Unsigned, of 8 bits.
    Byte,
    /// Any other whole numbers, or truth values.
    Whole,
    /// Floating point.
    Float,
}

/// Why an array is no image.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum SampleError {
    #[error(
        "an image is numbers by row and column, and perhaps channels, of which a glyph has at most 4; this has the shape {0:?}. Put a single image in a list, and reshape flattened ones"
    )]
    Shape(Vec<usize>),
    #[error("an image holds NaN or infinity")]
    NotFinite,
}

/// The samples that stand for black and for white.
pub(crate) fn range(samples: impl Iterator<Item = f32>, kind: SampleType) -> [f32; 2] {
    let (low, high) =
        samples.fold((0.0_f32, 0.0_f32), |(low, high), at| (low.min(at), high.max(at)));
    let mut whites = DEPTHS.into_iter().map(|bits| 2.0_f32.powi(bits) - 1.0);
    match whites.find(|&white| high <= white) {
        _ if kind == SampleType::Byte => [0.0, 255.0],
        // Filters overshoot a little.
        _ if kind == SampleType::Float && low > -0.5 && high < 2.0 => [0.0, 1.0],
        Some(white) if low == 0.0 => [0.0, white],
        _ => [low, high],
    }
}

fn scaled<T: Copy + Into<f32>>(
    [width, height]: [u32; 2],
    channels: usize,
    samples: &[T],
    kind: SampleType,
) -> Option<DynamicImage> {
    let colours = if channels.is_multiple_of(2) { channels - 1 } else { channels };
    let [colour, alpha] = [0..colours, colours..channels].map(|own| {
        let samples = samples.chunks(channels).flat_map(|pixel| &pixel[own.clone()]);
        range(samples.map(|&sample| sample.into()), kind)
    });
    let level = |(&sample, channel): (&T, usize)| {
        let [black, white] = if channel < colours { colour } else { alpha };
        (255.0 * (sample.into() - black) / (white - black) + 0.5) as u8
    };
    let levels = samples.iter().zip((0..channels).cycle()).map(level).collect();
    match channels {
        1 => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::ImageRgb8),
        _ => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::ImageRgba8),
    }
}

/// The image with 8 bits a sample. White is the top of the least depth that holds every sample, so 12-bit
/// data in a 16-bit file keeps its contrast. Floats run from 0 to 1 if they keep near that. Samples that
/// go below 0, or past 16 bits, are stretched over their own range.
pub fn in_8_bits(image: &DynamicImage) -> Cow<'_, DynamicImage> {
    let (size, channels) = ([image.width(), image.height()], image.color().channel_count().into());
    let whole = image
        .as_flat_samples_u16()
        .and_then(|flat| scaled(size, channels, flat.samples, SampleType::Whole));
    let float = || scaled(size, channels, image.as_flat_samples_f32()?.samples, SampleType::Float);
    whole.or_else(float).map_or(Cow::Borrowed(image), Cow::Owned)
}

/// An array by row, column and perhaps channel, scaled as by [`in_8_bits`].
pub fn from_samples(
    shape: &[usize],
    samples: &[f32],
    kind: SampleType,
) -> Result<DynamicImage, SampleError> {
    let misshapen = || SampleError::Shape(shape.to_vec());
    let (height, width, channels) = match *shape {
        [height, width] => (height, width, 1),
        [height, width, channels @ 1..=4] => (height, width, channels),
        _ => return Err(misshapen()),
    };
    if !samples.iter().all(|sample| sample.is_finite()) {
        return Err(SampleError::NotFinite);
    }
    let image = scaled([width as u32, height as u32], channels, samples, kind);
    image.filter(|_| !samples.is_empty()).ok_or_else(misshapen)
}

/// The image [in 8 bits](in_8_bits) as it looks on white.
pub fn on_white(image: &DynamicImage) -> RgbImage {
    let image = in_8_bits(image);
    if !image.has_alpha() {
        return image.to_rgb8();
    }
    let clear = image.to_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, opacity] = clear[(x, y)].0.map(u16::from);
        Rgb([red, green, blue].map(|level| 255 - (((255 - level) * opacity + 127) / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_the_same_at_every_depth_as_a_file_and_as_an_array() {
        let levels = [0_u8, 37, 128, 200];
        for white in [255.0, 1023.0, 4095.0, 16383.0, 65535.0] {
            let samples = levels.map(|level| (f32::from(level) * white / 255.0).round());
            let deep = ImageBuffer::from_raw(2, 2, samples.map(|sample| sample as u16).to_vec());
            assert_eq!(in_8_bits(&DynamicImage::ImageLuma16(deep.unwrap())).as_bytes(), levels);
            assert_eq!(
                from_samples(&[2, 2], &samples, SampleType::Whole).unwrap().as_bytes(),
                levels
            );
        }
        let shares = levels.map(|level| f32::from(level) / 255.0);
        assert_eq!(
            from_samples(&[2, 2, 1], &shares, SampleType::Float).unwrap().as_bytes(),
            levels
        );
    }

    #[test]
    fn opacity_has_a_depth_of_its_own() {
        let image =
            from_samples(&[1, 2, 2], &[2048.0, 65535.0, 0.0, 0.0], SampleType::Whole).unwrap();
        assert_eq!(on_white(&image).into_raw(), [128, 128, 128, 255, 255, 255]);
    }
}
