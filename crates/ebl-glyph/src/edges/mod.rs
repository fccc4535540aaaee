//! The directions of a glyph's edges: where they are, and where a prototype's explanation says that they belong.
//!
//! Saved models depend on every sum here. Another way to work them out needs another name in their files.

mod description;
mod gradients;
mod template;
#[cfg(test)]
mod tests;

pub(crate) use description::{Descriptor, View};
pub(crate) use gradients::LENGTH;
pub(crate) use template::{LENGTH as TEMPLATE_LENGTH, Template};

/// The name of the gradients in a file: Sobel's, in 8 directions, pooled over 8 × 8 cells.
pub(crate) const GRADIENTS: &str = "gradients-8x8x8";
