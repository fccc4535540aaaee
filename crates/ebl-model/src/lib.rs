//! The format of `ebl`'s saved models: a header with a checksum, then named metadata and named
//! arrays in the safetensors layout.
//!
//! A model says what to save by [`Persist`]. It saves every setting that its answers depend on, and
//! the name of each algorithm, so that a better default never changes them. A reader passes over
//! names that it does not know, and refuses an algorithm that it does not know. A file of format 1
//! is first turned into these names.
//!
//! ```
//! use ebl_model::{Error, Persist, Reader, Writer};
//!
//! struct Line(Vec<f32>);
//!
//! impl Persist for Line {
//!     const KIND: &'static str = "line";
//!     fn write(&self, writer: &mut Writer) {
//!         writer.array("slopes", &[self.0.len()], &self.0);
//!     }
//!     fn read(reader: &Reader) -> Result<Self, Error> {
//!         Ok(Self(reader.array("slopes", &[2])?))
//!     }
//! }
//!
//! let bytes = ebl_model::to_bytes(&Line(vec![0.5, 2.0]))?;
//! assert_eq!(ebl_model::from_bytes::<Line>(&bytes)?.0, [0.5, 2.0]);
//! assert!(ebl_model::from_bytes::<Line>(&ebl_model::to_bytes(&Line(vec![0.5]))?).is_err());
//! # Ok::<(), Error>(())
//! ```

mod container;
mod element;
mod error;
mod format1;
mod header;
mod reader;
mod writer;

pub use container::{
    Persist, SAMPLES, add_samples, from_bytes, inspect, samples_to_bytes, to_bytes,
};
pub use element::Element;
pub use error::Error;
pub use reader::Reader;
pub use writer::Writer;
