//! Glyphs: samples and prototypes to a recogniser, and images to answers, scores and pages.

mod class_list;
mod corrections;
mod cuts;
mod cutting;
mod dataset;
mod error;
mod evaluation;
mod font;
mod idx;
mod images;
mod misfits;
mod options;
mod outliers;
mod pages;
mod prediction;
mod properties;
mod prototypes;
mod svg;
mod transcript;
mod unlabelled;
mod warning;

pub use class_list::read_classes;
pub use corrections::{Corrections, read_corrections};
pub use cutting::{Cut, cut_pages};
pub use dataset::{Dataset, read_dataset};
pub use error::{Error, Failure};
pub use evaluation::{Evaluation, evaluate};
pub use images::Images;
pub use options::Options;
pub use outliers::{Outliers, check_detects_outliers};
pub use pages::{ReadPage, adapt_to_pages, read_pages};
pub use prediction::explain;
pub use properties::properties;
pub use prototypes::read_prototypes;
pub use unlabelled::Training;
pub use warning::Warning;
