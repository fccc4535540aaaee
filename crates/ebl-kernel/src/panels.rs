//! The matrix product, with vector instructions chosen at run time.
//!
//! A general product packs its right-hand side on every call. Here that side is packed once, into
//! panels that the inner loop reads in order (Goto and van de Geijn 2008). Each sum runs over the
//! features in order, so a value depends neither on its place in a block nor on the registers.

use std::array;

use pulp::bytemuck::cast_slice;
use pulp::{Arch, Simd, WithSimd};

/// Vectors in one panel.
const LANES: usize = 16;
/// Rows that share one pass. With one panel their sums fill twelve of AVX2's sixteen registers, and
/// with four panels 24 of AVX-512's 32.
pub(crate) const BAND: usize = 6;
/// This many dense values stay in the second-level cache while every panel passes over them.
const BLOCK: usize = 96 * 1024;

/// One feature of the vectors in a panel. Aligned, so that no load crosses a cache line.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Line([f32; LANES]);

impl Line {
    /// The part of this line that falls in a tile's register `n`.
    #[inline(always)]
    fn register<S: Simd>(&self, n: usize) -> S::f32s {
        S::as_simd_f32s(&self.0).0[n % (LANES / S::F32_LANES)]
    }
}

/// [`BAND`] rows of the left-hand side, as steps that each name a feature.
pub(crate) trait Band: Copy {
    /// The band with no feature from `width` on, which also spares the loop its checks of bounds.
    fn within(self, width: usize) -> Self;
    fn steps(&self) -> usize;
    fn feature(&self, step: usize) -> usize;
    fn value(&self, step: usize, row: usize) -> f32;
}

impl Band for [&[f32]; BAND] {
    #[inline(always)]
    fn within(mut self, width: usize) -> Self {
        for row in &mut self {
            *row = &row[..width];
        }
        self
    }

    #[inline(always)]
    fn steps(&self) -> usize {
        self[0].len()
    }

    #[inline(always)]
    fn feature(&self, step: usize) -> usize {
        step
    }

    #[inline(always)]
    fn value(&self, step: usize, row: usize) -> f32 {
        self[row][step]
    }
}

/// Dense vectors, each with a bias, laid out as the right-hand side W of xWᵀ + b.
#[derive(Debug, Clone)]
pub struct Panels {
    count: usize,
    width: usize,
    /// For each panel, a line of biases and then a line for each feature.
    lines: Vec<Line>,
}

impl Panels {
    pub(crate) fn zeros(count: usize, width: usize) -> Self {
        Self { count, width, lines: vec![Line([0.0; LANES]); count.div_ceil(LANES) * (width + 1)] }
    }

    #[inline]
    pub(crate) fn set(&mut self, vector: usize, feature: usize, value: f32) {
        self.lines[vector / LANES * (self.width + 1) + 1 + feature].0[vector % LANES] = value;
    }

    /// Packs `count` vectors of `width` features from `value(vector, feature)`, with no biases.
    pub fn from_fn(count: usize, width: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        let mut panels = Self::zeros(count, width);
        for (panel, lines) in panels.lines.chunks_exact_mut(width + 1).enumerate() {
            for (feature, line) in lines[1..].iter_mut().enumerate() {
                for (cell, vector) in line.0.iter_mut().zip(panel * LANES..count) {
                    *cell = value(vector, feature);
                }
            }
        }
        panels
    }

    /// Sets the biases of the first vectors.
    pub fn with_biases(mut self, biases: &[f32]) -> Self {
        for (line, biases) in
            self.lines.iter_mut().step_by(self.width + 1).zip(biases.chunks(LANES))
        {
            line.0[..biases.len()].copy_from_slice(biases);
        }
        self
    }

    /// Maps each whole row of `left` to a row of `out`: its products with the vectors, plus the biases.
    pub fn multiply(&self, left: &[f32], out: &mut Vec<f32>) {
        let Self { count, width, .. } = *self;
        let rows = left.len().checked_div(width).unwrap_or(0);
        out.resize(rows * count, 0.0);
        if out.is_empty() {
            return;
        }
        let block = Self::block(width);
        for (first, out) in (0..).step_by(block).zip(out.chunks_mut(block * count)) {
            // A band that has too few rows repeats the last one.
            let band =
                |first: usize| array::from_fn(|row| &left[(first + row).min(rows - 1) * width..]);
            let bands: Vec<[_; BAND]> =
                (first..rows.min(first + block)).step_by(BAND).map(band).collect();
            self.multiply_bands(&bands, out);
        }
    }

