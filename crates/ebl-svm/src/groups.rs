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

    /// For each of `points`, this group's rows of its α column and then of its β column, if any.
    pub(crate) fn segments(&self, kernel: &Kernel, points: &[Point]) -> Vec<Box<[f32]>> {
        let rows: Vec<_> = points
            .iter()
            .flat_map(|point| [Some(point.whole), point.explained])
            .flatten()
            .collect();
        let mut block = kernel.block(&rows, &self.packed);
        for row in block.chunks_mut(self.variables()) {
            let (with_x, with_v) = row.split_at_mut(self.points.len());
            subtract_from(with_x, with_v);
        }
        let mut rest = &mut block[..];
        let segment = |point: &Point| {
            let length = self.variables() * (1 + usize::from(point.explained.is_some()));
            let (segment, after) = std::mem::take(&mut rest).split_at_mut(length);
            rest = after;
            let (of_x, of_v) = segment.split_at_mut(self.variables());
            subtract_from(of_x, of_v);
            Box::from(&*segment)
        };
        points.iter().map(segment).collect()
    }
}

/// Turns products with φ(v) into products with φ(x) − φ(v).
fn subtract_from(with_x: &[f32], with_v: &mut [f32]) {
    with_v.iter_mut().zip(with_x).for_each(|(v, x)| *v = x - *v);
}
