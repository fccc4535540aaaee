use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::path::Path;

use ebl_scene::Mask;
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, Pixel, Rgb};
use png::ColorType;

use super::annotations::{Annotation, label_named};
use super::palette::{Values, code, colour, hex};
use super::{Palette, TaggedPhoto};
use crate::picture::check_pixels;
use crate::text::read_bytes;
use crate::{Error, limits, read_image, write_atomically};

/// Stands for a transparent pixel, whatever colour lies under it.
const CLEAR: u32 = u32::MAX;
/// Marks a colour where an index was expected, so that it equals none.
const COLOUR: u32 = 1 << 24;

type Codes = ImageBuffer<Luma<u32>, Vec<u32>>;

/// Reads a photo's mask, if it has one. `size` is the upright photo's.
///
/// A pixel that is transparent, or whose value is not in the palette, is not labelled. Outlines and
/// label maps go by names, and need [`read_labelled_mask`].
pub fn read_mask(
    photo: &TaggedPhoto,
    size: (u32, u32),
    palette: &Palette,
) -> Result<Option<Mask>, Error> {
    read_labelled_mask(photo, size, palette, &[])
}

/// The same for a photo with any kind of annotation, given the labels' names.
pub fn read_labelled_mask(
    photo: &TaggedPhoto,
    size: (u32, u32),
    palette: &Palette,
    labels: &[String],
) -> Result<Option<Mask>, Error> {
    let Some(path) = &photo.mask else { return Ok(None) };
    let check_size = |(width, height): (u32, u32)| {
        let message = || {
            format!(
                "the mask is {width} × {height} pixels, but {} is {} × {}",
                photo.path.display(),
                size.0,
                size.1
            )
        };
        let turned = ((height, width) == size).then(|| {
            "photos are read upright, as their EXIF data says: turn the mask to match".to_owned()
        });
        ((width, height) == size)
            .then_some(())
            .ok_or_else(|| Error::invalid(path, message()).with_hint(turned))
    };
    let (in_colour, values): (_, HashMap<u32, usize>) = match photo
        .annotation
        .as_ref()
        .filter(|found| found.path() == path)
    {
        Some(Annotation::Drawn(_, drawing)) => {
            check_size(drawing.size.unwrap_or(size))?;
            return Ok(Some(drawing.mask(size, |name| label_named(labels, name))));
        }
        Some(Annotation::Picture(_, Some(map))) if !labels.is_empty() => {
            let in_colour = map.0.iter().all(|entry| entry.1.is_some())
                && read_image(path)?.color().has_color();
            let value = |(index, (name, colour)): (u32, &(String, Option<[u8; 3]>))| {
                Some((colour.filter(|_| in_colour).map_or(index, code), label_named(labels, name)?))
            };
            (in_colour, (0..).zip(&map.0).filter_map(value).collect())
        }
        _ => (
            matches!(palette.0, Values::Colours(_)),
            palette.codes().into_iter().zip(0..).collect(),
        ),
    };
    let codes = if in_colour { colours(path, code)? } else { indices(path)? };
    check_size(codes.dimensions())?;
    // Tools save a mask of background alone for each photo that nobody has painted.
    let is_mapped = matches!(photo.annotation, Some(Annotation::Picture(_, Some(_))));
    let is_unpainted = is_mapped && codes.iter().all(|&code| code == 0);
    if !is_unpainted && codes.chunk_by(|a, b| a == b).all(|run| !values.contains_key(&run[0])) {
        let (kind, place) = (
            if in_colour { "colours" } else { "indices" },
            if is_mapped { "of its label map" } else { "under [labels]" },
        );
        return Err(Error::invalid(
            path,
            format!(
                "the mask has none of the {kind} {place}; it holds {}",
                commonest(&codes, in_colour)
            ),
        ));
    }
    let mut last = (CLEAR, None);
    Ok(Some(Mask::from_fn(size.0, size.1, |x, y| {
        let Luma([code]) = codes[(x, y)];
        if code != last.0 {
            last = (code, values.get(&code).copied());
        }
        last.1
    })))
}

