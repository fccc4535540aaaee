//! Image understanding from few labels plus what people already know.
//!
//! This crate gathers the others. Each can also be depended on alone, as `ebl-<module>`.
//!
//! | you have | start at |
//! |---|---|
//! | a drawing of each symbol, or a few handwritten samples, or both | [`glyph::Trainer`] |
//! | photos sorted by scene, and a list of what each scene may hold | [`scene`] |
//! | feature vectors, and perhaps which features matter for each | [`svm::Svm`] |
//! | regions with features of your own | [`crf::HiddenCrf`] |
//! | files to read, or a model to save | [`io`] |
//!
//! Training and prediction run on rayon's current thread pool, and give the same result on any
//! number of threads. The feature `backbone` adds the pretrained network for scenes.
//!
//! # A recogniser from a folder of drawings
//!
//! ```no_run
//! use std::path::Path;
//!
//! use ebl::glyph::{Class, Glyph, Trainer};
//!
//! let drawings = ebl::io::glyph::read_prototypes(Path::new("drawings"), None)?;
//! let classes: Vec<_> =
//!     drawings.into_iter().map(|(name, drawn)| Class::new(name).with_prototypes(drawn)).collect();
//! let recogniser = Trainer::new().fit(&classes)?;
//! ebl::io::save_model(Path::new("symbols.ebl"), &recogniser)?;
//!
//! let glyph = Glyph::new(&ebl::io::read_image(Path::new("scan.png"))?).ok_or("the scan is blank")?;
//! println!("{}", recogniser.classes()[recogniser.predict(&[glyph])[0].class]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "backbone")]
pub use ebl_backbone as backbone;
pub use {
    ebl_crf as crf, ebl_glyph as glyph, ebl_hough as hough, ebl_io as io, ebl_kernel as kernel,
    ebl_qp as qp, ebl_report as report, ebl_scene as scene, ebl_svm as svm, ebl_synth as synth,
};
