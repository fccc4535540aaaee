//! Recognises handwritten glyphs from a few samples and a drawing of each.
//!
//! Describe each [`Class`] by its samples, its [`Prototype`]s or both, and a [`Trainer`] makes a
//! [`Recogniser`]. The default [`Method`] needs no samples at all; the others are those of Sun, Wang
//! and DeJong (2006).
//!
//! ```
//! use ebl_glyph::{Class, Glyph, Prototype, Trainer};
//!
//! let ell = Prototype::new([vec![[0.0, 0.0], [0.0, 9.0], [6.0, 9.0]]])?;
//! let tee = Prototype::new([vec![[0.0, 0.0], [8.0, 0.0]], vec![[4.0, 0.0], [4.0, 9.0]]])?;
//! let classes = [Class::new("L").with_prototypes([ell]), Class::new("T").with_prototypes([tee])];
//! let recogniser = Trainer::new().fit(&classes)?;
//!
//! let scrawl = ebl_hough::draw(&[vec![[22.0, 8.0], [15.0, 50.0], [48.0, 47.0]]], 64, 4.0);
//! let glyph = Glyph::new(&scrawl.into()).expect("the image is not blank");
//! assert_eq!(recogniser.predict(&[glyph])[0].class_name(), "L");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod auto;
mod cascade;
mod class;
mod doubt;
mod edges;
mod error;
mod examples;
pub mod experiment;
mod explanation;
mod frame;
mod glyph;
mod miscuts;
mod page;
mod paper;
mod plan;
mod prediction;
mod prototypes;
mod recogniser;
mod renaming;
mod review;
mod saved;
mod scores;
mod sizes;
mod stored;
mod synthesis;
mod trainer;
mod unlabelled;
mod update;

pub use class::Class;
pub use ebl_hough::{Explainer, Point, Prototype};
pub use ebl_kernel::Alignment;
pub use error::Error;
pub use explanation::{Explanation, Reading};
pub use glyph::{Glyph, trace};
pub use page::Entry;
pub use paper::{Contrast, Feature, Shape};
pub use plan::{Method, Part};
pub use prediction::Prediction;
pub use recogniser::Recogniser;
pub use review::{Fit, Review};
pub use trainer::Trainer;
pub use unlabelled::SelfTrained;

pub use page::{Cell, CutPage, Discovery, Group, Label, Sorted, Table, Token};
