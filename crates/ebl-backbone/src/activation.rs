//! The functions between the matrix products, written without branches or calls so that they
//! compile to the vector instructions of the processor in use.

use std::f32::consts::FRAC_1_SQRT_2;

use ebl_kernel::numeric::{decay, fold, softmax};
use pulp::Arch;

use crate::tensors::Tensors;

/// Layer normalisation.
pub(crate) struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(crate) fn load(
        tensors: &Tensors,
        name: &str,
        width: usize,
        epsilon: f32,
    ) -> Result<Self, String> {
        let get = |part| tensors.get(&format!("{name}.{part}"), &[width]);
        Ok(Self { weight: get("weight")?, bias: get("bias")?, epsilon })
    }

    pub(crate) fn apply(&self, x: &[f32], y: &mut Vec<f32>) {
        x.clone_into(y);
        let width = self.weight.len();
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for row in y.chunks_exact_mut(width) {
                    let mean = fold(row, 0.0, |value| value, |a, b| a + b) / width as f32;
                    let variance =
                        fold(row, 0.0, |value| (value - mean) * (value - mean), |a, b| a + b)
                            / width as f32;
                    let scale = (variance + self.epsilon).sqrt().recip();
                    for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias)
                    {
                        *value = (*value - mean) * scale * weight + bias;
                    }
                }
            },
        );
    }
}

/// Turns each row of scores into weights that sum to one.
pub(crate) fn attention_weights(scores: &mut [f32], width: usize) {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for row in scores.chunks_exact_mut(width) {
                softmax(row, |score| decay(-score));
            }
        },
    );
}

/// x·Φ(x), with erfc from Abramowitz and Stegun 7.1.26, whose error is under 1.5e-7.
pub(crate) fn gelu(values: &mut [f32]) {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for value in values {
                let z = value.abs() * FRAC_1_SQRT_2;
                let t = 1.0 / (1.0 + 0.327_591_1 * z);
                let series = t
                    * (0.254_829_6
                        + t * (-0.284_496_72
                            + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
                let tail = 0.5 * series * decay(z * z);
                *value *= if *value < 0.0 { tail } else { 1.0 - tail };
            }
        },
    );
}

/// Halves each row: silu(first half) × second half.
pub(crate) fn swiglu(values: &[f32], half: usize) -> Vec<f32> {
    let mut gated = vec![0.0; values.len() / 2];
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for (out, row) in gated.chunks_exact_mut(half).zip(values.chunks_exact(2 * half)) {
                for ((out, &gate), value) in out.iter_mut().zip(row).zip(&row[half..]) {
                    let small = decay(gate.abs());
                    *out = value * gate * if gate < 0.0 { small } else { 1.0 } / (1.0 + small);
                }
            }
        },
    );
    gated
}
