//! Scenes: photos, masks and knowledge to a model, and photos to masks, scores and pages.

mod annotations;
mod cache;
mod captions;
mod coverage;
mod dataset;
mod describer;
mod error;
mod evaluation;
mod gallery;
mod knowledge;
mod masks;
mod matching;
mod measurements;
mod mentions;
mod model;
mod network;
mod options;
pub mod painting;
mod palette;
mod photos;
mod prediction;
mod reading;
mod regions;
mod suggestion;
mod tags;
#[cfg(test)]
mod tests;
mod warning;

pub use captions::CaptionKnowledge;
pub use dataset::Dataset;
pub use describer::Describer;
pub use error::{Error, Failure};
pub use evaluation::{Evaluation, evaluate};
pub use knowledge::KnowledgeFile;
pub use warning::Warning;

pub use masks::read_mask;
pub use measurements::Measurements;
pub use model::{BackboneId, SceneModel};
pub use network::BackboneError;
pub use options::{Options, Polygons};
pub use palette::Palette;
pub use photos::{TaggedPhoto, read_photo, tagged_photos};
pub use prediction::{Answer, predict};
pub use reading::{Entry, read_dataset};

pub use suggestion::{Suggestions, suggest};
