//! Finding the glyph among margins and dust.

use std::ops::Range;

use image::GrayImage;
use image::imageops::{crop_imm, thumbnail};

use crate::extent::{Extent, marks};
use crate::shades::{neighbours, range};

/// A speck has less than this share of the ink, and lies more than [`FAR`] of the glyph's size away.
const SPECK: f32 = 0.04;
const FAR: f32 = 0.35;
/// Dust is blobs that are each smaller than this share of the image.
const DUST: f32 = 0.07;
/// On a grid of 24 cells, ink rises by more than this from some cell to the next. A smudge does not.
const EDGE: u8 = 70;

/// A glyph's ink.
#[derive(Debug, Clone, PartialEq)]
pub struct Crop {
    /// Bright on black, cropped, and perhaps shrunk.
    pub ink: GrayImage,
    /// How many pixels of the image one of its pixels spans.
    pub scale: f32,
}

/// The ink, cropped, and shrunk to at most `side` pixels. `None` if it is only dust or a smudge.
pub(crate) fn cropped(ink: &GrayImage, side: u32) -> Option<Crop> {
    let (mut columns, mut rows) =
        (vec![0.0; ink.width() as usize], vec![0.0; ink.height() as usize]);
    for (sum, row) in rows.iter_mut().zip(ink.chunks(ink.width().max(1) as usize)) {
        let values = row.iter().map(|&value| if value > 64 { u32::from(value) } else { 0 });
        columns.iter_mut().zip(values.clone()).for_each(|(sum, value)| *sum += value as f32);
        *sum = values.sum::<u32>() as f32;
    }
    let (xs, ys) = (bands(&columns), bands(&rows));
    let size = core(&xs)?.len().max(core(&ys)?.len()) as f32;
    let dust = (DUST * ink.width().min(ink.height()) as f32) as u32;
    // Specks that share a row or a column make a band that is up to twice as wide.
    let may_be_dust = xs.iter().chain(&ys).all(|band| band.0.len() as u32 <= 3 * dust);
    let (xs, ys) =
        (without_specks(&xs, size, columns.len()), without_specks(&ys, size, rows.len()));
    let (width, height) = (xs.len() as u32, ys.len() as u32);
    let cropped = crop_imm(ink, xs.start as u32, ys.start as u32, width, height).to_image();
    if size < 4.0 || (may_be_dust && is_dust(&cropped, dust)) {
        return None;
    }
    let crop = shrunk(&cropped, side)?;
    let small = brightened(coarse(&crop.ink, 24.0))?;
    // A crisp bar fills its crop.
    (step(&small) > EDGE || small.iter().all(|&value| value > 127)).then_some(crop)
}

pub(crate) fn shrunk(ink: &GrayImage, side: u32) -> Option<Crop> {
    let factor = ink.width().max(ink.height()).div_ceil(side);
    let ink = match factor {
        1 => ink.clone(),
        _ => thumbnail(ink, ink.width().div_ceil(factor), ink.height().div_ceil(factor)),
    };
    Some(Crop { ink: brightened(ink)?, scale: factor as f32 })
}

/// Shrinking turns a fine pen's line grey.
fn brightened(mut ink: GrayImage) -> Option<GrayImage> {
    let gain = 255.0 / f32::from(Some(range(&ink)[1]).filter(|&peak| peak > 0)?);
    if gain > 1.0 {
        ink.iter_mut().for_each(|value| *value = (gain * f32::from(*value)) as u8);
    }
    Some(ink)
}

/// Whether every mark is a blob of at most this size: neither long nor hollow, as a stroke would be.
fn is_dust(ink: &GrayImage, size: u32) -> bool {
    marks(ink, 64).iter().map(|mark| Extent::of(mark)).all(|mark| {
        let [shorter, longer] =
            [u32::min, u32::max].map(|pick| pick(mark.size()[0], mark.size()[1]));
        longer <= size && (longer <= 6 || (mark.fill() > 0.7 && 2 * longer <= 5 * shorter))
    })
}

/// The image on a grid of at most so many cells a side.
pub(crate) fn coarse(image: &GrayImage, cells: f32) -> GrayImage {
    let factor = (image.width().max(image.height()) as f32 / cells).max(1.0);
    let [width, height] =
        [image.width(), image.height()].map(|side| (side as f32 / factor).ceil() as u32);
    if factor > 1.0 { thumbnail(image, width, height) } else { image.clone() }
}

/// The greatest difference between neighbouring pixels.
fn step(image: &GrayImage) -> u8 {
    neighbours(image).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

/// Whether the shades change only gradually, at every scale. Finer grids have more noise.
pub(crate) fn is_smooth(shades: &GrayImage) -> bool {
    [(24.0, 0), (96.0, 24), (384.0, 40)].into_iter().all(|(cells, noise)| {
        let grid = coarse(shades, cells);
        let range =
            grid.iter().max().zip(grid.iter().min()).map_or(0, |(most, least)| most - least);
        step(&grid) <= (range / 5).max(noise)
    })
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
