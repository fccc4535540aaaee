//! DINOv2 features of a photo, computed on the CPU.
//!
//! A photo of any size and aspect ratio goes in. A grid of patch features and one feature of the
//! whole photo come out: the last hidden state of DINOv2 (Oquab et al. 2023), from weights in the
//! layout of Hugging Face's `transformers`. Only [`Files::download`] uses the network.
//!
//! ```no_run
//! use ebl_backbone::{Backbone, Files};
//!
//! let files = Files::download("facebook/dinov2-small", ebl_progress::UNOBSERVED)?;
//! let backbone = Backbone::load(&files)?;
//! let features = backbone.features(&image::RgbImage::new(320, 213), 384)?;
//! assert_eq!((features.columns, features.rows, features.whole.len()), (24, 16, 384));
//! # Ok::<(), ebl_backbone::Error>(())
//! ```

mod activation;
mod backbone;
mod config;
mod embedding;
mod environment;
mod error;
mod files;
mod hub;
mod layer;
mod preprocessor;
mod repository;
mod tensors;

pub use backbone::{Backbone, Features};
pub use error::Error;
pub use files::Files;
