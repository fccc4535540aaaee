//! Telling ink from paper, and finding the glyph on the page.

use std::ops::Range;

use image::imageops::{crop_imm, thumbnail};
use image::{DynamicImage, GrayImage, Luma};
use imageproc::contrast::otsu_level;
use imageproc::map::map_pixels;
use imageproc::stats::histogram;

/// Ink and paper that are fewer grey levels apart are paper and its grain.
const CONTRAST: f32 = 16.0;
/// A speck has less than this share of the ink, and lies more than [`FAR`] of the glyph's size away.
const SPECK: f32 = 0.04;
const FAR: f32 = 0.35;

/// The glyph's ink, bright on black, cropped, and shrunk to at most `side` pixels. `None` if blank.
pub(crate) fn ink_of(image: &DynamicImage, side: u32) -> Option<GrayImage> {
    let ink = separate(shades(image))?;
    let (mut columns, mut rows) =
        (vec![0.0; ink.width() as usize], vec![0.0; ink.height() as usize]);
    for (x, y, &Luma([value])) in ink.enumerate_pixels().filter(|pixel| pixel.2[0] > 64) {
        columns[x as usize] += f32::from(value);
        rows[y as usize] += f32::from(value);
    }
    let (xs, ys) = (bands(&columns), bands(&rows));
    let size = core(&xs)?.len().max(core(&ys)?.len()) as f32;
    let (xs, ys) =
        (without_specks(&xs, size, columns.len()), without_specks(&ys, size, rows.len()));
    let (width, height) = (xs.len() as u32, ys.len() as u32);
    // A lone speck is no glyph.
    if size < 4.0 {
        return None;
    }
    let cropped = crop_imm(&ink, xs.start as u32, ys.start as u32, width, height);
    let factor = width.max(height).div_ceil(side);
    let mut shrunk = thumbnail(&*cropped, width.div_ceil(factor), height.div_ceil(factor));
    // Shrinking turns a fine pen's line grey.
    let gain = 255.0 / f32::from(*shrunk.iter().max().filter(|&&peak| peak > 0)?);
    shrunk.iter_mut().for_each(|value| *value = (gain * f32::from(*value)) as u8);
    Some(shrunk)
}

/// One channel in which ink and paper differ: the opacity, if the paper is transparent.
fn shades(image: &DynamicImage) -> GrayImage {
    if let Some(deep) = image.as_luma16() {
        // Scanners and cameras often use only the lowest 10 or 12 bits.
        let shift = 8_u32.saturating_sub(deep.iter().max().map_or(0, |peak| peak.leading_zeros()));
        return map_pixels(deep, |pixel| Luma([(pixel[0] >> shift) as u8]));
    }
    if !image.color().has_alpha() {
        return image.to_luma8();
    }
    let both = image.to_luma_alpha8();
    let most = both.pixels().map(|pixel| pixel[1]).max().unwrap_or(0);
    let clear = both.pixels().filter(|pixel| pixel[1] < most / 2).count();
    if 4 * clear > both.pixels().len() {
        return map_pixels(&both, |pixel| Luma([pixel[1]]));
    }
    let opaque = both.pixels().filter(|pixel| pixel[1] >= most / 2);
    let paper = opaque.map(|pixel| usize::from(pixel[0])).sum::<usize>()
        / (both.pixels().len() - clear).max(1);
    map_pixels(&both, |pixel| Luma([if pixel[1] < most / 2 { paper as u8 } else { pixel[0] }]))
}

/// Maps the paper's shade to 0 and the ink's to 255.
fn separate(mut shades: GrayImage) -> Option<GrayImage> {
    let (width, height) = (shades.width().checked_sub(1)?, shades.height().checked_sub(1)?);
    let (level, counts) = (otsu_level(&shades), histogram(&shades).channels[0]);
    let side = |is_dark: bool| {
        let members = (0..=u8::MAX).zip(counts).filter(|(shade, _)| (*shade <= level) == is_dark);
        let count: f32 = members.clone().map(|(_, count)| count as f32).sum();
        (count, members.map(|(shade, count)| f32::from(shade) * count as f32).sum::<f32>() / count)
    };
    let ((darks, dark), (lights, light)) = (side(true), side(false));
    if darks == 0.0 || lights == 0.0 || light - dark < CONTRAST {
        return None;
    }
    let across = (0..=width).flat_map(|x| [(x, 0), (x, height)]);
    let border = across.chain((0..=height).flat_map(|y| [(0, y), (width, y)]));
    let dark_border = border.clone().filter(|&place| shades[place][0] <= level).count() as f32
        / border.count() as f32;
    // Paper covers more than ink does, and most of all at the border.
    let is_paper_dark = darks / (darks + lights) + 0.3 * (dark_border - 0.5) > 0.5;
    let (paper, ink) = if is_paper_dark { (dark, light) } else { (light, dark) };
    let table: [u8; 256] = std::array::from_fn(|shade| {
        (255.0 * ((shade as f32 - paper) / (ink - paper) - 0.1) / 0.6).round() as u8
    });
    shades.iter_mut().for_each(|shade| *shade = table[usize::from(*shade)]);
    Some(shades)
}

/// A run of rows or columns that have ink, and its share of the ink.
type Band = (Range<usize>, f32);

fn bands(profile: &[f32]) -> Vec<Band> {
    let (total, mut start, mut bands) = (profile.iter().sum::<f32>(), 0, Vec::new());
    for run in profile.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
        if run[0] > 0.0 {
            bands.push((start..start + run.len(), run.iter().sum::<f32>() / total));
        }
        start += run.len();
    }
    bands
}

/// The span of the bands that are too heavy to be specks; of all, if none is.
fn core(bands: &[Band]) -> Option<Range<usize>> {
    let heavy = || bands.iter().filter(|band| band.1 >= SPECK);
    Some(heavy().next().or(bands.first())?.0.start..heavy().next_back().or(bands.last())?.0.end)
}

/// The core and the bands near it, with a pixel to spare on each side.
fn without_specks(bands: &[Band], size: f32, limit: usize) -> Range<usize> {
    let (core, reach) = (core(bands).unwrap_or(0..limit), (FAR * size) as usize);
    let near = || {
        bands
            .iter()
            .filter(|band| band.0.end + reach >= core.start && band.0.start <= core.end + reach)
    };
    let start = near().next().map_or(0, |band| band.0.start.saturating_sub(1));
    start..near().next_back().map_or(limit, |band| limit.min(band.0.end + 1))
}
