//! All that training keeps: the mean features of each way of writing, and the scatter about those means.
//!
//! Both can be added to (Chan, Golub and LeVeque 1979), so an update gives what training afresh would.

use nalgebra::{DMatrix, DMatrixViewMut};
use rayon::prelude::*;

use crate::edges::Template;

/// Columns of the scatter that one thread works on.
const BLOCK: usize = 64;

/// How real samples differ counts this many times as much as how the copies of one do.
const REAL: f32 = 3.0;

/// A weighted mean of vectors.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Mean {
    pub weight: f32,
    pub values: Vec<f32>,
}

impl Mean {
    /// Of some vectors that share this weight.
    pub(crate) fn of(vectors: &[impl AsRef<[f32]>], weight: f32) -> Self {
        let mut values = vec![0.0; vectors.first().map_or(0, |first| first.as_ref().len())];
        for vector in vectors {
            values
                .iter_mut()
                .zip(vector.as_ref())
                .for_each(|(mean, value)| *mean += value / vectors.len() as f32);
        }
        Self { weight, values }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.values.resize(other.values.len(), 0.0);
        self.weight += other.weight;
        let share = other.weight / self.weight;
        self.values
            .iter_mut()
            .zip(&other.values)
            .for_each(|(mean, value)| *mean += share * (value - *mean));
    }

    /// Adds vectors that share this weight. Gives the deviations whose outer products the scatter gains.
    pub(super) fn absorb(&mut self, vectors: &[Vec<f32>], weight: f32) -> Vec<Vec<f32>> {
        let group = Self::of(vectors, weight);
        let deviation = |vector: &Vec<f32>, weight: f32| {
            Vec::from_iter(
                vector
                    .iter()
                    .zip(&group.values)
                    .map(|(value, mean)| weight.sqrt() * (value - mean)),
            )
        };
        let within = vectors
            .iter()
            .filter(|_| vectors.len() > 1)
            .map(|vector| deviation(vector, weight / vectors.len() as f32));
        let between = (self.weight > 0.0)
            .then(|| deviation(&self.values, REAL * self.weight * weight / (self.weight + weight)));
        let deviations = within.chain(between).collect();
        self.add(&group);
        deviations
    }
}

/// One way to write a class, or a mark that is no glyph.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Subclass {
    pub class: Option<usize>,
    /// An index into the class's prototypes.
    pub prototype: Option<usize>,
    pub features: Mean,
    /// The edges of its examples, moved to where any prototype explains them.
    pub template: Mean,
}

impl Subclass {
    /// Its template as it is compared and saved.
    pub(super) fn rounded(&self) -> Template {
        Template::rounded(&self.template.values)
    }
}

/// The sum of outer products of deviations. Only its lower triangle counts.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Scatter(pub DMatrix<f32>);

impl Scatter {
    pub(super) fn add(&mut self, deviations: &[Vec<f32>]) {
        let size = self.0.nrows();
        let columns = DMatrix::from_vec(size, deviations.len(), deviations.concat());
        self.0.as_mut_slice().par_chunks_mut(BLOCK * size).enumerate().for_each(
            |(block, values)| {
                let (first, width) = (BLOCK * block, values.len() / size);
                let mut lower = DMatrixViewMut::from_slice(values, size, width);
                lower.rows_range_mut(first..).gemm(
                    1.0,
                    &columns.rows_range(first..),
                    &columns.rows(first, width).transpose(),
                    1.0,
                );
            },
        );
        self.0.fill_upper_triangle(0.0, 1);
    }
}
