//! Glyphs: samples and prototypes to a recogniser, and images to answers, scores and pages.

mod class_list;
mod corrections;
mod cutting;
mod dataset;
mod evaluation;
mod font;
mod idx;
mod images;
mod options;
mod pages;
mod pile;
mod prediction;
mod prototypes;
mod strangers;
mod svg;
mod transcript;

pub use class_list::read_classes;
pub use corrections::{Corrections, read_corrections};
pub use cutting::{Cut, cut_pages};
pub use dataset::{Dataset, read_dataset};
pub use evaluation::{Evaluation, evaluate};
pub use images::Images;
pub use options::Options;
pub use pages::{ReadPage, adapt_to_pages, read_pages};
pub use pile::Training;
pub use prediction::explain;
pub use prototypes::read_prototypes;
pub use strangers::{Strangers, check_knows_strangers};

crate::model::persisted!(ebl_glyph::Recogniser);

/// A class name as it is compared with the names of files: in composed Unicode form.
pub fn class_name(typed: &str) -> String {
    crate::names::composed(typed)
}
