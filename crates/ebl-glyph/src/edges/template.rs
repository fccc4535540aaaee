//! A subclass's mean aligned gradients, and the image distortion model (Keysers et al. 2007) that
//! compares a glyph with them: each cell may lie a little off, if its neighbours agree.
//!
//! A template is learnt from its own subclass alone, so thousands of them are cheap.

use std::array::from_fn;

use pulp::Arch;

/// Cells each way.
pub(crate) const CELLS: usize = 16;
pub(crate) const LENGTH: usize = CELLS * CELLS * 8;
/// How many cells a cell may lie off, and how many on each side make up its neighbourhood.
pub(crate) const REACH: usize = 2;
const PADDED: usize = CELLS + 2 * REACH;
/// The byte that stands for 1.
pub(crate) const UNIT: f32 = 900.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Template(pub Vec<u8>);

impl Template {
    pub(crate) fn rounded(detail: &[f32]) -> Self {
        Self(detail.iter().map(|value| (UNIT * value + 0.5) as u8).collect())
    }

    pub(crate) fn values(&self) -> Vec<f32> {
        self.0.iter().map(|&byte| f32::from(byte) / UNIT).collect()
    }

    /// The sum over the cells of the least mean squared difference in their neighbourhood.
    pub(crate) fn distance(&self, detail: &[f32]) -> f32 {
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
