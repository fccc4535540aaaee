//! The matrix product, with vector instructions chosen at run time.
//!
//! A general product packs its right-hand side on every call and multiplies every zero. The solver
//! asks for a few rows at a time, often sparse ones, so the panels are kept, and features that a
//! band of rows lacks are skipped. Each sum runs over the features in order, so a value does not
//! depend on its place in a block.

use pulp::{Arch, Simd, WithSimd};

use crate::Row;

/// Below this share of values other than zero, among the features in use, panels do not pay.
const SPARSE: f64 = 0.06;
/// Vectors in one panel.
const LANES: usize = 32;
/// Rows that share one pass over a panel. Their sums fill twelve registers: of 512 bits for a whole
/// panel, or of 256 for half.
const BAND: usize = 6;

/// One feature of all the vectors in a panel.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Line([f32; LANES]);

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
                panel[slots[feature as usize] as usize].0[index % LANES] = value;
            }
        }
        Some(Self { lines, slots, width, count: rows.len() })
    }

    pub(crate) fn multiply(&self, left: &[&Row], out: &mut [f32]) {
        let bands: Vec<_> = left.chunks(BAND).map(|rows| self.band(rows)).collect();
        Arch::new().dispatch(Product { panels: self, bands: &bands, out });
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
}

struct Product<'a> {
    panels: &'a Panels,
    bands: &'a [Band],
    out: &'a mut [f32],
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Panels { lines, width, count, .. } = self.panels;
        for (panel, lines) in lines.chunks(*width).enumerate() {
            for (band, out) in self.bands.iter().zip(self.out.chunks_mut(BAND * count)) {
                let sums = match S::F32_LANES {
                    8.. => products::<S, 2>(simd, band, lines),
                    _ => products::<S, 4>(simd, band, lines),
                };
                for (sums, out) in sums.iter().zip(out.chunks_mut(*count)) {
                    let out = &mut out[panel * LANES..];
                    match out.first_chunk_mut() {
                        Some(whole) => *whole = *sums,
                        None => out.copy_from_slice(&sums[..out.len()]),
                    }
                }
            }
        }
    }
}

/// A band's products with a panel, `N` registers of a line in each pass.
#[inline(always)]
fn products<S: Simd, const N: usize>(simd: S, band: &Band, lines: &[Line]) -> [[f32; LANES]; BAND] {
    let mut out = [[0.0; LANES]; BAND];
    for pass in 0..LANES / S::F32_LANES / N {
        let mut sums = [[simd.splat_f32s(0.0); N]; BAND];
        for (feature, values) in band {
            let parts = &S::as_simd_f32s(&lines[*feature as usize].0).0[pass * N..][..N];
            for (sums, &value) in sums.iter_mut().zip(values) {
                let value = simd.splat_f32s(value);
                for (sum, &part) in sums.iter_mut().zip(parts) {
                    *sum = simd.mul_add_e_f32s(value, part, *sum);
                }
            }
        }
        for (sums, out) in sums.iter().zip(&mut out) {
            S::as_mut_simd_f32s(out).0[pass * N..][..N].copy_from_slice(sums);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_register_width_gives_the_plain_product() {
        let value = |row: usize, feature: u32| (row as u32 * 7 + feature * 3) as f32 % 11.0;
        let row = |row| Row::sparse((0..5).map(|feature| (feature, value(row, feature)))).unwrap();
        let rows: Vec<_> = (0..41).map(row).collect();
        let rows = Vec::from_iter(&rows);
        let panels = Panels::new(&rows).unwrap();
        let bands: Vec<_> = rows[..8].chunks(BAND).map(|rows| panels.band(rows)).collect();
        let dot = |at: usize| (0..5).map(|k| value(at / 41, k) * value(at % 41, k)).sum();
        let expected: Vec<f32> = (0..8 * 41).map(dot).collect();
        let products: [fn(Product); 4] = [
            |product| product.with_simd(pulp::Scalar),
            |product| product.with_simd(pulp::Scalar128b),
            |product| product.with_simd(pulp::Scalar256b),
            |product| product.with_simd(pulp::Scalar512b),
        ];
        for multiply in products {
            let mut out = vec![0.0; expected.len()];
            multiply(Product { panels: &panels, bands: &bands, out: &mut out });
            assert_eq!(out, expected);
        }
    }
}
