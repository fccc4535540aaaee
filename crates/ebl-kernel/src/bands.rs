//! The matrix product for rows with many zeros. Features that no packed vector has take no room,
//! and those that a band of rows lacks are skipped.

use crate::Row;
use crate::panels::{BAND, Band, Panels};

/// Below this share of values other than zero, among the features in use, panels do not pay.
const SPARSE: f64 = 0.06;

/// A slot for which some row of a band has a value, with each row's value.
type Step = (u32, [f32; BAND]);

impl Band for &[Step] {
    #[inline(always)]
    fn within(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn steps(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn feature(&self, step: usize) -> usize {
        self[step].0 as usize
    }

    #[inline(always)]
    fn value(&self, step: usize, row: usize) -> f32 {
        self[step].1[row]
    }
}

/// Vectors packed by the features that any of them has.
#[derive(Debug)]
pub(crate) struct UsedFeatures {
    panels: Panels,
    /// Each feature's place in the panels. Those that no vector has point just past the last.
    slots: Vec<u32>,
    width: usize,
}

impl UsedFeatures {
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
        let mut panels = Panels::zeros(rows.len(), width);
        for (index, row) in rows.iter().enumerate() {
            for &(feature, value) in row.entries() {
                panels.set(index, slots[feature as usize] as usize, value);
            }
        }
        Some(Self { panels, slots, width })
    }

    pub(crate) fn multiply(&self, left: &[&Row], out: &mut [f32]) {
        let (rows, count) = (Panels::block(self.width), out.len() / left.len().max(1));
        for (left, out) in left.chunks(rows).zip(out.chunks_mut((rows * count).max(1))) {
            let bands: Vec<_> = left.chunks(BAND).map(|rows| self.band(rows)).collect();
            self.panels.multiply_bands(&Vec::from_iter(bands.iter().map(Vec::as_slice)), out);
        }
    }

    fn band(&self, rows: &[&Row]) -> Vec<Step> {
        let mut band = vec![Step::default(); self.width + 1];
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
