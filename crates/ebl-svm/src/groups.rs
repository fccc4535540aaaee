//! The samples of one class, and their part of the dual's matrix.

use ebl_kernel::Packed;

use crate::{Kernel, Row};

/// A sample x, and v if it is explained.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub sample: usize,
    pub whole: &'a Row,
    pub explained: Option<&'a Row>,
}

/// A class's variables are an α for each point, then a β for each explained point.
pub(crate) struct Group<'a> {
    /// The explained points come first.
    pub points: Vec<Point<'a>>,
    pub explained: usize,
    /// Every x, then every v.
    packed: Packed<'a>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(mut points: Vec<Point<'a>>) -> Self {
        points.sort_by_key(|point| point.explained.is_none());
        let explained = points.partition_point(|point| point.explained.is_some());
        let rows = points
            .iter()
            .map(|point| point.whole)
            .chain(points.iter().filter_map(|point| point.explained));
        Self { packed: Packed::new(rows), points, explained }
    }

    pub(crate) fn variables(&self) -> usize {
        self.points.len() + self.explained
    }

    /// The point that a variable belongs to, and whether the variable is its β.
    pub(crate) fn point_of(&self, variable: usize) -> (usize, bool) {
        variable.checked_sub(self.points.len()).map_or((variable, false), |point| (point, true))
    }

    pub(crate) fn diagonal(&self, kernel: &Kernel) -> Vec<f64> {
        let alphas: Vec<_> =
            self.points.iter().map(|point| kernel.value(point.whole, point.whole)).collect();
        let beta = |(point, own): (&Point, &f64)| {
            point.explained.map(|v| own - 2.0 * kernel.value(point.whole, v) + kernel.value(v, v))
        };
        let betas: Vec<_> = self.points.iter().zip(&alphas).filter_map(beta).collect();
        [alphas, betas].concat()
    }

    /// Each point's segment for another group, from this group's rows of all that group's columns.
    pub(crate) fn mirrored(&self, columns: &[&[f32]]) -> Vec<Box<[f32]>> {
        const TILE: usize = 16;
        let blank = |point: &Point| {
            vec![0.0; columns.len() * (1 + usize::from(point.explained.is_some()))].into()
        };
        let mut segments: Vec<Box<[f32]>> = self.points.iter().map(blank).collect();
        for (half, count) in [self.points.len(), self.explained].into_iter().enumerate() {
            for (tile, segments) in segments[..count].chunks_mut(TILE).enumerate() {
                let first = half * self.points.len() + tile * TILE;
                for (start, columns) in
                    (half * columns.len()..).step_by(TILE).zip(columns.chunks(TILE))
                {
                    for (row, segment) in (first..).zip(segments.iter_mut()) {
                        segment[start..]
                            .iter_mut()
                            .zip(columns)
                            .for_each(|(out, column)| *out = column[row]);
                    }
                }
            }
        }
        segments
    }

    /// For each of `points`, this group's rows of its α column and then of its β column, if any.
    pub(crate) fn segments(&self, kernel: &Kernel, points: &[Point]) -> Vec<Box<[f32]>> {
        let rows: Vec<_> = points
            .iter()
            .flat_map(|point| [Some(point.whole), point.explained])
            .flatten()
            .collect();
        let mut block = kernel.block(&rows, &self.packed);
        let mut rest = &mut block[..];
        let segment = |point: &Point| {
            let length = self.variables() * (1 + usize::from(point.explained.is_some()));
            let (segment, after) = std::mem::take(&mut rest).split_at_mut(length);
            rest = after;
            let (of_x, of_v) = segment.split_at_mut(self.variables());
            to_differences(of_x, of_v, self.points.len());
            Box::from(&*segment)
        };
        points.iter().map(segment).collect()
    }
}

/// Turns products with φ(v) into products with φ(x) − φ(v), in a way that keeps the matrix exactly
/// symmetric. Each row has `points` products with an x, and then those with a v.
fn to_differences(of_x: &mut [f32], of_v: &mut [f32], points: usize) {
    let (xx, xv) = of_x.split_at_mut(points);
    if let Some((vx, vv)) = of_v.split_at_mut_checked(points) {
        for (((vv, xx), xv), vx) in vv.iter_mut().zip(&*xx).zip(&*xv).zip(&*vx) {
            *vv = (xx + *vv) - (xv + vx);
        }
        vx.iter_mut().zip(&*xx).for_each(|(vx, xx)| *vx = xx - *vx);
    }
    xv.iter_mut().zip(&*xx).for_each(|(xv, xx)| *xv = xx - *xv);
}
