//! A seeded generator of Gaussian scenes, for testing region labellers.
//!
//! It follows the experiment of Quattoni, Collins and Darrell, "Incorporating Semantic Constraints
//! into a Discriminative Categorization and Labelling Model". Each label has a Gaussian over
//! appearance and another over position, and each region of an image draws its label from those
//! that the image's scene allows. Since the distributions are known, so is the best possible
//! labeller.
//!
//! ```
//! use ebl_synth::Setting;
//!
//! let mut world = Setting::paper().world(7)?;
//! let image = world.sample(2)?;
//! assert!(image.regions.iter().all(|region| world.allowed()[2].contains(&region.label)));
//!
//! let best = world.best_labels(&image.regions, 2)?;
//! let right = image.regions.iter().zip(best).filter(|(region, label)| region.label == *label);
//! assert!(right.count() >= 17);
//! # Ok::<(), ebl_synth::Error>(())
//! ```

mod setting;
mod world;

pub use setting::Setting;
pub use world::{Image, Region, World};

/// Why a setting or a request was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter, named here, is out of its range.
    #[error("{0} must be {1}")]
    Parameter(&'static str, &'static str),
    /// The scene does not exist.
    #[error("scene {0} does not exist")]
    UnknownScene(usize),
    /// A region comes from a world with another number of appearance features.
    #[error("a region has {0} appearance features, and this world has {1}")]
    Dimension(usize, usize),
}