fn colours(path: &Path, code: impl Fn([u8; 3]) -> u32) -> Result<Codes, Error> {
    let image = read_image(path)?.into_rgba8();
    Ok(Codes::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0;
        Luma([if alpha < 128 { CLEAR } else { code([red, green, blue]) }])
    }))
}

/// Grey levels and palette indices as they are stored, which the `image` crate would convert.
fn indices(path: &Path) -> Result<Codes, Error> {
    let unreadable =
        |error| Error::invalid(path, format!("the mask cannot be read as PNG: {error}"));
    let bytes = read_bytes(path, limits::DATA_BYTES)?;
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    check_pixels(path, width, height)?;
    if !matches!(reader.info().color_type, ColorType::Grayscale | ColorType::Indexed) {
        return colours(
            path,
            |[r, g, b]| if r == g && g == b { r.into() } else { COLOUR | code([r, g, b]) },
        );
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
    let orientation = reader.info().exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(imageproc::map::map_subpixels(&image.into_luma16(), u32::from))
}

fn commonest(codes: &[u32], in_colour: bool) -> String {
    const SHOWN: usize = 6;
    let mut counts = BTreeMap::<u32, usize>::new();
    codes.chunk_by(|a, b| a == b).for_each(|run| *counts.entry(run[0]).or_default() += run.len());
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let name = |&(code, _): &(u32, usize)| match code {
        CLEAR => "transparent pixels".to_owned(),
        _ if in_colour || code >= COLOUR => hex(code % COLOUR),
        _ => code.to_string(),
    };
    let shown = counts.iter().take(SHOWN).map(name).collect::<Vec<_>>().join(", ");
    if counts.len() > SHOWN { format!("{shown} and {} more", counts.len() - SHOWN) } else { shown }
}

/// Writes a mask as PNG: RGB for colours; for indices, with a palette if they have colours and fit a
/// byte, and otherwise grey. A pixel without a label of the palette
/// gets the lowest value that the palette leaves free.
pub fn write_mask(path: &Path, mask: &Mask, palette: &Palette) -> Result<(), Error> {
    write_atomically(path, &encoded(path, mask, palette)?)
}

pub(super) fn encoded(path: &Path, mask: &Mask, palette: &Palette) -> Result<Vec<u8>, Error> {
    fn paint<P: Pixel>(
        mask: &Mask,
        codes: &[u32],
        value: impl Fn(u32) -> P,
    ) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let free = (0..).find(|code| !codes.contains(code)).unwrap_or_default();
        let mut image = ImageBuffer::new(mask.size().0, mask.size().1);
        for (pixel, label) in image.pixels_mut().zip(mask.labels()) {
            *pixel = value(label.and_then(|label| codes.get(label).copied()).unwrap_or(free));
        }
        image
    }
    let codes = palette.codes();
    let image: DynamicImage = match palette.0 {
        Values::Colours(_) => paint(mask, &codes, |code| Rgb(colour(code))).into(),
        _ if codes.len() < 256 && codes.iter().all(|&code| code < 256) => {
            let indices = paint(mask, &codes, |code| Luma([code as u8]));
            if let Values::Both(_, colours) = &palette.0 {
                return with_palette(&indices, &codes, colours)
                    .map_err(|error| Error::invalid(path, error));
            }
            indices.into()
        }
        _ => paint(mask, &codes, |code| Luma([code as u16])).into(),
    };
    png_of(path, &image)
}

pub(super) fn png_of(path: &Path, image: &DynamicImage) -> Result<Vec<u8>, Error> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(|error| Error::invalid(path, error))?;
    Ok(bytes.into_inner())
}

fn with_palette(
    indices: &GrayImage,
    codes: &[u32],
    colours: &[[u8; 3]],
) -> Result<Vec<u8>, png::EncodingError> {
    let (mut bytes, mut table) = (Vec::new(), [[0; 3]; 256]);
    codes.iter().zip(colours).for_each(|(&code, &colour)| table[code as usize] = colour);
    let mut encoder = png::Encoder::new(&mut bytes, indices.width(), indices.height());
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(table.as_flattened());
    encoder.write_header()?.write_image_data(indices)?;
    Ok(bytes)
}
