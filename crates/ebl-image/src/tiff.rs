//! What the `image` crate leaves out of TIFF: later pages, grey with alpha, and JPEG's colours.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use ebl_files::folders::ending;
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, RgbImage};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

const JPEG: u16 = 7;

/// Where each page after the first starts in the file. A thumbnail is no page.
pub fn later_pages(path: &Path) -> Vec<u64> {
    let file =
        ["tif", "tiff"].contains(&ending(path).as_str()).then(|| File::open(path).ok()).flatten();
    let (Some(mut decoder), mut pages) =
        (file.and_then(|file| Decoder::new(BufReader::new(file)).ok()), Vec::new())
    else {
        return Vec::new();
    };
    while decoder.more_images() && decoder.next_image().is_ok() {
        let kind: Option<u32> = decoder.find_tag_unsigned(Tag::NewSubfileType).ok().flatten();
        pages.extend(
            decoder.ifd_pointer().filter(|_| kind.unwrap_or(0) & 1 == 0).map(|pointer| pointer.0),
        );
    }
    pages
}

/// The file with its header pointing at another page.
pub(crate) fn starting_at(mut bytes: Vec<u8>, page: u64) -> Vec<u8> {
    let is_big_tiff = bytes.get(2..4).is_some_and(|version| version.contains(&43));
    let (is_big_endian, place) = (bytes.starts_with(b"MM"), if is_big_tiff { 8..16 } else { 4..8 });
    if let Some(pointer) = bytes.get_mut(place) {
        pointer.copy_from_slice(&page.to_le_bytes()[..pointer.len()]);
        if is_big_endian {
            pointer.reverse();
        }
    }
    bytes
}

/// The upright image, if it is grey with alpha or JPEG-coded YCbCr, of at most so many pixels.
pub(crate) fn uncommon(bytes: &[u8], pixels: u64) -> Option<DynamicImage> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?.with_limits(Limits::unlimited());
    let (width, height) =
        decoder.dimensions().ok().filter(|size| u64::from(size.0) * u64::from(size.1) <= pixels)?;
    let [compression, orientation, planes] =
        [Tag::Compression, Tag::Orientation, Tag::PlanarConfiguration]
            .map(|tag| decoder.find_tag_unsigned::<u16>(tag).ok().flatten().unwrap_or(1));
    let mut image: DynamicImage = match decoder.colortype().ok().filter(|_| planes == 1)? {
        ColorType::Multiband { num_samples: 2, bit_depth: 8 | 16 } => {
            match decoder.read_image().ok()? {
                DecodingResult::U8(samples) => {
                    DynamicImage::ImageLumaA8(ImageBuffer::from_raw(width, height, samples)?)
                }
                DecodingResult::U16(samples) => {
                    DynamicImage::ImageLumaA16(ImageBuffer::from_raw(width, height, samples)?)
                }
                _ => return None,
            }
        }
        ColorType::YCbCr(8) if compression == JPEG => {
            let DecodingResult::U8(samples) = decoder.read_image().ok()? else { return None };
            RgbImage::from_raw(width, height, samples.as_chunks().0.iter().flat_map(rgb).collect())?
                .into()
        }
        _ => return None,
    };
    image.apply_orientation(
        Orientation::from_exif(orientation as u8).unwrap_or(Orientation::NoTransforms),
    );
    Some(image)
}

/// JFIF's conversion.
fn rgb(&[luma, blue, red]: &[u8; 3]) -> [u8; 3] {
    let [blue, red] = [blue, red].map(|chroma| f32::from(chroma) - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|shift| (f32::from(luma) + shift).round() as u8)
}

/// What a TIFF that cannot be read is, in a user's words.
pub(crate) fn kind(bytes: &[u8]) -> Option<&'static str> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?;
    let tags = [Tag::PhotometricInterpretation, Tag::Compression]
        .map(|tag| decoder.find_tag_unsigned::<u16>(tag).ok().flatten());
    Some(match tags {
        [Some(3), _] => "a TIFF with a palette",
        [_, Some(2 | 3)] => "a TIFF with Group 3 fax compression",
        [_, Some(6 | JPEG)] => "a TIFF with this kind of JPEG compression",
        _ => "a TIFF with this compression or these colours",
    })
}
