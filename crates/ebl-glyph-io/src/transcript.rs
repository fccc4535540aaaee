//! What a page says: a line of labels for each of its lines.

use std::path::Path;

use ebl_files::limits;
use ebl_files::names::composed;
use ebl_files::text::read_text;
use ebl_page::Mark;
use image::GrayImage;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;

/// Stands for an empty cell.
pub(crate) const EMPTY: &str = "_";
/// Stands for a glyph that has no label.
pub(crate) const OUTLIER: &str = "?";

pub(crate) struct Line {
    /// In the file, from 1.
    pub number: usize,
    pub labels: Vec<String>,
}

/// The lines that have a label. If no line has a space or a tab, each character is a label.
pub(crate) fn read(path: &Path) -> Result<Vec<Line>, Error> {
    let text = composed(read_text(path, limits::DOCUMENT_BYTES)?);
    let is_spaced = text.lines().any(|line| line.split_whitespace().nth(1).is_some());
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let labels: Vec<String> = match is_spaced {
            true => line.split_whitespace().map(String::from).collect(),
            false => line.trim().graphemes(true).map(String::from).collect(),
        };
        let is_no_folder = |label: &&String| {
            label.starts_with('.')
                || label.contains(['/', '\\'])
                || label.contains(char::is_control)
        };
        if let Some(label) = labels.iter().find(is_no_folder) {
            let error = Error::invalid(path, format!("the label {label:?} cannot name a folder"))
                .at_line(number);
            return Err(error.with_hint("call it by a word, such as dot or slash"));
        }
        if labels.iter().any(|label| label != EMPTY) {
            lines.push(Line { number, labels });
        }
    }
    Ok(lines)
}

impl Line {
    /// The labels that stand for glyphs.
    pub(crate) fn written(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().map(String::as_str).filter(|&label| label != EMPTY)
    }

    /// Whether it has a label for each glyph, and its empty cells, if it marks any, in their places.
    pub(crate) fn fits(&self, marks: &[Mark]) -> bool {
        let images = || marks.iter().map(|mark| mark.image.as_ref());
        let are_in_place = || {
            images()
                .zip(&self.labels)
                .all(|(image, label): (Option<&GrayImage>, _)| image.is_none() == (label == EMPTY))
        };
        let marks_empty_cells =
            self.written().count() < self.labels.len() && images().any(|image| image.is_none());
        images().flatten().count() == self.written().count()
            && (!marks_empty_cells || are_in_place())
    }
}
