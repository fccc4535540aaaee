//! Telling ink from paper, and paper from the table that it lies on.

use ebl_ink::closing;
use image::imageops::invert;
use image::{GrayImage, Luma, RgbImage};
use imageproc::distance_transform::Norm;
use imageproc::drawing::draw_polygon_mut;
use imageproc::filter::box_filter;
use imageproc::geometry::convex_hull;
use imageproc::morphology::erode;
use imageproc::point::Point;
use imageproc::region_labelling::Connectivity;

use crate::components::parts;
use crate::geometry::quantile;

/// Paper counts as having at least this share of its usual light, or the grain of a dark table would be ink.
const DIM: f32 = 0.5;
/// An image whose shorter side has fewer pixels is a strip cut from a page, with nothing round it.
pub(crate) const STRIP: u32 = 200;
/// No pen is wider than twice this share of the photo's longer side.
const WIDEST: f32 = 0.016;
/// Paper in the deepest shadow has this share of its lightest shade.
const DARKEST: f32 = 0.22;
/// Paper keeps its hue in shadow: its shares of red and of blue move by less than this together.
const HUE: f32 = 0.11;
/// Bare paper has this share of the lightest shade near it, and the grain of a table often has less.
const EVEN: f32 = 0.88;
/// At the edge of a page, the shade falls at once below this share.
const STEP: f32 = 0.8;

/// On light ground, lighter marks must give the shades this skewness, which the grain of blank paper does not.
const CHALK: f64 = 0.3;

/// The share of the paper's light that ink takes away at each pixel, up to 255. It is 0 off the
/// paper. `colours` is a small copy of the photo.
pub(crate) fn darkness(mut shades: GrayImage, colours: &RgbImage) -> GrayImage {
    let (width, height) = shades.dimensions();
    let is_chalk = is_chalk(&shades);
    if is_chalk {
        invert(&mut shades);
    }
    let paper = closing(&shades, ((WIDEST * width.max(height) as f32) as u16).max(8));
    let [across, down] = [(width, colours.width()), (height, colours.height())]
        .map(|(fine, coarse)| Vec::from_iter((0..fine).map(|at| at * coarse / fine)));
    let region =
        (!is_chalk && width.min(height) >= STRIP).then(|| region(colours, &shades, &paper));
    let is_paper = |x: u32, y: u32| {
        region.as_ref().is_none_or(|region| region[(across[x as usize], down[y as usize])][0] > 0)
    };

    let places = (0..height).step_by(5).flat_map(|y| (0..width).step_by(5).map(move |x| (x, y)));
    let gaps = places.filter(|&(x, y)| is_paper(x, y)).map(|at| paper[at][0] - shades[at][0]);
    let grain = 1.3 * f32::from(quantile(gaps, 0.5));
    let floor = DIM * f32::from(quantile(paper.iter().step_by(23).copied(), 0.9));
    let mut darkness = ebl_ink::darkness(&shades, &paper, grain, floor.max(50.0));
    for (x, y, pixel) in darkness.enumerate_pixels_mut() {
        pixel[0] *= u8::from(is_paper(x, y));
    }
    darkness
}

/// Whether the marks are lighter than what lies round them.
fn is_chalk(shades: &GrayImage) -> bool {
    let radius = (shades.width().max(shades.height()) / 60).max(8);
    let around = box_filter(shades, radius, radius);
    let moment = |power: u32| {
        let excess =
            |(&shade, &around): (&u8, &u8)| (i64::from(shade) - i64::from(around)).pow(power);
        shades.iter().zip(around.iter()).map(excess).sum::<i64>() as f64 / shades.len() as f64
    };
    let is_light = quantile(shades.iter().step_by(23).copied(), 0.5) > 127;
    // The filter rounds down, so the mean is not 0.
    let [mean, second, third] = [1, 2, 3].map(moment);
    let variance = second - mean * mean;
    third - 3.0 * mean * variance - mean.powi(3)
        > if is_light { CHALK * variance.powf(1.5) } else { 0.0 }
}

/// The convex hull of the large, even areas that have the hue of the lightest parts, less its rim.
fn region(colours: &RgbImage, shades: &GrayImage, paper: &GrayImage) -> GrayImage {
    let light = |colour: &[u8; 3]| colour.iter().copied().map(f32::from).sum::<f32>();
    let all = || colours.pixels().map(|pixel| &pixel.0);
    let bright = quantile(all().map(light), 0.9);
    let share =
        |colour: &[u8; 3], channel: usize| f32::from(colour[channel]) / light(colour).max(1.0);
    let lightest = || all().filter(|colour| light(colour) >= bright);
    let [red, blue] =
        [0, 2].map(|channel| quantile(lightest().map(|colour| share(colour, channel)), 0.5));
    let (width, height) = colours.dimensions();
    let at = |image: &GrayImage, x: u32, y: u32| {
        f32::from(
            image[(
                x.min(width - 1) * image.width() / width,
                y.min(height - 1) * image.height() / height,
            )][0],
        )
    };
    let mut region = GrayImage::from_fn(width, height, |x, y| {
        let (colour, own) = (&colours[(x, y)].0, at(paper, x, y));
        let apart = (share(colour, 0) - red).abs() + (share(colour, 2) - blue).abs();
        let is_smooth = [at(paper, x + 1, y), at(paper, x, y + 1)]
            .iter()
            .all(|next| next.min(own) >= STEP * next.max(own));
        Luma([u8::from(light(colour) >= DARKEST * bright && apart < HUE && is_smooth)])
    });
    let mut areas = parts(&region, Connectivity::Four);
    let is_even = |&&[x, y]: &&[u32; 2]| at(shades, x, y) >= EVEN * at(paper, x, y);
    areas.retain(|area| 5 * area.iter().filter(is_even).count() >= 3 * area.len());
    // A hard shadow or a heavy coloured line may part the paper.
    let least = areas.iter().map(Vec::len).max().unwrap_or(0) / 10;
    let large = areas.iter().filter(|area| area.len() > least).flatten();
    let hull = convex_hull(Vec::from_iter(large.map(|&[x, y]| Point::new(x as i32, y as i32))));
    region.fill(255);
    if hull.len() > 2 {
        region.fill(0);
        draw_polygon_mut(&mut region, &hull, Luma([255]));
    }
    erode(&region, Norm::LInf, 2)
}
