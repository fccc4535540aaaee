//! A glyph as a vector of bytes, seen through one prototype's explanation of it.

use ebl_hough::{Explanation, Ink, Point, Prototype, k};
use serde::{Deserialize, Serialize};

use super::gradients::{Edge, edges, pool};
use crate::Glyph;
use crate::frame::SIDE;

/// The byte that stands for 1 in a part of weight 1.
pub(super) const UNIT: f32 = 900.0;
/// The way into the prototype's frame is worked out on a grid of this many lines each way.
const KNOTS: usize = 11;

/// The weight of each part of a description.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub plain: f32,
    pub aligned: f32,
    pub shares: f32,
}

/// What all descriptions of a glyph have in common.
pub(super) struct View {
    ink: Ink,
    edges: Vec<Edge>,
    /// The gradients where they are.
    pub plain: Vec<f32>,
}

pub(super) fn plain(glyph: &Glyph) -> Vec<f32> {
    let edges = edges(&glyph.0);
    pool(&edges, k!(BLUR, 1.1), |place| place)
}

impl View {
    pub(super) fn new(glyph: &Glyph) -> Self {
        let edges = edges(&glyph.0);
        Self { ink: Ink::new(&glyph.0), plain: pool(&edges, k!(BLUR, 1.1), |place| place), edges }
    }

    pub(super) fn describe(&self, prototype: Option<&Prototype>, recipe: Recipe) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut push = |values: &[f32], weight: f32| {
            if weight > 0.0 {
                bytes.extend(values.iter().map(|value| (UNIT * weight * value + 0.5) as u8));
            }
        };
        let Some(prototype) = prototype else {
            push(&self.plain, recipe.plain.hypot(recipe.aligned));
            return bytes;
        };
        let explanation = prototype.explain(&self.ink);
        let each = (explanation.shares().len() as f32).sqrt().max(6.0).recip();
        push(&self.plain, recipe.plain);
        push(&self.aligned(&explanation), recipe.aligned);
        push(
            &Vec::from_iter(explanation.shares().iter().map(|share| share.sqrt())),
            recipe.shares * each,
        );
        if k!(MOVES, 0.0) > 0.0 {
            let (rest, moved) = (prototype.points().concat(), explanation.strokes().concat());
            let v: Vec<f32> = rest
                .iter()
                .zip(moved)
                .flat_map(|(a, b)| [0, 1].map(|i| 0.14 + k!(MOVES, 0.0) * each * (b[i] - a[i])))
                .collect();
            push(&v, 1.0);
        }
        bytes
    }

    fn aligned(&self, explanation: &Explanation) -> Vec<f32> {
        let step = SIDE as f32 / (KNOTS - 1) as f32;
        let knots: Vec<_> = (0..KNOTS * KNOTS)
            .map(|knot| [knot % KNOTS, knot / KNOTS].map(|at| step * at as f32))
            .collect();
        let moved: Vec<Point> = explanation
            .to_prototype(&knots)
            .into_iter()
            .map(|p| p.map(|at| 19.5 + k!(ZOOM, 1.15) * (at - 19.5)))
            .collect();
        let between = |a: Point, b: Point, share: f32| {
            [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]))
        };
        pool(&self.edges, k!(BLURA, 0.9), |place| {
            let [x, y] = place.map(|at| at / step);
            let (column, row) = (x as i32, y as i32);
            let [above, below] = [row, row + 1].map(|row| {
                let knot = row as usize * KNOTS + column as usize;
                between(moved[knot], moved[knot + 1], x - column as f32)
            });
            between(above, below, y - row as f32)
        })
    }
}
