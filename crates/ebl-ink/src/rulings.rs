//! Printed lines: the rulings of the paper and the sides of boxes.
//!
//! They are straight and even, run the whole way across what is on the paper, and are all level or
//! upright but for one common tilt.

use std::ops::RangeInclusive;

use image::{GrayImage, Luma};

use crate::bridging::crossing_stroke;
use crate::extent::Extent;

/// Tilts are tried up to this slope, about 7°.
const MAX_SLOPE: f32 = 0.12;
/// A line has ink along this share of the way across the marks.
const COVER: f32 = 0.9;
const EVEN: f32 = 0.97;
/// Along this share of its way it has no ink beside it.
const CLEAR: f32 = 0.45;

/// A band of offsets, along one axis and tilted.
#[derive(Debug, Clone)]
pub(crate) struct Ruling {
    /// 0 if it runs along x, and 1 if along y.
    pub axis: usize,
    slope: f32,
    offsets: RangeInclusive<i32>,
    /// How dark it usually is at its darkest offset.
    pub darkness: u8,
    /// Its ink across, in pixels of that darkness.
    pub thickness: f32,
    /// Whether it is as dark all the way, to both its ends. A stroke seldom is.
    pub is_even: bool,
    /// Whether nothing lies beyond it, on the near side or the far one.
    pub is_outermost: [bool; 2],
}

/// The marks, as seen along one axis under one tilt.
#[derive(Clone, Copy)]
struct View<'a> {
    darkness: &'a GrayImage,
    marks: Extent,
    axis: usize,
    slope: f32,
}

fn place(axis: usize, along: i32, across: i32) -> (u32, u32) {
    if axis == 0 { (along as u32, across as u32) } else { (across as u32, along as u32) }
}

fn shift(slope: f32, along: i32) -> i32 {
    // Rounding by a cast, which needs no call to the system's library.
    (slope * along as f32 + 1024.5) as i32 - 1024
}

impl View<'_> {
    fn way(&self) -> RangeInclusive<i32> {
        self.marks.low[self.axis] as i32..=self.marks.high[self.axis] as i32
    }

    fn at(&self, along: i32, offset: i32) -> u8 {
        let (x, y) = place(self.axis, along, offset + shift(self.slope, along));
        self.darkness.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0])
    }

    /// The darkness at an offset that this share of the way does not reach.
    fn quantile(&self, offset: i32, share: f32) -> u8 {
        let mut values: Vec<_> = self.way().map(|along| self.at(along, offset)).collect();
        let rank = (share * values.len() as f32) as usize;
        *values.select_nth_unstable(rank).1
    }

    /// The first offset, and the number of marked pixels at each from there on.
    fn profile(&self, pixels: &[[u32; 2]]) -> (i32, Vec<u32>) {
        let (axis, way) = (self.axis, self.way());
        let shifts: Vec<_> = (0..=*way.end()).map(|along| shift(self.slope, along)).collect();
        let reach = shifts[shifts.len() - 1].abs() + 1;
        let first = self.marks.low[1 - axis] as i32 - reach;
        let mut counts = vec![0; (self.marks.size()[1 - axis] as i32 + 2 * reach) as usize];
        for pixel in pixels {
            counts[(pixel[1 - axis] as i32 - shifts[pixel[axis] as usize] - first) as usize] += 1;
        }
        (first, counts)
    }

    fn rulings(&self, pixels: &[[u32; 2]], level: u8) -> Vec<Ruling> {
        let ((first, counts), length) = (self.profile(pixels), self.marks.size()[self.axis] as f32);
        let (mut start, mut found) = (first, Vec::new());
        // A thin line that is not quite at this tilt is shared between two offsets.
        let is_dense = |count: &u32| *count as f32 >= 0.45 * length;
        for run in counts.chunk_by(|a, b| is_dense(a) == is_dense(b)) {
            let offsets = start..=start + run.len() as i32 - 1;
            start += run.len() as i32;
            if is_dense(&run[0])
                && let Some(ruling) = self.ruling(offsets, level)
            {
                let [before, after] = [*ruling.offsets.start() - 1, *ruling.offsets.end() + 2]
                    .map(|offset| (offset - first).clamp(0, counts.len() as i32) as usize);
                let is_bare = |beyond: &[u32]| (beyond.iter().sum::<u32>() as f32) < 0.25 * length;
                found.push(Ruling {
                    is_outermost: [is_bare(&counts[..before]), is_bare(&counts[after..])],
                    ..ruling
                });
            }
        }
        found
    }

    /// The line within these offsets, if there is one. A stroke that runs beside it is left out.
    fn ruling(&self, dense: RangeInclusive<i32>, level: u8) -> Option<Ruling> {
        let share = |holds: &dyn Fn(i32) -> bool| {
            self.way().filter(|&along| holds(along)).count() as f32 / self.way().count() as f32
        };
        let cover = |offset: i32| share(&|along| self.at(along, offset) > level);
        let most = dense.clone().map(cover).fold(0.0, f32::max);
        let mut full = dense.filter(|&offset| cover(offset) >= 0.85 * most);
        let first = full.next()?;
        let offsets = first..=full.next_back().unwrap_or(first);
        let (before, after) = (offsets.start() - 1, offsets.end() + 1);
        let peak =
            |along: i32| (before..=after).map(|offset| self.at(along, offset)).max().unwrap_or(0);
        let mut peaks: Vec<_> = self.way().map(peak).collect();
        if (peaks.iter().filter(|&&peak| peak > level).count() as f32) < COVER * peaks.len() as f32
        {
            return None;
        }
        let rank = peaks.len() / 3;
        let darkness = *peaks.select_nth_unstable(rank).1;
        let is_dark = |value: u8| value > level.max(darkness / 2);
        let is_whole = share(&|along| is_dark(peak(along))) >= COVER;
        let is_clear = |beside: i32| share(&|along| !is_dark(self.at(along, beside))) >= CLEAR;
        let ink: f32 = (before..=after).map(|offset| f32::from(self.quantile(offset, 0.4))).sum();
        let thickness = (ink / f32::from(darkness.max(1))).max(1.0);
        let is_line = is_whole
            && is_clear(before - 1)
            && is_clear(after + 1)
            && 5.0 * thickness <= self.way().count() as f32;
        let is_even = share(&|along| f32::from(peak(along)) > 0.65 * f32::from(darkness)) >= EVEN;
        is_line.then_some(Ruling {
            axis: self.axis,
            slope: self.slope,
            offsets,
            darkness,
            thickness,
            is_even,
            is_outermost: [false; 2],
        })
    }
}

