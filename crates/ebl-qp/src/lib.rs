//! The convex quadratic programs behind `ebl`: the dual of the explanation-augmented SVM, which is
//! the plain SVM when it has no explanations, and non-negative weights.
//!
//! They share one form, in which each [`Variable`] brings its own p and bounds:
//!
//! ```text
//! minimise ½ zᵀHz − pᵀz   subject to   lower ≤ z ≤ upper,   Σ (margin variables) = 0
//!
//! variable      z      its vector, of which H holds the dot products   p      bounds
//! margin        αᵢyᵢ   φ(xᵢ)                                           yᵢ     0 ≤ αᵢ ≤ C
//! explanation   βᵢ     φ(xᵢ) − φ(vᵢ)                                   0      |βᵢ| ≤ Q
//! weight        μᵢ     any                                             gain   0 ≤ μᵢ
//! ```
//!
//! The [`Solver`] sees H only through [`Columns`], so H may be computed on demand. As a
//! [`Descent`] it runs under argmin's executor. Given the vectors themselves, it
//! [needs no H](Solver::solve_linear).
//!
//! ```
//! use ebl_qp::{Matrix, Solver, Status, Variable};
//!
//! // The points 1 and −1 on a line, with the linear kernel.
//! let mut gram = Matrix::new(2, vec![1.0, -1.0, -1.0, 1.0])?;
//! let variables = [Variable::margin(true, 10.0), Variable::margin(false, 10.0)];
//! let solution = Solver::new().solve(&mut gram, &variables)?;
//! assert_eq!(solution.status(), Status::Converged);
//! assert_eq!(solution.coefficients(), [0.5, -0.5]);
//! # Ok::<(), ebl_qp::Error>(())
//! ```

mod columns;
mod descent;
mod linear;
mod solution;
mod solver;
mod subproblem;
mod variable;
mod working_set;

pub use argmin;
pub use columns::{Columns, Matrix};
pub use descent::{Descent, Observer, UNOBSERVED};
pub use solution::{Solution, Status};
pub use solver::Solver;
pub use variable::Variable;

/// A problem that is not well stated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two things that must be of one size are not.
    #[error("expected {expected} values, found {found}")]
    #[non_exhaustive]
    Size {
        /// The size that the matrix calls for.
        expected: usize,
        /// The size given.
        found: usize,
    },
    /// The variable at this index has a negative or NaN limit, or a gain that is not finite.
    #[error("variable {0} has a negative limit, or a value that is not a number")]
    Variable(usize),
    /// The tolerance is not above zero.
    #[error("the tolerance must be above 0, not {0}")]
    Tolerance(f64),
    /// The matrix holds NaN or ∞, or its products overflow.
    #[error("the matrix holds values that are too large or not numbers")]
    NotFinite,
    /// The observer ended the solve.
    #[error("the work was cancelled")]
    Cancelled,
}
