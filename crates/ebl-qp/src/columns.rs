use crate::Error;

/// A symmetric, positive semi-definite matrix H, read a few columns at a time.
///
/// Each round of the solver calls [`prepare`](Self::prepare) once, and then reads only the columns
/// that it named there. All indices are below [`size`](Self::size).
pub trait Columns {
    /// The number of rows, and of columns.
    fn size(&self) -> usize;

    /// `H[index, index]`.
    fn diagonal(&self, index: usize) -> f64;

    /// Announces the columns that are read next, so that they can be computed together.
    fn prepare(&mut self, _columns: &[usize]) {}

    /// Sets `out[k]` to `H[rows[k], column]`.
    fn gather(&self, column: usize, rows: &[usize], out: &mut [f32]);

    /// Adds to `out` each listed column times its factor.
    fn add_columns(&self, terms: &[(usize, f64)], out: &mut [f64]);
}

/// A matrix that is held whole.
#[derive(Debug, Clone)]
pub struct Matrix {
    size: usize,
    entries: Vec<f32>,
}

impl Matrix {
    /// A symmetric matrix from its `size` × `size` entries.
    pub fn new(size: usize, entries: Vec<f32>) -> Result<Self, Error> {
        let expected = size.saturating_mul(size);
        if entries.len() != expected {
            return Err(Error::Size { expected, found: entries.len() });
        }
        if entries.iter().any(|entry| !entry.is_finite()) {
            return Err(Error::NotFinite);
        }
        Ok(Self { size, entries })
    }

    fn column(&self, index: usize) -> &[f32] {
        &self.entries[index * self.size..][..self.size]
    }
}

impl Columns for Matrix {
    fn size(&self) -> usize {
        self.size
    }

    fn diagonal(&self, index: usize) -> f64 {
        self.column(index)[index].into()
    }

    fn gather(&self, column: usize, rows: &[usize], out: &mut [f32]) {
        let column = self.column(column);
        out.iter_mut().zip(rows).for_each(|(out, &row)| *out = column[row]);
    }

    fn add_columns(&self, terms: &[(usize, f64)], out: &mut [f64]) {
        for &(column, factor) in terms {
            for (out, &entry) in out.iter_mut().zip(self.column(column)) {
                *out += factor * f64::from(entry);
            }
        }
    }
}
