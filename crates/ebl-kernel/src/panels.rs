//! The matrix product, with vector instructions chosen at run time.
//!
//! A general product packs its right-hand side on every call and multiplies every zero. The solver
//! asks for a few rows at a time, often sparse ones, so the panels are kept, and features that a
//! band of rows lacks are skipped. Each sum runs over the features in order, so a value does not
//! depend on its place in a block.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::Row;

/// Below this share of values other than zero, among the features in use, panels do not pay.
const SPARSE: f64 = 0.06;
/// Vectors in one panel, and in half of one.
const LANES: usize = 32;
const HALF: usize = 16;
/// Rows that share one pass over a panel. Their sums fill twelve registers: of 512 bits for a whole
/// panel, or of 256 for half.
const BAND: usize = 6;

/// One feature of all the vectors in a panel.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Line([[f32; HALF]; 2]);

/// The lines for which any row of a band has a value, with each row's value.
type Band = Vec<(u32, [f32; BAND])>;

#[derive(Debug)]
pub(crate) struct Panels {
    lines: Vec<Line>,
    /// Each feature's line. Those that no vector has point just past the last.
    slots: Vec<u32>,
    /// Lines in a panel.
    width: usize,
    count: usize,
}

impl Panels {
    /// `None` if the vectors are too sparse for panels to pay.
    pub(crate) fn new(rows: &[&Row]) -> Option<Self> {
        let features = rows.iter().map(|row| row.width()).max()?;
        let values: usize = rows.iter().map(|row| row.entries().len()).sum();
        let mut slots = (features < 4 * values).then(|| vec![0; features])?;
        rows.iter().flat_map(|row| row.entries()).for_each(|entry| slots[entry.0 as usize] = 1);
        let (width, mut next) = (slots.iter().sum::<u32>(), 0..);
        slots
            .iter_mut()
            .for_each(|slot| *slot = (*slot == 1).then(|| next.next()).flatten().unwrap_or(width));
        let width = width as usize;
        if (values as f64) < SPARSE * width as f64 * rows.len() as f64 {
            return None;
        }
        let mut lines = vec![Line(Default::default()); rows.len().div_ceil(LANES) * width];
        for (index, row) in rows.iter().enumerate() {
            let panel = &mut lines[index / LANES * width..];
            for &(feature, value) in row.entries() {
                panel[slots[feature as usize] as usize].0.as_flattened_mut()[index % LANES] = value;
            }
        }
        Some(Self { lines, slots, width, count: rows.len() })
    }

    pub(crate) fn multiply(&self, left: &[&Row], out: &mut [f32]) {
        let bands: Vec<_> = left.chunks(BAND).map(|rows| self.band(rows)).collect();
        dispatch!(Level::new(), simd => self.times(simd, &bands, out));
    }

    fn band(&self, rows: &[&Row]) -> Band {
        let mut band: Band = vec![Default::default(); self.width + 1];
        for (index, row) in rows.iter().enumerate() {
            for &(feature, value) in row.entries() {
                let slot =
                    self.slots.get(feature as usize).map_or(self.width, |&slot| slot as usize);
                band[slot].0 = 1;
                band[slot].1[index] = value;
            }
        }
        // Without a branch, which would be mispredicted half the time.
        let mut kept = 0;
        for slot in 0..self.width {
            let (is_used, values) = band[slot];
            band[kept] = (slot as u32, values);
            kept += is_used as usize;
        }
        band.truncate(kept);
        band
    }

    #[inline(always)]
    fn times<S: Simd>(&self, simd: S, bands: &[Band], out: &mut [f32]) {
        for (panel, lines) in self.lines.chunks(self.width).enumerate() {
            for (band, out) in bands.iter().zip(out.chunks_mut(BAND * self.count)) {
                let mut sums = [[[0.0; HALF]; 2]; BAND];
                if S::f32s::LEN >= HALF {
                    pass::<S, 2>(simd, band, lines, 0, &mut sums);
                } else {
                    pass::<S, 1>(simd, band, lines, 0, &mut sums);
                    pass::<S, 1>(simd, band, lines, 1, &mut sums);
                }
                for (sums, out) in sums.iter().zip(out.chunks_mut(self.count)) {
                    let (sums, out) = (sums.as_flattened(), &mut out[panel * LANES..]);
                    match out.first_chunk_mut::<LANES>() {
                        Some(whole) => whole.copy_from_slice(sums),
                        None => out.copy_from_slice(&sums[..out.len()]),
                    }
                }
            }
        }
    }
}

/// A band's products with `HALVES` halves of a panel, from the `first` on.
#[inline(always)]
fn pass<S: Simd, const HALVES: usize>(
    simd: S,
    band: &Band,
    lines: &[Line],
    first: usize,
    out: &mut [[[f32; HALF]; 2]; BAND],
) {
    let mut sums = [[f32x16::splat(simd, 0.0); HALVES]; BAND];
    for (feature, values) in band {
        let halves = &lines[*feature as usize].0[first..];
        for (sums, &value) in sums.iter_mut().zip(values) {
            let value = f32x16::splat(simd, value);
            for (sum, half) in sums.iter_mut().zip(halves) {
                *sum = value.mul_add(f32x16::load_array_ref(simd, half), *sum);
            }
        }
    }
    for (sums, out) in sums.into_iter().zip(out) {
        for (sum, out) in sums.into_iter().zip(&mut out[first..]) {
            *out = sum.to_array();
        }
    }
}
