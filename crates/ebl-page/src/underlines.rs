//! The short level rules of a table: under a heading, above a sum, or double below it. They are too short to be traced, and are told by
//! being longer than any glyph.

use image::{GrayImage, Luma};

use crate::components::Component;
use crate::geometry::{extent, points, quantile};
use crate::rulings::Ruling;

/// In glyph sizes, the shortest underline, which is longer than a dash; and the thickest.
const SHORTEST: f32 = 2.2;
const THICKEST: f32 = 0.25;
/// Writing leaves this share of it bare; the second if whole glyphs stand on it. Serifs that run together leave less, and are part of their glyphs' height.
const BARE: [f32; 2] = [0.85, 0.55];
const WHOLE: f32 = 0.9;
/// Writing hangs below at most this share of it. More hangs from the headline of Devanagari.
const HANGING: f32 = 0.15;
/// It rises or falls by at most so many hundredths, on a page that was not turned level.
const SLOPE: i8 = 4;

/// The underline that a component is or has, beside glyphs of this size.
pub(crate) fn underline(component: &Component, size: f32) -> Option<Ruling> {
    if component.length(0) < SHORTEST * size || component.length(1) > 2.0 * size {
        return None;
    }
    let [left, top] = extent(points(&component.pixels))[0].map(|at| at as u32);
    let [width, height] = [0, 1].map(|axis| component.length(axis) as u32);
    let mut ink = GrayImage::new(width, height);
    component.pixels.iter().for_each(|[x, y]| ink[(x - left, y - top)] = Luma([255]));
    let is_ink =
        |x: u32, y: i32| ink.get_pixel_checked(x, y as u32).is_some_and(|pixel| pixel[0] > 0);

    let longest_run = |(slope, middle): (i8, u32)| {
        let rise =
            |x: u32| (0.01 * f32::from(slope) * (x as f32 - 0.5 * width as f32)).round() as i32;
        let way = Vec::from_iter((0..width).map(|x| (x, middle as i32 + rise(x))));
        let runs = way.split(|&(x, y)| !is_ink(x, y));
        runs.max_by_key(|run| run.len()).unwrap_or_default().to_vec()
    };
    let ways = (-SLOPE..=SLOPE).flat_map(|slope| (0..height).map(move |middle| (slope, middle)));
    let run = ways
        .map(longest_run)
        .max_by_key(Vec::len)
        .filter(|run| run.len() as f32 >= SHORTEST * size)?;

    // For each column, its x, and the upper and lower edge of the ink there.
    let edges = Vec::from_iter(run.iter().map(|&(x, y)| {
        let reach = |step: i32| (1..).take_while(|far| is_ink(x, y + step * far)).count() as i32;
        [x as i32, y - reach(-1), y + reach(1) + 1].map(|at| at as f32)
    }));
    let thickness = quantile(edges.iter().map(|[_, upper, lower]| lower - upper), 0.3);
    let bare =
        Vec::from_iter(edges.iter().filter(|[_, upper, lower]| lower - upper <= thickness + 1.0));
    let middle = |part: &[&[f32; 3]]| {
        let mean =
            |axis: usize| part.iter().map(|edge| edge[axis]).sum::<f32>() / part.len() as f32;
        [mean(0) + left as f32, mean(1).midpoint(mean(2)) - 0.5 + top as f32]
    };
    let (first, second) = bare.split_at(bare.len() / 2);
    let guide = Ruling { points: vec![middle(first), middle(second)], thickness, slack: 0.0 };
    let hangs = |[x, _, lower]: &&[f32; 3]| {
        lower + top as f32 > guide.at(x + left as f32) + 0.5 * thickness + THICKEST * size
    };
    let standing = middle(&bare)[1] - 0.5 * thickness - top as f32;
    let is_underline = thickness <= THICKEST * size
        && bare.len() as f32 >= BARE[usize::from(standing > WHOLE * size)] * edges.len() as f32
        && edges.iter().filter(hangs).count() as f32 <= HANGING * edges.len() as f32;
    let ends = [0, run.len() - 1].map(|end| (run[end].0 + left) as f32);
    is_underline.then(|| Ruling {
        points: ends.map(|x| [x, guide.at(x)]).into(),
        thickness,
        slack: 3.0,
    })
}
