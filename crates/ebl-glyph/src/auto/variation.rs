//! More glyphs of the same class: prototypes written by imagined hands, and distorted samples.

use ebl_hough::{Point, draw, k};
use image::{GrayImage, Luma};
use rand::Rng;
use rand_distr::StandardNormal;

use crate::Glyph;
use crate::frame::{MIDDLE, SIDE, boxed, distance, map_points, normalise, sample, steps};

/// Variations are made on a square of this many pixels, and then normalised as any image is.
const PAGE: u32 = 48;

fn normal(random: &mut impl Rng, deviation: f32) -> f32 {
    deviation * random.sample::<f32, _>(StandardNormal)
}

/// A smooth, random map of the frame: a slant and a turn, and a quadratic spline of shifts.
struct Warp {
    linear: [Point; 2],
    shifts: [[Point; 7]; 7],
}

impl Warp {
    fn new(random: &mut impl Rng, tilt: f32, bend: f32) -> Self {
        let [turn, slant, stretch] = [k!(WTURN, 0.1), k!(WSLANT, 0.19), k!(WSTRETCH, 0.2)]
            .map(|deviation| normal(random, tilt * deviation));
        // Whole rows and columns also move as one, which changes the proportions of the parts.
        let lines = [(); 7].map(|()| [(); 2].map(|()| normal(random, k!(WLINE, 0.5) * bend)));
        let shifts = lines.map(|row| {
            lines.map(|column| [column[0], row[1]].map(|shift| shift + normal(random, bend)))
        });
        Self { linear: [[stretch.exp(), slant - turn], [turn, 1.0]], shifts }
    }

    fn apply(&self, place: Point) -> Point {
        let [(column, across), (row, down)] = place.map(|at| {
            let at = ((at - MIDDLE) / k!(WCELL, 12.0) + 2.5).clamp(0.0, 4.999);
            let part = at - at as i32 as f32;
            (
                at as i32 as usize,
                [0.5 * (1.0 - part).powi(2), 0.5 + part * (1.0 - part), 0.5 * part * part],
            )
        });
        let mut moved =
            self.linear.map(|[a, b]| MIDDLE + a * (place[0] - MIDDLE) + b * (place[1] - MIDDLE));
        for (shifts, outer) in self.shifts[row..].iter().zip(down) {
            for (shift, inner) in shifts[column..].iter().zip(across) {
                moved = [0, 1].map(|axis| moved[axis] + outer * inner * shift[axis]);
            }
        }
        moved
    }
}

/// A sample, bent, and with a bolder or finer pen.
pub(super) fn distort(glyph: &Glyph, random: &mut impl Rng) -> Glyph {
    let warp = Warp::new(random, k!(DTILT, 1.0), k!(DBEND, 2.6));
    let (margin, level) = (
        (PAGE as f32 - SIDE as f32) / 2.0,
        128.0 + k!(DLEVEL, 40.0) * random.random_range(-1.0..1.0),
    );
    let page = GrayImage::from_fn(PAGE, PAGE, |x, y| {
        let value = sample(&glyph.0, warp.apply([x as f32 - margin, y as f32 - margin]));
        Luma([(if value < level {
            128.0 * value / level
        } else {
            128.0 + 127.0 * (value - level) / (255.0 - level)
        }
        .mul_add(k!(DGAIN, 1.4), 128.0 * (1.0 - k!(DGAIN, 1.4)))) as u8])
    });
    Glyph(normalise(&page))
}

/// Evenly spaced strokes in the frame, as one imagined hand would write them.
pub(super) fn render(strokes: &[Vec<Point>], random: &mut impl Rng) -> Glyph {
    let haste = random.random_range(k!(HASTE0, 0.3)..k!(HASTE1, 1.3));
    let joining = k!(JOIN, 0.3) * haste * random.random::<f32>();
    let length: f32 = strokes.iter().flat_map(|stroke| steps(stroke)).sum();
    let mut lines: Vec<Vec<Point>> = Vec::new();
    for stroke in strokes {
        if strokes.len() > 1
            && random.random::<f32>()
                < k!(DROP, 0.3) * (1.0 - steps(stroke).sum::<f32>() / length * 2.0)
                    / (strokes.len() as f32).powf(k!(DROPP, 1.5))
        {
            continue;
        }
        let stroke = vary(stroke, haste, random);
        let gap = lines.last().map(|line| distance(line[line.len() - 1], stroke[0]));
        match lines.last_mut().zip(gap) {
            // A hasty pen stays down between one stroke and the next.
            Some((line, gap))
                if random.random::<f32>() < joining * (-gap / k!(JOINGAP, 20.0)).exp() * 2.0 =>
            {
                line.extend(stroke)
            }
            _ => lines.push(stroke),
        }
    }
    for line in &mut lines {
        for _ in 0..(k!(ROUND, 3.0) * haste * random.random::<f32>()) as usize {
            let rounded: Vec<_> = line
                .array_windows()
                .map(|[a, b, c]| [0, 1].map(|axis| 0.25 * (a[axis] + c[axis]) + 0.5 * b[axis]))
                .collect();
            line[1..].iter_mut().zip(rounded).for_each(|(point, rounded)| *point = rounded);
        }
    }
    let warp = Warp::new(random, k!(RTILT, 1.0), k!(RBEND, 3.2) * haste.sqrt());
    let lines = boxed(&map_points(&lines, |point| warp.apply(point)), PAGE as f32, 5.0);
    // People choose a finer pen for a busier glyph.

    let width = (k!(PEN, 37.0) / length.max(50.0).sqrt() * normal(random, k!(PENSD, 0.35)).exp())
        .clamp(1.2, 9.0);
    Glyph(normalise(&draw(&lines, PAGE, width)))
}

/// One stroke, shifted, turned, stretched and bowed about its middle, and run on or cut short.
fn vary(stroke: &[Point], haste: f32, random: &mut impl Rng) -> Vec<Point> {
    let length: f32 = steps(stroke).sum();
    let middle = [0, 1]
        .map(|axis| stroke.iter().map(|point| point[axis]).sum::<f32>() / stroke.len() as f32);
    // A short stroke turns and stretches more than a long one.
    let freedom = haste / (1.0 + length / k!(SLEN, 15.0));
    let (sin, cos) = normal(random, k!(STURN, 0.3) * freedom).sin_cos();
    let scale = normal(random, k!(SSCALE, 0.42) * freedom).exp();
    let knots: Vec<Point> = (0..(length / k!(SKNOT, 14.0)) as usize + 2)
        .map(|_| [(); 2].map(|()| normal(random, k!(SBOW, 0.6) * haste)))
        .collect();
    let shift = [(); 2].map(|()| normal(random, k!(SSHIFT, 0.9) * haste));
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
        let change = normal(random, k!(STRIM, 0.05) * haste)
            * (points.len() as f32 + k!(STRIM0, 5.0))
            * normal(random, k!(STAIL, 0.5)).exp();
        if change < 0.0 {
            points.truncate(points.len().saturating_sub((0.5 - change) as usize).max(2));
        } else if let [.., before, last] = points[..] {
            points.push(
                [0, 1].map(|axis| {
                    last[axis] + change.min(k!(RUNON, 3.0)) * (last[axis] - before[axis])
                }),
            );
        }
        points.reverse();
    }
    points
}
