//! Cuts a photographed page or form into its glyphs, in reading order.
//!
//! It takes out uneven light, the table round the page, rulings and printed boxes, and finds the
//! lines of a page that lies askew. Glyphs must stand apart: joined-up writing is not cut.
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

mod background;
mod boxes;
mod cells;
mod components;
mod cutter;
mod erasing;
mod error;
mod geometry;
mod joining;
mod lattice;
mod lines;
mod mark;
mod rulings;
mod sheet;

pub use cutter::Cutter;
pub use error::Error;
pub use geometry::Order;
pub use mark::{Bounds, Mark};
