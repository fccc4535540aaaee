use ebl_model::{Persist, Reader, Writer};
use ebl_pixel::Grid;
use image::RgbImage;
use image::imageops::crop_imm;
use nalgebra::{DMatrix, DMatrixView};
use rayon::prelude::*;

use crate::Error;
use crate::segmentation::Segmentation;

/// A large picture is described in squares of so many patches, with so many more round each.
const CORE: usize = 22;
const RIM: usize = 3;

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

    /// The patches of a picture of any size, each about `pitch` pixels a side. `describe` is given parts of it that overlap,
    /// and the number of patches to make of each.
    pub fn tiled<E: Send>(
        picture: &RgbImage,
        pitch: f32,
        describe: impl Fn(&RgbImage, usize) -> Result<Self, E> + Sync,
    ) -> Result<Self, E> {
        let sides = [picture.width(), picture.height()];
        let [columns, rows] = sides.map(|side| ((side as f32 / pitch).round() as usize).max(1));
        let starts =
            |cells: usize| (0..cells).step_by(if cells > CORE + 2 * RIM { CORE } else { cells });
        let corners =
            Vec::from_iter(starts(rows).flat_map(|y| starts(columns).map(move |x| [x, y])));
        // The cells that are kept, and those that are looked at.
        let spans = |start: usize, cells: usize| {
            let first = start.saturating_sub(RIM).min(cells.saturating_sub(CORE + 2 * RIM));
            [
                start..if cells > CORE + 2 * RIM { cells.min(start + CORE) } else { cells },
                first..cells.min(first + CORE + 2 * RIM),
            ]
        };
        let part = |&[x, y]: &[usize; 2]| {
            let [[_, across], [_, down]] = [spans(x, columns), spans(y, rows)];
            let pixel = |cell: usize, cells: usize, axis: usize| {
                (cell * sides[axis] as usize / cells) as u32
            };
            let [left, right, top, bottom] = [
                pixel(across.start, columns, 0),
                pixel(across.end, columns, 0),
                pixel(down.start, rows, 1),
                pixel(down.end, rows, 1),
            ];
            describe(
                &crop_imm(picture, left, top, right - left, bottom - top).to_image(),
                across.len() * down.len(),
            )
        };
        let mut all = Self { columns, rows, values: Vec::new(), whole: Vec::new() };
        for corners in corners.chunks(4 * rayon::current_num_threads()) {
            for (&[x, y], part) in
                corners.iter().zip(corners.par_iter().map(part).collect::<Result<Vec<_>, E>>()?)
            {
                let ([[xs, across], [ys, down]], length) =
                    ([spans(x, columns), spans(y, rows)], part.whole.len());
                all.values.resize(columns * rows * length, 0.0);
                for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
                    let column = (2 * (x - across.start) + 1) * part.columns / (2 * across.len());
                    let row = (2 * (y - down.start) + 1) * part.rows / (2 * down.len());
                    all.values[(y * columns + x) * length..][..length].copy_from_slice(
                        &part.values[(row * part.columns + column) * length..][..length],
                    );
                }
                all.whole = part.whole;
            }
        }
        Ok(all)
    }

    fn matrix(&self) -> DMatrixView<'_, f32> {
        DMatrixView::from_slice(&self.values, self.whole.len(), self.columns * self.rows)
    }

    /// A row for each of the directions in which the patches of some photos vary most.
    pub(crate) fn principal_components(all: &[&Self], count: usize) -> DMatrix<f32> {
        let some = all
            .iter()
            .flat_map(|patches| patches.values.chunks(patches.whole.len()))
            .step_by(all.len().div_ceil(8));
        let some = Vec::from_iter(some).concat();
        let mut patches =
            DMatrix::from_vec(all[0].whole.len(), some.len() / all[0].whole.len(), some);
        let mean = patches.column_mean();
        patches.column_iter_mut().for_each(|mut patch| patch -= &mean);
        let eigen = (&patches * patches.transpose()).symmetric_eigen();
        let mut order = Vec::from_iter(0..mean.len());
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        eigen.eigenvectors.select_columns(&order[..count.min(order.len())]).transpose()
    }

    pub(crate) fn projected(&self, components: &DMatrix<f32>) -> Grid {
        let values = components * self.matrix();
        Grid::from_fn(self.columns, self.rows, values.nrows(), |channel, [x, y]| {
            values[(channel, y * self.columns + x)]
        })
    }

    pub(crate) fn whole(&self) -> &[f32] {
        &self.whole
    }

    /// A column for each region: the mean over its pixels of the grid, enlarged bilinearly.
    pub(crate) fn pool(&self, segmentation: &Segmentation) -> DMatrix<f32> {
        let Self { columns, rows, .. } = self;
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
        self.matrix() * weights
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
