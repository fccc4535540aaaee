//! Tables: LIBSVM text, CSV and ARFF to an SVM, and rows to answers and scores.

mod arff;
mod classifier;
mod csv;
mod dataset;
mod encoding;
mod error;
mod evaluation;
mod exchange;
mod grid;
mod header;
mod layout;
mod libsvm;
mod numbers;
mod options;
mod rows;
mod schema;
mod survey;
#[cfg(test)]
mod tests;
mod warning;

pub use classifier::{Classifier, Prediction};
pub use dataset::{Dataset, read_dataset};
pub use error::{Error, Failure};
pub use evaluation::{Evaluation, evaluate};
pub use exchange::{export, import};
pub use options::Options;
pub use rows::Table;
pub use schema::Schema;
pub use warning::Warning;
