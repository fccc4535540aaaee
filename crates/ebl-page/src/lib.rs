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

mod blots;
mod boxes;
mod cells;
mod closing;
mod cutter;
mod erasing;
mod joining;
mod lattice;
mod lines;
mod paper;
mod rulings;
mod sheet;

pub use closing::closing;
pub use cutter::{Cutter, Order};
use image::GrayImage;

/// x to the right, then y downwards.
type Point = [f32; 2];

/// A glyph on a page, or a cell of a grid.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Its ink alone, upright and dark on white; `None` for an empty cell.
    pub image: Option<GrayImage>,
    /// Where that ink lies, or else the cell.
    pub bounds: Bounds,
}

/// A box in the photo's own pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

/// Why a photo could not be cut.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cells were asked for, and there are none.
    #[error("no grid or printed boxes were found")]
    NoGrid,
    /// There are this many separate blots of ink, which is past the limit.
    #[error("{0} blots of ink are past the limit of {limit}: is this a page of glyphs?", limit = Cutter::MAX_BLOTS)]
    TooManyBlots(usize),
}

/// The value below which this share of them lie; 0 if there are none.
fn quantile<T: Copy + PartialOrd + Default>(values: impl IntoIterator<Item = T>, share: f32) -> T {
    let mut values = Vec::from_iter(values);
    let Some(last) = values.len().checked_sub(1) else { return T::default() };
    let order = |a: &T, b: &T| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
    *values.select_nth_unstable_by((share * last as f32).round() as usize, order).1
}

/// The least and the greatest coordinates of some points.
fn extent(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    points.into_iter().fold([[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}
