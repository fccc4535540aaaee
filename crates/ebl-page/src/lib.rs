//! Cuts a photographed page or form into its glyphs, in reading order.
//!
//! It takes out uneven light, the table round the page, rulings and printed boxes, and finds the lines and columns
//! of a page that lies askew. [`Cutter::cut`] takes glyphs that stand apart. For those that are close or touch,
//! [`Cutter::propose`] gives every way to cut each [`Line`], and a recogniser scores them.
//!
//! ```
//! use image::{GrayImage, Luma};
//!
//! // Two lines of three rings.
//! let photo = GrayImage::from_fn(300, 200, |x, y| {
//!     let radius = ((x % 100) as f32 - 50.0).hypot((y % 100) as f32 - 50.0);
//!     Luma([if (18.0..21.0).contains(&radius) { 40 } else { 220 }])
//! });
//! let lines = ebl_page::Cutter::new().cut(&photo.into())?;
//! assert_eq!(Vec::from_iter(lines.iter().map(Vec::len)), [3, 3]);
//! assert_eq!(lines[1][2].bounds.x, 230);
//! # Ok::<(), ebl_page::Error>(())
//! ```

mod alignment;
mod background;
mod boxes;
mod candidates;
mod cells;
mod columns;
mod components;
mod cutter;
mod decoding;
mod dots;
mod erasing;
mod error;
mod geometry;
mod lattice;
mod line;
mod lines;
mod mark;
mod pieces;
mod rulings;
mod rungs;
mod sheet;
mod table;
mod underlines;

pub use alignment::{Aligned, Alignment, Script, Ways};
pub use candidates::Candidate;
pub use cutter::Cutter;
pub use error::Error;
pub use geometry::{Order, quantile};
pub use line::{Choice, Line};
pub use mark::{Bounds, Mark};

pub use table::{Table, TableCell};
