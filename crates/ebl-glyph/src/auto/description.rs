//! A glyph as a vector of bytes, seen through one prototype's explanation of it.

use ebl_hough::{Explanation, Ink, Prototype};

use super::gradients::{Edge, edges, pool};
use crate::Glyph;
use crate::frame::{MIDDLE, SIDE, between};

/// The byte that stands for 1 in a part of weight 1.
pub(super) const UNIT: f32 = 900.0;
/// The way into the prototype's frame is worked out on a grid of this many lines each way.
const KNOTS: usize = 11;

/// The weight of the plain gradients beside the aligned ones, whose weight is 1.
const PLAIN: f32 = 0.7;
/// Aligned strokes vary less in place, so their grid is this much finer.
const ZOOM: f32 = 1.2;
/// How far a gradient turns with its stroke. The rest of its own direction still tells classes apart.
const TURNING: f32 = 0.6;
/// The blur of the plain and of the aligned gradients, in cells of the fine grid.
const BLURS: [f32; 2] = [1.1, 0.9];

/// What all descriptions of a glyph have in common.
pub(super) struct View {
    ink: Ink,
    edges: Vec<Edge>,
    /// The gradients where they are.
    pub plain: Vec<f32>,
}

pub(super) fn plain(glyph: &Glyph) -> Vec<f32> {
    let edges = edges(&glyph.image);
    pool(&edges, BLURS[0], |edge| edge)
}

impl View {
    pub(super) fn new(glyph: &Glyph) -> Self {
        let edges = edges(&glyph.image);
        Self { ink: Ink::new(&glyph.image), plain: pool(&edges, BLURS[0], |edge| edge), edges }
    }

    /// The plain gradients, and then those in the prototype's frame.
    pub(super) fn describe(&self, prototype: Option<&Prototype>) -> Vec<u8> {
        let bytes = |values: &[f32], weight: f32| {
            Vec::from_iter(values.iter().map(|value| (UNIT * weight * value + 0.5) as u8))
        };
        match prototype {
            Some(prototype) => [
                bytes(&self.plain, PLAIN),
                bytes(&self.aligned(&prototype.explain(&self.ink)), 1.0),
            ]
            .concat(),
            None => bytes(&self.plain, PLAIN.hypot(1.0)),
        }
    }

    fn aligned(&self, explanation: &Explanation) -> Vec<f32> {
        let step = SIDE as f32 / (KNOTS - 1) as f32;
        let knots: Vec<_> = (0..KNOTS * KNOTS)
            .map(|knot| [knot % KNOTS, knot / KNOTS].map(|at| step * at as f32))
            .collect();
        let moved: Vec<_> = explanation
            .to_prototype(&knots)
            .into_iter()
            .map(|knot| between([MIDDLE; 2], knot, ZOOM))
            .collect();
        pool(&self.edges, BLURS[1], |Edge { place, gradient }| {
            let [x, y] = place.map(|at| at / step);
            let (across, down) = (x - x as i32 as f32, y - y as i32 as f32);
            let knot = y as i32 as usize * KNOTS + x as i32 as usize;
            let [a, b, c, d] = [0, 1, KNOTS, KNOTS + 1].map(|offset| moved[knot + offset]);
            let (above, below, left, right) = (
                between(a, b, across),
                between(c, d, across),
                between(a, c, down),
                between(b, d, down),
            );
            // An edge is a short line across its gradient, which the map turns and stretches.
            let line = [0, 1].map(|axis| {
                (gradient[0] * (below[axis] - above[axis])
                    - gradient[1] * (right[axis] - left[axis]))
                    / step
            });
            Edge {
                place: between(above, below, down),
                gradient: between(gradient, [line[1], -line[0]], TURNING),
            }
        })
    }
}
