//! Photographed pages to what they say.

use std::path::Path;

use ebl_glyph::{Cell, CutPage, Entry, Glyph, Recogniser, SelfTrained, Table, Trainer};
use ebl_page::Cutter;
use ebl_progress::{Observer, Stage};
use ebl_report::glyph::{ReviewPage, Sheet};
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
    /// The same by cells, if it was read as a table.
    pub table: Option<Table>,
    /// By how many quarters it was turned clockwise.
    quarters: u8,
    is_grid: bool,
    /// As [`Images::stem`] gives it.
    pub stem: String,
}

/// Reads each image as a page. One that cannot be read gives an error, and the others still follow.
pub fn read_pages<'a>(
    recogniser: &'a Recogniser,
    images: &'a Images,
    cutter: Cutter,
    observer: Observer<'a>,
) -> impl Iterator<Item = Result<ReadPage<'a>, Error>> {
    each_page(recogniser, images, cutter, observer, |page| (recogniser.read_lines(page), None))
}

/// The same with each page read as a table.
pub fn read_tables<'a>(
    recogniser: &'a Recogniser,
    images: &'a Images,
    cutter: Cutter,
    observer: Observer<'a>,
) -> impl Iterator<Item = Result<ReadPage<'a>, Error>> {
    each_page(recogniser, images, cutter.table(true), observer, |page| cells(recogniser, page))
}

/// A page as a table, and the entries of each of its rows.
pub(crate) fn cells(recogniser: &Recogniser, page: &CutPage) -> (Vec<Vec<Entry>>, Option<Table>) {
    let table = recogniser.read_cells(page);
    let entries =
        |row: &Vec<Cell>| row.iter().flat_map(|cell| cell.entries.iter().cloned()).collect();
    (table.rows.iter().map(entries).collect(), Some(table))
}

fn each_page<'a>(
    recogniser: &'a Recogniser,
    images: &'a Images,
    cutter: Cutter,
    observer: Observer<'a>,
    read: impl Fn(&CutPage) -> (Vec<Vec<Entry>>, Option<Table>),
) -> impl Iterator<Item = Result<ReadPage<'a>, Error>> {
    let stage = Stage::new(observer, "reading pages", images.len());
    (0..images.len()).map(move |index| {
        let (name, photo) = (images.name(index), images.image(index)?);
        let page =
            recogniser.cut_page(&photo, &cutter).map_err(|error| Error::task(name, error))?;
        let (lines, table) = read(&page);
        stage.advance(1)?;
        Ok(ReadPage {
            name,
            photo,
            lines,
            table,
            quarters: page.quarters(),
            is_grid: page.is_grid(),
            stem: images.stem(index),
        })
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

    /// Adds it to a review page.
    pub fn add_to(&self, review: &mut ReviewPage) -> Result<(), Error> {
        let sheet = Sheet::of_photo(
            &self.name.display().to_string(),
            &self.photo,
            self.quarters,
            self.is_grid,
        );
        sheet
            .with_reading(&self.lines, self.table.as_ref())
            .and_then(|sheet| review.add_page(sheet, &self.photo))
            .map_err(Error::of)
    }

    /// That nothing was found, that little of it is like the model's classes, or that it has points and the model none; and that
    /// lines lie outside its table.
    pub fn warnings(&self) -> Vec<Warning> {
        warnings(self.name, &self.lines, self.table.as_ref())
    }
}

pub(crate) fn warnings(name: &Path, lines: &[Vec<Entry>], table: Option<&Table>) -> Vec<Warning> {
    let found =
        Vec::from_iter(lines.iter().flatten().filter_map(|entry| entry.prediction.as_ref()));
    let outliers = found.iter().filter(|prediction| prediction.is_outlier()).count();
    let unfamiliar = if found.is_empty() { Warning::NoGlyphs } else { Warning::UnfamiliarPage };
    let strays = lines.iter().flatten().filter(|entry| entry.follows_stray).count();
    let cells = table.iter().flat_map(|table| &table.rows).flatten();
    let lacks_minus =
        cells.filter_map(|cell| cell.entries.first()).any(|first| first.follows_stray);
    let left_out = || {
        (lacks_minus || STRAYS * strays > found.len())
            .then(|| Warning::MarksLeftOut(name.to_owned(), strays))
    };
    let of_glyphs =
        (2 * outliers >= found.len()).then(|| unfamiliar(name.to_owned())).or_else(left_out);
    let outside = table.map(|table| table.outside).filter(|&lines| lines > 0);
    of_glyphs
        .into_iter()
        .chain(outside.map(|lines| Warning::OutsideTable(name.to_owned(), lines)))
        .collect()
}

pub(crate) fn label(entry: &Entry, marks_outliers: bool) -> Option<&str> {
    let prediction = entry.prediction.as_ref()?;
    Some(if prediction.is_withheld(marks_outliers) { OUTLIER } else { prediction.class_name() })
}
