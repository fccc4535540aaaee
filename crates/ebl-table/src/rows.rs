use std::path::{Path, PathBuf};

use ebl_files::limits;
use ebl_files::text::read_text;
use ebl_svm::Vectors;

use crate::layout::{Content, Layout, Role};
use crate::{Error, Warning, arff, csv, grid, libsvm};

/// Rows of features, with their labels if the file gives them.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) path: PathBuf,
    pub(crate) layout: Layout,
    pub(crate) vectors: Vectors,
    labels: Vec<String>,
    /// The line of the first row without a label.
    unlabelled: Option<usize>,
    carried: Option<(String, Vec<String>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
}

impl Table {
    pub(crate) fn read_as(path: &Path, role: Role) -> Result<Self, Error> {
        Self::parse(path, &read_text(path, limits::DATA_BYTES)?, role)
    }

    pub(crate) fn parse(path: &Path, text: &str, role: Role) -> Result<Self, Error> {
        let Content { layout, records, carried, notes, warnings } = if arff::is_arff(text) {
            grid::read(path, &arff::read(path, text)?, role)
        } else if libsvm::is_libsvm(text) {
            libsvm::read(path, text, role)
        } else {
            grid::read(path, &csv::read(path, text, role)?, role)
        }?;
        if records.is_empty() {
            return Err(Error::invalid(path, "the file holds no rows of numbers"));
        }
        let unlabelled = records.iter().find(|record| record.1.is_empty()).map(|record| record.0);
        let (labels, rows): (_, Vec<_>) =
            records.into_iter().map(|(_, label, row)| (label, row)).unzip();
        Ok(Self {
            path: path.to_owned(),
            layout,
            vectors: rows.into_iter().collect(),
            labels,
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

    /// The name and the cells of the column that [`read_carrying`](crate::Schema::read_carrying) was asked for.
    pub fn carried(&self) -> Option<(&str, &[String])> {
        self.carried.as_ref().map(|(name, cells)| (name.as_str(), &cells[..]))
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
