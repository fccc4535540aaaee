//! Erasing rulings, and keeping the strokes that cross them or run along them.

use ebl_ink::crossing_stroke;
use image::GrayImage;

use crate::geometry::quantile;
use crate::rulings::{FAINT, Ruling, Rulings, transposed};

/// A ruling's own shade is measured afresh over so many pixels.
const STRETCH: usize = 128;
/// Ink on a ruling darkens it by this many grey levels, and this share, at least.
const DARKER: [f32; 2] = [22.0, 0.15];

impl Rulings {
    pub(crate) fn erased(&self, darkness: &GrayImage) -> GrayImage {
        let mut darkness = darkness.clone();
        self.level.iter().for_each(|ruling| erase(&mut darkness, ruling));
        if self.upright.is_empty() {
            return darkness;
        }
        let mut darkness = transposed(&darkness);
        self.upright.iter().for_each(|ruling| erase(&mut darkness, ruling));
        transposed(&darkness)
    }
}

fn is_darker(shade: u8, ruling: u8) -> bool {
    f32::from(shade) > DARKER[0] + (1.0 + DARKER[1]) * f32::from(ruling)
}

fn erase(darkness: &mut GrayImage, ruling: &Ruling) {
    let [first, last] = ruling.span().map(|x| (x as usize).min(darkness.width() as usize));
    let reach = (0.5 * ruling.thickness + 4.5) as usize;
    // The ruling and its surroundings, straightened: a column for each x.
    let tops =
        Vec::from_iter((first..last).map(|x| ruling.at(x as f32).round() as i64 - reach as i64));
    let place = |column: usize, row: usize| {
        Some(((first + column) as u32, u32::try_from(tops[column] + row as i64).ok()?))
    };
    let shade = |column, row| {
        place(column, row)
            .and_then(|(x, y)| darkness.get_pixel_checked(x, y))
            .map_or(0, |pixel| pixel[0])
    };
    let band: Vec<Vec<u8>> = (0..tops.len())
        .map(|column| (0..=2 * reach).map(|row| shade(column, row)).collect())
        .collect();
    let peak = |column: &Vec<u8>| column.iter().copied().max().unwrap_or(0);
    let printed = quantile(band.iter().map(peak).filter(|&peak| peak >= FAINT), 0.4);

    for start in (0..band.len()).step_by(STRETCH / 4) {
        let from = start.saturating_sub(3 * STRETCH / 8).min(band.len().saturating_sub(STRETCH));
        let around = &band[from..band.len().min(from + STRETCH)];
        // Feet that stand on the line can cover most of a stretch, and are not the line's own shade.
        let bare = Vec::from_iter(
            around
                .iter()
                .filter(|column| !is_darker(peak(column), printed.saturating_add(printed / 3))),
        );
        let around = if 5 * bare.len() < around.len() { around.iter().collect() } else { bare };
        let profile = |share: f32| {
            Vec::from_iter(
                (0..=2 * reach).map(|row| quantile(around.iter().map(|column| column[row]), share)),
            )
        };
        let (usual, darkest) = (profile(0.5), profile(0.75));
        let edge = FAINT.max(usual.iter().max().map_or(0, |peak| peak / 6));
        let above = (0..reach).rev().find(|&row| usual[row] < edge).unwrap_or(0).saturating_sub(1);
        let below = ((reach + 1..2 * reach).find(|&row| usual[row] < edge).unwrap_or(2 * reach)
            + 1)
        .min(2 * reach);
        for column in start..band.len().min(start + STRETCH / 4) {
            for row in above + 1..below {
                let (own, line) = (f32::from(band[column][row]), f32::from(usual[row]));
                let most = darkest[row - 1].max(darkest[row]).max(darkest[row + 1]);
                // Ink and ruling each take their share of the light.
                let excess = if is_darker(band[column][row], most) {
                    255.0 * (own - line) / (255.0 - line)
                } else {
                    0.0
                };
                let beside = |step: i32, side: i32| {
                    let column =
                        column.checked_add_signed(step as isize).and_then(|at| band.get(at));
                    column.map_or(0, |column| column[(row as i32 + side) as usize])
                };
                let sides = [above, below].map(|side| side as i32 - row as i32);
                let kept = crossing_stroke(sides, beside).max(excess as u8);
                if let Some(pixel) =
                    place(column, row).and_then(|(x, y)| darkness.get_pixel_mut_checked(x, y))
                {
                    pixel[0] = pixel[0].min(kept);
                }
            }
        }
    }
}
