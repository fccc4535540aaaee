//! A text file that names classes.

use std::collections::HashSet;
use std::path::Path;

use ebl_files::limits;
use ebl_files::names::spelt_out;
use ebl_files::text::read_text;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;

/// Reads one name from each line. A file of a single line is cut at commas, semicolons and blanks,
/// or without any into characters. One comma or semicolon that stands by itself among other names, as in `0 1 . , -`, is a name too.
/// A name that comes again is passed over.
pub fn read_classes(path: &Path) -> Result<Vec<String>, Error> {
    let text = read_text(path, limits::DOCUMENT_BYTES)?;
    let is_separator = |letter: char| letter.is_whitespace() || ",;".contains(letter);
    let names: Vec<_> =
        match Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()))[..] {
            [] => return Err(Error::invalid(path, "the file names no class")),
            [line] if line.contains(is_separator) => {
                let words = Vec::from_iter(line.split_whitespace());
                let is_name = |word: &&str| {
                    !word.contains(is_separator)
                        || word.len() == 1 && line.matches(word).count() == 1
                };
                if words.len() > 3 && words.iter().all(is_name) {
                    words
                } else {
                    line.split(is_separator).filter(|name| !name.is_empty()).collect()
                }
            }
            [line] => line.graphemes(true).collect(),
            ref lines => lines.to_vec(),
        };
    let mut seen = HashSet::new();
    Ok(names.into_iter().map(spelt_out).filter(|name| seen.insert(name.clone())).collect())
}
