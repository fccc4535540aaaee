//! The inverse of a positive definite matrix, at the speed of matrix products.

use nalgebra::{DMatrix, RealField};

/// nalgebra's own works a column at a time, which is quick only while the matrix stays in the cache.
const DIRECT: usize = 512;

/// By halves, through the Schur complement. `None` if the matrix is not positive definite.
pub(super) fn inverse<T: RealField + Copy>(matrix: DMatrix<T>) -> Option<DMatrix<T>> {
    by_halves(matrix, DIRECT)
}

/// Reads only the lower triangle.
fn by_halves<T: RealField + Copy>(matrix: DMatrix<T>, direct: usize) -> Option<DMatrix<T>> {
    if matrix.nrows() <= direct {
        return Some(matrix.cholesky()?.inverse());
    }
    let (half, rest) = (matrix.nrows() / 2, matrix.nrows() - matrix.nrows() / 2);
    let (first, below) = (
        by_halves(matrix.view((0, 0), (half, half)).into(), direct)?,
        matrix.view((half, 0), (rest, half)).into_owned(),
    );
    let mixed = &below * &first;
    let second =
        by_halves(matrix.view((half, half), (rest, rest)) - &mixed * below.transpose(), direct)?;
    let (across, mut whole) = (-(&second * &mixed), matrix);
    whole.view_mut((0, 0), (half, half)).copy_from(&(first - mixed.transpose() * &across));
    whole.view_mut((half, 0), (rest, half)).copy_from(&across);
    whole.view_mut((0, half), (half, rest)).copy_from(&across.transpose());
    whole.view_mut((half, half), (rest, rest)).copy_from(&second);
    Some(whole)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::canvas::tests::seeded(32))]

        #[test]
        fn the_inverse_by_halves_is_the_plain_one(size in 1..14_usize, values in prop::collection::vec(-1.0..1.0_f64, 196)) {
            let root = DMatrix::from_column_slice(size, size, &values[..size * size]);
            let matrix = &root * root.transpose() + DMatrix::identity(size, size);
            prop_assert!((by_halves(matrix.lower_triangle(), 2).unwrap() - matrix.try_inverse().unwrap()).amax() < 1e-9);
        }
    }
}
