//! A glyph as a vector of bytes, seen through one prototype's explanation of it.

use ebl_hough::{Elasticity, Ink, Point, Prototype};
use serde::{Deserialize, Serialize};

use super::gradients::{Edge, edges, pool, pool_on};
use super::template::CELLS;
use crate::Glyph;
use crate::frame::{MIDDLE, SIDE, between};

/// The settings of a description.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Descriptor {
    min_gradient: u8,
    /// The blur of the plain and of the aligned gradients, in cells of the fine grid.
    plain_blur: f32,
    aligned_blur: f32,
    /// The weight of the plain gradients beside the aligned ones, whose weight is 1.
    plain_weight: f32,
    /// Aligned strokes vary less in place, so their grid is this much finer.
    zoom: f32,
    /// How far a gradient turns with its stroke. The rest of its own direction still tells classes apart.
    turning: f32,
    /// The map into the prototype's frame is worked out on a grid of this many lines each way.
    knots: usize,
    /// The byte that stands for 1 in a part of weight 1.
    pub unit: f32,
}

impl Descriptor {
    pub(crate) const DEFAULT: Self = Self {
        min_gradient: 40,
        plain_blur: 1.1,
        aligned_blur: 0.9,
        plain_weight: 0.7,
        zoom: 1.2,
        turning: 0.6,
        knots: 11,
        unit: 900.0,
    };

    pub(crate) fn is_sound(&self) -> bool {
        [self.plain_blur, self.aligned_blur, self.zoom]
            .iter()
            .all(|value| (0.1..=10.0).contains(value))
            && [self.plain_weight, self.turning].iter().all(|value| (0.0..=10.0).contains(value))
            && (2..=SIDE).contains(&self.knots)
            && (1.0..=1e5).contains(&self.unit)
    }

    pub(crate) fn plain(&self, glyph: &Glyph) -> Vec<f32> {
        pool(&edges(&glyph.image, self.min_gradient), self.plain_blur, |edge| edge)
    }

    pub(crate) fn view(&self, glyph: &Glyph, elasticity: &Elasticity) -> View {
        let edges = edges(&glyph.image, self.min_gradient);
        let plain = pool(&edges, self.plain_blur, |edge| edge);
        View {
            descriptor: *self,
            ink: Ink::with_elasticity(&glyph.image, elasticity),
            edges,
            plain,
        }
    }
}

/// What all descriptions of a glyph have in common.
pub(crate) struct View {
    descriptor: Descriptor,
    ink: Ink,
    edges: Vec<Edge>,
    /// The gradients where they are.
    pub plain: Vec<f32>,
}

impl View {
    /// The glyph as the prototype explains it; without one, as it is.
    pub(crate) fn through(&self, prototype: Option<&Prototype>) -> Aligned<'_> {
        let Descriptor { knots: side, zoom, .. } = self.descriptor;
        let step = SIDE as f32 / (side - 1) as f32;
        let moved = |prototype: &Prototype| {
            let knots =
                (0..side * side).map(|knot| [knot % side, knot / side].map(|at| step * at as f32));
            let homes = prototype.explain(&self.ink).to_prototype(&Vec::from_iter(knots));
            homes.into_iter().map(|knot| between([MIDDLE; 2], knot, zoom)).collect()
        };
        Aligned { view: self, knots: prototype.map(moved) }
    }
}

/// A glyph, and the map into one prototype's frame.
pub(crate) struct Aligned<'a> {
    view: &'a View,
    knots: Option<Vec<Point>>,
}

impl Aligned<'_> {
    /// The plain gradients, and then those in the prototype's frame.
    pub(crate) fn describe(&self) -> Vec<u8> {
        let View { descriptor, plain, edges, .. } = self.view;
        let Descriptor { unit, plain_weight, aligned_blur, turning, .. } = *descriptor;
        let bytes = |values: &[f32], weight: f32| {
            Vec::from_iter(values.iter().map(|value| (unit * weight * value + 0.5) as u8))
        };
        if self.knots.is_none() {
            return bytes(plain, plain_weight.hypot(1.0));
        }
        let aligned = pool(edges, aligned_blur, |edge| self.moved(edge, turning));
        [bytes(plain, plain_weight), bytes(&aligned, 1.0)].concat()
    }

    /// The gradients in the prototype's frame, on a template's grid.
    pub(crate) fn detail(&self, turning: f32) -> Vec<f32> {
        let View { descriptor, edges, .. } = self.view;
        pool_on::<CELLS, { 2 * CELLS + 2 }>(edges, descriptor.aligned_blur, |edge| {
            self.moved(edge, turning)
        })
    }

    #[inline(always)]
    fn moved(&self, edge: Edge, turning: f32) -> Edge {
        let (Edge { place, gradient }, Some(knots)) = (edge, &self.knots) else { return edge };
        let side = self.view.descriptor.knots;
        let step = SIDE as f32 / (side - 1) as f32;
        let [x, y] = place.map(|at| at / step);
        let (across, down) = (x - x as i32 as f32, y - y as i32 as f32);
        let knot = y as i32 as usize * side + x as i32 as usize;
        let [a, b, c, d] = [0, 1, side, side + 1].map(|offset| knots[knot + offset]);
        let (above, below, left, right) = (
            between(a, b, across),
            between(c, d, across),
            between(a, c, down),
            between(b, d, down),
        );
        // An edge is a short line across its gradient, which the map turns and stretches.
        let line = [0, 1].map(|axis| {
            (gradient[0] * (below[axis] - above[axis]) - gradient[1] * (right[axis] - left[axis]))
                / step
        });
        Edge {
            place: between(above, below, down),
            gradient: between(gradient, [line[1], -line[0]], turning),
        }
    }
}
