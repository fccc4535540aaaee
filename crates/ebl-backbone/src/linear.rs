//! y = xWᵀ + b, where nearly all of the time goes.
//!
//! The weights are packed once, into panels that the inner loop reads in order (Goto and van de
//! Geijn 2008). A general matrix product would pack them again for every photo.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::tensors::Tensors;

/// A tile of 6 rows by 16 outputs fills twelve of AVX2's sixteen registers.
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
        let Self { inputs, outputs, .. } = *self;
        let rows = (BLOCK / inputs).max(1).next_multiple_of(TILE);
        for (x, y) in x.chunks(rows * inputs).zip(y.chunks_mut(rows * outputs)) {
            for (panel, lines) in self.lines.chunks_exact(inputs + 1).enumerate() {
                for (x, y) in x.chunks(TILE * inputs).zip(y.chunks_mut(TILE * outputs)) {
                    for (row, sums) in y.chunks_exact_mut(outputs).zip(tile(simd, x, lines)) {
                        match &mut row[panel * PANEL..] {
                            whole if whole.len() >= PANEL => sums.store_slice(&mut whole[..PANEL]),
                            rest => rest.copy_from_slice(&sums.as_slice()[..rest.len()]),
                        }
                    }
                }
            }
        }
    }
}

/// A tile that has too few rows repeats its last one.
#[inline(always)]
fn tile<S: Simd>(simd: S, x: &[f32], lines: &[Line]) -> [f32x16<S>; TILE] {
    let (biases, weights) = (&lines[0], &lines[1..]);
    let inputs = weights.len();
    let mut rows = [&x[..inputs]; TILE];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = &x[(index * inputs).min(x.len() - inputs)..][..inputs];
    }
    let mut sums = [f32x16::from_slice(simd, &biases.0); TILE];
    for input in 0..inputs {
        let line = f32x16::from_slice(simd, &weights[input].0);
        for (sum, row) in sums.iter_mut().zip(&rows) {
            *sum = line.mul_add(f32x16::splat(simd, row[input]), *sum);
        }
    }
    sums
}
