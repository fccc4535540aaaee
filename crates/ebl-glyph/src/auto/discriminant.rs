//! Stage two: linear discriminant analysis. Directions in which one subclass's examples vary count for less.

use nalgebra::{Cholesky, DMatrix};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::BATCH;
use super::settings::Settings;
use super::sums::{Mean, Scatter, Subclass};
use crate::scores::{dot, unit};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Discriminant {
    /// The Cholesky factor of the shrunken scatter: each row up to its diagonal.
    pub factor: Vec<f32>,
    /// Each subclass's mean, whitened.
    means: Vec<Vec<f32>>,
    centre: Vec<f32>,
}

/// Each row of a matrix up to its diagonal.
pub(super) fn lower_rows(matrix: &DMatrix<f32>) -> Vec<f32> {
    (0..matrix.nrows()).flat_map(|row| (0..=row).map(move |column| matrix[(row, column)])).collect()
}

impl Discriminant {
    pub(super) fn fit(
        Scatter(scatter): &Scatter,
        Settings { shrinkage, centring, .. }: Settings,
        subclasses: &[Subclass],
    ) -> Self {
        let size = scatter.nrows();
        let identity = DMatrix::identity(size, size);
        let shrunken = scatter / (scatter.trace() / size as f32).max(1e-12) + &identity * shrinkage;
        let factor = shrunken.cholesky().map_or(identity, Cholesky::unpack);
        Self::with_factor(lower_rows(&factor), centring, subclasses)
    }

    pub(super) fn with_factor(factor: Vec<f32>, centring: f32, subclasses: &[Subclass]) -> Self {
        let mut centre = Mean::of(
            &Vec::from_iter(subclasses.iter().map(|subclass| &subclass.features.values)),
            1.0,
        )
        .values;
        centre.iter_mut().for_each(|value| *value *= centring);
        let bare = Self { factor, means: Vec::new(), centre };
        let whitened = |some: &[Subclass]| {
            bare.whitened(&Vec::from_iter(some.iter().map(|subclass| &subclass.features.values)))
        };
        Self { means: subclasses.par_chunks(BATCH).flat_map_iter(whitened).collect(), ..bare }
    }

    /// At most [`BATCH`] vectors, each with length 1.
    pub(super) fn whitened(&self, vectors: &[impl AsRef<[f32]>]) -> Vec<Vec<f32>> {
        let mut rows = vec![[0.0; BATCH]; self.centre.len()];
        for (lane, vector) in vectors.iter().enumerate() {
            for ((row, value), centre) in rows.iter_mut().zip(vector.as_ref()).zip(&self.centre) {
                row[lane] = value - centre;
            }
        }
        Arch::new().dispatch(Solve(&self.factor, &mut rows));
        (0..vectors.len()).map(|lane| unit(rows.iter().map(|row| row[lane]).collect())).collect()
    }

    /// For each whitened vector, one less its cosine to each subclass.
    pub(super) fn distances(&self, whitened: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let mut distances = vec![Vec::with_capacity(self.means.len()); whitened.len()];
        // The means of a whole script fill the caches, so each is read once for all the vectors.
        for mean in &self.means {
            distances
                .iter_mut()
                .zip(whitened)
                .for_each(|(all, vector)| all.push((1.0 - dot(mean, vector)).max(1e-4)));
        }
        distances
    }
}

/// Forward substitution, in place, for vectors that lie side by side.
struct Solve<'a>(&'a [f32], &'a mut [[f32; BATCH]]);

impl WithSimd for Solve<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self(factor, rows) = self;
        for row in 0..rows.len() {
            let (line, mut rest) = (&factor[row * (row + 1) / 2..][..=row], rows[row]);
            for (weight, solved) in line.iter().zip(&rows[..row]) {
                for lane in 0..BATCH {
                    rest[lane] -= weight * solved[lane];
                }
            }
            rows[row] = rest.map(|value| value / line[row]);
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DVector;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn sums_and_distances_are_those_of_the_textbook_formulas() {
        for seed in 0..8 {
            let (mut random, size) = (rand_chacha::ChaCha8Rng::seed_from_u64(seed), 70);
            let vectors = Vec::from_iter(
                (0..12).map(|_| Vec::from_iter((0..size).map(|_| random.random::<f32>()))),
            );
            let (mut subclass, mut scatter) =
                (Subclass::default(), Scatter(DMatrix::zeros(size, size)));
            vectors.chunks(4).for_each(|group| scatter.add(&subclass.features.absorb(group, 1.0)));

            let column = |vector: &[f32]| DVector::from_column_slice(vector);
            let mean = |vectors: &[Vec<f32>]| {
                vectors.iter().map(|vector| column(vector)).sum::<DVector<f32>>()
                    / vectors.len() as f32
            };
            let mut plain = DMatrix::zeros(size, size);
            for (index, vector) in vectors.iter().enumerate() {
                let own = mean(&vectors[index / 4 * 4..][..4]);
                let [within, between] = [column(vector) - &own, own - mean(&vectors)];
                plain +=
                    0.25 * (&within * within.transpose() + 3.0 * &between * between.transpose());
            }
            let Settings { shrinkage, centring, .. } = Settings::DEFAULT;
            let inverse = (&plain * size as f32 / plain.trace()
                + DMatrix::identity(size, size) * shrinkage)
                .try_inverse()
                .unwrap();
            let [a, b] = [column(&vectors[0]), mean(&vectors)]
                .map(|vector| vector - centring * mean(&vectors));
            let cosine = a.dot(&(&inverse * &b))
                / (a.dot(&(&inverse * &a)) * b.dot(&(&inverse * &b))).sqrt();
            let discriminant = Discriminant::fit(&scatter, Settings::DEFAULT, &[subclass]);
            let found = discriminant.distances(&discriminant.whitened(&vectors[..1]));
            assert!((found[0][0] - (1.0 - cosine)).abs() < 1e-4);
        }
    }
}
