//! Image understanding from few labels plus what people already know.
//!
//! This crate gathers the others. Each can also be depended on alone, as `ebl-<module>`; those
//! under [`io`] are `ebl-glyph-io`, `ebl-scene-io` and `ebl-table`.
//!
//! | you have | in files, start at | in memory, start at |
//! |---|---|---|
//! | a drawing of each symbol, or a few handwritten samples, or both | [`io::glyph`] | [`glyph::Trainer`] |
//! | a photographed page or form | [`io::glyph`] | [`glyph::Recogniser::read_page`], [`page::Cutter`] |
//! | photos sorted by scene, and a list of what each scene may hold | [`io::scene`] | [`scene::Trainer`] |
//! | feature vectors, and perhaps which features matter for each | [`io::table`] | [`svm::Svm`] |
//! | a front end in which a person labels while the model learns | [`io::glyph::labelling`], [`io::scene::painting`] | |
//! | regions with features of your own | [`io::scene`] | [`crf::HiddenCrf`] |
//!
//! Every task reads the same way: `read_dataset`, `fit`, `evaluate`. The `ebl` command does no more.
//! The examples run at the top of the repository.
//!
//! # Glyphs
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! use ebl::glyph::{Glyph, Trainer};
//! use ebl::io::glyph::{Options, evaluate, read_dataset};
//!
//! let options = Options::new().prototypes("fixtures/digits/prototypes").classes(["3", "5", "8"]);
//! let model = read_dataset("fixtures/digits/train", &options)?.fit(&Trainer::new())?;
//! let evaluation = evaluate(&model, "fixtures/digits/test", &options)?;
//! assert!(evaluation.scores.error() <= 0.05, "{evaluation}");
//!
//! let image = ebl::io::read_image("fixtures/digits/test/5/01.png".as_ref())?;
//! let glyph = Glyph::new(&image).ok_or("the image is blank")?;
//! assert_eq!(model.predict(&[glyph])[0].class_name(), "5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Scenes
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! use ebl::io::scene::{Options, evaluate, read_dataset, read_photo};
//! use ebl::scene::Trainer;
//!
//! let options = Options::new().masks("fixtures/scenes/masks");
//! let data = read_dataset("fixtures/scenes/train", "fixtures/scenes/knowledge.toml", &options)?;
//! let saved = data.fit(&Trainer::new())?;
//! let evaluation = evaluate(&saved, "fixtures/scenes/test", &options)?;
//! assert!(evaluation.scores.accuracy() > Some(0.95), "{evaluation}");
//!
//! let photo = read_photo("fixtures/scenes/test/beach/beach-08.jpg".as_ref())?;
//! let found = saved.model.label(&photo, None)?.ok_or("the photo is blank")?;
//! assert_eq!(found.prediction.scene_name(), "beach");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Tables
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! use ebl::io::table::{Classifier, Options, evaluate, read_dataset};
//! use ebl::svm::{Kernel, Svm};
//!
//! let options = Options::new().explanations("fixtures/tables/explanations.csv");
//! let data = read_dataset("fixtures/tables/train.csv", &options)?;
//! let model = data.fit(&Svm::new(Kernel::linear()).confidence(10.0))?;
//! let evaluation = evaluate(&model, "fixtures/tables/test.csv")?;
//! assert!(evaluation.scores.error() < 0.1, "{evaluation}");
//!
//! assert_eq!(Classifier::from_bytes(&model.to_bytes()?)?, model);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Progress, warnings and files
//!
//! One closure observes all long work, and can cancel it. Nothing here prints: a data set and an
//! evaluation hold their task's warnings, such as [`io::glyph::Warning`].
//! [`io::save_model`] and [`io::load_model`] use the command's model files.
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! use std::ops::ControlFlow::{Break, Continue};
//!
//! use ebl::io::glyph::{Options, read_dataset};
//!
//! let bar = |stage: &str, done: usize, total: usize| {
//!     eprintln!("{stage}: {done} of {total}");
//!     if stage == "reading samples" { Continue(()) } else { Break(()) }
//! };
//! let data = read_dataset("fixtures/digits/train", &Options::new().observer(&bar))?;
//! let error = data.fit(&ebl::glyph::Trainer::new()).unwrap_err();
//! assert!(matches!(error.cause(), ebl::io::Cause::Cancelled));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Training and prediction run on rayon's current thread pool, and give the same result on any
//! number of threads. The feature `backbone` adds the pretrained network for scenes.

#[cfg(feature = "backbone")]
pub use ebl_backbone as backbone;
pub use {
    ebl_crf as crf, ebl_embedding as embedding, ebl_glyph as glyph, ebl_hough as hough,
    ebl_image as image, ebl_kernel as kernel, ebl_metrics as metrics, ebl_model as model,
    ebl_page as page, ebl_progress as progress, ebl_qp as qp, ebl_report as report,
    ebl_scene as scene, ebl_svm as svm, ebl_synth as synth,
};

/// Files, and the workflows from files to results. Each task has its own `Error` and `Warning`.
pub mod io {
    pub use ebl_files::make_folder;
    pub use ebl_files::names::composed;
    pub use ebl_files::{
        Advice, Cause, Error, ModelFile, Output, TaskError, Warning, csv_of, inert, limits,
        load_model, save_model, write_atomically,
    };
    pub use ebl_image::read_image;
    pub use {ebl_glyph_io as glyph, ebl_scene_io as scene, ebl_table as table};
}
