//! A number for each of several scenes, and the two matrix products that propagation makes of them.
//!
//! Everything is inlined, so inside [`vectorised`] it uses the machine's vector instructions.

use std::array::from_fn;
use std::ops::{Add, Div, Mul};

pub(crate) const LANES: usize = 8;

/// The products work on this many states at once, so the number of states is a multiple of it.
pub(crate) const BLOCK: usize = 3;

/// Runs an `#[inline(always)]` closure with the widest vectors there are. The bound matters: a closure
/// that is more than `FnOnce` is called through a shim, which is compiled without them.
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Keeps the compiler from vectorising a loop across its rounds, which would take the lanes apart.
#[inline(always)]
pub(crate) fn in_turn() {
    std::hint::black_box(());
}

#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [f64; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
    pub(crate) const ONE: Self = Self([1.0; LANES]);

    #[inline(always)]
    pub(crate) fn sum(values: &[Self]) -> Self {
        let mut sum = Self::ZERO;
        for &value in values {
            sum = sum + value;
            in_turn();
        }
        sum
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}
lane_by_lane!(Add add, Mul mul, Div div);

/// Sets `out` to a square table times `vector`.
#[inline(always)]
pub(crate) fn multiply(table: &[Lanes], vector: &[Lanes], out: &mut [Lanes]) {
    let states = vector.len();
    for (rows, out) in table.chunks_exact(BLOCK * states).zip(out.as_chunks_mut::<BLOCK>().0) {
        let rows: [_; BLOCK] = from_fn(|row| &rows[row * states..][..states]);
        let mut sums = [Lanes::ZERO; BLOCK];
        for (state, &value) in vector.iter().enumerate() {
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum = *sum + row[state] * value;
            }
        }
        *out = sums;
    }
}

/// The sum of the outer products of the rows of `left` with those of `right`, as a square table.
#[inline(always)]
pub(crate) fn outer_products(left: &[Lanes], right: &[Lanes], states: usize) -> Vec<Lanes> {
    let (mut table, blocks) = (vec![Lanes::ZERO; states * states], states / BLOCK);
    let [left, right] = [left, right].map(|rows| rows.as_chunks::<BLOCK>().0);
    for a in 0..blocks {
        for b in 0..blocks {
            let mut sums = [[Lanes::ZERO; BLOCK]; BLOCK];
            for (left, right) in left.chunks_exact(blocks).zip(right.chunks_exact(blocks)) {
                for (sums, left) in sums.iter_mut().zip(left[a]) {
                    for (sum, right) in sums.iter_mut().zip(right[b]) {
                        *sum = *sum + left * right;
                    }
                }
            }
            for (row, sums) in sums.iter().enumerate() {
                table[(a * BLOCK + row) * states + b * BLOCK..][..BLOCK].copy_from_slice(sums);
            }
        }
    }
    table
}
