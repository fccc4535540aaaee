//! Data augmentation: synthetic samples, rendered from prototypes or distorted from real ones.
//!
//! Lengths are in pixels of the frame. The amounts were chosen on held-out training images.

mod warp;

use ebl_hough::{Point, draw};
use image::{GrayImage, Luma};
use imageproc::drawing::draw_polygon_mut;
use rand::Rng;

use self::warp::{Warp, normal};
use crate::frame::{MIDDLE, SIDE, boxed, distance, map_points, sample, steps};
use crate::{Glyph, Prototype};

/// Synthetic samples are made on a square of this many pixels, and then normalised as any image is.
const PAGE: u32 = 60;

/// The longer side of a glyph before it is bent.
const BOX: f32 = 32.0;

/// How far, and in which ways, writers stray from some strokes.
#[derive(Debug, Clone, Copy)]
struct Hand {
    /// How readily the pen stays down between strokes, and leaves one out.
    joining: f32,
    forgetting: f32,
    /// How far the whole glyph bends, and one stroke stretches, bows, and runs on or stops short.
    bend: f32,
    stretch: f32,
    bow: f32,
    ending: f32,
    /// The slope at which level strokes rise to the right, and the glyph's height as a factor.
    rise: f32,
    height: f32,
    pen: f32,
}

impl Hand {
    /// One or two long strokes bend. Many short ones stay straight, and are joined or left out.
    fn of(strokes: usize) -> Self {
        let busy = ((strokes as f32 - 3.0) / 3.0).clamp(0.0, 1.0);
        let by = |few: f32, many: f32| few + busy * (many - few);
        Self {
            joining: by(0.05, 1.2),
            forgetting: by(0.45, 2.0),
            bend: by(4.6, 2.4),
            stretch: by(0.1, 0.7),
            bow: by(1.1, 0.2),
            ending: by(0.06, 0.035),
            pen: by(3.0, 2.5),
            rise: by(0.0, 0.1),
            height: by(1.0, 1.15),
        }
    }
}

/// A sample, bent, and with a bolder or finer pen.
pub(crate) fn distort(glyph: &Glyph, random: &mut impl Rng) -> Glyph {
    let (ink, warp) = (glyph.ink(), Warp::new(random, 1.2, 0.7));
    let size = [ink.width(), ink.height()].map(|side| side as f32);
    let (scale, level) =
        (size[0].max(size[1]) / BOX, 128.0 + 40.0 * random.random_range(-1.0..1.0));

    let page = GrayImage::from_fn(PAGE * 4 / 3, PAGE * 4 / 3, |x, y| {
        let place = warp.apply(
            [x, y].map(|at| MIDDLE + (at as f32 - 0.67 * PAGE as f32) * SIDE as f32 / PAGE as f32),
        );
        let value =
            sample(ink, [0, 1].map(|axis| 0.5 * size[axis] + scale * (place[axis] - MIDDLE)));
        let shade = if value < level {
            0.5 * value / level
        } else {
            1.0 - 0.5 * (255.0 - value) / (255.0 - level)
        };
        Luma([(255.0 * shade) as u8])
    });
    Glyph::of_ink(page)
}

