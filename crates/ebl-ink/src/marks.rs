//! What the marks on even paper are like. Each function takes darkness or ink, bright on black.

use image::GrayImage;
use imageproc::gradients::{horizontal_sobel, vertical_sobel};

use crate::extent::{Extent, Run, marks};
use crate::shades::neighbours;
use crate::tones::{CONTRAST, Tones};

/// A bold pen is wider than one in this many of the image's shorter side.
const BOLD: f32 = 8.0;

/// `None` if next to nothing is darker than grain.
pub(crate) fn ink_of(darkness: &GrayImage) -> Option<GrayImage> {
    Extent::above(darkness, 2 * CONTRAST as u8).filter(|ink| 2000 * ink.count > darkness.len())?;
    Tones::of(darkness)?.ink(darkness, true)
}

/// The share of the image that is ink.
pub(crate) fn cover(darkness: &GrayImage) -> f32 {
    ink_of(darkness)
        .and_then(|ink| Extent::above(&ink, 127))
        .map_or(0.0, |ink| ink.count as f32 / darkness.len() as f32)
}

/// Takes out long marks that only graze the image's edges, as the sides of a tilted box do.
pub(crate) fn without_slivers(mut darkness: GrayImage) -> GrayImage {
    let (width, height) = darkness.dimensions();
    let depth = |x: u32, y: u32| x.min(y).min(width - 1 - x).min(height - 1 - y);
    for mark in marks(&darkness, 2 * CONTRAST as u8) {
        let least = mark
            .iter()
            .map(|run| depth(run.first, run.y).min(depth(run.last, run.y)))
            .fold(u32::MAX, u32::min);
        let most = mark
            .iter()
            .map(|run| depth((width / 2).clamp(run.first, run.last), run.y))
            .fold(0, u32::max);
        let size = Extent::of(&mark).size();
        if 20 * least <= width.min(height)
            && 10 * most <= width.min(height)
            && size[0].max(size[1]) > 4 * (most - least + 1)
        {
            mark.iter()
                .for_each(|run| (run.first..=run.last).for_each(|x| darkness[(x, run.y)][0] = 0));
        }
    }
    darkness
}

/// Whether the marks are one large, full rectangle.
pub(crate) fn is_blank_sheet(darkness: &GrayImage) -> bool {
    Extent::above(darkness, 127)
        .is_some_and(|marks| marks.fill() >= 0.97 && 4 * marks.count > darkness.len())
}

/// Whether the marks are a rectangle with holes: a sheet of paper within a border, and not ink.
pub(crate) fn is_sheet(darkness: &GrayImage) -> bool {
    let Some((ink, extent)) =
        ink_of(darkness).and_then(|ink| Extent::above(&ink, 127).map(|extent| (ink, extent)))
    else {
        return false;
    };
    let ([left, top], [right, bottom]) = (extent.low, extent.high);
    let [width, height] = extent.size();
    let is_large = 4 * width.min(height) > darkness.width().min(darkness.height());
    let rim = |inset: f32| {
        let [dx, dy] = [width, height].map(|side| (inset * side as f32) as u32);
        let across = (left + dx..=right - dx).flat_map(|x| [(x, top + dy), (x, bottom - dy)]);
        let rim =
            across.chain((top + dy..=bottom - dy).flat_map(|y| [(left + dx, y), (right - dx, y)]));
        rim.clone().filter(|&place| ink[place][0] > 127).count() as f32 / rim.count() as f32
    };
    is_large
        && (0.6..0.995).contains(&extent.fill())
        && [0.0, 0.04, 0.08].into_iter().any(|inset| rim(inset) > 0.88)
}

/// The darkness and the width of the pen that made some marks.
pub(crate) fn pen(darkness: &GrayImage) -> Option<(f32, f32)> {
    let ink = ink_of(darkness)?;
    let mut solid: Vec<_> =
        darkness.iter().zip(ink.iter()).filter(|pair| *pair.1 > 170).map(|pair| *pair.0).collect();
    let (area, outline) =
        (solid.len(), neighbours(&ink).filter(|&(a, b)| (a > 170) != (b > 170)).count());
    (area >= 8).then(|| {
        (
            f32::from(*solid.select_nth_unstable(area * 3 / 4).1),
            2.2 * area as f32 / outline.max(1) as f32,
        )
    })
}

