use std::path::{Path, PathBuf};

use ebl_files::limits;
use ebl_files::text::read_text_in;
use ebl_svm::Vectors;

use crate::layout::{Content, Layout, Role};
use crate::spreadsheet::{as_text, is_spreadsheet};
use crate::{Error, Options, Warning, arff, csv, grid, libsvm};

/// Rows of features, with their labels if the file gives them.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) path: PathBuf,
    pub(crate) layout: Layout,
    pub(crate) vectors: Vectors,
    labels: Vec<String>,
    numbers: Vec<usize>,
    pub(crate) declared_weights: Option<Vec<f64>>,
    /// The line of the first row without a label.
    unlabelled: Option<usize>,
    carried: Option<(String, Vec<String>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
}

impl Table {
    pub(crate) fn read_as(path: &Path, role: Role, options: &Options) -> Result<Self, Error> {
        if is_spreadsheet(path) {
            return Self::parse(path, &as_text(path, options.sheet.as_deref())?, role, options);
        }
        let text =
            read_text_in(path, limits::DATA_BYTES, options.encoding.as_deref()).map_err(|error| {
                match error.line() {
                    Some(_) => error
                        .with_hint("save it as UTF-8, or name its encoding, such as windows-1252")
                        .with_settings(&["encoding"]),
                    None => error,
                }
            });
        Self::parse(path, &text?, role, options)
    }

    pub(crate) fn parse(
        path: &Path,
        text: &str,
        role: Role,
        options: &Options,
    ) -> Result<Self, Error> {
        let Content { layout, records, declared_weights, carried, notes, warnings } =
            if arff::is_arff(text) {
                grid::read(path, &arff::read(path, text)?, role, options)
            } else if libsvm::is_libsvm(text) {
                libsvm::read(path, text, role, options)
            } else {
                grid::read(path, &csv::read(path, text, role, options)?, role, options)
            }?;
        if records.is_empty() {
            return Err(Error::invalid(path, "the file holds no rows of numbers"));
        }
        let unlabelled =
            records.iter().find(|record| record.label.is_empty()).map(|record| record.line);
        let numbers = records.iter().map(|record| record.number).collect();
        let (labels, rows): (_, Vec<_>) =
            records.into_iter().map(|record| (record.label, record.vector)).unzip();
        // Named columns cannot be shifted, and each was held against its own range.
        if let Role::Cases(trained) = role
            && layout.encodings.is_empty()
            && let Some(cause) = trained.misfit(&rows)
        {
            return Err(Error::invalid(path, cause));
        }
        Ok(Self {
            path: path.to_owned(),
            layout,
            vectors: rows.into_iter().collect(),
            labels,
            numbers,
            declared_weights,
            unlabelled,
            carried,
            notes,
            warnings,
        })
    }

    /// What a user should hear about how the file was read.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.clone()
    }

    /// The name and the cells of the column that [`Options::id`] names.
    pub fn carried(&self) -> Option<(&str, &[String])> {
        self.carried.as_ref().map(|(name, cells)| (name.as_str(), &cells[..]))
    }

    /// Each row's place below the header, from 1. The empty rows of CSV and of a spreadsheet count.
    pub fn numbers(&self) -> &[usize] {
        &self.numbers
    }

    /// The features.
    pub fn vectors(&self) -> &Vectors {
        &self.vectors
    }

    /// Each row's label, as written. Fails if a row has none.
    pub fn labels(&self) -> Result<&[String], Error> {
        let missing = |line| Error::invalid(&self.path, "the row has no label").at_line(line);
        self.unlabelled.map_or(Ok(&self.labels), |line| Err(missing(line)))
    }
}
