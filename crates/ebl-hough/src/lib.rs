//! Strokes, and the explanation of an image by the strokes of a prototype (Sun, Wang and DeJong 2006).
//!
//! A [`Prototype`] says how a symbol is drawn. Given the [`Ink`] of an image that should show the
//! symbol, it gives an [`Explanation`]: where each stroke lies, which pixels it accounts for, and
//! which strokes are missing. Without a prototype, [`find_strokes`] finds the straight strokes of
//! any image, and [`Explainer::Hough`] explains by those.
//!
//! In every image here, ink is bright and paper is 0. Pixel centres have whole coordinates.
//!
//! ```
//! use ebl_hough::{Ink, Prototype, draw};
//!
//! let letter_e = Prototype::new([
//!     vec![[6.0, 0.0], [0.0, 0.0], [0.0, 10.0], [6.0, 10.0]],
//!     vec![[0.0, 5.0], [6.0, 5.0]],
//! ])?;
//! let no_bar = draw(&[vec![[30.0, 5.0], [11.0, 6.0], [10.0, 35.0], [29.0, 34.0]]], 40, 2.5);
//!
//! let ink = Ink::new(&no_bar);
//! let explanation = letter_e.explain(&ink);
//! assert_eq!(explanation.missing_strokes(), [1]);
//! # Ok::<(), ebl_hough::Error>(())
//! ```

mod draw;
mod elasticity;
mod explanation;
mod extract;
mod fit;
mod geometry;
mod ink;
mod matching;
mod plain;
mod prototype;
mod rectangle;
mod thinning;
mod trace;
mod vote;

pub use draw::draw;
pub use elasticity::Elasticity;
pub use explanation::{Explainer, Explanation};
pub use extract::find_strokes;
pub use ink::Ink;
pub use prototype::Prototype;
pub use rectangle::Rectangle;

/// x to the right, then y downwards.
pub type Point = [f32; 2];

/// Why strokes do not make a prototype.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no strokes, or they all lie on one point.
    #[error("the drawing has no strokes of any length")]
    Empty,
    /// A coordinate is NaN, infinite or beyond ±10⁹.
    #[error("a coordinate is not a number between −10⁹ and 10⁹")]
    Coordinate,
    /// There are this many strokes, which is past the limit.
    #[error("{0} strokes are past the limit of {limit}", limit = Prototype::MAX_STROKES)]
    TooManyStrokes(usize),
    /// A setting of an [`Elasticity`] is out of its range.
    #[error("a setting of the elastic matching is out of its range")]
    Elasticity,
}
