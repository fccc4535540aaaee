//! Tables: CSV, spreadsheets, ARFF and LIBSVM text to an SVM, and rows to answers and scores.

mod amounts;
mod arff;
mod categories;
mod classifier;
mod column;
mod csv;
mod dataset;
mod dates;
mod encoding;
mod error;
mod evaluation;
mod exchange;
mod grid;
mod header;
mod labels;
mod layout;
mod libsvm;
mod matching;
mod numbers;
mod options;
mod preparation;
mod profile;
mod rows;
mod schema;
mod spreadsheet;
mod survey;
mod target;
#[cfg(test)]
mod tests;
mod warning;

pub use classifier::{Classifier, Prediction};
pub use dataset::{Dataset, read_dataset};
pub use error::{Error, Failure};
pub use evaluation::{Evaluation, evaluate, evaluate_with};
pub use exchange::{export, import};
pub use options::Options;
pub use rows::Table;
pub use schema::Schema;
pub use warning::Warning;
