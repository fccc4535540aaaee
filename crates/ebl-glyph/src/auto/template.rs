//! A subclass's mean aligned gradients, and the image distortion model (Keysers et al. 2007) that
//! compares a glyph with them: each cell may lie a little off, if its neighbours agree.
//!
//! A template is learnt from its own subclass alone, so thousands of them are cheap.

use std::array::from_fn;

use pulp::Arch;
use serde::{Deserialize, Serialize};

/// Cells each way.
pub(super) const CELLS: usize = 16;
pub(super) const LENGTH: usize = CELLS * CELLS * 8;
/// How many cells a cell may lie off, and how many on each side make up its neighbourhood.
pub(super) const REACH: usize = 2;
const PADDED: usize = CELLS + 2 * REACH;
/// The byte that stands for 1.
pub(super) const UNIT: f32 = 900.0;

/// How templates count toward the scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Matching {
    /// How far a gradient turns with its stroke.
    pub turning: f32,
    /// A candidate scores `weight` × (`usual` − its distance).
    pub weight: f32,
    pub usual: f32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Template(pub Vec<u8>);

impl Template {
    /// The mean of some examples' details, at their own length of 1.
    pub(super) fn of(details: impl IntoIterator<Item: AsRef<[f32]>>) -> Self {
        let mut sums = vec![0.0; LENGTH];
        for detail in details {
            sums.iter_mut().zip(detail.as_ref()).for_each(|(sum, value)| *sum += value);
        }
        let length = sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt().max(1e-9);
        Self(sums.iter().map(|sum| (UNIT * sum / length + 0.5) as u8).collect())
    }

    /// The sum over the cells of the least mean squared difference in their neighbourhood.
    pub(super) fn distance(&self, detail: &[f32]) -> f32 {
        let (mut own, mut seen) = ([[[0.0; PADDED]; 8]; PADDED], [[[0.0; CELLS]; 8]; CELLS]);
        for (index, (&byte, &value)) in self.0.iter().zip(detail).enumerate() {
            let (row, column, direction) = (index / 8 / CELLS, index / 8 % CELLS, index % 8);
            own[row + REACH][direction][column + REACH] = f32::from(byte) * (1.0 / UNIT);
            seen[row][direction][column] = value;
        }
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut least = [[f32::INFINITY; CELLS]; CELLS];
                let mut across = [[0.0; CELLS]; PADDED];
                for (down, right) in
                    (0..=2 * REACH).flat_map(|y| (0..=2 * REACH).map(move |x| (y, x)))
                {
                    for row in 0..CELLS {
                        let mut squares = [0.0; PADDED];
                        for (seen, own) in seen[row].iter().zip(&own[row + down]) {
                            let own = &own[right..right + CELLS];
                            for cell in 0..CELLS {
                                squares[cell + REACH] +=
                                    (seen[cell] - own[cell]) * (seen[cell] - own[cell]);
                            }
                        }
                        across[row + REACH] = window(|offset, cell| squares[cell + offset]);
                    }
                    for (row, least) in least.iter_mut().enumerate() {
                        let sums = window(|offset, cell| across[row + offset][cell]);
                        *least = from_fn(|cell| {
                            if sums[cell] < least[cell] { sums[cell] } else { least[cell] }
                        });
                    }
                }
                least.as_flattened().iter().sum::<f32>() / ((2 * REACH + 1) as f32).powi(2)
            },
        )
    }
}

/// For each cell of a row, the sum of its terms at every offset in the neighbourhood.
#[inline(always)]
fn window(term: impl Fn(usize, usize) -> f32) -> [f32; CELLS] {
    let mut sums = [0.0; CELLS];
    for offset in 0..=2 * REACH {
        for (cell, sum) in sums.iter_mut().enumerate() {
            *sum += term(offset, cell);
        }
    }
    sums
}
