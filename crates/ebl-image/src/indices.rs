use std::io::Cursor;
use std::path::Path;

use ebl_files::text::read_bytes;
use ebl_files::{Error, limits};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Luma};
use png::ColorType;

use crate::check_pixels;
use crate::decoding::{orientation_in, png_exif};

pub(crate) type Indices = ImageBuffer<Luma<u16>, Vec<u16>>;

/// The grey levels or palette indices of a PNG as they are stored, and upright. `None` if it holds colours.
pub fn read_indices(path: &Path) -> Result<Option<Indices>, Error> {
    let unreadable =
        |error| Error::invalid(path, format!("the mask cannot be read as PNG: {error}"));
    let bytes = read_bytes(path, limits::DATA_BYTES)?;
    let mut reader = png::Decoder::new(Cursor::new(&bytes)).read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    check_pixels(path, width, height)?;
    if !matches!(reader.info().color_type, ColorType::Grayscale | ColorType::Indexed) {
        return Ok(None);
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
    let bits = frame.bit_depth as usize;
    let mut image =
        DynamicImage::ImageLuma16(ImageBuffer::from_fn(frame.width, frame.height, |x, y| {
            let bit = x as usize * bits;
            let at = y as usize * frame.line_size + bit / 8;
            Luma([match bits {
                16 => u16::from_be_bytes([samples[at], samples[at + 1]]),
                _ => (samples[at] << (bit % 8) >> (8 - bits)).into(),
            }])
        }));
    let orientation = png_exif(&bytes).and_then(orientation_in);
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(Some(image.into_luma16()))
}
