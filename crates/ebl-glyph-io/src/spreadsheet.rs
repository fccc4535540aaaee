//! The tables of some pages as the rows of one file.

use std::collections::HashMap;

use ebl_glyph::Cell;
use ebl_page::{Bounds, quantile};

use crate::{ReadPage, Warning};

/// A cell of a lower probability is doubtful.
const SURE: f64 = 0.9;

/// The cells of the pages that were [read as tables](crate::read_tables).
#[derive(Debug, Clone, Default)]
pub struct Spreadsheet {
    names_pages: bool,
    pages: Vec<Page>,
}

#[derive(Debug, Clone)]
struct Page {
    name: String,
    rows: Vec<Vec<Field>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub text: String,
    /// `None` if it is empty.
    pub bounds: Option<Bounds>,
    pub probability: f64,
}

impl Page {
    fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Where each column that holds anything lies in the photo.
    fn middles(&self) -> Vec<Option<[u32; 2]>> {
        let middle = |column: usize| {
            let written =
                Vec::from_iter(self.rows.iter().filter_map(|row| row.get(column)?.bounds));
            let along = |axis: usize| quantile(written.iter().map(|at| at.middle()[axis]), 0.5);
            (!written.is_empty()).then(|| [0, 1].map(along))
        };
        (0..self.width()).map(middle).collect()
    }

    /// For each column, that of a wider page which lies nearest to it; `None` unless those are in order.
    fn columns_among(&self, wider: &[Option<[u32; 2]>]) -> Option<Vec<usize>> {
        let (first, last) = (wider.iter().flatten().next()?, wider.iter().flatten().next_back()?);
        let axis = usize::from(first[1].abs_diff(last[1]) > first[0].abs_diff(last[0]));
        let mut columns = Vec::new();
        for middle in self.middles() {
            let apart =
                |column: usize| Some((wider[column]?[axis].abs_diff(middle?[axis]), column));
            let next = columns.last().map_or(0, |last| last + 1);
            let nearest =
                (0..wider.len()).filter_map(apart).min().map_or(next, |nearest| nearest.1);
            columns.push((next..wider.len()).contains(&nearest).then_some(nearest)?);
        }
        Some(columns)
    }
}

impl Spreadsheet {
    /// For so many pages. If they are several, each row begins with the name of its page.
    pub fn new(pages: usize) -> Self {
        Self { names_pages: pages > 1, ..Self::default() }
    }

    /// Adds the rows of a page, with `?` for a foreign glyph or, if asked, any outlier.
    pub fn add(&mut self, page: &ReadPage, marks_outliers: bool) {
        let field = |cell: &Cell| Field {
            text: cell.text(marks_outliers),
            bounds: cell.bounds(),
            probability: cell.probability,
        };
        let rows = page
            .table
            .iter()
            .flat_map(|table| &table.rows)
            .map(|row| row.iter().map(field).collect());
        self.add_rows(page.name.display().to_string(), rows.collect());
    }

    pub(crate) fn add_rows(&mut self, name: String, rows: Vec<Vec<Field>>) {
        self.pages.extend((!rows.is_empty()).then_some(Page { name, rows }));
    }

    fn width(&self) -> usize {
        self.pages.iter().map(Page::width).max().unwrap_or(0)
    }

    /// The first page with the commonest number of columns, which is the largest of several.
    fn usual(&self) -> Option<&Page> {
        let mut counts = HashMap::<_, usize>::new();
        self.pages.iter().for_each(|page| *counts.entry(page.width()).or_default() += 1);
        self.pages.iter().rev().max_by_key(|page| (counts[&page.width()], page.width()))
    }

    /// Each row with its page, and each of its fields with its column in the file. A blank column without rules does not show, so a page
    /// that lacks a few goes by their places on the usual one.
    fn placed(&self) -> impl Iterator<Item = (&str, Vec<(usize, &Field)>)> {
        let (usual, first) =
            (self.usual().map_or(Vec::new(), Page::middles), usize::from(self.names_pages));
        self.pages.iter().flat_map(move |page| {
            let lacks_some = (usual.len().div_ceil(2)..usual.len()).contains(&page.width());
            let columns = lacks_some
                .then(|| page.columns_among(&usual))
                .flatten()
                .unwrap_or_else(|| (0..page.width()).collect());
            page.rows.iter().map(move |row| {
                (&page.name[..], columns.iter().map(|column| first + column).zip(row).collect())
            })
        })
    }

    /// All of one length.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let width = self.width();
        let row = |(name, fields): (&str, Vec<(usize, &Field)>)| {
            let mut row = Vec::from_iter(self.names_pages.then(|| name.to_owned()));
            row.resize(row.len() + width, String::new());
            fields.into_iter().for_each(|(column, field)| row[column].clone_from(&field.text));
            row
        };
        self.placed().map(row).collect()
    }

    /// A header, and then a row for each doubtful cell, the least probable first. Its row and column count from 1 in [`rows`](Self::rows).
    pub fn doubtful(&self) -> Vec<Vec<String>> {
        let mut cells = Vec::new();
        for (row, (name, fields)) in (1_usize..).zip(self.placed()) {
            for (column, Field { text, bounds, probability }) in fields {
                if let Some(at) = bounds.filter(|_| *probability < SURE) {
                    let place = [
                        name.to_owned(),
                        row.to_string(),
                        (column + 1).to_string(),
                        text.clone(),
                        format!("{probability:.4}"),
                    ];
                    cells.push((
                        *probability,
                        [&place[..], &<[u32; 4]>::from(at).map(|at| at.to_string())].concat(),
                    ));
                }
            }
        }
        cells.sort_by(|a, b| a.0.total_cmp(&b.0));
        let header = ["file", "row", "column", "text", "probability", "x", "y", "width", "height"];
        [header.map(String::from).to_vec()]
            .into_iter()
            .chain(cells.into_iter().map(|cell| cell.1))
            .collect()
    }

    /// That the pages differ in their number of columns.
    pub fn warning(&self) -> Option<Warning> {
        let width = self.usual()?.width();
        let others =
            self.pages.iter().filter(|page| page.width() != width).map(|page| page.name.clone());
        ebl_files::about(others, |pages| Warning::OtherColumns(width, pages))
    }
}
