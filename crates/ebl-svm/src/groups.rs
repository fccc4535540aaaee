//! The samples of one class, and their part of the dual's matrix.

use ebl_kernel::Packed;

use crate::samples::Explained;
use crate::{Kernel, Row};

/// A sample x, and v if it is explained.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub sample: usize,
    pub weight: f64,
    pub whole: &'a Row,
    pub explained: Option<&'a Explained>,
}

impl<'a> Point<'a> {
    fn v(&self) -> Option<&'a Row> {
        self.explained.map(|parts| &parts.kept)
    }

    /// v, or x if it has no explanation.
    fn kept(&self) -> &'a Row {
        self.v().unwrap_or(self.whole)
    }

    fn rest(&self) -> Option<&'a Row> {
        self.explained.map(|parts| &parts.rest)
    }
}

/// A class's variables are an α for each point, then a β for each explained point.
pub(crate) struct Group<'a> {
    /// The explained points come first.
    pub points: Vec<Point<'a>>,
    pub explained: usize,
    /// Every x, then every v.
    packed: Packed<'a>,
    kept: Packed<'a>,
    rest: Packed<'a>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(mut points: Vec<Point<'a>>) -> Self {
        points.sort_by_key(|point| point.explained.is_none());
        let explained = points.partition_point(|point| point.explained.is_some());
        let rows = points.iter().map(|point| point.whole).chain(points.iter().filter_map(Point::v));
        Self {
            packed: Packed::new(rows),
            kept: Packed::new(points.iter().map(Point::kept)),
            rest: Packed::new(points.iter().filter_map(Point::rest)),
            points,
            explained,
        }
    }

    pub(crate) fn variables(&self) -> usize {
        self.points.len() + self.explained
    }

    /// Each variable's vector under the linear kernel: x, and for a β what its explanation leaves out.
    pub(crate) fn linear_vectors(&self) -> impl Iterator<Item = &'a [(u32, f32)]> {
        self.points
            .iter()
            .map(|point| point.whole)
            .chain(self.points.iter().filter_map(Point::rest))
            .map(Row::entries)
    }

    /// The point that a variable belongs to, and whether the variable is its β.
    pub(crate) fn point_of(&self, variable: usize) -> (usize, bool) {
        variable.checked_sub(self.points.len()).map_or((variable, false), |point| (point, true))
    }

    pub(crate) fn diagonal(&self, kernel: &Kernel) -> Vec<f64> {
        let alphas: Vec<_> =
            self.points.iter().map(|point| kernel.value(point.whole, point.whole)).collect();
        let beta = |(point, own): (&Point, &f64)| {
            point.v().map(|v| own - 2.0 * kernel.value(point.whole, v) + kernel.value(v, v))
        };
        let betas: Vec<_> = self.points.iter().zip(&alphas).filter_map(beta).collect();
        [alphas, betas].concat()
    }

    /// Each point's segment for another group, from this group's rows of all that group's columns.
    pub(crate) fn mirrored(&self, columns: &[&[f32]]) -> Vec<Box<[f32]>> {
        const BAND: usize = 32;
        let room = |point: &Point| {
            Vec::with_capacity(columns.len() * (1 + usize::from(point.explained.is_some())))
        };
        let mut segments: Vec<Vec<f32>> = self.points.iter().map(room).collect();
        // A band of rows is first copied together, so that the strided reads stay in the cache.
        let mut band = [[0.0; BAND]; 128];
        for (first, count) in [(0, self.points.len()), (self.points.len(), self.explained)] {
            for (first, segments) in (first..).step_by(BAND).zip(segments[..count].chunks_mut(BAND))
            {
                for columns in columns.chunks(band.len()) {
                    for (line, column) in band.iter_mut().zip(columns) {
                        match column[first..].first_chunk() {
                            Some(whole) => *line = *whole,
                            None => line[..column.len() - first].copy_from_slice(&column[first..]),
                        }
                    }
                    for (row, segment) in (0..BAND).zip(&mut *segments) {
                        segment.extend(band[..columns.len()].iter().map(|line| line[row]));
                    }
                }
            }
        }
        segments.into_iter().map(Vec::into_boxed_slice).collect()
    }

    /// The dot products of each point's x, and then of its v, with every x and then every v here.
    ///
    /// With x = v + r they follow from the products of the v and the r, which between them have half
    /// as many values to multiply. The sums are ordered so that the matrix is exactly symmetric.
    fn products(&self, points: &[Point]) -> Vec<f32> {
        let kept: Vec<_> = points.iter().map(Point::kept).collect();
        let rest: Vec<_> = points.iter().filter_map(Point::rest).collect();
        let vv = self.kept.products(&kept);
        if rest.is_empty() && self.explained == 0 {
            return vv;
        }
        let (vr, rv, rr) =
            (self.rest.products(&kept), self.kept.products(&rest), self.rest.products(&rest));
        let (all, some) = (self.points.len(), self.explained);
        let (mut out, mut seen) = (Vec::with_capacity((kept.len() + rest.len()) * (all + some)), 0);
        for (index, point) in points.iter().enumerate() {
            let (vv, vr) = (&vv[index * all..][..all], &vr[index * some..][..some]);
            if point.explained.is_some() {
                let (rv, rr) = (&rv[seen * all..][..all], &rr[seen * some..][..some]);
                let fours = vv.iter().zip(rr).zip(vr.iter().zip(rv));
                out.extend(fours.map(|((vv, rr), (vr, rv))| (vv + rr) + (vr + rv)));
                out.extend(sums(&vv[some..], &rv[some..]));
                out.extend(sums(&vv[..some], rv));
                seen += 1;
            }
            out.extend(sums(vv, vr));
            out.extend(&vv[some..]);
            out.extend(&vv[..some]);
        }
        out
    }

    /// For each of `points`, this group's rows of its α column and then of its β column, if any.
    pub(crate) fn segments(&self, kernel: &Kernel, points: &[Point]) -> Vec<Box<[f32]>> {
        let rows: Vec<_> =
            points.iter().flat_map(|point| [Some(point.whole), point.v()]).flatten().collect();
        let mut block = kernel.block_from(&rows, &self.packed, || self.products(points));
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

fn sums(a: &[f32], b: &[f32]) -> impl Iterator<Item = f32> {
    a.iter().zip(b).map(|(a, b)| a + b)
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
