//! y = xWᵀ + b, where nearly all of the time goes.
//!
//! The weights are packed once, into panels that the inner loop reads in order (Goto and van de
//! Geijn 2008). A general matrix product would pack them again for every photo.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::tensors::Tensors;

/// A tile of 6 rows by one panel fills twelve of AVX2's sixteen registers, and by four panels 24
/// of AVX-512's 32. Each sum is taken in the same order either way.
const TILE: usize = 6;
const PANEL: usize = 16;

/// This many inputs stay in the second-level cache while every panel passes over them.
const BLOCK: usize = 48 * 1024;

/// Aligned, so that no load crosses a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; PANEL]);

pub(crate) struct Linear {
    inputs: usize,
    outputs: usize,
    /// For each panel, a line of biases and then a line of weights for each input.
    lines: Vec<Line>,
}

impl Linear {
    /// Packs `weight(output, input)`, with no bias.
    pub(crate) fn new(outputs: usize, inputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let mut lines = vec![Line([0.0; PANEL]); outputs.div_ceil(PANEL) * (inputs + 1)];
        for (panel, lines) in lines.chunks_exact_mut(inputs + 1).enumerate() {
            for (input, line) in lines[1..].iter_mut().enumerate() {
                for (value, output) in line.0.iter_mut().zip(panel * PANEL..outputs) {
                    *value = weight(output, input);
                }
            }
        }
        Self { inputs, outputs, lines }
    }

    /// Reads `name.weight`, whose first axis is the outputs, and `name.bias`.
    pub(crate) fn load(
        tensors: &Tensors,
        name: &str,
        shape: &[usize],
        biased: bool,
    ) -> Result<Self, String> {
        let weights = tensors.get(&format!("{name}.weight"), shape)?;
        let inputs = weights.len() / shape[0];
        let mut linear =
            Self::new(shape[0], inputs, |output, input| weights[output * inputs + input]);
        if biased {
            for (output, bias) in
                tensors.get(&format!("{name}.bias"), &shape[..1])?.into_iter().enumerate()
            {
                linear.lines[output / PANEL * (inputs + 1)].0[output % PANEL] = bias;
            }
        }
        Ok(linear)
    }

    /// Maps each row of `x` to a row of `y`.
    pub(crate) fn apply(&self, x: &[f32], y: &mut Vec<f32>) {
        y.resize(x.len() / self.inputs * self.outputs, 0.0);
        dispatch!(Level::new(), simd => self.multiply(simd, x, y));
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, x: &[f32], y: &mut [f32]) {
        let rows = (BLOCK / self.inputs).max(1).next_multiple_of(TILE);
        let panels = self.outputs.div_ceil(PANEL);
        let grouped = if S::f32s::LEN == PANEL { panels - panels % 4 } else { 0 };
        for (x, y) in x.chunks(rows * self.inputs).zip(y.chunks_mut(rows * self.outputs)) {
            for first in (0..grouped).step_by(4) {
                self.sweep::<S, 4>(simd, first, x, y);
            }
            for first in grouped..panels {
                self.sweep::<S, 1>(simd, first, x, y);
            }
        }
    }

    /// Computes `N` panels of outputs for every row.
    #[inline(always)]
    fn sweep<S: Simd, const N: usize>(&self, simd: S, first: usize, x: &[f32], y: &mut [f32]) {
        let Self { inputs, outputs, .. } = *self;
        let panels = array::from_fn(|n| &self.lines[(first + n) * (inputs + 1)..][..inputs + 1]);
        for (x, y) in x.chunks(TILE * inputs).zip(y.chunks_mut(TILE * outputs)) {
            for (row, sums) in y.chunks_exact_mut(outputs).zip(tile::<S, N>(simd, x, panels)) {
                for (part, sums) in row[first * PANEL..].chunks_mut(PANEL).zip(sums) {
                    match part.len() {
                        PANEL => sums.store_slice(part),
                        short => part.copy_from_slice(&sums.as_slice()[..short]),
                    }
                }
            }
        }
    }
}

/// A tile that has too few rows repeats its last one.
#[inline(always)]
fn tile<S: Simd, const N: usize>(
    simd: S,
    x: &[f32],
    mut panels: [&[Line]; N],
) -> [[f32x16<S>; N]; TILE] {
    let inputs = panels[0].len() - 1;
    let mut rows = [&x[..inputs]; TILE];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = &x[(index * inputs).min(x.len() - inputs)..][..inputs];
    }
    let mut lines = [f32x16::splat(simd, 0.0); N];
    for (line, panel) in lines.iter_mut().zip(&mut panels) {
        *line = f32x16::from_slice(simd, &panel[0].0);
        *panel = &panel[1..][..inputs];
    }
    let mut sums = [lines; TILE];
    for input in 0..inputs {
        for (line, panel) in lines.iter_mut().zip(&panels) {
            *line = f32x16::from_slice(simd, &panel[input].0);
        }
        for (sums, row) in sums.iter_mut().zip(&rows) {
            let value = f32x16::splat(simd, row[input]);
            for (sum, line) in sums.iter_mut().zip(&lines) {
                *sum = line.mul_add(value, *sum);
            }
        }
    }
    sums
}
