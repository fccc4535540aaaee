//! y = xWᵀ + b, where nearly all of the time goes.
//!
//! The weights are packed once, into panels that the inner loop reads in order (Goto and van de
//! Geijn 2008). A general matrix product would pack them again for every photo.

use std::array;

use pulp::bytemuck::cast_slice;
use pulp::{Arch, Simd, WithSimd};

use crate::tensors::Tensors;

/// A tile of 6 rows by one panel fills twelve of AVX2's sixteen registers, and by four panels 24
/// of AVX-512's 32. Each sum is taken in the same order either way.
const TILE: usize = 6;
const PANEL: usize = 16;

/// This many inputs stay in the second-level cache while every panel passes over them.
const BLOCK: usize = 96 * 1024;

/// Aligned, so that no load crosses a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; PANEL]);

impl Line {
    /// The part of this line that falls in a tile's register `n`.
    #[inline(always)]
    fn register<S: Simd>(&self, n: usize) -> S::f32s {
        S::as_simd_f32s(&self.0).0[n % (PANEL / S::F32_LANES)]
    }
}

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
        Arch::new().dispatch(Product { linear: self, x, y });
    }

    /// Computes `N` registers of outputs for every row, from the `first` panel on.
    #[inline(always)]
    fn sweep<S: Simd, const N: usize>(&self, simd: S, first: usize, x: &[f32], y: &mut [f32]) {
        let Self { inputs, outputs, .. } = *self;
        let panel = |n: usize| first + n * S::F32_LANES / PANEL;
        let panels = array::from_fn(|n| &self.lines[panel(n) * (inputs + 1)..][..inputs + 1]);
        for (x, y) in x.chunks(TILE * inputs).zip(y.chunks_mut(TILE * outputs)) {
            for (row, sums) in y.chunks_exact_mut(outputs).zip(tile::<S, N>(simd, x, panels)) {
                let (out, sums) = (&mut row[first * PANEL..], cast_slice::<_, f32>(&sums));
                match out.get_mut(..sums.len()) {
                    Some(whole) => whole.copy_from_slice(sums),
                    None => out.copy_from_slice(&sums[..out.len()]),
                }
            }
        }
    }
}

struct Product<'a> {
    linear: &'a Linear,
    x: &'a [f32],
    y: &'a mut [f32],
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { linear, x, y } = self;
        let rows = (BLOCK / linear.inputs).max(1).next_multiple_of(TILE);
        let panels = linear.outputs.div_ceil(PANEL);
        let grouped = if S::F32_LANES == PANEL { panels - panels % 4 } else { 0 };
        for (x, y) in x.chunks(rows * linear.inputs).zip(y.chunks_mut(rows * linear.outputs)) {
            for first in (0..grouped).step_by(4) {
                linear.sweep::<S, 4>(simd, first, x, y);
            }
            for first in grouped..panels {
                match PANEL / S::F32_LANES {
                    1 => linear.sweep::<S, 1>(simd, first, x, y),
                    2 => linear.sweep::<S, 2>(simd, first, x, y),
                    4 => linear.sweep::<S, 4>(simd, first, x, y),
                    _ => linear.sweep::<S, PANEL>(simd, first, x, y),
                }
            }
        }
    }
}

/// `panels` holds the panel of each register. A tile that has too few rows repeats its last one.
#[inline(always)]
fn tile<S: Simd, const N: usize>(
    simd: S,
    x: &[f32],
    mut panels: [&[Line]; N],
) -> [[S::f32s; N]; TILE] {
    let inputs = panels[0].len() - 1;
    let mut rows = [&x[..inputs]; TILE];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = &x[(index * inputs).min(x.len() - inputs)..][..inputs];
    }
    let mut parts = [simd.splat_f32s(0.0); N];
    for (n, (part, panel)) in parts.iter_mut().zip(&mut panels).enumerate() {
        *part = panel[0].register::<S>(n);
        *panel = &panel[1..][..inputs];
    }
    let mut sums = [parts; TILE];
    for input in 0..inputs {
        for (n, (part, panel)) in parts.iter_mut().zip(&panels).enumerate() {
            *part = panel[input].register::<S>(n);
        }
        for (sums, row) in sums.iter_mut().zip(&rows) {
            let value = simd.splat_f32s(row[input]);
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
        let (inputs, outputs) = (5, 87);
        let weight = |output: usize, input: usize| (output * 7 + input * 3) as f32 % 11.0;
        let linear = Linear::new(outputs, inputs, weight);
        let x: Vec<_> = (0..8 * inputs).map(|index| index as f32).collect();
        let sum = |row: &[f32], output| (0..inputs).map(|i| row[i] * weight(output, i)).sum();
        let expected: Vec<f32> =
            x.chunks(inputs).flat_map(|row| (0..outputs).map(move |o| sum(row, o))).collect();
        let products: [fn(Product); 4] = [
            |product| product.with_simd(pulp::Scalar),
            |product| product.with_simd(pulp::Scalar128b),
            |product| product.with_simd(pulp::Scalar256b),
            |product| product.with_simd(pulp::Scalar512b),
        ];
        for multiply in products {
            let mut y = vec![0.0; expected.len()];
            multiply(Product { linear: &linear, x: &x, y: &mut y });
            assert_eq!(y, expected);
        }
    }
}
