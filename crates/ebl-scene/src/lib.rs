//! Names the scene of a photo and labels its regions, from few masks or none.
//!
//! A photo is cut into regions, which a [`Description`] holds with their features. An [`Example`]
//! adds the photo's scene and, if it has a [`Mask`], its regions' labels. A [`Labeller`] learns a
//! [`Model`] from examples and from the [`Knowledge`] of which labels each scene allows.
//!
//! ```
//! use ebl_scene::{Description, Example, Knowledge, Labeller};
//! use image::{Rgb, RgbImage};
//!
//! let knowledge = Knowledge::new([("field", ["sky", "grass"]), ("desert", ["sky", "sand"])])?;
//! let [sky, grass, sand] = [[120, 170, 250], [40, 150, 50], [220, 190, 120]].map(Rgb);
//! let photo = |ground, horizon| RgbImage::from_fn(64, 48, |_, y| if y < horizon { sky } else { ground });
//!
//! // No mask at all: sky is what the two scenes share.
//! let field = Description::of_photo(&photo(grass, 20))?;
//! let desert = Description::of_photo(&photo(sand, 28))?;
//! let model = Labeller::new(&knowledge).fit(&[Example::new(&field, 0), Example::new(&desert, 1)])?;
//!
//! let new = photo(sand, 16);
//! let regions = Description::of_photo(&new)?;
//! let prediction = model.predict(&regions)?;
//! let mask = regions.mask(&new, prediction.labels())?;
//! assert_eq!(knowledge.scenes()[prediction.scene()], "desert");
//! assert_eq!(mask.label(30, 5).map(|label| &*knowledge.labels()[label]), Some("sky"));
//! assert_eq!(mask.label(30, 40).map(|label| &*knowledge.labels()[label]), Some("sand"));
//! # Ok::<(), ebl_scene::Error>(())
//! ```

mod auto;
mod canvas;
mod description;
mod descriptor;
mod error;
mod example;
mod labeller;
mod mask;
mod model;
mod painting;
mod paper;
mod patches;
mod review;
mod scaler;
mod segmentation;
mod slic;
mod texture;

pub use description::{Description, Detail, Source};
pub use ebl_crf::{Knowledge, Status};
pub use error::Error;
pub use example::Example;
pub use labeller::{Labeller, Method};
pub use mask::Mask;
pub use model::{Model, Prediction};
pub use patches::Patches;
pub use review::{Conflict, Review};
