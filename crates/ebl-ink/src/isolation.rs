//! Finding the one glyph in an image.

use image::imageops::crop_imm;
use image::{DynamicImage, GrayImage};

use crate::cleaning::{Cleaned, Verdict, cleaned};
use crate::crop::{Crop, cropped, is_smooth, shrunk};
use crate::extent::Extent;
use crate::marks::{fills_image, is_blank_sheet, is_sheet, without_neighbours};
use crate::shades::shades;
use crate::tones::Tones;

/// What an image holds.
pub struct Found {
    /// The likelier reading.
    pub ink: Crop,
    /// The other, if there is one.
    pub doubt: Option<Doubt<Crop>>,
}

/// What a glyph would be if its straight lines, which may be strokes or print, were read the other way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doubt<T> {
    /// They were taken away, and this has them.
    Whole(T),
    /// They were kept, and this lacks them.
    Bare(T),
    /// They were kept, and there is nothing else.
    Empty,
}

/// The glyph in an image, shrunk to at most `side` pixels. `None` if the image is blank.
pub fn find(image: &DynamicImage, side: u32) -> Option<Found> {
    let shades = shades(image);
    let tones = Tones::of(&shades).filter(|_| !is_smooth(&shades))?;
    let is_paper_dark = tones.is_paper_dark(&shades);
    let plain = tones.ink(&shades, is_paper_dark);
    // A sheet of paper in a dark border looks like bold, light ink.
    let is_bordered = |ink: &GrayImage| is_paper_dark && (is_sheet(ink) || is_blank_sheet(ink));
    let has_room = plain.as_ref().is_none_or(|ink| !fills_image(ink) || is_bordered(ink));
    let plain = plain.map(without_neighbours);
    let whole = || cropped(plain.as_ref()?, side);
    let Some(Cleaned { ink, verdict, lined }) =
        has_room.then(|| cleaned(&shades, is_paper_dark)).flatten()
    else {
        return Some(Found { ink: whole()?, doubt: None });
    };
    // A large image is cleaned in a smaller copy.
    let crop = |ink: GrayImage| {
        cropped(&ink, side).map(|crop| Crop {
            scale: crop.scale * shades.width() as f32 / ink.width() as f32,
            ..crop
        })
    };
    let (whole, bare) = (|| lined.map_or_else(whole, crop), ink.and_then(crop));
    Some(match (verdict, bare) {
        (Verdict::Certain, bare) => Found { ink: bare?, doubt: None },
        (Verdict::Likely, Some(ink)) => Found { ink, doubt: whole().map(Doubt::Whole) },
        (_, Some(bare)) => match whole() {
            Some(ink) => Found { ink, doubt: Some(Doubt::Bare(bare)) },
            None => Found { ink: bare, doubt: None },
        },
        (_, None) => Found { ink: whole()?, doubt: Some(Doubt::Empty) },
    })
}

/// All the ink of a clean image, shrunk to at most `side` pixels.
pub fn ink_of(image: &DynamicImage, side: u32) -> Option<GrayImage> {
    let Found { ink, doubt } = find(image, side)?;
    Some(if let Some(Doubt::Whole(whole)) = doubt { whole.ink } else { ink.ink })
}

/// The same as [`find`] for dark ink that was cut from a page, and so has no background, rulings or dust left.
pub fn of_cut(image: &GrayImage, side: u32) -> Option<Crop> {
    let ink = Tones::of(image)?.ink(image, false)?;
    let Extent { low, high, .. } = Extent::above(&ink, 64)?;
    let [left, top] = low.map(|at| at.saturating_sub(1));
    shrunk(&crop_imm(&ink, left, top, high[0] + 2 - left, high[1] + 2 - top).to_image(), side)
}
