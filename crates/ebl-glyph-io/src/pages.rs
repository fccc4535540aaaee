//! Photographed pages to what they say.

use std::path::Path;

use ebl_glyph::{Entry, Glyph, Recogniser, SelfTrained, Trainer};
use ebl_page::Cutter;
use ebl_progress::{Observer, Stage};
use image::DynamicImage;

use crate::transcript::{EMPTY, OUTLIER};
use crate::{Error, Images, Warning};

/// Marks of no class are worth a warning if there is one to so many glyphs.
const STRAYS: usize = 30;

/// A page, and what was read from it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReadPage<'a> {
    /// As [`Images::name`] gives it.
    pub name: &'a Path,
    /// The photo, turned as its file says.
    pub photo: DynamicImage,
    /// The entries of each line.
    pub lines: Vec<Vec<Entry>>,
}

/// Reads each image as a page. One that cannot be read gives an error, and the others still follow.
pub fn read_pages<'a>(
    recogniser: &'a Recogniser,
    images: &'a Images,
    cutter: Cutter,
    observer: Observer<'a>,
) -> impl Iterator<Item = Result<ReadPage<'a>, Error>> {
    let stage = Stage::new(observer, "reading pages", images.len());
    (0..images.len()).map(move |index| {
        let (name, photo) = (images.name(index), images.image(index)?);
        let lines =
            recogniser.read_page(&photo, &cutter).map_err(|error| Error::task(name, error))?;
        stage.advance(1)?;
        Ok(ReadPage { name, photo, lines })
    })
}

/// The recogniser, having learnt those glyphs of the pages of which it is sure. Pages that cannot be
/// read are left for [`read_pages`] to report.
pub fn adapt_to_pages(
    trainer: &Trainer,
    recogniser: &Recogniser,
    images: &Images,
    cutter: Cutter,
    observer: Observer,
) -> Result<SelfTrained, Error> {
    let entries = read_pages(recogniser, images, cutter, observer)
        .flatten()
        .flat_map(|page| page.lines)
        .flatten();
    let glyphs = Vec::from_iter(entries.filter_map(|entry| Glyph::of_mark(&entry.mark)));
    trainer.adapt(recogniser, &glyphs, observer).map_err(Error::of)
}

impl ReadPage<'_> {
    /// A line of labels for each line, with `_` for an empty cell, and `?` for a foreign glyph or, if asked, any outlier.
    pub fn transcript(&self, marks_outliers: bool) -> Vec<String> {
        let line = |entries: &Vec<Entry>| {
            let labels = entries.iter().map(|entry| label(entry, marks_outliers).unwrap_or(EMPTY));
            Vec::from_iter(labels).join(" ")
        };
        self.lines.iter().map(line).collect()
    }

    /// The same with the labels joined into words. An empty cell is a space.
    pub fn text(&self, marks_outliers: bool) -> Vec<String> {
        let line = |entries: &Vec<Entry>| {
            let parts = entries.iter().flat_map(|entry| {
                [
                    if entry.follows_space { " " } else { "" },
                    label(entry, marks_outliers).unwrap_or(" "),
                ]
            });
            String::from_iter(parts).trim_end().to_owned()
        };
        self.lines.iter().map(line).collect()
    }

    /// That nothing was found, that little of it is like the model's classes, or that it has points and the model none.
    pub fn warning(&self) -> Option<Warning> {
        let found = Vec::from_iter(
            self.lines.iter().flatten().filter_map(|entry| entry.prediction.as_ref()),
        );
        let outliers = found.iter().filter(|prediction| prediction.is_outlier()).count();
        let warning = if found.is_empty() { Warning::NoGlyphs } else { Warning::UnfamiliarPage };
        let strays = self.lines.iter().flatten().filter(|entry| entry.follows_stray).count();
        let left_out = || {
            (STRAYS * strays > found.len())
                .then(|| Warning::MarksLeftOut(self.name.to_owned(), strays))
        };
        (2 * outliers >= found.len()).then(|| warning(self.name.to_owned())).or_else(left_out)
    }
}

fn label(entry: &Entry, marks_outliers: bool) -> Option<&str> {
    let prediction = entry.prediction.as_ref()?;
    Some(if prediction.is_withheld(marks_outliers) { OUTLIER } else { prediction.class_name() })
}
