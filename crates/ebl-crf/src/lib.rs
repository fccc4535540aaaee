//! A hidden conditional random field that names a scene and labels its regions.
//!
//! This is the model of Quattoni, Collins and Darrell, "Incorporating Semantic Constraints into a
//! Discriminative Categorization and Labelling Model". For a scene `y`, region labels `r` and
//! region features `x`,
//!
//! ```text
//! Ψ(y, r, x) = Σⱼ φ(xⱼ)·θ(rⱼ) + Σⱼ θ(y, rⱼ) + Σ₍ⱼ,ₖ₎ θ(y, rⱼ, rₖ)
//! ```
//!
//! where the pairs are the edges of a [`Graph`], by default the minimum spanning tree of the
//! regions' positions. An [`Example`] gives its scene and none, some or all of its region labels,
//! and [`Knowledge`] says which labels each scene allows.
//!
//! ```
//! use ebl_crf::{Example, HiddenCrf, Knowledge, Regions};
//!
//! let knowledge = Knowledge::new([("forest", ["sun", "tree"]), ("street", ["sun", "car"])])?;
//! let [sun, tree, car] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! let places = [[0.5, 0.1], [0.5, 0.9]];
//! let examples = [
//!     Example::new(Regions::new(&[sun, tree], &places)?, 0).with_labels(vec![Some(0), Some(1)])?,
//!     // No region is ever labelled as a car: the scene and the knowledge teach that label.
//!     Example::new(Regions::new(&[sun, car], &places)?, 1),
//! ];
//! let model = HiddenCrf::new(&knowledge).fit(&examples)?;
//!
//! let prediction = model.predict(&Regions::new(&[car, sun], &places)?)?;
//! assert_eq!(prediction.scene_name(), "street");
//! assert_eq!(prediction.label_names()[0], "car");
//! # Ok::<(), ebl_crf::Error>(())
//! ```

mod batch;
mod error;
mod field;
mod graph;
mod knowledge;
mod lanes;
mod marginals;
mod minimise;
mod model;
mod objective;
mod prediction;
mod propagation;
mod regions;
mod semiring;
mod spanning_tree;
#[cfg(test)]
mod specification;
mod train;
mod weights;

pub use error::Error;
pub use graph::Graph;
pub use knowledge::Knowledge;
pub use marginals::Marginals;
pub use minimise::Status;
pub use model::{Evidence, Model};
pub use objective::Constraints;
pub use petgraph;
pub use prediction::Prediction;
pub use regions::{Example, Regions};
pub use train::{HiddenCrf, Observer};
