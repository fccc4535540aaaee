//! Every file format that `ebl` reads and writes, and the workflows from files to results.
//!
//! [`glyph`], [`scene`] and [`table`] each have a `read_dataset`, whose data set fits a model, and
//! an `evaluate`. What a user should hear comes back as [`Warning`]s.
//!
//! Each function touches only the paths that it is given, and each [`Error`] names the path and
//! the cause. Whatever is written goes through [`write_atomically`].

mod atomic;
mod batches;
mod deprecated;
mod error;
mod folders;
pub mod glyph;
pub mod limits;
mod model;
mod names;
mod own_work;
mod picture;
mod properties;
pub mod scene;
mod sheet;
pub mod table;
mod text;
mod tiff;
mod warning;
mod xml;

pub use atomic::{check_writable, write_atomically};
pub use error::{Cause, Error};
pub use folders::{ClassFolder, class_folders, images_under};
pub use model::{Model, ModelFile, load_model, save_model};
pub use own_work::{check_output, check_outputs, write_keeping_edits};
pub use picture::read_image;
pub use warning::Warning;
