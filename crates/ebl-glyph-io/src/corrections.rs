//! The file of corrections, which the review page and the app save.

use std::path::Path;

use base64::Engine;
use ebl_files::limits;
use ebl_files::names::composed;
use ebl_files::text::read_text;
use ebl_glyph::{Class, Glyph, Recogniser, Trainer};
use ebl_progress::Observer;
use image::DynamicImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;

/// What a person decided about some glyphs.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Corrections {
    /// A class of one sample for each glyph that was given a label.
    pub classes: Vec<Class>,
    /// What was marked as no glyph.
    pub outliers: Vec<Glyph>,
    /// For each of the classes, whether the model had read its sample otherwise.
    were_misread: Vec<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "the corrections that a review page saves")]
struct File<T> {
    corrections: T,
}

/// What a person decided about one box. Only the label and the image are needed to learn from it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Correction {
    /// `None` if it is no glyph. The key must be there, so that a misspelt one does not mean that.
    #[serde(deserialize_with = "Option::deserialize")]
    pub label: Option<String>,
    /// The name of its file or its page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The [identity](ebl_report::glyph::identity) of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// Its x, y, width and height there.
    #[serde(default, rename = "box", skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[u32; 4]>,
    /// What the model had read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// Whether a space stands before it, if the person said so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub space: Option<bool>,
    /// Whether the person made the box.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drawn: bool,
    /// Whether it is a glyph that has no label yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unnamed: bool,
    /// A PNG in a data URL.
    pub image: String,
}

/// Whether a class is a discovered group that nobody has named, such as `#3`.
pub(crate) fn is_group(name: &str) -> bool {
    name.strip_prefix('#').is_some_and(|number| {
        !number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit())
    })
}

/// The image in a data URL.
pub(crate) fn decoded(url: &str) -> Result<DynamicImage, &'static str> {
    let bytes = url
        .strip_prefix("data:image/png;base64,")
        .and_then(|text| base64::engine::general_purpose::STANDARD.decode(text).ok());
    bytes
        .and_then(|bytes| ebl_image::decode(Path::new(""), &bytes).ok())
        .ok_or("its image is no PNG in a data URL")
}

impl Correction {
    pub(crate) fn class(&self) -> Option<String> {
        self.label.as_deref().map(|label| composed(label.trim()))
    }

    /// Its image, unless anything is wrong with it.
    pub(crate) fn checked(&self) -> Result<DynamicImage, &'static str> {
        if self.class().is_some_and(|class| class.is_empty()) {
            Err("its label is empty")
        } else {
            decoded(&self.image)
        }
    }

    pub(crate) fn read_all(path: &Path) -> Result<Vec<Self>, Error> {
        let file: Result<File<Vec<Self>>, _> =
            serde_json::from_str(&read_text(path, limits::DOCUMENT_BYTES)?);
        Ok(file
            .map_err(|error| {
                Error::invalid(path, error).with_hint("corrections are saved from a review page")
            })?
            .corrections)
    }

    /// Refuses what could not be read again.
    pub(crate) fn write_all(path: &Path, corrections: &[Self]) -> Result<(), Error> {
        let bytes = serde_json::to_vec_pretty(&File { corrections })
            .map_err(|error| Error::invalid(path, error))?;
        if bytes.len() as u64 > limits::DOCUMENT_BYTES {
            let error = Error::too_large(
                path,
                "the file's size",
                format!("{} MiB", limits::DOCUMENT_BYTES >> 20),
            );
            return Err(error.with_hint("export, and go on with that model in another folder"));
        }
        Ok(ebl_files::write_atomically(path, &bytes)?)
    }
}

/// Reads corrections. A blank image teaches nothing, and is passed over.
pub fn read_corrections(path: &Path) -> Result<Corrections, Error> {
    Corrections::of(path, &Correction::read_all(path)?)
}

impl Corrections {
    pub(crate) fn of(path: &Path, corrections: &[Correction]) -> Result<Self, Error> {
        let glyphs: Vec<_> = corrections
            .par_iter()
            .map(|correction| {
                correction.checked().map(|image| Glyph::new(&image).map(Glyph::remembering))
            })
            .collect();
        let mut found = Self::default();
        for ((number, correction), glyph) in (1..).zip(corrections).zip(glyphs) {
            let glyph = glyph
                .map_err(|cause| Error::invalid(path, format!("correction {number}: {cause}")))?;
            match (correction.class(), glyph.filter(|_| !correction.unnamed)) {
                (None, glyph) => found.outliers.extend(glyph),
                (Some(_), None) => {}
                (Some(class), Some(glyph)) => {
                    found.were_misread.push(
                        correction.was.as_ref().is_some_and(|was| *was != class && !is_group(was)),
                    );
                    found.classes.push(Class::new(class).with_samples([glyph]));
                }
            }
        }
        Ok(found)
    }
}

/// A model that also knows some classes and corrections, and reads each corrected glyph as it was corrected.
pub(crate) fn updated(
    trainer: &Trainer,
    model: &Recogniser,
    classes: &[Class],
    corrections: &[Corrections],
    observer: Observer,
) -> Result<Recogniser, Error> {
    let classes = Vec::from_iter(
        classes.iter().chain(corrections.iter().flat_map(|file| &file.classes)).cloned(),
    );
    let outliers = Vec::from_iter(corrections.iter().flat_map(|file| &file.outliers).cloned());
    let labelled = corrections.iter().flat_map(|file| file.classes.iter().zip(&file.were_misread));
    let held = Vec::from_iter(labelled.filter_map(|(class, &was_misread)| {
        Some((class.name(), class.samples().first()?, was_misread))
    }));
    trainer
        .update(model, &classes, &outliers, observer)
        .and_then(|model| trainer.hold(model, &held))
        .map_err(Error::of)
}
