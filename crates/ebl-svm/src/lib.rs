//! A support vector machine that also learns from explanations (Sun, Wang and DeJong 2006).
//!
//! An explanation says which features of a sample matter. The machine is asked to give the sample
//! the same decision with all its other features set to zero, and the *confidence* Q says how
//! firmly. Without explanations, or with Q = 0, it is LIBSVM's C-SVC: one machine for each pair of
//! classes. Whatever is not set is chosen by cross-validation.
//!
//! ```
//! use ebl_svm::{Kernel, Samples, Status, Svm, Vectors};
//!
//! // The second feature tells the classes apart by accident.
//! let points = Vectors::from_dense([[1.0, 4.0], [-1.0, -4.0]])?;
//! let masks = Vectors::from_dense([[1.0, 0.0], [1.0, 0.0]])?;
//! let samples = Samples::new(points, vec![0, 1])?.with_explanations(masks)?;
//! let model = Svm::new(Kernel::linear()).cost(10.0).confidence(10.0).fit(&samples)?;
//! assert_eq!(model.status(), Status::Converged);
//!
//! let misleading = Vectors::from_dense([[1.0, -4.0]])?;
//! assert_eq!(model.predict(&misleading)[0].class, 0);
//! # Ok::<(), ebl_svm::Error>(())
//! ```

mod cache;
mod error;
mod groups;
mod held_out;
mod input;
mod linear;
mod model;
mod pairs;
mod probability;
mod samples;
mod saved;
mod scaling;
mod search;
mod svm;
mod training;
mod voting;

pub use ebl_kernel::{Kernel, Row, Vectors};
pub use ebl_qp::Status;
pub use error::Error;
pub use held_out::HeldOut;
pub use model::{Model, Prediction};
pub use probability::couple;
pub use samples::Samples;
pub use svm::Svm;
