//! What a page says: a line of labels for each of its lines.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use ebl_files::limits;
use ebl_files::names::{composed, folder_name, spelt_out};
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

/// The folder for each label that stands for a glyph.
pub(crate) fn folders<'a>(lines: &'a [Line], existing: &[String]) -> HashMap<&'a str, String> {
    let labels = HashSet::<&str>::from_iter(
        lines.iter().flat_map(Line::written).filter(|&label| label != OUTLIER),
    );
    let mut cases = HashMap::<_, HashSet<_>>::new();
    for class in labels.iter().copied().chain(existing.iter().map(String::as_str)).map(spelt_out) {
        cases.entry(class.to_lowercase()).or_default().insert(class);
    }
    let folder = |label: &'a str| {
        let class = spelt_out(label);
        let own = existing.iter().find(|folder| spelt_out(folder) == class).cloned();
        let is_taken = existing.iter().any(|folder| folder.to_lowercase() == class.to_lowercase());
        let has_twin = cases[&class.to_lowercase()].len() > 1;
        (
            label,
            own.unwrap_or_else(|| {
                folder_name(&class, has_twin && (is_taken || class != class.to_lowercase()))
            }),
        )
    };
    labels.into_iter().map(folder).collect()
}
