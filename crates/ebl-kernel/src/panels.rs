//! The matrix product, with vector instructions chosen at run time.
//!
//! A general product packs its right-hand side on every call and multiplies every zero. The solver
//! asks for a few rows at a time, often sparse ones, so the panels are kept and zeros are skipped.
//! Each sum runs over the features in order, so a value does not depend on its place in a block.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use crate::Row;

/// Vectors in one panel.
const LANES: usize = 32;
/// Rows that share one pass over a panel; their 12 sums fill the registers.
const ROWS: usize = 3;

/// One feature of all the vectors in a panel.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Line([[f32; 8]; LANES / 8]);

#[derive(Debug)]
pub(crate) struct Panels {
    lines: Vec<Line>,
    width: usize,
    count: usize,
}

type Sums<S> = [f32x8<S>; LANES / 8];

impl Panels {
    pub(crate) fn new(rows: &[&Row], width: usize) -> Self {
        let mut lines = vec![Line(Default::default()); rows.len().div_ceil(LANES) * width];
        for (index, row) in rows.iter().enumerate() {
            let panel = &mut lines[index / LANES * width..];
            for &(feature, value) in row.entries() {
                panel[feature as usize].0.as_flattened_mut()[index % LANES] = value;
            }
        }
        Self { lines, width, count: rows.len() }
    }

    pub(crate) fn multiply(&self, left: &[&Row], out: &mut [f32]) {
        // Features past the width meet only zeros.
        let left: Vec<_> = left
            .iter()
            .map(|row| {
                &row.entries()
                    [..row.entries().partition_point(|entry| (entry.0 as usize) < self.width)]
            })
            .collect();
        let values: usize = left.iter().map(|entries| entries.len()).sum();
        if 2 * values > left.len() * self.width {
            let mut dense = vec![[0.0; ROWS]; left.len().div_ceil(ROWS) * self.width];
            for (index, entries) in left.iter().enumerate() {
                for &(feature, value) in *entries {
                    dense[index / ROWS * self.width + feature as usize][index % ROWS] = value;
                }
            }
            dispatch!(Level::new(), simd => self.times_dense(simd, &dense, out));
        } else {
            dispatch!(Level::new(), simd => self.times_sparse(simd, &left, out));
        }
    }

    #[inline(always)]
    fn times_dense<S: Simd>(&self, simd: S, left: &[[f32; ROWS]], out: &mut [f32]) {
        for (panel, lines) in self.lines.chunks(self.width).enumerate() {
            for (rows, out) in left.chunks(self.width).zip(out.chunks_mut(ROWS * self.count)) {
                let mut sums = [[f32x8::splat(simd, 0.0); LANES / 8]; ROWS];
                for (values, line) in rows.iter().zip(lines) {
                    for row in 0..ROWS {
                        add(simd, &mut sums[row], values[row], line);
                    }
                }
                for (sums, out) in sums.into_iter().zip(out.chunks_mut(self.count)) {
                    store(sums, &mut out[panel * LANES..]);
                }
            }
        }
    }

    /// Two rows at a time, since one row's four sums would wait for each other.
    #[inline(always)]
    fn times_sparse<S: Simd>(&self, simd: S, left: &[&[(u32, f32)]], out: &mut [f32]) {
        for (panel, lines) in self.lines.chunks(self.width).enumerate() {
            for (rows, out) in left.chunks(2).zip(out.chunks_mut(2 * self.count)) {
                let (first, second) = (rows[0], rows.get(1).copied().unwrap_or_default());
                let mut sums = [[f32x8::splat(simd, 0.0); LANES / 8]; 2];
                for (a, b) in first.iter().zip(second) {
                    add(simd, &mut sums[0], a.1, &lines[a.0 as usize]);
                    add(simd, &mut sums[1], b.1, &lines[b.0 as usize]);
                }
                let shared = first.len().min(second.len());
                for ((mut sums, row), out) in
                    sums.into_iter().zip([first, second]).zip(out.chunks_mut(self.count))
                {
                    for entry in &row[shared..] {
                        add(simd, &mut sums, entry.1, &lines[entry.0 as usize]);
                    }
                    store(sums, &mut out[panel * LANES..]);
                }
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut Sums<S>, value: f32, line: &Line) {
    let value = f32x8::splat(simd, value);
    for (sum, part) in sums.iter_mut().zip(&line.0) {
        *sum = value.mul_add(f32x8::load_array_ref(simd, part), *sum);
    }
}

/// Writes as many of the sums as `out` has room for.
#[inline(always)]
fn store<S: Simd>(sums: Sums<S>, out: &mut [f32]) {
    let sums = [sums[0].to_array(), sums[1].to_array(), sums[2].to_array(), sums[3].to_array()];
    match out.first_chunk_mut::<LANES>() {
        Some(whole) => whole.copy_from_slice(sums.as_flattened()),
        None => out.copy_from_slice(&sums.as_flattened()[..out.len()]),
    }
}
