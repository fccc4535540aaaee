//! The plain explanation of the paper: extract straight strokes, and match the prototype's to them.

use std::ops::Range;

use crate::geometry::{advance, distance, heading, inner, minus};
use crate::{Ink, Point, Prototype, Rectangle, find_strokes};

/// In units of the ink's radius: the shortest stroke, the farthest that a point may move to one,
/// and how far past a stroke's end a point still counts as found.
const SHORTEST: f32 = 0.3;
const WINDOW: f32 = 0.5;
const OVERHANG: f32 = 0.2;
/// The cosine of the widest angle between a segment and its stroke.
const PARALLEL: f32 = 0.8;

/// A segment, by its first point, and how far along its stroke each of its points lies.
struct Match<'a> {
    first: usize,
    stroke: &'a Rectangle,
    cost: f32,
    reaches: Vec<f32>,
}

impl Match<'_> {
    /// One piece of ink serves one segment.
    fn ousts(&self, other: &Self) -> bool {
        let middle = other.reaches[other.reaches.len() / 2];
        std::ptr::eq(self.stroke, other.stroke)
            && self.cost < other.cost
            && (self.reaches[0] < middle) != (self.reaches[self.reaches.len() - 1] < middle)
    }
}

/// Where each point of the prototype lies in the image, and 1 if a stroke holds it or else 0.
pub(crate) fn matched(prototype: &Prototype, ink: &Ink) -> (Vec<Point>, Vec<f32>) {
    let placed = prototype.template.stretched(ink);
    let placed =
        Vec::from_iter(placed.into_iter().map(|point| advance(ink.centre, point, ink.radius)));
    let strokes = find_strokes(&ink.image, SHORTEST * ink.radius);
    let nearest = |segment: &Range<usize>| {
        let own = &placed[segment.clone()];
        let direction = heading(own[0], own[own.len() - 1]);
        let cost = |stroke: &Rectangle| {
            let cosine = inner(direction, heading(stroke.start, stroke.end)).abs();
            let apart = own.iter().map(|&point| stroke.distance(point)).sum::<f32>()
                / (own.len() as f32 * ink.radius);
            (cosine >= PARALLEL && apart <= WINDOW).then_some(apart + 1.0 - cosine)
        };
        let candidates = strokes.iter().filter_map(|stroke| Some((cost(stroke)?, stroke)));
        let (cost, stroke) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let along = heading(stroke.start, stroke.end);
        let reaches = own.iter().map(|&point| inner(minus(point, stroke.start), along)).collect();
        Some(Match { first: segment.start, stroke, cost, reaches })
    };
    let matches = Vec::from_iter(prototype.segments.iter().filter_map(nearest));
    let (mut points, mut shares) = (placed.clone(), vec![0.0; placed.len()]);
    for found in matches.iter().filter(|found| !matches.iter().any(|other| other.ousts(found))) {
        let Rectangle { start, end, .. } = *found.stroke;
        for (index, &reach) in (found.first..).zip(&found.reaches) {
            let [on_line, on_stroke] = [reach, reach.clamp(0.0, found.stroke.length())]
                .map(|at| advance(start, heading(start, end), at));
            if distance(on_line, on_stroke) <= OVERHANG * ink.radius {
                (points[index], shares[index]) = (on_stroke, 1.0);
            }
        }
    }
    (points, shares)
}