/// Whether marks cover most of some path along an axis that steps aside no more often than a tilted
/// line does. Most clean glyphs have none, and are spared the search.
fn has_straight_run(darkness: &GrayImage, marks: Extent, level: u8, axis: usize) -> bool {
    const STRETCH: usize = 8;
    let (length, offsets) =
        (marks.size()[axis] as usize, marks.low[1 - axis]..=marks.high[1 - axis]);
    // The most marked pixels on a path that ends at each offset, with one to spare on each side.
    let mut best = vec![0_u32; offsets.clone().count() + 2];
    for step in 0..length {
        if step % STRETCH == 0 {
            let near = Vec::from_iter(best.array_windows().map(|&[a, b, c]| a.max(b).max(c)));
            best[1..=near.len()].copy_from_slice(&near);
        }
        for (best, offset) in best[1..].iter_mut().zip(offsets.clone()) {
            let (x, y) = place(axis, (marks.low[axis] as usize + step) as i32, offset as i32);
            *best += u32::from(darkness[(x, y)][0] > level);
        }
    }
    best.into_iter().any(|count| count as f32 >= 0.86 * length as f32)
}

/// The lines among the marks, which are the pixels above `level`.
pub(crate) fn find(darkness: &GrayImage, marks: Extent, level: u8) -> Vec<Ruling> {
    if !(0..2).any(|axis| has_straight_run(darkness, marks, level, axis)) {
        return Vec::new();
    }
    let pixels: Vec<_> = darkness
        .enumerate_pixels()
        .filter(|pixel| pixel.2[0] > level)
        .map(|(x, y, _)| [x, y])
        .collect();
    let views = |slope: f32| {
        [(0, slope), (1, -slope)].map(|(axis, slope)| View { darkness, marks, axis, slope })
    };
    // Lines are sharpest at their own tilt. The high power keeps a glyph's strokes from deciding.
    let sharpness = |slope: f32| -> f64 {
        let of = |view: &View| {
            let length = f64::from(marks.size()[view.axis]);
            view.profile(&pixels)
                .1
                .iter()
                .map(|&count| (f64::from(count) / length).powi(6))
                .sum::<f64>()
        };
        views(slope).iter().map(of).sum()
    };
    let length = marks.size()[0].max(marks.size()[1]) as f32;
    let steps = (MAX_SLOPE * length).min(24.0) as i32;
    let slopes = (-steps..=steps).map(|step| MAX_SLOPE * step as f32 / steps.max(1) as f32);
    let best = slopes
        .map(|slope| (sharpness(slope) - 1e-3 * f64::from(slope.abs()), slope))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    views(best.map_or(0.0, |best| best.1))
        .iter()
        .flat_map(|view| view.rulings(&pixels, level))
        .collect()
}

/// The darkness without the lines. Ink is kept where it is darker than a line, or crosses one.
pub(crate) fn erased(darkness: &GrayImage, rulings: &[Ruling]) -> GrayImage {
    let (mut bare, mut covered) = (darkness.clone(), Vec::new());
    for ruling in rulings {
        let length = [darkness.width(), darkness.height()][ruling.axis] as i32;
        let margin = 1 + (ruling.thickness / 5.0) as i32;
        let (before, after) =
            (ruling.offsets.start() - margin - 1, ruling.offsets.end() + margin + 1);
        for (along, offset) in
            (0..length).flat_map(|along| (before + 1..after).map(move |offset| (along, offset)))
        {
            let (x, y) = place(ruling.axis, along, offset + shift(ruling.slope, along));
            if let Some(pixel) = bare.get_pixel_mut_checked(x, y) {
                *pixel = Luma([0]);
                covered.push((ruling, along, offset, [before, after], (x, y)));
            }
        }
    }
    // Where two lines cross, the paper is as dark as both together.
    let mut lightness = vec![1.0_f32; darkness.len()];
    for &(ruling, .., (x, y)) in &covered {
        lightness[(y * darkness.width() + x) as usize] *= 1.0 - f32::from(ruling.darkness) / 255.0;
    }
    let mut restored = bare.clone();
    for (ruling, along, offset, sides, (x, y)) in covered {
        let beside = |step: i32, side: i32| {
            let (x, y) =
                place(ruling.axis, along + step, offset + side + shift(ruling.slope, along + step));
            bare.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0])
        };
        let crossing = crossing_stroke(sides.map(|side| side - offset), beside);
        let (value, line) =
            (darkness[(x, y)][0], 255.0 * (1.0 - lightness[(y * darkness.width() + x) as usize]));
        let is_darker = f32::from(value) > 1.2 * line + 20.0;
        let kept = if is_darker { value } else { crossing.min(value) };
        restored[(x, y)][0] = restored[(x, y)][0].max(kept);
    }
    restored
}
