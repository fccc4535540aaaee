//! One convolution, on a batch of square maps whose channels lie side by side.

use std::array::from_fn;

use pulp::Arch;

use crate::product::{CHANNELS, PIXELS, Step, Windows};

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
        let Shape { side, window, stride, padding, inputs, outputs, .. } = self.shape;
        let ((input, units), padded, across) =
            (self.quantised(maps), side + 2 * padding, self.shape.output_side());
        let places = (0..units.len())
            .flat_map(|map| (0..across).flat_map(move |y| (0..across).map(move |x| (map, y, x))));
        let pixels = Vec::from_iter(places.map(|(map, y, x)| {
            (((map * padded + y * stride) * padded + x * stride) * inputs, units[map])
        }));
        let mut result = vec![0.0; pixels.len() * outputs];
        for (panel, weights) in
            self.weights.chunks(self.weights.len() * CHANNELS / outputs).enumerate()
        {
            let [scales, biases] =
                [&self.scales, &self.biases].map(|all| all.as_chunks::<CHANNELS>().0[panel]);
            for (tile, rows) in pixels.chunks(PIXELS).zip(result.chunks_mut(PIXELS * outputs)) {
                let starts = from_fn(|pixel| tile.get(pixel).map_or(0, |pixel| pixel.0));
                let sums = Windows { input: &input, starts, rows: window, pitch: padded * inputs }
                    .times(weights);
                for ((row, sums), (_, unit)) in rows.chunks_mut(outputs).zip(&sums).zip(tile) {
                    row.as_chunks_mut::<CHANNELS>().0[panel] = from_fn(|channel| {
                        sums[channel] as f32 * (unit * scales[channel]) + biases[channel]
                    });
                }
            }
        }
        result
    }

    /// The rectified maps as whole numbers within their padding, and what 1 stands for in each.
    fn quantised(&self, maps: &[f32]) -> (Vec<i16>, Vec<f32>) {
        let Shape { side, padding, inputs, .. } = self.shape;
        let (pitch, maps) = ((side + 2 * padding) * inputs, maps.chunks(side * side * inputs));
        // A window of an odd length reads one value more, with a weight of 0.
        let (mut whole, mut units) =
            (vec![0; maps.len() * pitch * (side + 2 * padding) + 1], Vec::new());
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for (map, whole) in maps.zip(whole.chunks_mut(pitch * (side + 2 * padding))) {
                    // Floats above 0 are ordered as their bits are, and those compare in vector registers.
                    let largest = f32::from_bits(
                        map.iter().fold(0, |most, value| most.max(value.to_bits() as i32)) as u32,
                    );
                    let factor = TOP / largest.max(1e-9);
                    for (row, whole) in
                        map.chunks(side * inputs).zip(whole.chunks_mut(pitch).skip(padding))
                    {
                        for (value, whole) in row.iter().zip(&mut whole[padding * inputs..]) {
                            // Adding 2²³ leaves the rounded value in the low bits.
                            *whole = ((value.max(0.0) * factor + 8_388_608.0).to_bits()
                                & TOP as u32) as i16;
                        }
                    }
                    units.push(factor.recip());
                }
            },
        );
        (whole, units)
    }
}