/// The number of the image's edges that ink touches.
pub(crate) fn edges_touched(ink: &GrayImage) -> usize {
    let last = [ink.width() - 1, ink.height() - 1];
    let touched = |extent: Extent| {
        (0..2)
            .map(|axis| {
                usize::from(extent.low[axis] <= 1)
                    + usize::from(extent.high[axis] + 1 >= last[axis])
            })
            .sum()
    };
    Extent::above(ink, 127).map_or(0, touched)
}

/// Whether any ink lies in the middle half of the image, both ways.
pub(crate) fn reaches_middle(ink: &GrayImage) -> bool {
    let is_within = |at: u32, side: u32| (side..3 * side).contains(&(4 * at));
    ink.enumerate_pixels().any(|(x, y, pixel)| {
        pixel[0] > 127 && is_within(x, ink.width()) && is_within(y, ink.height())
    })
}

/// Whether ink is made of level and upright lines alone, as a typeset 口 is.
pub(crate) fn is_rectilinear(ink: &GrayImage) -> bool {
    let (mut across, mut down, mut both) = (0.0, 0.0, 0.0);
    for (&x, &y) in horizontal_sobel(ink).iter().zip(vertical_sobel(ink).iter()) {
        let [x, y] = [x, y].map(|part| f32::from(part).abs());
        (across, down, both) = (across + x * x, down + y * y, both + x * y);
    }
    both < 0.07 * (across + down)
}

/// Whether the ink is a bold glyph in its own box, which leaves no room for a shadow, a border or a ruling.
pub(crate) fn fills_image(ink: &GrayImage) -> bool {
    let (width, height) = ink.dimensions();
    let spans = |marks: Extent| {
        (0..2).all(|axis| 4 * (marks.size()[axis] + 2) >= 3 * [width, height][axis])
    };
    let inked = |side: &mut dyn ExactSizeIterator<Item = (u32, u32)>| {
        let length = side.len() as f32;
        side.filter(|&place| ink[place][0] > 200).count() as f32 / length
    };
    let [top, bottom] = [0, height - 1].map(|y| inked(&mut (0..width).map(|x| (x, y))));
    let [left, right] = [0, width - 1].map(|x| inked(&mut (0..height).map(|y| (x, y))));
    [top, bottom, left, right].iter().all(|&share| share < 0.5)
        && Extent::above(ink, 127).is_some_and(spans)
        && pen(ink).is_some_and(|(_, pen)| BOLD * pen > width.min(height) as f32)
}

/// Takes out the slivers of its neighbours from a glyph that was cut from a line at its own box, with a narrow margin.
pub(crate) fn without_neighbours(mut ink: GrayImage) -> GrayImage {
    let (width, height) = ink.dimensions();
    let is_solid = |place: (u32, u32)| ink[place][0] > 200;
    let touched = [0, width - 1].map(|x| (0..height).any(|y| is_solid((x, y))));
    // Without a margin, the glyph's own strokes end at the edges.
    if !touched.contains(&true)
        || [0, height - 1].iter().all(|&y| (0..width).any(|x| ink[(x, y)][0] == 255))
    {
        return ink;
    }
    let all = marks(&ink, 127);
    let total: usize = all.iter().map(|mark| Extent::of(mark).count).sum();
    let is_neighbour = |mark: &Vec<Run>| {
        let extent = Extent::of(mark);
        let cut = mark
            .iter()
            .filter(|run| {
                [run.first, run.last]
                    .iter()
                    .any(|&x| [0, width - 1].contains(&x) && is_solid((x, run.y)))
            })
            .count() as u32;
        2 * extent.size()[0] < width && 2 * cut >= extent.size()[1] && 5 * extent.count < 2 * total
    };
    let (neighbours, own): (Vec<_>, Vec<_>) = all.into_iter().partition(is_neighbour);
    let is_boxed = |own: Extent| 4 * own.size()[1] >= 3 * height;
    if !own.is_empty() && is_boxed(Extent::of(&own.concat())) {
        for run in neighbours.iter().flatten() {
            for y in run.y.saturating_sub(2)..height.min(run.y + 3) {
                let rim = run.first.saturating_sub(1)..width.min(run.last + 2);
                rim.for_each(|x| {
                    if ink[(x, y)][0] <= 127 || (y == run.y && (run.first..=run.last).contains(&x))
                    {
                        ink[(x, y)][0] = 0
                    }
                });
            }
        }
    }
    ink
}
