//! Every file format that `ebl` reads and writes.
//!
//! Each function touches only the path that it is given, and each [`Error`] names that path and
//! the cause. Whatever is written goes through [`write_atomically`].

mod atomic;
mod error;
mod folders;
pub mod glyph;
pub mod limits;
mod model;
mod names;
mod picture;
pub mod scene;
mod sheet;
pub mod table;
mod text;

pub use atomic::{check_writable, write_atomically};
pub use error::{Cause, Error};
pub use folders::{ClassFolder, class_folders, images_under};
pub use model::{Model, ModelFile, load_model, save_model};
pub use picture::read_image;
