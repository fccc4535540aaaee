use ebl_model::{Persist, Reader, Writer};
use nalgebra::{DMatrix, DMatrixView};

use crate::Error;
use crate::segmentation::Segmentation;

/// A pretrained network's features of a photo: a grid that covers it, and one for the whole.
#[derive(Debug, Clone, PartialEq)]
pub struct Patches {
    columns: usize,
    rows: usize,
    values: Vec<f32>,
    whole: Vec<f32>,
}

impl Persist for Patches {
    const KIND: &'static str = "cached features";

    fn write(&self, writer: &mut Writer) {
        writer.array("patches", &[self.rows, self.columns, self.whole.len()], &self.values);
        writer.array("whole", &[self.whole.len()], &self.whole);
    }

    fn read(reader: &Reader) -> Result<Self, ebl_model::Error> {
        let shape @ [rows, columns, length] = reader.shape("patches")?;
        Self::new(
            columns,
            rows,
            reader.array("patches", &shape)?,
            reader.array("whole", &[length])?,
        )
        .map_err(|error| reader.fault("patches", error))
    }
}

impl Patches {
    /// The number of patches to ask of a network, for which the defaults were chosen.
    pub const RECOMMENDED: usize = 768;

    /// `values` holds the patches' features row by row, each as long as `whole`.
    pub fn new(
        columns: usize,
        rows: usize,
        values: Vec<f32>,
        whole: Vec<f32>,
    ) -> Result<Self, Error> {
        let length = columns.saturating_mul(rows).saturating_mul(whole.len());
        let is_finite = values.iter().chain(&whole).all(|value| value.abs() < 1e15);
        let is_sound = length > 0 && length == values.len() && is_finite;
        is_sound.then_some(Self { columns, rows, values, whole }).ok_or(Error::BadPatches)
    }

    pub(crate) fn whole(&self) -> &[f32] {
        &self.whole
    }

    /// A column for each region: the mean over its pixels of the grid, enlarged bilinearly.
    pub(crate) fn pool(&self, segmentation: &Segmentation) -> DMatrix<f32> {
        let Self { columns, rows, values, whole } = self;
        let across = sources(segmentation.width, *columns);
        let down = sources(segmentation.height, *rows);
        let mut weights = DMatrix::zeros(columns * rows, segmentation.count);
        for (region, y, run) in segmentation.runs() {
            for (column, horizontal) in across[run].iter().flatten() {
                for (row, vertical) in down[y] {
                    weights[(row * columns + column, region)] += horizontal * vertical;
                }
            }
        }
        weights.column_iter_mut().for_each(|mut region| region /= region.sum());
        DMatrixView::from_slice(values, whole.len(), columns * rows) * weights
    }
}

/// For each pixel along one side, the two nearest patches and their weights.
fn sources(pixels: usize, patches: usize) -> Vec<[(usize, f32); 2]> {
    let pair = |pixel: usize| {
        let place = ((pixel as f32 + 0.5) * patches as f32 / pixels as f32 - 0.5).max(0.0);
        let patch = |index: usize| index.min(patches - 1);
        [(patch(place as usize), 1.0 - place.fract()), (patch(place as usize + 1), place.fract())]
    };
    (0..pixels).map(pair).collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use proptest::prelude::*;

    use super::*;
    use crate::canvas::tests::blotches;

    proptest! {
        #![proptest_config(crate::canvas::tests::seeded(32))]

        #[test]
        fn pooling_equals_the_mean_of_tents_over_the_pixels(
            canvas in blotches(),
            (columns, rows) in (1..5usize, 1..5usize),
            values in prop::collection::vec(-1.0..1.0f32, 16),
        ) {
            let segmentation = Segmentation::new(&canvas, crate::slic::Segmenter::new(9));
            let values = &values[..columns * rows];
            let pooled = Patches::new(columns, rows, values.to_vec(), vec![0.0]).unwrap().pool(&segmentation);
            let tent = |pixel: usize, pixels: usize, patch: usize, patches: usize| {
                let place = (pixel as f32 + 0.5) / pixels as f32 * patches as f32 - 0.5;
                (1.0 - (place.clamp(0.0, patches as f32 - 1.0) - patch as f32).abs()).max(0.0)
            };
            let mut sums = vec![(0.0, 0.0); segmentation.count];
            for (pixel, &region) in segmentation.regions.iter().enumerate() {
                sums[region as usize].1 += 1.0;
                for (patch, value) in values.iter().enumerate() {
                    sums[region as usize].0 += value
                        * tent(pixel % canvas.width, canvas.width, patch % columns, columns)
                        * tent(pixel / canvas.width, canvas.height, patch / columns, rows);
                }
            }
            for (found, (sum, size)) in pooled.iter().zip(sums) {
                assert_abs_diff_eq!(*found, sum / size, epsilon = 1e-4);
            }
        }
    }
}
