//! Prototypes from a TrueType or OpenType font.

use std::path::Path;

use ab_glyph::{Font, FontRef};
use ebl_files::limits;
use ebl_files::text::read_bytes;
use ebl_glyph::{Point, Prototype};
use image::{GrayImage, Luma};
use imageproc::contrast::{ThresholdType, threshold};
use rayon::prelude::*;

use crate::prototypes::CANVAS;
use crate::{Error, fills};

/// The height of a line of text when a character is drawn for tracing, in pixels.
const SIZE: f32 = 160.0;
/// The share of that which lies above the baseline.
const BASELINE: f32 = 0.8;
const MARGIN: u32 = 16;
/// How far a written 1 leans, for a unit of its height.
const SLANT: f32 = 0.28;

/// Latin, Greek and Cyrillic, whose print has serifs, end here.
const SERIFED: char = '\u{530}';

/// The ways to write one character.
struct Forms {
    printed: Prototype,
    /// Without its serifs, if it has any.
    bare: Option<Prototype>,
    /// As other typefaces print it.
    other: Option<Prototype>,
    /// As the one slanted stroke that most hands make of a 1.
    slanted: Option<Prototype>,
}

/// The prototypes of each class that is named by one character, or why the font has none. One that has serifs gets two: as it is written, and as
/// it is printed. A 1 comes with and without a foot, and as a plain stroke.
pub(crate) fn read(
    path: &Path,
    classes: &[String],
) -> Result<Vec<Result<Vec<Prototype>, String>>, Error> {
    let bytes = read_bytes(path, limits::DATA_BYTES)?;
    let font = FontRef::try_from_slice(&bytes).map_err(|_| {
        let hint =
            "give a folder of drawings, each named after its class, or a .ttf, .otf or .ttc file";
        Error::invalid(path, "this is neither a folder nor a font").with_hint(hint)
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
        let corner = outline.px_bounds().min;
        let trace = |image: &GrayImage, may_have_serifs: bool| {
            traced(image, [corner.x, corner.y], may_have_serifs)
                .map_err(|error| format!("{class:?}: {error}"))
        };
        let (printed, bare) = trace(&image, character < SERIFED)?;
        let mut forms = Forms { printed, bare, other: None, slanted: None };
        if character == '1' {
            if let Some(other) = with_other_foot(&image) {
                forms.other = Some(trace(&other, false)?.0);
            }
            let end = |lean: f32, y: f32| {
                placed(
                    [0.5 * width + lean * SLANT * height, y].map(|at| at + MARGIN as f32),
                    [corner.x, corner.y],
                )
            };
            forms.slanted = Prototype::new([vec![end(0.5, 0.0), end(-0.5, height)]]).ok();
        }
        Ok(forms)
    };
    let prototypes: Vec<_> = classes.par_iter().map(prototype).collect();
    // People leave serifs out, except where they alone tell 1, I and l apart.
    let is_stem =
        |prototype: &Prototype| matches!(prototype.strokes(), [stroke] if is_straight(stroke));
    let has_stem = |forms: &Forms| is_stem(forms.bare.as_ref().unwrap_or(&forms.printed));
    let stems = prototypes.iter().flatten().filter(|forms| has_stem(forms)).count();
    let written = |forms: Forms| {
        let has_rival = stems > usize::from(has_stem(&forms));
        let is_kept = |form: &Prototype| !(has_rival && is_stem(form));
        let Forms { printed, bare, other, slanted } = forms;
        bare.filter(is_kept)
            .into_iter()
            .chain([printed])
            .chain(other)
            .chain(slanted.filter(is_kept))
            .collect()
    };
    Ok(prototypes.into_iter().map(|traced| traced.map(written)).collect())
}

/// A 1 with a foot if it has none, and without if it has one: typefaces differ in that, and one without looks more like a 7. `None` if it has no upright stem.
fn with_other_foot(one: &GrayImage) -> Option<GrayImage> {
    let span = |y: u32| {
        let mut inked = (0..one.width()).filter(|&x| one[(x, y)][0] > 127);
        let first = inked.next()?;
        Some(first..inked.next_back().unwrap_or(first) + 1)
    };
    let (bottom, height) = (one.height() - MARGIN, one.height() - 2 * MARGIN);
    let (stem, lower) = (span(bottom - height / 2)?, span(bottom - height / 3)?);
    let thickness = stem.end - stem.start;
    if lower.start.abs_diff(stem.start) > 1 || 3 * thickness > height {
        return None;
    }
    let has_foot =
        (bottom - height / 4..bottom).filter_map(span).any(|row| row.len() > 2 * stem.len());
    let reach = (height / 4).min(stem.start);
    Some(GrayImage::from_fn(one.width() + reach, one.height(), |x, y| {
        let own = one.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0]);
        let is_cut = has_foot && y >= bottom - height / 3 && !stem.contains(&x);
        let is_added = !has_foot
            && (bottom - thickness..bottom).contains(&y)
            && (stem.start - reach..stem.end + reach).contains(&x);
        Luma([if is_added {
            255
        } else if is_cut {
            0
        } else {
            own
        }])
    }))
}

/// On the canvas, a point of a character's image, whose own corner in the font is given.
fn placed([x, y]: Point, corner: Point) -> Point {
    [corner[0] + x, corner[1] + y + BASELINE * SIZE].map(|at| at * CANVAS / SIZE)
}

fn is_straight(stroke: &[Point]) -> bool {
    let length = |[a, b]: [Point; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let way: f32 = stroke.array_windows().copied().map(length).sum();
    length([stroke[0], stroke[stroke.len() - 1]]) > 0.9 * way
}

/// A character as it is printed and, if it has serifs, without them. Both keep their size and place in the font.
fn traced(
    image: &GrayImage,
    corner: Point,
    may_have_serifs: bool,
) -> Result<(Prototype, Option<Prototype>), ebl_glyph::Error> {
    let in_font = |strokes: &[Vec<Point>]| {
        Prototype::new(
            strokes
                .iter()
                .map(|stroke| stroke.iter().map(|&point| placed(point, corner)).collect()),
        )
    };
    let shapes = fills::trace(&threshold(image, 127, ThresholdType::Binary), SIZE)?;
    if shapes.slender == 0 {
        let prototype = in_font(&shapes.strokes)?;
        return Ok((if shapes.filled > 0 { prototype.filled() } else { prototype }, None));
    }
    let bare = may_have_serifs.then(|| Prototype::trace_without_serifs(image)).flatten();
    Ok((
        in_font(Prototype::trace(image)?.strokes())?,
        bare.map(|bare| in_font(bare.strokes())).transpose()?,
    ))
}
