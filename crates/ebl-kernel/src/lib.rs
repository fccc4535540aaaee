//! Kernels for support vector machines, their Gram matrices, and kernel-target alignment.
//!
//! Beside the linear, polynomial and RBF kernels there is the *component kernel* of Sun, Wang and
//! DeJong (2006), the dot product over the monomials that take one feature from each of several
//! sets. [`Alignment`] weights such kernels into one.
//!
//! ```
//! use ebl_kernel::{Kernel, Vectors};
//!
//! let points = Vectors::from_dense([[1.0, 2.0, 3.0], [1.0, 0.0, 1.0]])?;
//! let corner = Kernel::component([vec![0, 1], vec![2]]);
//! // (1·1 + 2·0)(3·1)
//! assert_eq!(corner.gram(&points, &points)[1], 3.0);
//! # Ok::<(), ebl_kernel::Error>(())
//! ```

mod alignment;
mod bands;
mod block;
mod kernel;
pub mod numeric;
mod packed;
mod panels;
mod vectors;

pub use alignment::Alignment;
pub use kernel::{Form, Kernel};
pub use packed::Packed;
pub use vectors::{Row, Vectors};

/// Input that no kernel can work with.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The feature at this index is NaN or infinite.
    #[error("feature {0} is not a finite number")]
    NotFinite(u32),
    /// The feature at this index comes twice, or after a later one.
    #[error("feature {0} is repeated or out of order")]
    Unordered(u32),
    /// A parameter is out of its range.
    #[error("{name} must be a finite number, 0 or above, not {value}")]
    #[non_exhaustive]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// The Gram matrix at this index does not have a row and a column for each label.
    #[error("Gram matrix {0} does not have a row and a column for each label")]
    GramSize(usize),
    /// The weights could not be solved for.
    #[error(transparent)]
    Solver(#[from] ebl_qp::Error),
}
