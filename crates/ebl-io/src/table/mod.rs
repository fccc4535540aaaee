//! Tables: LIBSVM text and CSV to an SVM, and rows to answers and scores.

mod classifier;
mod csv;
mod dataset;
mod evaluation;
mod header;
mod layout;
mod libsvm;
mod numbers;
mod options;
mod rows;

pub use classifier::{Classifier, Prediction};
pub use dataset::{Dataset, read_dataset};
pub use evaluation::{Evaluation, evaluate};
pub use options::Options;
pub use rows::{Schema, Table};
