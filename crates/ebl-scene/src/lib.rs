//! Names the scene of a photo and labels its regions, from few masks or none.
//!
//! A photo is cut into regions, which a [`Description`] holds with their features. An [`Example`]
//! adds the photo's scene and, if it has a [`Mask`], its regions' labels; or its tags. A [`Trainer`] learns a
//! [`Model`] from examples and from the [`Knowledge`] of which labels each scene allows.
//!
//! ```
//! use ebl_scene::{Description, Example, Knowledge, Trainer};
//! use image::{Rgb, RgbImage};
//!
//! let knowledge = Knowledge::new([("field", ["sky", "grass"]), ("desert", ["sky", "sand"])])?;
//! let [sky, grass, sand] = [[120, 170, 250], [40, 150, 50], [220, 190, 120]].map(Rgb);
//! let photo = |ground, horizon| RgbImage::from_fn(64, 48, |_, y| if y < horizon { sky } else { ground });
//!
//! // No mask at all: sky is what the two scenes share.
//! let field = Description::of_photo(&photo(grass, 20))?;
//! let desert = Description::of_photo(&photo(sand, 28))?;
//! let model = Trainer::new().fit(&knowledge, &[Example::new(&field, 0), Example::new(&desert, 1)])?;
//!
//! let found = model.label(&photo(sand, 16), None)?.expect("the photo is not blank");
//! assert_eq!(found.prediction.scene_name(), "desert");
//! assert_eq!(found.mask.label(30, 5), knowledge.label("sky"));
//! assert_eq!(found.mask.label(30, 40), knowledge.label("sand"));
//! # Ok::<(), ebl_scene::Error>(())
//! ```

mod auto;
mod canvas;
mod description;
mod descriptor;
mod error;
mod evaluation;
mod example;
pub mod experiment;
mod feature_kind;
mod histogram;
mod mask;
mod method;
mod model;
mod moments;
mod painting;
mod paper;
mod patches;
mod photo;
mod pixels;
mod prediction;
mod review;
mod saved;
mod scaler;
mod segmentation;
mod slic;
mod suggestion;
mod texture;
mod thinning;
mod trainer;

pub use canvas::is_blank;
pub use description::{Description, Detail};
pub use ebl_crf::{Constraints, Knowledge, Status};
pub use ebl_pixel::Object;
pub use error::Error;
pub use evaluation::{Outcome, Scores};
pub use example::Example;
pub use feature_kind::FeatureKind;
pub use mask::Mask;
pub use method::Method;
pub use model::Model;
pub use patches::Patches;
pub use photo::Photo;
pub use pixels::Fidelity;
pub use prediction::{Labelling, Prediction};
pub use review::{Conflict, Review};
pub use suggestion::{Digest, Suggestion, suggest};
pub use trainer::Trainer;
