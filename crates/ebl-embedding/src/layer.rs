//! One convolution, on a batch of square maps whose channels lie side by side.

use std::array::from_fn;

use pulp::{Arch, Simd, WithSimd};

use crate::product::{CHANNELS, PIXELS, Step, Windows};
use crate::winograd;

/// The whole number that stands for a map's largest value.
const TOP: f32 = 2047.0;
/// With more inputs to an output than this, its sum could overflow.
pub(crate) const MAX_INPUTS: usize = 8192;

/// A convolution with its batch normalisation folded in.
#[derive(Debug, Clone)]
pub(crate) struct Layer {
    pub shape: Shape,
    /// A panel for each [`CHANNELS`] outputs.
    weights: Vec<Step>,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    /// The side of its input, and of its window.
    pub side: usize,
    pub window: usize,
    pub stride: usize,
    pub padding: usize,
    pub inputs: usize,
    pub outputs: usize,
    /// Whether the input of the layer before it is added to its output.
    pub is_residual: bool,
}

impl Shape {
    pub(crate) fn output_side(self) -> usize {
        (self.side + 2 * self.padding - self.window) / self.stride + 1
    }
}

impl Layer {
    /// `weights` are by output, row, column and input. Each output's are multiplied by its scale.
    pub(crate) fn new(shape: Shape, weights: &[u8], scales: Vec<f32>, biases: Vec<f32>) -> Self {
        if winograd::suits(shape) {
            let scales = scales.iter().map(|scale| 0.25 * scale).collect();
            return Self { shape, weights: winograd::steps(shape, weights), scales, biases };
        }
        let (run, mut steps) = (shape.window * shape.inputs, Vec::new());
        for panel in weights.chunks(CHANNELS * shape.window * run) {
            for (row, at) in
                (0..shape.window).flat_map(|row| (0..run).step_by(2).map(move |at| (row, at)))
            {
                let weight = |channel: usize, at: usize| {
                    if at < run {
                        (panel[(channel * shape.window + row) * run + at] as i8).into()
                    } else {
                        0
                    }
                };
                steps.push(Step(from_fn(|channel| [weight(channel, at), weight(channel, at + 1)])));
            }
        }
        Self { shape, weights: steps, scales, biases }
    }

    /// The outputs before any rectifier.
    pub(crate) fn apply(&self, maps: &[f32]) -> Vec<f32> {
        Arch::new().dispatch(Convolution(self, maps))
    }

    #[inline(always)]
    fn convolved(&self, maps: &[f32]) -> Vec<f32> {
        let Shape { side, window, stride, padding, inputs, outputs, .. } = self.shape;
        let ((input, units), padded, across) =
            (self.quantised(maps), side + 2 * padding, self.shape.output_side());
        let (is_winograd, pitch, mut pixels) =
            (winograd::suits(self.shape), padded * inputs, Vec::new());
        // Where each pixel's window starts, where its outputs go, and its unit; or those of each square's first pixel.
        for (map, &unit) in units.iter().enumerate() {
            let along = (0..across).step_by(1 + usize::from(is_winograd));
            for y in along.clone() {
                pixels.extend(along.clone().map(|x| {
                    (
                        (map * padded + y * stride) * pitch + x * stride * inputs,
                        (map * across + y) * across + x,
                        unit,
                    )
                }));
            }
        }
        let starts = pixels.iter().map(|pixel| pixel.0);
        let mut products = [[[0; CHANNELS]; PIXELS]; 16];
        let transformed = if is_winograd {
            Some(winograd::transformed(&input, starts, inputs, pitch))
        } else {
            None
        };
        let (panels, mut result) = (
            outputs / CHANNELS,
            vec![[0.0; CHANNELS]; units.len() * across * across * outputs / CHANNELS],
        );
        for (panel, weights) in self.weights.chunks(self.weights.len() / panels).enumerate() {
            let [scales, biases] =
                [&self.scales, &self.biases].map(|all| all.as_chunks::<CHANNELS>().0[panel]);
            for (index, tile) in pixels.chunks(PIXELS).enumerate() {
                if let Some(transformed) = &transformed {
                    winograd::multiply(
                        &transformed[16 * inputs * PIXELS * index..],
                        inputs,
                        weights,
                        &mut products,
                    );
                    for (square, &(_, place, unit)) in tile.iter().enumerate() {
                        for (offset, sums) in [0, 1, across, across + 1]
                            .into_iter()
                            .zip(&winograd::sums(&products, square))
                        {
                            result[(place + offset) * panels + panel] =
                                scaled(sums, unit, &scales, &biases);
                        }
                    }
                } else {
                    let starts = from_fn(|pixel| tile.get(pixel).map_or(0, |pixel| pixel.0));
                    for (&(_, place, unit), sums) in tile
                        .iter()
                        .zip(&Windows { input: &input, starts, rows: window, pitch }.times(weights))
                    {
                        result[place * panels + panel] = scaled(sums, unit, &scales, &biases);
                    }
                }
            }
        }
        result.into_flattened()
    }

    /// The rectified maps as whole numbers within their padding, and what 1 stands for in each.
    #[inline(always)]
    fn quantised(&self, maps: &[f32]) -> (Vec<i16>, Vec<f32>) {
        let Shape { side, padding, inputs, .. } = self.shape;
        let (pitch, maps) = ((side + 2 * padding) * inputs, maps.chunks(side * side * inputs));
        // A window of an odd length reads one value more, with a weight of 0.
        let (mut whole, mut units) =
            (vec![0; maps.len() * pitch * (side + 2 * padding) + 1], Vec::new());
        for (map, whole) in maps.zip(whole.chunks_mut(pitch * (side + 2 * padding))) {
            // Floats above 0 are ordered as their bits are, and those compare in vector registers.
            let largest = f32::from_bits(
                map.iter().fold(0, |most, value| most.max(value.to_bits() as i32)) as u32,
            );
            let factor = TOP / largest.max(1e-9);
            for (row, whole) in map.chunks(side * inputs).zip(whole.chunks_mut(pitch).skip(padding))
            {
                for (value, whole) in row.iter().zip(&mut whole[padding * inputs..]) {
                    // Adding 2²³ leaves the rounded value in the low bits.
                    *whole =
                        ((value.max(0.0) * factor + 8_388_608.0).to_bits() & TOP as u32) as i16;
                }
            }
            units.push(factor.recip());
        }
        (whole, units)
    }
}

#[inline(always)]
fn scaled(
    sums: &[i32; CHANNELS],
    unit: f32,
    scales: &[f32; CHANNELS],
    biases: &[f32; CHANNELS],
) -> [f32; CHANNELS] {
    let mut values = *biases;
    for channel in 0..CHANNELS {
        values[channel] += sums[channel] as f32 * (unit * scales[channel]);
    }
    values
}

/// A closure of this size would not be inlined, and so would get no vector instructions.
struct Convolution<'a>(&'a Layer, &'a [f32]);

impl WithSimd for Convolution<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Vec<f32> {
        self.0.convolved(self.1)
    }
}
