//! Finding the one glyph in an image.

use image::{DynamicImage, GrayImage};

use crate::cleaning::{Cleaned, Verdict, cleaned};
use crate::crop::{cropped, is_smooth};
use crate::marks::fills_image;
use crate::shades::shades;
use crate::tones::Tones;

/// A glyph's ink, bright on black and cropped.
pub struct Found {
    /// The likelier reading.
    pub ink: GrayImage,
    /// The other, if there is one.
    pub doubt: Option<Doubt<GrayImage>>,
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
    let whole = || cropped(plain.as_ref()?, side);
    let has_room = !plain.as_ref().is_some_and(fills_image);
    let Some(Cleaned { ink, verdict, lined }) =
        has_room.then(|| cleaned(&shades, is_paper_dark)).flatten()
    else {
        return Some(Found { ink: whole()?, doubt: None });
    };
    let whole = || lined.map_or_else(whole, |ink| cropped(&ink, side));
    let bare = ink.and_then(|ink| cropped(&ink, side));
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
    Some(if let Some(Doubt::Whole(whole)) = doubt { whole } else { ink })
}

/// The same as [`find`] for dark ink that was cut from a page, and so has no background or rulings left.
pub fn of_cut(image: &GrayImage, side: u32) -> Option<GrayImage> {
    cropped(&Tones::of(image)?.ink(image, false)?, side)
}
