//! Names that people type in one place and file systems spell in another.

use std::ffi::OsStr;

use unicode_normalization::UnicodeNormalization;

/// The composed form (NFC), in which all names are compared; macOS saves them decomposed.
pub(crate) fn composed(name: impl AsRef<OsStr>) -> String {
    name.as_ref().to_string_lossy().nfc().collect()
}

/// A hint with the known name nearest to a wrong one.
pub(crate) fn did_you_mean<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let wrong = wrong.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(nearest) >= 0.4).then(|| format!("did you mean {nearest:?}?"))
}
