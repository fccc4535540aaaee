//! The file that the review page saves.

use std::path::Path;

use base64::Engine;
use ebl_files::limits;
use ebl_files::names::composed;
use ebl_files::text::read_text;
use ebl_glyph::{Class, Glyph};
use serde::Deserialize;

use crate::Error;

/// What a person decided about some glyphs.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Corrections {
    /// A class of one sample for each glyph that was given a label.
    pub classes: Vec<Class>,
    /// What was marked as no glyph.
    pub outliers: Vec<Glyph>,
}

#[derive(Deserialize)]
#[serde(expecting = "the corrections that a review page saves")]
struct File {
    corrections: Vec<Correction>,
}

#[derive(Deserialize)]
struct Correction {
    /// It must be there, so that a misspelt key does not mean "no glyph".
    #[serde(deserialize_with = "Option::deserialize")]
    label: Option<String>,
    image: String,
}

/// Reads corrections. A blank image teaches nothing, and is passed over.
pub fn read_corrections(path: &Path) -> Result<Corrections, Error> {
    let file: File =
        serde_json::from_str(&read_text(path, limits::DOCUMENT_BYTES)?).map_err(|error| {
            Error::invalid(path, error).with_hint("corrections are saved from a review page")
        })?;
    let mut found = Corrections::default();
    for (number, Correction { label, image }) in (1..).zip(file.corrections) {
        let fault = |cause: &str| Error::invalid(path, format!("correction {number}: {cause}"));
        let bytes = image
            .strip_prefix("data:image/png;base64,")
            .and_then(|text| base64::engine::general_purpose::STANDARD.decode(text).ok());
        let image = bytes.and_then(|bytes| ebl_image::decode(path, &bytes).ok());
        let glyph = Glyph::new(&image.ok_or_else(|| fault("its image is no PNG in a data URL"))?);
        match label.as_deref().map(str::trim) {
            None => found.outliers.extend(glyph),
            Some("") => return Err(fault("its label is empty")),
            Some(label) => found
                .classes
                .extend(glyph.map(|glyph| Class::new(composed(label)).with_samples([glyph]))),
        }
    }
    Ok(found)
}
