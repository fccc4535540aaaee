use std::path::{Path, PathBuf};

use ebl_svm::{Samples, Vectors};

use super::encoding::Encoding;
use super::layout::{Content, Layout, Role};
use super::numbers::Label;
use super::{Options, Schema, arff, csv, grid, libsvm};
use crate::names::composed;
use crate::text::read_text;
use crate::{Error, Warning, limits};

/// Rows of features, with their labels if the file gives them.
#[derive(Debug, Clone)]
pub struct Table {
    path: PathBuf,
    layout: Layout,
    vectors: Vectors,
    labels: Vec<String>,
    /// The line of the first row without a label.
    unlabelled: Option<usize>,
    carried: Option<(String, Vec<String>)>,
    pub(super) notes: Vec<String>,
    warnings: Vec<Warning>,
}

impl Table {
    /// Reads a training file. In CSV, `target` is the label's column, by name or by its number from
    /// 1; by default the first.
    pub fn read(path: &Path, target: Option<&str>) -> Result<Self, Error> {
        Self::read_as(
            path,
            Role::Training(&target.into_iter().fold(Options::new(), Options::target)),
        )
    }

    pub(super) fn read_as(path: &Path, role: Role) -> Result<Self, Error> {
        Self::parse(path, &read_text(path, limits::DATA_BYTES)?, role)
    }

    pub(super) fn parse(path: &Path, text: &str, role: Role) -> Result<Self, Error> {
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

    /// The name and the cells of the column that [`Schema::read_carrying`] was asked for.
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

    /// Numbers the classes in the order in which they first appear, as LIBSVM does, and adds the
    /// explanations from a file with the same rows and features.
    pub fn into_samples(self, explanations: Option<&Path>) -> Result<(Samples, Schema), Error> {
        let (mut classes, mut numbers) = (Vec::new(), std::collections::HashMap::new());
        let number = |label: &String| {
            *numbers.entry(Label::of(label)).or_insert_with(|| {
                classes.push(composed(label));
                classes.len() - 1
            })
        };
        let labels = self.labels()?.iter().map(number).collect();
        let mut samples = Samples::new(self.vectors, labels).map_err(|error| {
            let other =
                self.warnings.iter().find(|warning| matches!(warning, Warning::OtherTarget(..)));
            let hint = other.map_or(
                "is the label in another column than the first (--target)?".to_owned(),
                Warning::to_string,
            );
            Error::invalid(&self.path, error).with_hint(hint)
        })?;
        let texts = self
            .layout
            .starts()
            .zip(&self.layout.encodings)
            .filter(|column| matches!(column.1, Encoding::Text(_)));
        samples = samples
            .with_indicators(texts.flat_map(|(start, encoding)| (start..).take(encoding.width())));
        if let Some(path) = explanations {
            let masks = Self::read_as(path, Role::Explanations(&self.layout))?.vectors;
            let hint =
                "a row without an explanation still needs its line: the label alone, or zeros";
            samples = samples
                .with_explanations(masks)
                .map_err(|error| Error::invalid(path, error).with_hint(hint.to_owned()))?;
        }
        Ok((samples, Schema { classes, layout: self.layout }))
    }
}
