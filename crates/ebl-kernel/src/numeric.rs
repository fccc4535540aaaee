//! The arithmetic under the kernels, for callers whose vectors are plain slices.
//!
//! The functions are inlined, so inside a caller's `pulp` dispatch they use its vector instructions.

use num_traits::Float;

pub use crate::panels::Panels;

const LANES: usize = 16;

/// A number that dense vectors are made of.
pub trait Coordinate: Sized {
    /// ‖a − b‖², over the length of the shorter.
    fn squared_distance(a: &[Self], b: &[Self]) -> f64;
}

impl Coordinate for f32 {
    #[inline(always)]
    fn squared_distance(a: &[Self], b: &[Self]) -> f64 {
        a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum()
    }
}

impl Coordinate for u8 {
    #[inline(always)]
    fn squared_distance(a: &[Self], b: &[Self]) -> f64 {
        // So many squares of bytes cannot overflow.
        const CHUNK: usize = 1 << 15;
        let mut total = 0.0;
        for (a, b) in a.chunks(CHUNK).zip(b.chunks(CHUNK)) {
            let mut sum = 0_i32;
            for (&a, &b) in a.iter().zip(b) {
                let gap = i32::from(i16::from(a).wrapping_sub(b.into()));
                sum = sum.wrapping_add(gap.wrapping_mul(gap));
            }
            total += f64::from(sum);
        }
        total
    }
}

/// The RBF kernel exp(−γ ‖x − x′‖²), from the squared distance.
#[inline(always)]
pub fn rbf(gamma: f64, squared_distance: f64) -> f64 {
    (-gamma * squared_distance).exp()
}

/// Turns logarithms into probabilities, and returns the logarithm of their former sum.
///
/// `exp` is asked only for values up to 0, so it may be one that trades the far tail for speed.
#[inline(always)]
pub fn softmax<T: Float>(values: &mut [T], exp: impl Fn(T) -> T) -> T {
    let top = fold(values, T::min_value(), |value| value, |a, b| if a > b { a } else { b });
    for value in values.iter_mut() {
        *value = exp(*value - top);
    }
    let sum = fold(values, T::zero(), |value| value, |a, b| a + b);
    for value in values {
        *value = *value / sum;
    }
    top + sum.ln()
}

/// Joins the mapped values in lanes, since the compiler may not reorder one chain of
/// floating-point operations. Joining `start` to a value must leave that value.
#[inline(always)]
pub fn fold<T: Copy>(values: &[T], start: T, map: impl Fn(T) -> T, join: impl Fn(T, T) -> T) -> T {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = join(*lane, map(value));
        }
    }
    let whole = if chunks.is_empty() { start } else { lanes.into_iter().fold(start, &join) };
    rest.iter().map(|&value| map(value)).fold(whole, join)
}

/// exp(−x) for x ≥ 0, without branches or calls, so that a loop over it is vectorised.
/// It stops at e⁻⁶⁰, short of the slow subnormal numbers.
#[inline(always)]
pub fn decay(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let x = if x > 0.0 { x } else { 0.0 };
    let power = -std::f32::consts::LOG2_E * if x < 60.0 { x } else { 60.0 };
    let rounded = power + ROUND;
    let r = (power - (rounded - ROUND)) * std::f32::consts::LN_2;
    let series = 1.0
        + r * (1.0
            + r * (0.5
                + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_softmax_in_lanes_equals_its_definition(values in prop::collection::vec(-20.0..20.0_f32, 1..70)) {
            let sum: f64 = values.iter().map(|&value| f64::from(value).exp()).sum();
            let mut fast = values.clone();
            prop_assert!((f64::from(softmax(&mut fast, |x| decay(-x))) - sum.ln()).abs() < 1e-5);
            for (fast, value) in fast.into_iter().zip(values) {
                prop_assert!((f64::from(fast) * sum / f64::from(value).exp() - 1.0).abs() < 1e-5);
            }
        }

        #[test]
        fn bytes_lie_as_far_apart_as_their_values(pairs in prop::collection::vec(any::<(u8, u8)>(), 0..99)) {
            let (a, b): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            let [wide_a, wide_b] = [&a, &b].map(|bytes| Vec::from_iter(bytes.iter().map(|&byte| f32::from(byte))));
            prop_assert_eq!(u8::squared_distance(&a, &b), f32::squared_distance(&wide_a, &wide_b));
        }
    }
}
