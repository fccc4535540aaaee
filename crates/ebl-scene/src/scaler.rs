use ebl_model::{Error, Reader, Writer};
use nalgebra::DMatrix;

/// Standardises features.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scaler {
    /// Each feature's mean and the inverse of its deviation.
    entries: Vec<[f32; 2]>,
    /// No standardised value is larger, so one wild feature cannot outvote the rest or overflow.
    max_deviations: f32,
}

impl Scaler {
    /// Takes matrices with a column for each sample. A constant feature becomes zero.
    pub(crate) fn fit(matrices: &[&DMatrix<f32>]) -> Self {
        let dimension = matrices[0].nrows();
        let samples =
            || matrices.iter().flat_map(|matrix| matrix.as_slice().chunks_exact(dimension));
        let (origin, count) = (matrices[0].column(0), samples().count() as f64);
        // Sums about the first sample do not cancel when a feature's mean dwarfs its spread.
        let mut sums = vec![[0.0f64; 2]; dimension];
        for sample in samples() {
            for ((sum, &value), &origin) in sums.iter_mut().zip(sample).zip(origin.as_slice()) {
                let value = f64::from(value) - f64::from(origin);
                *sum = [sum[0] + value, sum[1] + value * value];
            }
        }
        let entry = |(sum, &origin): (&[f64; 2], &f32)| {
            let mean = f64::from(origin) + sum[0] / count;
            let deviation = (sum[1] / count - (sum[0] / count).powi(2)).sqrt();
            [
                mean as f32,
                if deviation > 1e-30 + 1e-7 * mean.abs() { deviation.recip() as f32 } else { 0.0 },
            ]
        };
        Self {
            entries: sums.iter().zip(origin.as_slice()).map(entry).collect(),
            max_deviations: 10.0,
        }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.array("scaler", &[self.dimension(), 2], self.entries.as_flattened());
        writer.value("scaler.max_deviations", &self.max_deviations);
    }

    pub(crate) fn read(reader: &Reader) -> Result<Self, Error> {
        let [dimension, _] = reader.shape("scaler")?;
        let entries = reader.array("scaler", &[dimension, 2])?.as_chunks().0.to_vec();
        let scaler = Self { entries, max_deviations: reader.value("scaler.max_deviations")? };
        reader.check("scaler", scaler.is_sound()).map(|()| scaler)
    }

    pub(crate) fn dimension(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn is_sound(&self) -> bool {
        (0.0..=1000.0).contains(&self.max_deviations)
            && self.entries.iter().all(|[mean, scale]| mean.abs() < 1e16 && scale.is_finite())
    }

    pub(crate) fn standardise<'a>(&'a self, sample: &'a [f32]) -> impl Iterator<Item = f32> + 'a {
        let scaled = |(value, [mean, scale]): (&f32, &[f32; 2])| (value - mean) * scale;
        sample
            .iter()
            .zip(&self.entries)
            .map(scaled)
            .map(|value| value.clamp(-self.max_deviations, self.max_deviations))
    }

    /// The standardised columns, each with a last feature of one.
    pub(crate) fn design(&self, samples: &DMatrix<f32>) -> DMatrix<f32> {
        let mut values = Vec::with_capacity(samples.len() + samples.ncols());
        for sample in samples.as_slice().chunks_exact(self.dimension()) {
            values.extend(self.standardise(sample));
            values.push(1.0);
        }
        DMatrix::from_vec(self.dimension() + 1, samples.ncols(), values)
    }
}

/// A matrix's columns as slices.
pub(crate) fn columns(matrix: &DMatrix<f32>) -> Vec<&[f32]> {
    matrix.as_slice().chunks_exact(matrix.nrows()).collect()
}
