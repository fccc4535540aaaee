//! What all of `ebl`'s file formats share: safe writes, text, limits, and errors that name their file.
//!
//! Each function touches only the paths that it is given. Whatever is written goes through
//! [`write_atomically`].

mod atomic;
pub mod batches;
mod csv_text;
mod error;
pub mod folders;
pub mod limits;
mod model;
pub mod names;
mod output;
pub mod own_work;
pub mod sheet;
pub mod text;
mod warning;
pub mod xml;

pub use atomic::write_atomically;
pub use csv_text::{csv_of, inert};
pub use error::{Cause, Error, NoTask, TaskError};
pub use model::{ModelFile, load_model, save_model};
pub use output::{Inputs, Output, make_folder};
pub use warning::{Advice, Warning, about};
