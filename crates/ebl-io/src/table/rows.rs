use std::path::{Path, PathBuf};

use ebl_svm::{Samples, Vectors};
use serde::{Deserialize, Serialize};

use super::layout::{Content, Layout, Role};
use super::numbers::Label;
use super::{csv, libsvm};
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
    commented: Vec<usize>,
}

impl Table {
    /// Reads a training file. In CSV, `target` is the label's column, by name or by its number from
    /// 1; by default the first.
    pub fn read(path: &Path, target: Option<&str>) -> Result<Self, Error> {
        Self::read_as(path, Role::Training(target))
    }

    fn read_as(path: &Path, role: Role) -> Result<Self, Error> {
        let text = read_text(path, limits::DATA_BYTES)?;
        let read = if libsvm::is_libsvm(&text) { libsvm::read } else { csv::read };
        let Content { layout, records, commented } = read(path, &text, role)?;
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
            commented,
        })
    }

    /// What the file holds that may be rows, and is not read.
    pub fn warnings(&self) -> Vec<Warning> {
        Vec::from_iter(Warning::about(self.commented.iter().copied(), Warning::CommentedRows))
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
            let hint = "is the label in another column than the first (--target)?".to_owned();
            Error::invalid(&self.path, error).with_hint(hint)
        })?;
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

/// The classes and the columns of a training file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub(super) classes: Vec<String>,
    pub(super) layout: Layout,
}

impl Schema {
    /// The labels, as the file first wrote them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The class of a label, where `+1`, `1` and `1.0` are the same. Letter case, and how
    /// another number is spelt, count only where they tell classes apart.
    pub fn class(&self, label: &str) -> Option<usize> {
        let (exact, loose) = (Label::of(label), Label::loosely(label));
        let mut alike =
            (0..self.classes.len()).filter(|&class| Label::loosely(&self.classes[class]) == loose);
        let same = self.classes.iter().position(|known| Label::of(known) == exact);
        same.or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    /// A feature's column, or its index.
    pub(super) fn feature_name(&self, feature: u32) -> String {
        let Layout { first, target, names, .. } = &self.layout;
        let place = feature.saturating_sub(*first) as usize;
        names
            .get(place + usize::from(place >= *target))
            .map_or_else(|| feature.to_string(), |name| format!("{name:?}"))
    }

    /// The number of features.
    pub fn features(&self) -> u64 {
        self.layout.width
    }

    /// Reads another file, with or without labels, and matches its columns to these.
    pub fn read(&self, path: &Path) -> Result<Table, Error> {
        Table::read_as(path, Role::Cases(&self.layout))
    }
}
