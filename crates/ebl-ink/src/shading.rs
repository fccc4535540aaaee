//! Uneven light, shadows and dark borders.
//!
//! The background is the image's morphological closing by a square of half its size, which no
//! stroke can hold. The image is continued past its edges, so whatever lies along an edge counts too.

use image::{GrayImage, Luma};

use crate::background::{closing, darkness};
use crate::shades::{neighbours, range};
use crate::tones::{CONTRAST, histogram};

/// The paper's shade is trusted down to this share of its lightest. Below it, all is border.
const DARKEST: f32 = 0.3;
/// No more grey levels than these are taken for grain.
const GRAIN: u8 = 40;

/// Dark ink on light paper, taken apart.
pub(crate) struct Shading {
    /// The shade that the paper would have without ink.
    pub paper: GrayImage,
    /// The share of the paper's light that ink takes away, up to 255.
    pub darkness: GrayImage,
}

impl Shading {
    pub(crate) fn of(shades: &GrayImage) -> Self {
        let (width, height) = shades.dimensions();
        let brightest = range(shades)[1];
        let paper = match has_dim_edge(shades, brightest) {
            true => closing(shades, (width.max(height) / 4).max(2) as u16),
            false => GrayImage::from_pixel(width, height, Luma([brightest])),
        };

        let gaps: Vec<_> =
            paper.iter().zip(shades.iter()).map(|(paper, shade)| paper - shade).collect();
        let (counts, mut below) = (histogram(&gaps), 0);
        let quartile = |&gap: &u8| {
            below += counts[usize::from(gap)] as usize;
            below > gaps.len() / 4
        };
        let grain = (0..GRAIN).find(quartile).unwrap_or(GRAIN);

        let floor = (DARKEST * f32::from(brightest)).max(16.0 * f32::from(grain)).clamp(1.0, 255.0);
        let darkness = darkness(shades, &paper, grain.into(), floor);
        Self { paper, darkness }
    }

    /// Whether the paper varies too little to matter beside ink that is this much darker.
    pub(crate) fn is_even(&self, contrast: u8) -> bool {
        let [darkest, lightest] = range(&self.paper);
        f32::from(lightest - darkest) < (0.12 * f32::from(contrast)).max(0.75 * CONTRAST)
    }

    /// The total variation of the paper's shade. It is greater when ink was taken for paper.
    pub(crate) fn roughness(&self) -> u64 {
        neighbours(&self.paper).map(|(a, b)| u64::from(a.abs_diff(b))).sum()
    }
}

/// Whether two fifths of some edge are dim without a break. A shadow or a border reaches in from one.
fn has_dim_edge(shades: &GrayImage, brightest: u8) -> bool {
    let (width, height) = shades.dimensions();
    let is_dim = |place: (u32, u32)| f32::from(brightest - shades[place][0]) > 0.75 * CONTRAST;
    let has_run =
        |edge: Vec<bool>| edge.split(|is_dim| !is_dim).any(|run| 5 * run.len() >= 2 * edge.len());
    [0, height - 1].into_iter().any(|y| has_run((0..width).map(|x| is_dim((x, y))).collect()))
        || [0, width - 1]
            .into_iter()
            .any(|x| has_run((0..height).map(|y| is_dim((x, y))).collect()))
}
