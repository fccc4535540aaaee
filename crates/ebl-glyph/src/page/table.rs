//! Reading a table. Its rows are read as lines, and then each of its [`cells`](super::cells) again.

use ebl_page::{Bounds, Cutter, Line, quantile};
use image::DynamicImage;
use rayon::prelude::*;

use super::cells::{INFERRED, Reader};
use super::judge::Judge;
use super::{CutPage, Entry, Read};
use crate::{Prediction, Recogniser};

/// The log-odds by which a pattern may favour a reading that the line alone would not.
const WIDER: f32 = 2.0;
/// A row counts as having at least so many glyphs, so that a few odd ones do not make it a head.
const FEWEST: usize = 8;
/// What a table says.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// Each has a cell for every column. A merged cell stands in its first column, and the others are empty.
    pub rows: Vec<Vec<Cell>>,
    /// The number of lines above and below it that are left out, such as a title.
    pub outside: usize,
}

/// A number, some words, or nothing.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// For each entry, any sign before it that left no ink.
    pub signs: Vec<Option<String>>,
    /// That all of it is right.
    pub probability: f64,
    /// Its glyphs.
    pub entries: Vec<Entry>,
}

impl Cell {
    /// With `?` for a foreign glyph or, if asked, any outlier.
    pub fn text(&self, marks_outliers: bool) -> String {
        let mut text = String::new();
        for (Entry { prediction, follows_space, .. }, sign) in self.entries.iter().zip(&self.signs)
        {
            let label = prediction
                .as_ref()
                .filter(|found| !found.is_withheld(marks_outliers))
                .map_or("?", Prediction::class_name);
            text.extend([sign.as_deref().unwrap_or(if *follows_space { " " } else { "" }), label]);
        }
        text
    }

    /// Where its ink lies, unless it is empty.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.entries.iter().map(|entry| entry.mark.bounds))
    }
}

impl Recogniser {
    /// The cells of a photographed table. Its columns may be ruled or not, and each line of writing is a row.
    ///
    /// A model of the default method also goes by the other cells of each column: by their number of digits, and the place of their point.
    pub fn read_table(
        &self,
        photo: &DynamicImage,
        cutter: &Cutter,
    ) -> Result<Table, ebl_page::Error> {
        Ok(self.read_cells(&self.cut_page(photo, &cutter.table(true))?))
    }

    /// The same for a page that was cut [as a table](Cutter::table).
    pub fn read_cells(&self, page: &CutPage) -> Table {
        let lines = &page.lines;
        let judge = self.classifier().map(|classifier| Judge::new(classifier, page).widened(WIDER));
        let verdict = judge.as_ref().map(|judge| judge.verdict(self));
        let read: Vec<_> = match &verdict {
            Some(verdict) => verdict.answers(self),
            None => lines.par_iter().map(|line| self.read_plainly(line)).collect(),
        };
        let written = |read: &Vec<Read>| {
            read.iter().filter(|read| read.1.is_some()).map(|read| read.0.candidate).collect()
        };
        let layout = ebl_page::Table::new(lines, &Vec::from_iter(read.iter().map(written)));
        let gaps =
            layout.rows.iter().flatten().flatten().flat_map(|cell| {
                cell.glyphs.array_windows().map(|&[a, b]| lines[cell.line].gap(a, b))
            });
        let reader = Reader::new(self, lines, &read, &Vec::from_iter(gaps));
        let verdict = verdict.as_ref().filter(|_| !lines.iter().any(Line::is_of_cells));

        let mut rows = vec![Vec::new(); layout.rows.len()];
        for column in 0..layout.rows.first().map_or(0, Vec::len) {
            let cells = Vec::from_iter(layout.rows.iter().filter_map(|row| row[column].as_ref()));
            let mut written = reader.column(&cells, verdict).into_iter();
            for (row, places) in rows.iter_mut().zip(&layout.rows) {
                let cell = places[column].as_ref().and_then(|_| written.next());
                row.push(cell.unwrap_or(Cell {
                    signs: Vec::new(),
                    probability: 1.0,
                    entries: Vec::new(),
                }));
            }
        }
        Table { rows, outside: layout.outside }.without_heads()
    }
}

impl Table {
    /// Without the first and the last rows, as far as they are in letters that the model lacks.
    fn without_heads(mut self) -> Self {
        let share = |row: &Vec<Cell>| {
            let read = Vec::from_iter(
                row.iter()
                    .flat_map(|cell| &cell.entries)
                    .filter_map(|entry| entry.prediction.as_ref()),
            );
            read.iter().filter(|found| found.is_outlier()).count() as f32
                / read.len().max(FEWEST) as f32
        };
        let shares = Vec::from_iter(self.rows.iter().map(share));
        let most = quantile(shares.iter().copied(), 0.5).midpoint(1.0);
        let is_plain = |cell: &Cell| {
            cell.probability > INFERRED
                && !cell.entries.is_empty()
                && cell
                    .entries
                    .iter()
                    .flat_map(|entry| &entry.prediction)
                    .all(|found| !found.is_outlier())
        };
        let is_head = |&row: &usize| shares[row] > most && !self.rows[row].iter().any(is_plain);
        let [above, below] = [
            (0..shares.len()).take_while(is_head).count(),
            (0..shares.len()).rev().take_while(is_head).count(),
        ];
        self.rows.truncate(shares.len() - below);
        self.rows.drain(..above);
        Self { outside: self.outside + above + below, ..self }
    }
}
