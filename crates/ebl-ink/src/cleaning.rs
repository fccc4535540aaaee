//! What is left of an image without its shading and its printed lines, and whether that is the glyph.
//!
//! A straight line may be printed or may be a stroke: a digit in its box has the shape of 回. Light
//! and the rules here settle most cases. Where they do not, both readings are given.

use image::GrayImage;
use image::imageops::invert;

use crate::crop::coarse;
use crate::extent::Extent;
use crate::marks::{
    cover, edges_touched, ink_of, is_blank_sheet, is_rectilinear, is_sheet, pen, reaches_middle,
    without_slivers,
};
use crate::rulings::{self, Ruling};
use crate::shades::range;
use crate::shading::Shading;
use crate::tones::CONTRAST;

/// Images are cleaned at no more than this many pixels a side.
const WORKING_SIDE: f32 = 512.0;
/// A line that is less than this share of the ink's darkness, or of its width, is not of the same pen.
const FAINT: f32 = 0.62;

/// How sure it is that what was taken away is no part of the glyph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Unlikely,
    Likely,
    Certain,
}

pub(crate) struct Cleaned {
    /// Bright on black; `None` if nothing is left.
    pub ink: Option<GrayImage>,
    pub verdict: Verdict,
    /// The ink with its lines, if the light was uneven and only they are in doubt.
    pub lined: Option<GrayImage>,
}

/// `None` if there is nothing to take away.
pub(crate) fn cleaned(shades: &GrayImage, is_paper_dark: bool) -> Option<Cleaned> {
    let mut shades = coarse(shades, WORKING_SIDE);
    if shades.width().min(shades.height()) < 12 {
        return None;
    }
    if is_paper_dark {
        invert(&mut shades);
    }
    let [darkest, lightest] = range(&shades);
    let contrast = lightest - darkest;
    let (mut shading, mut is_turned) = (Shading::of(&shades), false);
    if !shading.is_even(contrast) || is_sheet(&shading.darkness) {
        // Shadows and borders can outweigh the paper, so the ink may be the other shade.
        let mut negative = shades.clone();
        invert(&mut negative);
        let other = Shading::of(&negative);
        let rank = |shading: &Shading| {
            (cover(&shading.darkness) < 0.0025, is_sheet(&shading.darkness), shading.roughness())
        };
        if cover(&other.darkness) < 0.35 && rank(&other) < rank(&shading) {
            (shades, shading, is_turned) = (negative, other, true);
        }
    }
    if is_paper_dark && !is_turned && is_blank_sheet(&shading.darkness) {
        return Some(Cleaned { ink: None, verdict: Verdict::Unlikely, lined: None });
    }
    let shade = (!shading.is_even(contrast)).then(|| of_shade(&shades, &shading)).flatten();
    if shade.is_none() && !shading.is_even(contrast) {
        // The dark edge is probably a stroke, of a glyph that was cropped to its ink.
        let cleaned = without_rulings(&shading.darkness, false)?;
        let is_apart = edges_touched(cleaned.ink.as_ref()?) < 2;
        return Some(Cleaned {
            verdict: if is_apart { cleaned.verdict } else { Verdict::Unlikely },
            ..cleaned
        });
    }
    let shade = shade.or(is_turned.then_some(Verdict::Likely));
    match (without_rulings(&shading.darkness, shade.is_some()), shade) {
        (Some(cleaned), Some(Verdict::Certain)) => {
            Some(Cleaned { lined: ink_of(&shading.darkness), ..cleaned })
        }
        (Some(Cleaned { ink, verdict, .. }), shade)
            if verdict > Verdict::Unlikely || shade.is_none() =>
        {
            Some(Cleaned { ink, verdict: shade.unwrap_or(verdict).max(verdict), lined: None })
        }
        (_, verdict) => Some(Cleaned {
            ink: ink_of(&without_slivers(shading.darkness)),
            verdict: verdict?,
            lined: None,
        }),
    }
}