/// A prototype as one random writer would write it.
pub(crate) fn render(prototype: &Prototype, random: &mut impl Rng) -> Glyph {
    let strokes = &boxed(&prototype.points(), SIDE as f32, 0.5 * (SIDE as f32 - BOX));
    let hand = Hand::of(strokes.len());
    let haste = random.random_range(0.25..1.1);
    if strokes.iter().flatten().all(|&point| point == strokes[0][0]) {
        return distort(
            &Glyph::of_ink(draw(&[vec![[MIDDLE; 2]]], SIDE as u32, SIDE as f32)),
            random,
        );
    }
    let joining = hand.joining * haste * random.random::<f32>();
    let length: f32 = strokes.iter().flat_map(|stroke| steps(stroke)).sum();
    let mut lines: Vec<Vec<Point>> = Vec::new();
    for stroke in strokes {
        // Now and then a minor stroke is forgotten.
        let minority = 1.0 - 2.0 * steps(stroke).sum::<f32>() / length;
        if strokes.len() > 1
            && random.random::<f32>()
                < hand.forgetting * minority / (strokes.len() as f32).powf(1.5)
        {
            continue;
        }
        let stroke = vary(stroke, hand, haste, random);
        let gap = lines.last().map(|line| distance(line[line.len() - 1], stroke[0]));
        match lines.last_mut().zip(gap) {
            // A hasty pen stays down between one stroke and the next.
            Some((line, gap)) if random.random::<f32>() < joining * (-gap / 20.0).exp() * 2.0 => {
                line.extend(stroke)
            }
            _ => lines.push(stroke),
        }
    }
    let warp = Warp::new(random, hand.bend * haste.sqrt(), 1.0);
    let leaning = |[x, y]: Point| [x, hand.height * y - hand.rise * x];
    let lines = boxed(&map_points(&lines, |point| leaning(warp.apply(point))), PAGE as f32, 5.0);
    // People choose a finer pen for a busier glyph.
    let width = (hand.pen * (150.0 / length.max(50.0)).powf(1.45) * normal(random, 0.35).exp())
        .clamp(1.5, 11.0);

    let mut ink = draw(&lines, PAGE, width);
    // A hand often draws a filled shape by its outline alone.
    for line in lines.iter().filter(|_| prototype.is_filled() && random.random_bool(0.6)) {
        let mut corners = Vec::from_iter(
            line.iter().map(|&[x, y]| imageproc::point::Point::new(x as i32, y as i32)),
        );
        while corners.pop_if(|last| [last.x, last.y] == line[0].map(|at| at as i32)).is_some() {}
        draw_polygon_mut(&mut ink, &corners, Luma([255]));
    }
    Glyph::of_ink(ink)
}

/// One stroke, shifted, turned, stretched and bowed about its middle, and run on or cut short.
fn vary(stroke: &[Point], hand: Hand, haste: f32, random: &mut impl Rng) -> Vec<Point> {
    let length: f32 = steps(stroke).sum();
    let middle = [0, 1]
        .map(|axis| stroke.iter().map(|point| point[axis]).sum::<f32>() / stroke.len() as f32);
    // A short stroke turns and stretches more than a long one.
    let freedom = haste / (1.0 + length / 15.0);
    let (sin, cos) = normal(random, 0.27 * freedom).sin_cos();
    let scale = normal(random, hand.stretch * freedom).exp();
    let knots: Vec<Point> = (0..(length / 14.0) as usize + 2)
        .map(|_| [(); 2].map(|()| normal(random, hand.bow * haste)))
        .collect();
    let shift = [(); 2].map(|()| normal(random, 0.9 * haste));
    let moved = |(index, point): (usize, &Point)| {
        let [x, y] = [0, 1].map(|axis| scale * (point[axis] - middle[axis]));
        let along = index as f32 / stroke.len() as f32 * (knots.len() - 1) as f32;
        let (knot, part) = (along as usize, along.fract());
        let turned = [cos * x - sin * y, sin * x + cos * y];
        [0, 1].map(|axis| {
            middle[axis]
                + turned[axis]
                + shift[axis]
                + (1.0 - part) * knots[knot][axis]
                + part * knots[knot + 1][axis]
        })
    };
    let mut points: Vec<_> = stroke.iter().enumerate().map(moved).collect();
    for _ in 0..2 {
        let change = normal(random, hand.ending * haste)
            * (points.len() as f32 + 5.0)
            * normal(random, 0.5).exp();
        if change < 0.0 {
            points.truncate(points.len().saturating_sub((0.5 - change) as usize).max(2));
        } else if let [.., before, last] = points[..] {
            points.push(
                [0, 1].map(|axis| last[axis] + change.min(3.0) * (last[axis] - before[axis])),
            );
        }
        points.reverse();
    }
    points
}

/// FNV-1a. It seeds what is made of a sample or a drawing, so that this does not depend on what else is learnt.
pub(crate) fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
