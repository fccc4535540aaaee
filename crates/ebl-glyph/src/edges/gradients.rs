//! Gradients in eight directions, pooled over a grid (Liu et al. 2004).

use ebl_hough::Point;
use image::GrayImage;

use crate::frame::SIDE;

/// Cells each way.
const CELLS: usize = 8;
pub(crate) const LENGTH: usize = CELLS * CELLS * 8;

type Directions = [f32; 8];

/// A pixel and its gradient.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub place: Point,
    pub gradient: Point,
}

/// Splits a gradient between the two nearest of the eight directions.
#[inline(always)]
fn split([gx, gy]: Point) -> Directions {
    let [right, left, down, up] = [gx, -gx, gy, -gy].map(|part| part.max(0.0));
    let lead = |along: f32, across: f32| (along - across.abs()).max(0.0);
    let both = |a: f32, b: f32| std::f32::consts::SQRT_2 * if a < b { a } else { b };
    [
        lead(right, gy),
        lead(left, gy),
        lead(down, gx),
        lead(up, gx),
        both(right, down),
        both(left, down),
        both(right, up),
        both(left, up),
    ]
}

/// Sobel's gradient at each pixel where its two parts sum to more than `least`.
pub(crate) fn edges(image: &GrayImage, least: u8) -> Vec<Edge> {
    let mut padded = [[0_i16; SIDE + 2]; SIDE + 2];
    for (row, values) in padded[1..].iter_mut().zip(image.chunks(SIDE)) {
        row[1..].iter_mut().zip(values).for_each(|(out, &value)| *out = value.into());
    }
    let mut edges = Vec::with_capacity(SIDE * SIDE);
    for (y, [above, level, below]) in padded.array_windows().enumerate() {
        for x in 0..SIDE {
            let gx =
                above[x + 2] - above[x] + 2 * (level[x + 2] - level[x]) + below[x + 2] - below[x];
            let gy = below[x] - above[x] + 2 * (below[x + 1] - above[x + 1]) + below[x + 2]
                - above[x + 2];
            if gx.abs() + gy.abs() > least.into() {
                edges.push(Edge { place: [x as f32, y as f32], gradient: [gx.into(), gy.into()] });
            }
        }
    }
    edges
}

#[inline(always)]
fn add(sum: &mut Directions, term: &Directions, factor: f32) {
    *sum = std::array::from_fn(|direction| sum[direction] + factor * term[direction]);
}

/// [`pool_on`] the usual grid.
pub(crate) fn pool(edges: &[Edge], blur: f32, moved: impl Fn(Edge) -> Edge) -> Vec<f32> {
    pool_on::<CELLS, { 2 * CELLS + 2 }>(edges, blur, moved)
}

/// The square roots of the pooled strengths, with each edge counted as `moved` gives it. Has norm 1.
///
/// Edges are gathered on a grid of `FINE` = 2 `COARSE` + 2, and then blurred onto the coarse one.
pub(crate) fn pool_on<const COARSE: usize, const FINE: usize>(
    edges: &[Edge],
    blur: f32,
    moved: impl Fn(Edge) -> Edge,
) -> Vec<f32> {
    let mut fine = [[[0.0; 8]; FINE]; FINE];
    let last = (FINE - 1) as f32;
    for edge in edges {
        let edge = moved(*edge);
        let strengths = split(edge.gradient);
        let [x, y] = edge.place.map(|at| (at * (last / (SIDE - 1) as f32)).clamp(0.0, last - 1e-3));
        let (column, row) = (x as i32 as usize, y as i32 as usize);
        let (across, down) = (x - x as i32 as f32, y - y as i32 as f32);
        for (row, share) in [(row, 1.0 - down), (row + 1, down)] {
            add(&mut fine[row][column], &strengths, share * (1.0 - across));
            add(&mut fine[row][column + 1], &strengths, share * across);
        }
    }
    let taps = [-1.5_f32, -0.5, 0.5, 1.5].map(|offset| (-0.5 * (offset / blur).powi(2)).exp());
    let mut coarse = [[[0.0; 8]; COARSE]; COARSE];
    for (row, cells) in coarse.iter_mut().enumerate() {
        for (column, cell) in cells.iter_mut().enumerate() {
            for (line, outer) in fine[2 * row..].iter().zip(taps) {
                line[2 * column..]
                    .iter()
                    .zip(taps)
                    .for_each(|(term, inner)| add(cell, term, outer * inner));
            }
        }
    }
    let sums = coarse.as_flattened().as_flattened();
    let total = sums.iter().sum::<f32>().max(1.0);
    sums.iter().map(|sum| (sum / total).sqrt()).collect()
}
