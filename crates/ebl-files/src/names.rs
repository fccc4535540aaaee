//! Names that people type in one place and file systems spell in another.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The composed form (NFC), in which all names are compared; macOS saves them decomposed.
pub fn composed(name: impl AsRef<OsStr>) -> String {
    name.as_ref().to_string_lossy().nfc().collect()
}

/// A hint with the known name nearest to a wrong one; empty if none is near.
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest
        .filter(|name| likeness(name) >= 0.4)
        .map(|name| format!("did you mean {name:?}?"))
        .unwrap_or_default()
}

/// Names for a message: the first few, and how many more there are.
pub fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    let shown = names[..names.len().min(SHOWN)].join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

/// As [`listed`], with each name in quotes.
pub fn quoted(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("{name:?}")))
}

/// What is left of a name when slips of case, of width and of a last full stop are taken out.
pub fn folded(name: &str) -> String {
    name.nfkc().collect::<String>().trim_end_matches('.').to_lowercase()
}

/// How many files have each ending, as in `2 .pdf, 1 .heic`.
pub fn kinds(files: &[PathBuf]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for file in files {
        let kind = file.extension().map(|ending| format!(".{}", ending.display()).to_lowercase());
        *counts.entry(kind.unwrap_or("without an ending".to_owned())).or_default() += 1;
    }
    listed(counts.iter().map(|(kind, count)| format!("{count} {kind}")))
}

/// As [`listed`], for paths.
pub fn paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> String {
    listed(paths.into_iter().map(|path| path.display()))
}

/// A file's name without its ending, composed.
pub fn stem(path: &Path) -> String {
    composed(path.file_stem().unwrap_or_default())
}

/// The stem of a path that another system may have written.
pub fn stem_of(name: &str) -> String {
    stem(Path::new(name.rsplit(['/', '\\']).next().unwrap_or(name)))
}

/// As [`listed`], after their number.
pub fn counted(names: &[String]) -> String {
    format!("{} ({})", names.len(), listed(names))
}

/// The class that a file's name stands for: `U+002E` for a full stop, and `U+017F_U+0069` for two characters.
pub fn spelt_out(name: &str) -> String {
    let character = |point: &str| {
        let digits = point
            .strip_prefix(['U', 'u'])?
            .strip_prefix('+')
            .filter(|digits| (4..=6).contains(&digits.len()) && !digits.starts_with('+'))?;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    };
    composed(name.split('_').map(character).collect::<Option<String>>().as_deref().unwrap_or(name))
}

/// A name for a class's folder that every file system takes, and that [`spelt_out`] turns back. `has_twin` if another
/// folder would differ from it only in case.
pub fn folder_name(class: &str, has_twin: bool) -> String {
    let device = class
        .split('.')
        .next()
        .unwrap_or(class)
        .trim_end_matches(|digit: char| digit.is_ascii_digit());
    let is_unsafe = class.starts_with(['.', ' '])
        || class.ends_with(['.', ' '])
        || class.contains(|letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter))
        || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device.to_lowercase().as_str())
        || spelt_out(class) != class;
    match is_unsafe || has_twin {
        true => Vec::from_iter(class.chars().map(|letter| format!("U+{:04X}", u32::from(letter))))
            .join("_"),
        false => class.to_owned(),
    }
}
