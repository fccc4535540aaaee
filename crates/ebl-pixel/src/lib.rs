//! Labels each pixel of an image of any size, depth and bands from a few scribbles, and lists the things found.
//!
//! A pixel's [features](Image) come from a Gaussian pyramid. A small network scores its labels, and then neighbours inform each other
//! by mean field. Nothing depends on what lies far away, so a large image goes through in tiles, and a mosaic gets the labels of its parts.

mod classifier;
mod features;
mod field;
mod grid;
mod inputs;
mod network;
mod objects;
mod plane;
mod pyramid;
mod sampling;
#[cfg(test)]
mod tests;
mod training;

pub use classifier::{Classifier, Labels, Request};
pub use features::Image;
pub use grid::Grid;
pub use objects::{Object, objects};
pub use sampling::Example;
pub use training::Effort;

/// Stands for a pixel without a label.
pub const NONE: u16 = u16::MAX;
