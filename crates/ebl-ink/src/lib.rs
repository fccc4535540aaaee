//! Tells ink from its background, for pages and for single glyphs.
//!
//! [`closing`] estimates the background and [`darkness`] divides by it. [`crossing_stroke`] restores
//! the ink that erasing a ruling would cut. [`find`] does all of that for the image of one glyph.

mod background;
mod bridging;
mod cleaning;
mod crop;
mod extent;
mod isolation;
mod marks;
mod rulings;
mod shades;
mod shading;
mod tones;

pub use background::{closing, darkness};
pub use bridging::crossing_stroke;
pub use crop::Crop;
pub use isolation::{Doubt, Found, find, ink_of, of_cut};
