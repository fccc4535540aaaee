use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use ebl_files::folders::ending;
use ebl_files::text::read_bytes;
use ebl_files::{Error, limits};
use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
};

use crate::tiff;

/// Reads a PNG, JPEG, WebP, GIF, BMP, TIFF, TGA, QOI or PNM image, turned upright as its EXIF data
/// says. Of several pages or frames it reads the first.
pub fn read_image(path: &Path) -> Result<DynamicImage, Error> {
    decode(path, &read_bytes(path, limits::DATA_BYTES)?)
}

/// Reads one of the [`later_pages`](crate::later_pages).
pub fn read_page(path: &Path, page: u64) -> Result<DynamicImage, Error> {
    decode(path, &tiff::starting_at(read_bytes(path, limits::DATA_BYTES)?, page))
}

/// The same for bytes that come from `path`.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<DynamicImage, Error> {
    if bytes.is_empty() {
        return Err(Error::invalid(path, "the image file is empty"));
    }
    let mut reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Error::io(path))?;
    match reader.format() {
        Some(ImageFormat::Jpeg) if !ends_its_last_scan(bytes) => {
            return Err(Error::invalid(path, "the image is truncated"));
        }
        // This format has no signature.
        None if ending(path) == "tga" => reader.set_format(ImageFormat::Tga),
        _ => {}
    }
    let (is_tiff, mut ceiling) = (reader.format() == Some(ImageFormat::Tiff), Limits::default());
    if let Some(image) = is_tiff.then(|| tiff::uncommon(bytes, limits::IMAGE_PIXELS)).flatten() {
        return Ok(image);
    }
    let unreadable = |error: ImageError| match error {
        ImageError::Unsupported(_) => {
            let kind =
                is_tiff.then(|| tiff::kind(bytes)).flatten().unwrap_or("an image of this kind");
            let hint = if is_tiff {
                "save it as PNG, or as an RGB or grey TIFF with LZW compression"
            } else {
                "save it as PNG or JPEG"
            };
            Error::invalid(path, format!("{kind} cannot be read")).with_hint(hint)
        }
        _ => Error::invalid(path, format!("the image cannot be read: {error}")),
    };
    ceiling.max_alloc = Some(limits::DATA_BYTES);
    reader.limits(ceiling);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_pixels(path, width, height)?;
    let exif = decoder.exif_metadata().ok().flatten();
    let orientation = match exif.as_deref().or(png_exif(bytes)).and_then(orientation_in) {
        Some(orientation) => orientation,
        None => decoder.orientation().map_err(unreadable)?,
    };
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// A PNG's EXIF data, which may come after its pixels, where decoders do not look.
pub(crate) fn png_exif(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (chunk, after) = rest.split_at_checked(length.checked_add(12)?)?;
        if &chunk[4..8] == b"eXIf" {
            return Some(&chunk[8..8 + length]);
        }
        rest = after;
    }
}

/// Some programs put JPEG's prefix before the data in other formats too.
pub(crate) fn orientation_in(exif: &[u8]) -> Option<Orientation> {
    Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
}

/// Whether a GIF or a WebP file has a second frame.
pub fn is_animated(path: &Path) -> bool {
    let open = || File::open(path).ok().map(BufReader::new);
    let has_frames = || match ending(path).as_str() {
        "webp" => Some(WebPDecoder::new(open()?).ok()?.has_animation()),
        "gif" => {
            let mut decoder = GifDecoder::new(open()?).ok()?;
            decoder.set_limits(Limits::default()).ok()?;
            Some(decoder.into_frames().nth(1)?.is_ok())
        }
        _ => None,
    };
    has_frames() == Some(true)
}

/// Refuses an image past the limit.
pub fn check_pixels(path: &Path, width: u32, height: u32) -> Result<(), Error> {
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

/// The bytes of an image as PNG, for the file at `path`.
pub fn png_of(path: &Path, image: &DynamicImage) -> Result<Vec<u8>, Error> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(|error| Error::invalid(path, error))?;
    Ok(bytes.into_inner())
}

#[cfg(test)]
mod tests {
    use image::{ExtendedColorType, ImageEncoder};

    use super::*;

    const QUARTER_TURN: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

    #[test]
    fn exif_is_obeyed_after_a_png_s_pixels_and_with_a_prefix_in_webp() {
        let (path, mut png, mut webp) = (Path::new(""), Vec::new(), Vec::new());
        let mut encoder = png::Encoder::new(&mut png, 1, 3).write_header().unwrap();
        encoder.write_image_data(&[1, 2, 3]).unwrap();
        encoder.write_chunk(png::chunk::eXIf, QUARTER_TURN).unwrap();
        drop(encoder);
        let mut encoder = image::codecs::webp::WebPEncoder::new_lossless(&mut webp);
        encoder.set_exif_metadata([b"Exif\0\0", QUARTER_TURN].concat()).unwrap();
        encoder.write_image(&[1, 2, 3], 1, 3, ExtendedColorType::L8).unwrap();
        for bytes in [png, webp] {
            assert_eq!(decode(path, &bytes).unwrap().into_luma8().into_raw(), [3, 2, 1]);
        }
    }
}
