use std::sync::OnceLock;

use pulp::Arch;

use crate::Row;
use crate::bands::UsedFeatures;

/// Vectors laid out as the right-hand side of a matrix product: pack once, multiply many times.
///
/// Sparse vectors stay sparse: the layout takes at most 90 bytes for each value other than zero,
/// besides the padding of the last panel.
#[derive(Debug)]
pub struct Packed<'a> {
    pub(crate) rows: Vec<&'a Row>,
    pub(crate) squared_norms: Vec<f32>,
    pub(crate) largest_squared_norm: f64,
    /// Made by the first product.
    layout: OnceLock<Layout>,
}

#[derive(Debug)]
enum Layout {
    Panels(UsedFeatures),
    /// The features in use, and for each the vectors that have it, with their values.
    Lists(Vec<u32>, Vec<Vec<(u32, f32)>>),
}

impl<'a> Packed<'a> {
    /// Packs the vectors, in the order given.
    pub fn new(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        let squared_norms = rows.iter().map(|row| row.squared_norm() as f32).collect();
        let largest_squared_norm = rows.iter().map(|row| row.squared_norm()).fold(0.0, f64::max);
        Self { rows, squared_norms, largest_squared_norm, layout: OnceLock::new() }
    }

    /// The dot product of each of `left` with each packed vector, row by row.
    pub fn products(&self, left: &[&Row]) -> Vec<f32> {
        let mut out = vec![0.0; left.len() * self.rows.len()];
        let pack =
            || UsedFeatures::new(&self.rows).map_or_else(|| lists(&self.rows), Layout::Panels);
        match self.layout.get_or_init(pack) {
            Layout::Panels(panels) => panels.multiply(left, &mut out),
            // Without the dispatch, each fused step is a call to the system's library.
            Layout::Lists(features, lists) => Arch::new().dispatch(
                #[inline(always)]
                || {
                    for (row, out) in left.iter().zip(out.chunks_mut(self.rows.len().max(1))) {
                        for (feature, value) in row.entries() {
                            let Ok(at) = features.binary_search(feature) else { continue };
                            for &(column, other) in &lists[at] {
                                // Fused, as in the panels, so that the layout does not show in the result.
                                out[column as usize] = value.mul_add(other, out[column as usize]);
                            }
                        }
                    }
                },
            ),
        }
        out
    }
}

fn lists(rows: &[&Row]) -> Layout {
    let mut entries = Vec::new();
    for (column, row) in (0_u32..).zip(rows) {
        entries.extend(row.entries().iter().map(|&(feature, value)| (feature, (column, value))));
    }
    entries.sort_by_key(|entry| entry.0);
    let by_feature = entries.chunk_by(|a, b| a.0 == b.0);
    let (features, lists) =
        by_feature.map(|run| (run[0].0, run.iter().map(|entry| entry.1).collect())).unzip();
    Layout::Lists(features, lists)
}
