//! What a page says, in the formats that archives exchange.

mod alto;
mod element;
mod hocr;
mod page;

use std::path::{Path, PathBuf};

use ebl_files::own_work::write_marked;
use ebl_page::Bounds;

use crate::pages::label;
use crate::{Error, ReadPage, Warning};

const SOFTWARE: &str = "ebl";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A format for lines, words and glyphs, with their boxes and confidences.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OcrFormat {
    /// hOCR 1.2.
    Hocr,
    /// ALTO 4.
    Alto,
    /// PAGE XML of 2019, which holds one page.
    Page,
}

/// A page as these formats see it.
#[derive(Debug, Clone, PartialEq)]
pub struct OcrPage {
    name: String,
    size: [u32; 2],
    /// Nothing, or one block of lines, each of words, each of glyphs.
    blocks: Vec<Part>,
}

/// A block, a line, a word or a glyph.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Part {
    text: String,
    bounds: Bounds,
    confidence: f64,
    parts: Vec<Part>,
}

impl Part {
    pub(crate) fn glyph(label: &str, bounds: Bounds, confidence: f64) -> Self {
        Self {
            text: label.to_owned(),
            bounds,
            confidence: confidence.clamp(0.0, 1.0),
            parts: Vec::new(),
        }
    }

    /// `None` if there are no parts.
    fn of(parts: Vec<Self>, separator: &str) -> Option<Self> {
        Some(Self {
            text: Vec::from_iter(parts.iter().map(|part| part.text.as_str())).join(separator),
            bounds: Bounds::around(parts.iter().map(|part| part.bounds))?,
            confidence: parts.iter().map(|part| part.confidence).product(),
            parts,
        })
    }
}

/// Each of some parts with its identifier, which goes on from that of what holds them.
fn numbered<'a>(parts: &'a [Part], holder: &'a str) -> impl Iterator<Item = (String, &'a Part)> {
    (1..).zip(parts).map(move |(number, part): (u32, _)| (format!("{holder}_{number}"), part))
}

impl OcrPage {
    /// From the glyphs of each line, and whether a space stands before each.
    pub(crate) fn new(
        name: String,
        size: [u32; 2],
        lines: impl Iterator<Item = Vec<(Part, bool)>>,
    ) -> Self {
        let line = |glyphs: Vec<(Part, bool)>| {
            let words = glyphs.chunk_by(|_, next| !next.1).filter_map(|word| {
                Part::of(word.iter().map(|glyph| glyph.0.clone()).collect(), "")
            });
            Part::of(words.collect(), " ")
        };
        Self {
            name,
            size,
            blocks: Part::of(lines.filter_map(line).collect(), "\n").into_iter().collect(),
        }
    }
}

impl ReadPage<'_> {
    /// With `?` for a foreign glyph or, if asked, any outlier. An empty cell parts two words.
    pub fn ocr(&self, marks_outliers: bool) -> OcrPage {
        let line = |entries: &Vec<ebl_glyph::Entry>| {
            let glyph = |(index, entry): (usize, &ebl_glyph::Entry)| {
                let prediction = entry.prediction.as_ref()?;
                let confidence = if prediction.is_withheld(marks_outliers) {
                    0.0
                } else {
                    prediction.probability()
                };
                let follows_space = entry.follows_space
                    || entries[..index].last().is_some_and(|before| before.prediction.is_none());
                Some((
                    Part::glyph(label(entry, marks_outliers)?, entry.mark.bounds, confidence),
                    follows_space,
                ))
            };
            entries.iter().enumerate().filter_map(glyph).collect()
        };
        OcrPage::new(
            self.name.display().to_string(),
            [self.photo.width(), self.photo.height()],
            self.lines.iter().map(line),
        )
    }
}

impl OcrFormat {
    /// Fails now if one document cannot hold so many pages.
    pub fn check_holds(self, pages: usize) -> Result<(), Error> {
        if self == Self::Page && pages > 1 {
            let hint = "write a file for each page to a folder";
            return Err(Error::misuse(format!("PAGE XML holds one page, and these are {pages}"))
                .with_hint(hint)
                .with_settings(&["out"]));
        }
        Ok(())
    }

    /// One document of these pages.
    pub fn document(self, pages: &[OcrPage]) -> Result<String, Error> {
        self.check_holds(pages.len())?;
        let root = match (self, pages.first()) {
            (_, None) => return Err(Error::misuse("there is no page to write")),
            (Self::Hocr, _) => hocr::document(pages),
            (Self::Alto, _) => alto::document(pages),
            (Self::Page, Some(only)) => page::document(only),
        };
        Ok(format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}{root}",
            if self == Self::Hocr { "<!DOCTYPE html>\n" } else { "" }
        ))
    }

    /// The file of a page in a folder.
    pub fn file(self, folder: &Path, stem: &str) -> PathBuf {
        let ending = match self {
            Self::Hocr => "hocr",
            Self::Alto => "alto.xml",
            Self::Page => "page.xml",
        };
        folder.join(format!("{stem}.{ending}"))
    }

    /// Writes one page to a file. One that a user has made or corrected stays as it is, and the warning says so.
    pub fn save(self, file: &Path, page: OcrPage) -> Result<Option<Warning>, Error> {
        file.parent().map(ebl_files::make_folder).transpose()?;
        Ok(write_marked(file, self.document(&[page])?.as_bytes())?.map(Warning::Files))
    }
}
