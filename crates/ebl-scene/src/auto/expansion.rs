//! Further features that make a linear score of colour and texture a non-linear one: a region's
//! likeness to some landmarks, in itself and in its surroundings (Williams and Seeger 2001).

use ebl_model::{Reader, Writer};
use nalgebra::{DMatrix, DVector};

use super::weights::{are_moderate, read_rows, write_rows};
use crate::Description;

/// So many training regions, evenly chosen, are the landmarks.
const LANDMARKS: usize = 256;
/// The first features, which are place, shape and mean colour, count more in a distance.
const LEADING: usize = 13;
const EMPHASIS: f32 = 2.5;
/// Two regions lie about twice this far apart, squared.
const GAMMA: f32 = 0.7;
/// The squared length of the further features, in that of the plain ones.
const WEIGHT: f32 = 6.0;
const RELATIVE: f32 = 0.6;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Expansion {
    /// The weight in a distance of each of a region's features, and then of its neighbours' mean.
    scales: Vec<f32>,
    /// How much of its photo's mean is taken from a region's features.
    relative: f32,
    /// A row for each, with those weights.
    landmarks: DMatrix<f32>,
}

impl Expansion {
    /// Also gives the map from likenesses to features whose dot product is the kernel.
    pub(super) fn fit(
        descriptions: &[&Description],
        designs: &[DMatrix<f32>],
    ) -> Option<(Self, DMatrix<f32>)> {
        let dimension = designs[0].nrows() - 1;
        let own = (0..dimension).map(|feature| if feature < LEADING { EMPHASIS } else { 1.0 });
        let scales = Vec::from_iter(own.clone().chain(own));
        let unit = (GAMMA / scales.iter().map(|scale| scale * scale).sum::<f32>()).sqrt();
        let mut expansion = Self {
            scales: scales.iter().map(|scale| unit * scale).collect(),
            relative: RELATIVE,
            landmarks: DMatrix::zeros(0, 0),
        };
        let count = LANDMARKS.min(designs.iter().map(DMatrix::ncols).sum::<usize>() / 4 + 1);
        let landmark = |rank: usize| {
            let image = rank * designs.len() / count;
            let region =
                ((0.618_034 * rank as f64).fract() * designs[image].ncols() as f64) as usize;
            expansion.points(descriptions[image], &designs[image]).column(region).into_owned()
        };
        let points = DMatrix::from_columns(&Vec::from_iter((0..count).map(landmark)));
        expansion.landmarks = points.transpose();
        let gram =
            expansion.likenesses(&points) + DMatrix::from_diagonal_element(count, count, 0.01);
        let whitening =
            gram.cholesky()?.l().solve_lower_triangular(&DMatrix::identity(count, count))?;
        Some((expansion, whitening * (WEIGHT * dimension as f32).sqrt()))
    }

    /// Each region's weighted features, and below them the mean of those that it touches.
    fn points(&self, description: &Description, design: &DMatrix<f32>) -> DMatrix<f32> {
        // Light and weather shift all regions of a photo alike.
        let mut own = design.rows(0, design.nrows() - 1).into_owned();
        let shift = &own * DVector::from_column_slice(&description.areas) * self.relative;
        own.column_iter_mut().for_each(|mut region| region -= &shift);
        let (mut around, mut counts) = (own.clone(), vec![1.0; own.ncols()]);
        for (region, other) in description.edges.iter().flat_map(|&(j, k, _)| [(j, k), (k, j)]) {
            around.column_mut(region).axpy(1.0, &own.column(other), 1.0);
            counts[region] += 1.0;
        }
        DMatrix::from_fn(self.scales.len(), own.ncols(), |feature, region| {
            let value = feature
                .checked_sub(own.nrows())
                .map_or_else(|| own[(feature, region)], |at| around[(at, region)] / counts[region]);
            self.scales[feature] * value
        })
    }

    /// exp(−‖landmark − point‖²), with a row for each landmark.
    fn likenesses(&self, points: &DMatrix<f32>) -> DMatrix<f32> {
        let (mut products, lengths) =
            (&self.landmarks * points, self.landmarks.component_mul(&self.landmarks).column_sum());
        for (mut column, point) in products.column_iter_mut().zip(points.column_iter()) {
            let own = point.norm_squared();
            column.zip_apply(&lengths, |product, length| {
                *product = ebl_kernel::numeric::decay(own + length - 2.0 * *product)
            });
        }
        products
    }

    /// A design with the likenesses above it, or with what a map makes of them.
    pub(super) fn expanded(
        &self,
        description: &Description,
        design: &DMatrix<f32>,
        map: Option<&DMatrix<f32>>,
    ) -> DMatrix<f32> {
        let likenesses = map
            .into_iter()
            .fold(self.likenesses(&self.points(description, design)), |all, map| map * all);
        let mut whole = design.clone().insert_rows(0, self.len(), 0.0);
        whole.rows_mut(0, self.len()).copy_from(&likenesses);
        whole
    }

    pub(super) fn len(&self) -> usize {
        self.landmarks.nrows()
    }

    pub(super) fn is_sound(&self, dimension: usize) -> bool {
        let is_small =
            |values: &[f32]| are_moderate(values) && values.iter().all(|value| value.abs() < 1e6);
        [self.scales.len(), self.landmarks.ncols()] == [2 * dimension; 2]
            && (0.0..=1.0).contains(&self.relative)
            && is_small(&self.scales)
            && is_small(self.landmarks.as_slice())
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.value("relative", &self.relative);
        writer.array("scales", &[self.scales.len()], &self.scales);
        write_rows(
            writer,
            "landmarks",
            &Vec::from_iter(self.landmarks.row_iter().map(|row| row.iter().copied().collect())),
        );
    }

    pub(super) fn read(reader: &Reader) -> Result<Self, ebl_model::Error> {
        let ([count, length], rows) = (reader.shape("landmarks")?, read_rows(reader, "landmarks")?);
        reader.check("landmarks", count > 0 && length > 0)?;
        Ok(Self {
            relative: reader.value("relative")?,
            scales: reader.array("scales", &[length])?,
            landmarks: DMatrix::from_row_slice(count, length, &rows.concat()),
        })
    }
}
