//! Telling ink from paper, and finding the glyph in its image.

mod cleaning;
mod crop;
mod extent;
mod marks;
mod rulings;
mod shades;
mod shading;
mod tones;

use image::{DynamicImage, GrayImage};

use self::cleaning::{Cleaned, Verdict, cleaned};
use self::crop::{cropped, is_smooth};
use self::shades::shades;
use self::tones::Tones;

/// A glyph's ink, bright on black and cropped.
pub(crate) struct Found {
    pub ink: GrayImage,
    pub doubt: Option<Doubt<GrayImage>>,
}

/// What a glyph would be if its straight lines, which may be strokes or print, were read the other way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Doubt<T> {
    /// They were taken away, and this has them.
    Whole(T),
    /// They were kept, and this lacks them.
    Bare(T),
    /// They were kept, and there is nothing else.
    Empty,
}

/// The glyph in an image, shrunk to at most `side` pixels. `None` if the image is blank.
pub(crate) fn find(image: &DynamicImage, side: u32) -> Option<Found> {
    let shades = shades(image);
    let tones = Tones::of(&shades).filter(|_| !is_smooth(&shades))?;
    let is_paper_dark = tones.is_paper_dark(&shades);
    let whole = || cropped(&tones.ink(&shades, is_paper_dark)?, side);
    let Some(Cleaned { ink, verdict, lined }) = cleaned(&shades, is_paper_dark) else {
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
pub(crate) fn ink_of(image: &DynamicImage, side: u32) -> Option<GrayImage> {
    let Found { ink, doubt } = find(image, side)?;
    Some(if let Some(Doubt::Whole(whole)) = doubt { whole } else { ink })
}
