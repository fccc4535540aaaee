//! Prototypes from a TrueType or OpenType font.

use std::path::Path;

use ab_glyph::{Font, FontRef};
use ebl_glyph::{Prototype, trace};
use image::{GrayImage, Luma};
use rayon::prelude::*;

use crate::text::read_bytes;
use crate::{Error, limits};

/// The height of a line of text when a character is drawn for tracing, in pixels.
const SIZE: f32 = 160.0;
const MARGIN: u32 = 16;

/// The prototype of each class, which must be named by one character.
pub(super) fn read(path: &Path, classes: &[String]) -> Result<Vec<Prototype>, Error> {
    let bytes = read_bytes(path, limits::DATA_BYTES)?;
    let font = FontRef::try_from_slice(&bytes).map_err(|_| {
        let hint =
            "give a folder of drawings, each named after its class, or a .ttf, .otf or .ttc file";
        Error::invalid(path, "this is neither a folder nor a font").with_hint(hint.to_owned())
    })?;
    let prototype = |class: &String| {
        let [character] = class.chars().collect::<Vec<_>>()[..] else {
            return Err(format!(
                "a font has no drawing of the class {class:?}, which is not one character"
            ));
        };
        let lacks =
            || format!("the font lacks the character {class:?} (U+{:04X})", u32::from(character));
        let id = Some(font.glyph_id(character)).filter(|id| id.0 != 0).ok_or_else(lacks)?;
        let outline = font.outline_glyph(id.with_scale(SIZE)).ok_or_else(lacks)?;
        let [width, height] = [outline.px_bounds().width(), outline.px_bounds().height()];
        if ![width, height].iter().all(|side| (1.0..10.0 * SIZE).contains(side)) {
            return Err(format!("the font's drawing of {class:?} is malformed"));
        }
        let mut image = GrayImage::new(width as u32 + 2 * MARGIN, height as u32 + 2 * MARGIN);
        outline.draw(|x, y, cover| {
            image.put_pixel(x + MARGIN, y + MARGIN, Luma([(255.0 * cover) as u8]))
        });
        trace(&image.into()).map_err(|error| format!("{class:?}: {error}"))
    };
    let prototypes: Vec<_> = classes.par_iter().map(prototype).collect();
    prototypes
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|message| Error::invalid(path, message))
}
