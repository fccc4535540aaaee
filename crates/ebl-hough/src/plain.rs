//! The plain explanation of the paper: extract straight strokes, and match the prototype's to them.

use crate::geometry::{advance, distance, heading, inner, minus};
use crate::{Ink, Point, Prototype, Rectangle, find_strokes};

/// In units of the ink's radius: the shortest stroke, the farthest that a point may move to one,
/// and how far past a stroke's end a point still counts as found.
const SHORTEST: f32 = 0.3;
const WINDOW: f32 = 0.5;
const OVERHANG: f32 = 0.2;
/// The cosine of the widest angle between a segment and its stroke.
const PARALLEL: f32 = 0.8;

/// Where each point of the prototype lies in the image, and 1 if a stroke holds it or else 0.
pub(crate) fn matched(prototype: &Prototype, ink: &Ink) -> (Vec<Point>, Vec<f32>) {
    let placed = prototype.template.stretched(ink);
    let placed =
        Vec::from_iter(placed.into_iter().map(|point| advance(ink.centre, point, ink.radius)));
    let strokes = find_strokes(&ink.image, SHORTEST * ink.radius);
    let (mut points, mut shares) = (placed.clone(), vec![0.0; placed.len()]);
    for segment in &prototype.segments {
        let own = &placed[segment.clone()];
        let direction = heading(own[0], own[own.len() - 1]);
        let cost = |stroke: &Rectangle| {
            let cosine = inner(direction, heading(stroke.start, stroke.end)).abs();
            let apart = own.iter().map(|&point| stroke.distance(point)).sum::<f32>()
                / (own.len() as f32 * ink.radius);
            (cosine >= PARALLEL && apart <= WINDOW).then_some(apart + 1.0 - cosine)
        };
        let candidates = strokes.iter().filter_map(|stroke| Some((cost(stroke)?, stroke)));
        let Some((_, stroke)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let along = heading(stroke.start, stroke.end);
        for index in segment.clone() {
            let reach = inner(minus(placed[index], stroke.start), along);
            let [on_line, on_stroke] = [reach, reach.clamp(0.0, stroke.length())]
                .map(|at| advance(stroke.start, along, at));
            if distance(on_line, on_stroke) <= OVERHANG * ink.radius {
                (points[index], shares[index]) = (on_stroke, 1.0);
            }
        }
    }
    (points, shares)
}
