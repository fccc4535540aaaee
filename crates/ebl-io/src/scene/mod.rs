//! Scenes: photos, masks and knowledge to a model, and photos to masks, scores and pages.

mod annotations;
mod cache;
mod captions;
mod dataset;
mod describer;
mod evaluation;
mod gallery;
mod knowledge;
mod masks;
mod mentions;
mod model;
mod network;
mod options;
mod palette;
mod photos;
mod prediction;
mod reading;
mod regions;
mod suggestion;
mod tags;

pub(crate) use annotations::is_label_map;
pub use captions::CaptionKnowledge;
pub use dataset::Dataset;
pub use describer::Describer;
pub use evaluation::{Evaluation, evaluate};
pub use knowledge::KnowledgeFile;
pub use masks::{read_labelled_mask, read_mask, write_mask};
pub use model::{BackboneId, SceneModel};
pub use network::BackboneError;
pub use options::{Options, Polygons};
pub use palette::Palette;
pub use photos::{TaggedPhoto, distinct_stems, on_white, read_photo, tagged_photos};
pub use prediction::{Answer, predict};
pub use reading::{Entry, read_dataset};
pub use regions::{RegionRecord, is_region_file, read_regions, write_region_labels};
pub use suggestion::{Suggestions, suggest};
