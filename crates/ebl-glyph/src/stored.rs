//! What the parts of a recogniser share in its file.

use ebl_hough::{Elasticity, Prototype};
use ebl_model::{Error, Reader, Writer};
use image::GrayImage;

use crate::Glyph;
use crate::frame::SIDE;

/// Below this size, no score overflows.
const MAX_WEIGHT: f32 = 1e9;

pub(crate) fn are_moderate(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() < MAX_WEIGHT)
}

pub(crate) fn weights(reader: &Reader, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
    let values = reader.array(name, shape)?;
    reader.check(name, are_moderate(&values)).map(|()| values)
}

pub(crate) fn write_strokes(groups: &[Vec<Prototype>], writer: &mut Writer) {
    let drawings = groups.iter().flatten().map(Prototype::strokes);
    writer.indices("counts", groups.iter().map(Vec::len));
    writer.indices("strokes", drawings.clone().map(<[_]>::len));
    writer.lists("points", drawings.flatten().map(|stroke| stroke.as_flattened()));
}

pub(crate) fn read_strokes(
    reader: &Reader,
    elasticity: &Elasticity,
) -> Result<Vec<Vec<Prototype>>, Error> {
    let coordinates = reader.lists::<f32>("points")?;
    reader.check("points", coordinates.iter().all(|stroke| stroke.len() % 2 == 0))?;
    let strokes = coordinates.iter().map(|stroke| stroke.as_chunks().0.to_vec()).collect();
    let prototype = |strokes| {
        Prototype::with_elasticity(strokes, elasticity)
            .map_err(|error| reader.fault("points", error))
    };
    let prototypes =
        reader.groups("strokes", strokes)?.into_iter().map(prototype).collect::<Result<_, _>>()?;
    reader.groups("counts", prototypes)
}

/// The normalised images of each class's samples.
pub(crate) fn write_images(classes: &[Vec<Glyph>], name: &str, writer: &mut Writer) {
    writer.lists(
        name,
        classes.iter().map(|samples| {
            Vec::from_iter(samples.iter().flat_map(|glyph| glyph.image.iter().copied()))
        }),
    );
}

pub(crate) fn read_images(
    reader: &Reader,
    name: &str,
    classes: usize,
) -> Result<Vec<Vec<Glyph>>, Error> {
    let pixels = reader.lists::<u8>(name)?;
    reader.check(
        name,
        pixels.len() == classes && pixels.iter().all(|all| all.len() % (SIDE * SIDE) == 0),
    )?;
    let glyph = |pixels: &[u8]| {
        GrayImage::from_raw(SIDE as u32, SIDE as u32, pixels.to_vec()).map(Glyph::of_normalised)
    };
    Ok(pixels.iter().map(|all| all.chunks(SIDE * SIDE).filter_map(glyph).collect()).collect())
}
