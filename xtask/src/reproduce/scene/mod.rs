//! The claims about scenes. A part whose data was not given has no findings.

mod photos;
mod pixels;
mod road;
mod synthetic;
mod trials;
mod verdicts;

pub(super) use photos::{backbone, paper, photos};
pub(super) use pixels::pixels;
pub(super) use road::road;
pub(super) use synthetic::synthetic;

use crate::table::Spread;

/// The mean and the spread of each figure over some runs.
fn spreads<const N: usize>(runs: &[[f64; N]]) -> [Spread; N] {
    std::array::from_fn(|figure| Spread::of(runs.iter().map(|run| run[figure])))
}
