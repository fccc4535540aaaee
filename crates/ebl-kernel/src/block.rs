//! Many kernel values at once: a matrix product, then the kernel's function of each entry.

use pulp::Arch;

use crate::numeric::decay;
use crate::{Form, Kernel, Packed, Row, Vectors};

/// ‖x‖² + ‖x′‖² − 2x·x′ loses digits when the norms dwarf the distance. While γ‖x‖² is below this,
/// the loss changes an RBF value by less than about 1e-4 of itself.
const CANCELLATION: f64 = 200.0;

impl Kernel {
    /// The value for each of `left` with each of `right`, row by row, in single precision.
    pub fn gram(&self, left: &Vectors, right: &Vectors) -> Vec<f32> {
        self.block(&Vec::from_iter(left.rows()), &Packed::new(right.rows()))
    }

    /// As [`gram`](Self::gram), for a right-hand side that is already packed.
    pub fn block(&self, left: &[&Row], right: &Packed) -> Vec<f32> {
        self.block_from(left, right, || right.products(left))
    }

    /// As [`block`](Self::block), for a caller who has a quicker way to the [`Packed::products`].
    /// Any that `products` leaves out count as zero.
    pub fn block_from(
        &self,
        left: &[&Row],
        right: &Packed,
        products: impl Fn() -> Vec<f32>,
    ) -> Vec<f32> {
        let products = || {
            let mut products = products();
            products.resize(left.len() * right.rows.len(), 0.0);
            products
        };
        if let [(1.0, form)] = &self.terms[..] {
            return form.block(left, right, products);
        }
        let mut sum = vec![0.0; left.len() * right.rows.len()];
        for (weight, form) in &self.terms {
            sum.iter_mut()
                .zip(form.block(left, right, products))
                .for_each(|(sum, value)| *sum += *weight as f32 * value);
        }
        sum
    }
}

impl Form {
    fn block(&self, left: &[&Row], right: &Packed, products: impl Fn() -> Vec<f32>) -> Vec<f32> {
        match *self {
            Self::Linear => products(),
            Self::Polynomial { degree, gamma, coef0 } => {
                let mut block = products();
                block
                    .chunks_mut(1024)
                    .for_each(|values| raise(values, gamma as f32, coef0 as f32, degree));
                block
            }
            Self::Rbf { gamma } => {
                let mut block = products();
                for (row, values) in left.iter().zip(block.chunks_mut(right.rows.len().max(1))) {
                    radial(gamma, row, right, values);
                }
                block
            }
            Self::Component(ref sets) => {
                let mut block = vec![1.0; left.len() * right.rows.len()];
                for set in sets {
                    let masked: Vec<_> = left.iter().map(|row| row.within(set)).collect();
                    let factors = right.products(&Vec::from_iter(&masked));
                    block.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
                }
                block
            }
        }
    }
}

/// Turns each x·x′ into (γ x·x′ + r)^degree, by squaring.
fn raise(values: &mut [f32], gamma: f32, coef0: f32, degree: u32) {
    let bases: Vec<_> = values.iter().map(|product| gamma * product + coef0).collect();
    values.fill(1.0);
    for bit in (0..u32::BITS - degree.leading_zeros()).rev() {
        let is_set = degree >> bit & 1 == 1;
        values
            .iter_mut()
            .zip(&bases)
            .for_each(|(value, base)| *value *= if is_set { *value * base } else { *value });
    }
}

/// Turns each x·x′ of one row into exp(−γ ‖x − x′‖²).
fn radial(gamma: f64, row: &Row, right: &Packed, values: &mut [f32]) {
    let largest = row.squared_norm().max(right.largest_squared_norm);
    let is_safe = |largest: f64| gamma * largest < CANCELLATION && largest < 1e30 && gamma < 1e30;
    let own = row.squared_norm() as f32;
    if is_safe(largest) {
        let gamma = gamma as f32;
        return Arch::new().dispatch(
            #[inline(always)]
            || {
                for (value, other) in values.iter_mut().zip(&right.squared_norms) {
                    *value = decay(gamma * (own + other - 2.0 * *value));
                }
            },
        );
    }
    for (value, other) in values.iter_mut().zip(&right.rows) {
        let norms = row.squared_norm() + other.squared_norm();
        let at_least = gamma * (0.9999 * norms - 2.0 * f64::from(*value));
        let is_far = at_least > 30.0 && value.is_finite();
        // A value must not depend on what else is in its block.
        *value = if is_safe(row.squared_norm().max(other.squared_norm())) {
            decay(gamma as f32 * (own + other.squared_norm() as f32 - 2.0 * *value))
        } else if is_far {
            0.0
        } else {
            decay((gamma * row.merge(other, |a, b| (a - b).powi(2))) as f32)
        };
    }
}
