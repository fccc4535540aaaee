//! Kernel-target alignment (Cristianini et al. 2002), and the weights that maximise it.

use ebl_qp::{Matrix, Solver, Variable};

use crate::Error;

/// The cosine between a Gram matrix and the matrix yyᵀ of the labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alignment {
    /// Of the matrices as they are, as Sun, Wang and DeJong (2006) use it.
    Uncentred,
    /// With the mean feature vector and the mean label removed (Cortes, Mohri and Rostamizadeh 2012).
    Centred,
}

impl Alignment {
    /// The alignment of one Gram matrix with two classes; 0 if either matrix is zero.
    pub fn of(self, gram: &[f32], labels: &[bool]) -> Result<f64, Error> {
        let (direction, _) = self.direction(gram, labels.len()).ok_or(Error::GramSize(0))?;
        Ok(dot(&direction, &self.target(labels)))
    }

    /// Weights, each 0 or above, whose sum of the Gram matrices has the greatest alignment.
    /// They are all 0 if no matrix aligns positively.
    ///
    /// Takes O(m²n²) time for m matrices of n rows.
    pub fn weights(self, grams: &[impl AsRef<[f32]>], labels: &[bool]) -> Result<Vec<f64>, Error> {
        let direction = |(index, gram): (usize, &[f32])| {
            self.direction(gram, labels.len()).ok_or(Error::GramSize(index))
        };
        let directions: Vec<_> =
            grams.iter().map(AsRef::as_ref).enumerate().map(direction).collect::<Result<_, _>>()?;
        // The best direction is that of the target's projection on the cone of the matrices.
        let target = self.target(labels);
        let variables: Vec<_> =
            directions.iter().map(|(unit, _)| Variable::weight(dot(unit, &target))).collect();
        let cosines =
            directions.iter().flat_map(|(a, _)| directions.iter().map(|(b, _)| dot(a, b) as f32));
        let mut cosines = Matrix::new(grams.len(), cosines.collect())?;
        let solution =
            Solver::new().tolerance(1e-6).max_steps(1_000_000).solve(&mut cosines, &variables)?;
        let unscaled =
            |(weight, (_, norm)): (&f64, &(_, f64))| if *norm > 0.0 { weight / norm } else { 0.0 };
        Ok(solution.coefficients().iter().zip(&directions).map(unscaled).collect())
    }

    fn target(self, labels: &[bool]) -> Vec<f64> {
        let outer: Vec<_> = labels
            .iter()
            .flat_map(|a| labels.iter().map(move |b| if a == b { 1.0 } else { -1.0 }))
            .collect();
        self.direction(&outer, labels.len()).unwrap_or_default().0
    }

    /// The lower triangle, scaled so that dot products are cosines of whole matrices; and the norm.
    fn direction(self, gram: &[f32], size: usize) -> Option<(Vec<f64>, f64)> {
        (size.checked_mul(size)? == gram.len()).then_some(())?;
        let share = if self == Self::Centred { 1.0 / size as f64 } else { 0.0 };
        let rows = || gram.chunks(size.max(1));
        let means: Vec<f64> =
            rows().map(|row| share * row.iter().copied().map(f64::from).sum::<f64>()).collect();
        let mean = share * means.iter().sum::<f64>();
        let mut entries = Vec::with_capacity(size * (size + 1) / 2);
        for (i, row) in rows().enumerate() {
            let centred = |j: usize| f64::from(row[j]) - means[i] - means[j] + mean;
            entries
                .extend((0..i).map(|j| std::f64::consts::SQRT_2 * centred(j)).chain([centred(i)]));
        }
        // What centring leaves of a constant matrix is rounding, not a direction.
        let norm = Some(dot(&entries, &entries).sqrt())
            .filter(|norm| *norm > 1e-6 * mean.abs() * size as f64);
        entries.iter_mut().for_each(|entry| *entry = norm.map_or(0.0, |norm| *entry / norm));
        Some((entries, norm.unwrap_or(0.0)))
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
