use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::text::read_bytes;
use crate::{Error, limits};

/// Reads a PNG, JPEG, BMP, TIFF or PNM image, turned upright as its EXIF data says.
pub fn read_image(path: &Path) -> Result<DynamicImage, Error> {
    let bytes = read_bytes(path, limits::DATA_BYTES)?;
    if bytes.is_empty() {
        return Err(Error::invalid(path, "the image file is empty"));
    }
    let unreadable =
        |error: ImageError| Error::invalid(path, format!("the image cannot be read: {error}"));
    let mut reader = ImageReader::new(std::io::Cursor::new(&bytes))
        .with_guessed_format()
        .map_err(Error::io(path))?;
    if reader.format() == Some(ImageFormat::Jpeg) && !ends_its_last_scan(&bytes) {
        return Err(Error::invalid(path, "the image is truncated"));
    }
    let mut ceiling = Limits::default();
    ceiling.max_alloc = Some(limits::DATA_BYTES);
    reader.limits(ceiling);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_pixels(path, width, height)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub(crate) fn check_pixels(path: &Path, width: u32, height: u32) -> Result<(), Error> {
    if u64::from(width) * u64::from(height) > limits::IMAGE_PIXELS {
        let limit = format!("{} megapixels", limits::IMAGE_PIXELS / 1_000_000);
        return Err(Error::too_large(
            path,
            format!("an image of {width} × {height} pixels"),
            limit,
        ));
    }
    Ok(())
}

/// The JPEG decoder fills a truncated picture with grey and reports nothing. So walk the segments
/// to the picture's first scan, past any thumbnail, and look for the end marker from there.
fn ends_its_last_scan(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let &[0xff, marker, high, low, ..] = rest
        && marker != 0xda
    {
        let length =
            if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}