    /// The rows of this width to multiply at a time.
    pub(crate) fn block(width: usize) -> usize {
        (BLOCK / width.max(1)).max(4 * BAND).next_multiple_of(BAND)
    }

    pub(crate) fn multiply_bands(&self, bands: &[impl Band], out: &mut [f32]) {
        Arch::new().dispatch(Product { panels: self, bands, out });
    }
}

struct Product<'a, B> {
    panels: &'a Panels,
    bands: &'a [B],
    out: &'a mut [f32],
}

impl<B: Band> WithSimd for Product<'_, B> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (mut first, panels) = (0, self.panels.count.div_ceil(LANES));
        while first < panels {
            first += match (LANES / S::F32_LANES, panels - first) {
                (1, 1) => self.sweep::<S, 1>(simd, first),
                (1, 2 | 3) | (2, _) => self.sweep::<S, 2>(simd, first),
                (1 | 4, _) => self.sweep::<S, 4>(simd, first),
                _ => self.sweep::<S, LANES>(simd, first),
            };
        }
    }
}

impl<B: Band> Product<'_, B> {
    /// Computes `N` registers of every row from the `first` panel on, and gives the panels done.
    #[inline(always)]
    fn sweep<S: Simd, const N: usize>(&mut self, simd: S, first: usize) -> usize {
        let Panels { count, width, ref lines } = *self.panels;
        let panel = |n: usize| first + n * S::F32_LANES / LANES;
        let panels = array::from_fn(|n| &lines[panel(n) * (width + 1)..][..width + 1]);
        for (&band, out) in self.bands.iter().zip(self.out.chunks_mut(BAND * count)) {
            for (row, sums) in out.chunks_exact_mut(count).zip(tile::<S, N>(simd, band, panels)) {
                let (out, sums) = (&mut row[first * LANES..], cast_slice::<_, f32>(&sums));
                match out.get_mut(..sums.len()) {
                    Some(whole) => whole.copy_from_slice(sums),
                    None => out.copy_from_slice(&sums[..out.len()]),
                }
            }
        }
        N * S::F32_LANES / LANES
    }
}

/// `panels` holds the panel of each register.
#[inline(always)]
fn tile<S: Simd, const N: usize>(
    simd: S,
    band: impl Band,
    mut panels: [&[Line]; N],
) -> [[S::f32s; N]; BAND] {
    let width = panels[0].len() - 1;
    let (band, mut parts) = (band.within(width), [simd.splat_f32s(0.0); N]);
    for (n, (part, panel)) in parts.iter_mut().zip(&mut panels).enumerate() {
        *part = panel[0].register::<S>(n);
        *panel = &panel[1..][..width];
    }
    let mut sums = [parts; BAND];
    for step in 0..band.steps() {
        let feature = band.feature(step);
        for (n, (part, panel)) in parts.iter_mut().zip(&panels).enumerate() {
            *part = panel[feature].register::<S>(n);
        }
        for (row, sums) in sums.iter_mut().enumerate() {
            let value = simd.splat_f32s(band.value(step, row));
            for (sum, &part) in sums.iter_mut().zip(&parts) {
                *sum = simd.mul_add_e_f32s(part, value, *sum);
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_register_width_gives_the_plain_product() {
        let (width, count) = (5, 103);
        let weight = |vector: usize, feature: usize| (vector * 7 + feature * 3) as f32 % 11.0;
        let biases = Vec::from_iter((0..count).map(|vector| vector as f32));
        let panels = Panels::from_fn(count, width, weight).with_biases(&biases);
        let left: Vec<_> = (0..8 * width).map(|index| index as f32).collect();
        let plain = |at: usize| {
            let terms = (0..width).map(|k| left[at / count * width + k] * weight(at % count, k));
            biases[at % count] + terms.sum::<f32>()
        };
        let expected: Vec<f32> = (0..8 * count).map(plain).collect();
        let mut out = Vec::new();
        panels.multiply(&left, &mut out);
        assert_eq!(out, expected);

        let bands =
            [0, BAND].map(|first| array::from_fn(|row| &left[(first + row).min(7) * width..]));
        type Dense<'a> = Product<'a, [&'a [f32]; BAND]>;
        let products: [fn(Dense); 4] = [
            |product| product.with_simd(pulp::Scalar),
            |product| product.with_simd(pulp::Scalar128b),
            |product| product.with_simd(pulp::Scalar256b),
            |product| product.with_simd(pulp::Scalar512b),
        ];
        for multiply in products {
            out.fill(0.0);
            multiply(Product { panels: &panels, bands: &bands, out: &mut out });
            assert_eq!(out, expected);
        }
    }
}
