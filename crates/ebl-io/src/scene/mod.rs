//! The files of the scene labeller: knowledge, masks, regions, captions, models and backbones.

mod cache;
mod captions;
mod describer;
mod knowledge;
mod masks;
mod mentions;
mod model;
mod network;
mod palette;
mod photos;
mod regions;

pub use captions::CaptionKnowledge;
pub use describer::Describer;
pub use knowledge::KnowledgeFile;
pub use masks::{read_mask, write_mask};
pub use model::{BackboneId, SceneModel};
pub use network::BackboneError;
pub use palette::Palette;
pub use photos::{TaggedPhoto, distinct_stems, read_photo, tagged_photos};
pub use regions::{RegionRecord, is_region_file, read_regions, write_region_labels};
