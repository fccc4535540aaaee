use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use ebl_image::{Georeference, Stack, png_of};
use ebl_scene::Mask;
use image::{DynamicImage, GrayImage, ImageBuffer, Luma, Pixel, Rgb};
use png::ColorType;

use crate::annotations::{Annotation, is_void, label_named};
use crate::palette::{Values, code, colour, hex};
use crate::{Error, Palette, TaggedPhoto};

/// Stands for a transparent pixel, whatever colour lies under it.
const CLEAR: u32 = u32::MAX;
/// Marks a colour where an index was expected, so that it equals none.
const COLOUR: u32 = 1 << 24;

/// Pascal VOC's colour for the pixels that nobody is to be scored on.
const VOC_IGNORED: [u8; 3] = [224, 224, 192];

type Codes = ImageBuffer<Luma<u32>, Vec<u32>>;

/// Reads a photo's mask or outlines, if it has any. `size` is the upright photo's. A pixel that is
/// transparent, or whose value is not in the palette, is not labelled.
pub fn read_mask(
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
        let turned = if (height, width) == size {
            "photos are read upright, as their EXIF data says: turn the mask to match"
        } else {
            ""
        };
        ((width, height) == size)
            .then_some(())
            .ok_or_else(|| Error::invalid(path, message()).with_hint(turned))
    };
    let (stack, slices) = (
        Stack::open(path)?,
        photo.slice.map(|_| Stack::open(&photo.path)).transpose()?.map_or(1, |own| own.slices()),
    );
    if stack.slices() != slices {
        let cause = format!(
            "the mask has {} slices, and {} has {slices}",
            stack.slices(),
            photo.path.display()
        );
        return Err(Error::invalid(path, cause).with_hint(
            "give a TIFF with a page for each slice; those that nobody has painted may be blank",
        ));
    }
    let (slice, mut void) = (photo.slice.unwrap_or(0), Vec::new());
    let (in_colour, values): (_, HashMap<u32, usize>) =
        match photo.annotation.as_ref().filter(|found| found.path() == path) {
            Some(Annotation::Drawn(_, drawing)) => {
                check_size(drawing.size.unwrap_or(size))?;
                let drawn = drawing.painted(size, |name| label_named(labels, name));
                return Ok(Some(Mask::from_fn(size.0, size.1, |x, y| {
                    usize::from(drawn[(x, y)][0]).checked_sub(1)
                })));
            }
            Some(Annotation::Picture(_, Some(map))) if !labels.is_empty() => {
                let (image, is_coloured) =
                    (stack.image(slice)?, map.0.iter().all(|entry| entry.1.is_some()));
                let is_painted = || {
                    image
                        .to_rgb8()
                        .pixels()
                        .any(|&Rgb([red, green, blue])| red != green || green != blue)
                };
                let in_colour = image.color().has_color()
                    && (is_coloured || (stack.indices(slice)?.is_none() && is_painted()));
                let entries = || {
                    (0..)
                        .zip(map.colours())
                        .map(|(index, colour)| if in_colour { code(colour) } else { index })
                        .zip(&map.0)
                };
                void.extend(entries().filter(|entry| is_void(&entry.1.0)).map(|entry| entry.0));
                void.extend(if in_colour {
                    [0, code(VOC_IGNORED), code([255; 3]), CLEAR]
                } else {
                    [0, 255, 65535, CLEAR]
                });
                (
                    in_colour,
                    entries()
                        .filter_map(|(code, entry)| Some((code, label_named(labels, &entry.0)?)))
                        .collect(),
                )
            }
            _ => (
                matches!(palette.0, Values::Colours(_)),
                palette.codes().into_iter().zip(0..).collect(),
            ),
        };
    let codes =
        if in_colour { colours(stack.image(slice)?, code) } else { indices(&stack, slice)? };
    check_size(codes.dimensions())?;
    // Tools save a mask of background alone for each photo that nobody has painted.
    let is_mapped = matches!(photo.annotation, Some(Annotation::Picture(_, Some(_))));
    let is_unpainted = codes.chunk_by(|a, b| a == b).all(|run| void.contains(&run[0]));
    if !is_unpainted
        && photo.slice.is_none()
        && codes.chunk_by(|a, b| a == b).all(|run| !values.contains_key(&run[0]))
    {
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

fn colours(image: DynamicImage, code: impl Fn([u8; 3]) -> u32) -> Codes {
    let image = image.into_rgba8();
    Codes::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0;
        Luma([if alpha < 128 { CLEAR } else { code([red, green, blue]) }])
    })
}

fn indices(stack: &Stack, slice: usize) -> Result<Codes, Error> {
    Ok(match stack.indices(slice)? {
        Some(indices) => imageproc::map::map_subpixels(&indices, u32::from),
        None => colours(stack.image(slice)?, |[r, g, b]| {
            if r == g && g == b { r.into() } else { COLOUR | code([r, g, b]) }
        }),
    })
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

/// The lowest value that the palette leaves free, for the pixels without a label.
fn free(codes: &[u32]) -> u32 {
    (0..).find(|code| !codes.contains(code)).unwrap_or_default()
}

/// RGB for colours, and grey for indices.
pub(crate) fn painted(mask: &Mask, palette: &Palette) -> DynamicImage {
    fn paint<P: Pixel>(
        mask: &Mask,
        codes: &[u32],
        value: impl Fn(u32) -> P,
    ) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let (mut image, free) = (ImageBuffer::new(mask.size().0, mask.size().1), free(codes));
        for (pixel, label) in image.pixels_mut().zip(mask.labels()) {
            *pixel = value(label.and_then(|label| codes.get(label).copied()).unwrap_or(free));
        }
        image
    }
    let codes = palette.codes();
    match palette.0 {
        Values::Colours(_) => paint(mask, &codes, |code| Rgb(colour(code))).into(),
        _ if codes.len() < 256 && codes.iter().all(|&code| code < 256) => {
            paint(mask, &codes, |code| Luma([code as u8])).into()
        }
        _ => paint(mask, &codes, |code| Luma([code as u16])).into(),
    }
}

/// A mask as PNG, with a palette if its indices have colours and fit a byte.
pub(crate) fn encoded(path: &Path, mask: &Mask, palette: &Palette) -> Result<Vec<u8>, Error> {
    match (painted(mask, palette), &palette.0) {
        (DynamicImage::ImageLuma8(indices), Values::Both(_, colours)) => {
            with_palette(&indices, &palette.codes(), colours)
                .map_err(|error| Error::invalid(path, error))
        }
        (image, _) => Ok(png_of(path, &image)?),
    }
}

pub(crate) fn georeferenced(
    path: &Path,
    mask: &Mask,
    palette: &Palette,
    place: &Georeference,
) -> Result<Vec<u8>, Error> {
    let nodata = (!matches!(palette.0, Values::Colours(_))).then(|| free(&palette.codes()));
    Ok(place.tiff_of(path, &painted(mask, palette), nodata)?)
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
