//! A Hough transform within a window round an expected stroke.

use crate::geometry::{advance, heading, inner, minus};
use crate::{Point, Rectangle};

/// The window holds this many steps to either side, of 4° and of a twentieth of the ink's radius.
const STEPS: i32 = 4;
const TURN: f32 = 4.0 * std::f32::consts::PI / 180.0;

/// The rectangle near `expected` that holds most ink, cut to where the ink ends.
pub(crate) fn best_rectangle(
    pixels: &[(Point, f32)],
    expected: &Rectangle,
    radius: f32,
) -> Option<Rectangle> {
    let middle = advance(expected.start, minus(expected.end, expected.start), 0.5);
    let (half, shift) = (0.5 * expected.length().max(expected.width), radius / 20.0);
    let is_near =
        |pixel: &&(Point, f32)| expected.distance(pixel.0) < 0.4 * radius + expected.width;
    let near: Vec<_> =
        pixels.iter().filter(is_near).map(|&(place, mass)| (minus(place, middle), mass)).collect();
    let [x, y] = heading(expected.start, expected.end);
    let axes = |turn: i32| {
        let (sin, cos) = (turn as f32 * TURN).sin_cos();
        let along = [x * cos - y * sin, x * sin + y * cos];
        (along, [-along[1], along[0]])
    };
    let cover = |across: f32| (0.5 * expected.width + 0.5 - across.abs()).clamp(0.0, 1.0);
    let (mut best, mut most) = (None, 0.0);
    for turn in -STEPS..=STEPS {
        let (along, across) = axes(turn);
        let mut votes = [0.0; 2 * STEPS as usize + 1];
        for &(place, mass) in near.iter().filter(|pixel| inner(pixel.0, along).abs() <= half + 0.5)
        {
            for (offset, vote) in (-STEPS..).zip(&mut votes) {
                *vote += mass * cover(inner(place, across) - offset as f32 * shift);
            }
        }
        for (offset, vote) in (-STEPS..).zip(votes) {
            // Among equals, the one nearest to what was expected.
            let vote = vote * (1.0 - 0.004 * (turn * turn + offset * offset) as f32);
            if vote > most {
                (best, most) = (Some((turn, offset as f32 * shift)), vote);
            }
        }
    }
    let (turn, offset) = best?;
    let (along, across) = axes(turn);
    let inside =
        near.iter().filter(|(place, mass)| mass * cover(inner(*place, across) - offset) > 0.3);
    let reach =
        inside.map(|pixel| inner(pixel.0, along)).filter(|at| at.abs() <= half + 0.2 * radius);
    let (first, last) = reach
        .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
    // The pen's round tip reaches past the end of the centre line.
    let tip = (0.5 * (expected.width - 1.0)).min(0.5 * (last - first));
    let on_line = |at| advance(advance(middle, across, offset), along, at);
    (first <= last).then(|| Rectangle {
        start: on_line(first + tip),
        end: on_line(last - tip),
        width: expected.width,
    })
}
