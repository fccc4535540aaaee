//! The one way in for images, whether they come as files or as arrays.
//!
//! [`in_8_bits`] and [`from_samples`] share one rule for bit depth, and [`on_white`] is the one for
//! transparency. A [`Raster`] keeps the samples as they were measured, for a [`Scale`] that is learnt. The feature `files`, which is on by default, adds the decoders,
//! and `pdf` the pages of PDF files.

#[cfg(feature = "files")]
mod bands;
#[cfg(feature = "files")]
mod decoding;
mod depth;
#[cfg(feature = "files")]
pub mod folders;
#[cfg(feature = "files")]
mod geotiff;
#[cfg(feature = "files")]
mod indices;
#[cfg(feature = "pdf")]
mod pdf;
mod raster;
mod scale;
#[cfg(feature = "files")]
mod stack;
#[cfg(feature = "files")]
mod tiff;

pub use depth::{SampleError, SampleType, from_samples, in_8_bits, on_white};
#[cfg(feature = "pdf")]
pub use pdf::Pdf;
pub use raster::{Georeference, Raster};
pub use scale::{Scale, ScaleError, Scaled};
#[cfg(feature = "files")]
pub use {
    self::tiff::later_pages,
    decoding::{check_pixels, decode, is_animated, png_of, read_image, read_page},
    indices::read_indices,
    stack::{Stack, tiff_of_pages},
};