/// Whether the uneven paper is shade or border. `None` if it is plainly part of the glyph.
fn of_shade(shades: &GrayImage, shading: &Shading) -> Option<Verdict> {
    let Shading { paper, darkness } = shading;
    let (lightest, darkest) = (f32::from(*paper.iter().max()?), f32::from(*paper.iter().min()?));
    let is_dim = |shade: u8| f32::from(shade) < lightest.midpoint(darkest);
    let (width, height) = paper.dimensions();
    let dim_share = |places: &mut dyn Iterator<Item = (u32, u32)>| {
        let (dim, all) = places
            .fold((0, 0), |(dim, all), place| (dim + u32::from(is_dim(paper[place][0])), all + 1));
        dim as f32 / all as f32
    };
    let rows = [0, height - 1].map(|y| dim_share(&mut (0..width).map(|x| (x, y))));
    let columns = [0, width - 1].map(|x| dim_share(&mut (0..height).map(|y| (x, y))));
    let whole_sides = rows.iter().chain(&columns).filter(|&&share| share > 0.95).count();
    let dim_area = paper.iter().filter(|&&shade| is_dim(shade)).count() as f32;
    let dim_length = (rows.iter().sum::<f32>() * width as f32
        + columns.iter().sum::<f32>() * height as f32)
        .max(1.0);
    let (depth, side) = (dim_area / dim_length, width.min(height) as f32);

    let Some((ink, (pen_darkness, pen_width))) = ink_of(darkness).zip(pen(darkness)) else {
        // A typeset stroke along the edge is black, and no thicker than a pen.
        let is_stroke = f32::from(*shades.iter().min()?) < 0.45 * lightest && depth < 0.25 * side;
        return Some(if is_stroke { Verdict::Unlikely } else { Verdict::Certain });
    };
    // A shallow one may be the soft edge of a stroke.
    let is_fainter = depth > 2.0 && 255.0 * (1.0 - darkest / lightest) < 0.8 * pen_darkness;
    let is_deep = depth > (2.0 * pen_width).max(0.15 * side);
    if (is_fainter && is_deep) || ((is_fainter || is_deep) && edges_touched(&ink) < 3) {
        return Some(Verdict::Certain);
    }
    let is_same_pen = (FAINT..FAINT.recip()).contains(&(depth / pen_width));
    // A glyph that was cropped to its ink reaches every edge.
    let is_cropped = whole_sides < 4 && edges_touched(&ink) + whole_sides >= 4;
    let is_apart = || edges_touched(&ink) < 3 && edges_touched(&without_slivers(ink.clone())) < 2;
    (whole_sides > 0 || is_apart()).then_some(
        if is_cropped || (is_same_pen && is_rectilinear(&ink)) {
            Verdict::Unlikely
        } else {
            Verdict::Likely
        },
    )
}

/// Lines stop short of the edge if the image `has_border`.
fn without_rulings(darkness: &GrayImage, has_border: bool) -> Option<Cleaned> {
    let level = CONTRAST as u8;
    let marks = Extent::above(darkness, level)?;
    let mut lines = rulings::find(darkness, marks, level);
    let image = [darkness.width(), darkness.height()];
    // Whether the marks reach an edge of the image, and span this share of it.
    let spans = |axis: usize, share: f32| {
        let slack = if has_border { image[axis] / 8 } else { 0 };
        (marks.low[axis] <= slack + 2 || marks.high[axis] + slack + 3 >= image[axis])
            && (marks.size()[axis] + slack) as f32 >= share * image[axis] as f32
    };
    let has_outer = |axis: usize| {
        lines.iter().any(|line| line.axis == axis && line.is_outermost.contains(&true))
    };
    let (is_corner, is_grid) =
        ((0..2).all(|axis| spans(axis, 0.75) && has_outer(axis)), lines.len() >= 4);
    let runs_off = |line: &Ruling| {
        ((line.is_even || (has_border && line.is_outermost.contains(&true)))
            && spans(line.axis, 0.92))
            || (is_grid && spans(line.axis, 0.75))
            || (is_corner && line.is_outermost.contains(&true))
    };
    let has_side =
        |axis, side: usize| lines.iter().any(|line| line.axis == axis && line.is_outermost[side]);
    let is_roomy = 5 * marks.size()[0].min(marks.size()[1]) > marks.size()[0].max(marks.size()[1]);
    let is_boxed = is_roomy && (0..4).all(|side| has_side(side / 2, side % 2));
    let darkest = f32::from(range(darkness)[1]);
    let is_faint = |line: &Ruling| f32::from(line.darkness) < FAINT * darkest;
    lines.retain(|line| {
        runs_off(line) || (is_boxed && (line.is_outermost.contains(&true) || is_faint(line)))
    });
    if lines.iter().any(is_faint) && !is_boxed {
        // A stroke that is straight by chance is darker than the paper's own lines.
        let faint = lines.iter().filter(|line| is_faint(line)).count();
        lines.retain(|line| is_faint(line) || faint < 2);
    }
    let thickness = lines.iter().map(|line| line.thickness).reduce(f32::max)?;
    let line_darkness = f32::from(lines.iter().map(|line| line.darkness).max()?);
    let rest = without_slivers(rulings::erased(darkness, &lines));
    let Some((ink, (pen_darkness, pen_width))) = ink_of(&rest).zip(pen(&rest)) else {
        let is_printed = line_darkness < 128.0 && lines.iter().any(runs_off);
        return Some(Cleaned {
            ink: None,
            verdict: if is_printed { Verdict::Certain } else { Verdict::Unlikely },
            lined: None,
        });
    };
    let is_same_pen = (FAINT..FAINT.recip()).contains(&(thickness / pen_width));
    let is_lone_stroke = lines.len() == 1 && !has_border && line_darkness > 0.9 * pen_darkness;
    let verdict = if line_darkness < FAINT * pen_darkness {
        Verdict::Certain
    } else if (is_same_pen && (is_lone_stroke || is_rectilinear(&ink)))
        || !reaches_middle(&ink)
        || (!is_boxed && edges_touched(&ink) >= 2)
    {
        Verdict::Unlikely
    } else {
        Verdict::Likely
    };
    Some(Cleaned { ink: Some(ink), verdict, lined: None })
}
