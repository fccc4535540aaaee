//! A small convolutional network that turns the ink of a glyph into a vector, in which two writings of one
//! character lie close together.
//!
//! It learnt from a synthetic hand and from fonts, and has seen no scanned image. Its weights are part of the
//! crate, and `xtask/embedding` has the recipe and the credits.
//!
//! ```
//! use ebl_embedding::{Frame, Network};
//! use image::GrayImage;
//!
//! let drawn = |is_ink: fn(u32, u32) -> bool| {
//!     Frame::of_ink(&GrayImage::from_fn(30, 30, |x, y| [255 * u8::from(is_ink(x, y))].into()))
//! };
//! let frames = [drawn(|x, y| x < 2 || y > 27), drawn(|x, y| x < 4 || y > 25), drawn(|x, y| x == y)];
//! let vectors = Network::shipped().embed(&frames);
//! let cosine = |other: usize| vectors[0].iter().zip(&vectors[other]).map(|(a, b)| a * b).sum::<f32>();
//! assert!(cosine(1) > cosine(2) + 0.3);
//! ```

mod frame;
mod layer;
mod network;
mod product;
#[cfg(test)]
mod tests;
mod winograd;

pub use frame::Frame;
pub use network::{Error, Network};
