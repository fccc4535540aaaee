//! A 3 × 3 convolution by Winograd's F(2 × 2, 3 × 3) (Lavin and Gray 2016): 16 products for a square of four
//! outputs, in place of 36. In whole numbers it gives exactly four times the plain sums.

use std::array::from_fn;

use crate::layer::Shape;
use crate::product::{CHANNELS, Step, Sums, Windows};

/// With more input channels than this, a sum could overflow.
const MAX_CHANNELS: usize = 224;

type Lanes<T> = [T; CHANNELS];

pub(crate) fn suits(shape: Shape) -> bool {
    (shape.window, shape.stride) == (3, 1)
        && shape.output_side().is_multiple_of(2)
        && shape.inputs.is_multiple_of(CHANNELS)
        && shape.inputs <= MAX_CHANNELS
}

/// The transformed weights: by panel of outputs, by each of the 16 products, and by pair of inputs.
pub(crate) fn steps(Shape { inputs, .. }: Shape, weights: &[u8]) -> Vec<Step> {
    let spread = |[a, b, c]: [i16; 3]| [2 * a, a + b + c, a - b + c, 2 * c];
    let mut steps = Vec::new();
    for panel in weights.chunks(CHANNELS * 9 * inputs) {
        let start = steps.len();
        steps.resize(start + 8 * inputs, Step([[0; 2]; CHANNELS]));
        for (channel, input) in
            (0..CHANNELS).flat_map(|channel| (0..inputs).map(move |input| (channel, input)))
        {
            let rows: [_; 3] = from_fn(|y| {
                spread(from_fn(|x| {
                    (panel[(9 * channel + 3 * y + x) * inputs + input] as i8).into()
                }))
            });
            for x in 0..4 {
                for (y, weight) in spread(rows.map(|row| row[x])).into_iter().enumerate() {
                    steps[start + ((4 * y + x) * inputs + input) / 2].0[channel][input % 2] =
                        weight;
                }
            }
        }
    }
    steps
}

#[inline(always)]
fn each<T: Copy + Default>(f: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); CHANNELS];
    for (lane, value) in lanes.iter_mut().enumerate() {
        *value = f(lane);
    }
    lanes
}

#[inline(always)]
fn differences([a, b, c, d]: [Lanes<i16>; 4]) -> [Lanes<i16>; 4] {
    [
        each(|at| a[at].wrapping_sub(c[at])),
        each(|at| b[at].wrapping_add(c[at])),
        each(|at| c[at].wrapping_sub(b[at])),
        each(|at| b[at].wrapping_sub(d[at])),
    ]
}

#[inline(always)]
fn gathered([a, b, c, d]: [&Lanes<i32>; 4]) -> [Lanes<i32>; 2] {
    [
        each(|at| a[at].wrapping_add(b[at]).wrapping_add(c[at])),
        each(|at| b[at].wrapping_sub(c[at]).wrapping_sub(d[at])),
    ]
}

/// The 16 transformed inputs of each square, given where its 4 × 4 window starts.
#[inline(always)]
pub(crate) fn transformed(
    input: &[i16],
    starts: impl ExactSizeIterator<Item = usize>,
    inputs: usize,
    pitch: usize,
) -> Vec<i16> {
    let (mut all, input) = (vec![0; starts.len() * 16 * inputs], input.as_chunks::<CHANNELS>().0);
    let (groups, pitch) = (inputs / CHANNELS, pitch / CHANNELS);
    for (start, square) in starts.zip(all.as_chunks_mut().0.chunks_mut(16 * groups)) {
        for group in 0..groups {
            let mut rows = [[[0; CHANNELS]; 4]; 4];
            for (y, row) in rows.iter_mut().enumerate() {
                let at = start / CHANNELS + y * pitch + group;
                *row = differences([
                    input[at],
                    input[at + groups],
                    input[at + 2 * groups],
                    input[at + 3 * groups],
                ]);
            }
            for x in 0..4 {
                for (y, lanes) in differences([rows[0][x], rows[1][x], rows[2][x], rows[3][x]])
                    .into_iter()
                    .enumerate()
                {
                    square[(4 * y + x) * groups + group] = lanes;
                }
            }
        }
    }
    all
}

/// The 16 products of the first few squares in one panel.
#[inline(always)]
pub(crate) fn multiply(
    transformed: &[i16],
    inputs: usize,
    weights: &[Step],
    products: &mut [Sums; 16],
) {
    let last = transformed.len() / (16 * inputs) - 1;
    for (product, (sums, weights)) in
        products.iter_mut().zip(weights.chunks(inputs / 2)).enumerate()
    {
        let starts = from_fn(|square| (16 * square.min(last) + product) * inputs);
        *sums = Windows { input: transformed, starts, rows: 1, pitch: 0 }.times(weights);
    }
}

/// The sums of one square's four pixels.
#[inline(always)]
pub(crate) fn sums(products: &[Sums; 16], square: usize) -> [Lanes<i32>; 4] {
    let mut rows = [[[0; CHANNELS]; 2]; 4];
    for (row, own) in rows.iter_mut().zip(products.as_chunks::<4>().0) {
        *row = gathered([&own[0][square], &own[1][square], &own[2][square], &own[3][square]]);
    }
    let [top_left, bottom_left] = gathered([&rows[0][0], &rows[1][0], &rows[2][0], &rows[3][0]]);
    let [top_right, bottom_right] = gathered([&rows[0][1], &rows[1][1], &rows[2][1], &rows[3][1]]);
    [top_left, top_right, bottom_left, bottom_right]
}
