//! What the readers of the formats share.

use ebl_svm::Row;

use crate::encoding::Encoding;
use crate::{Options, Warning};

/// Where the training file kept its label and its features, so that later files can be matched to it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Layout {
    /// The index of the first feature. Columns of CSV count from 1, as most LIBSVM files do.
    pub first: u32,
    /// The number of features.
    pub width: u64,
    /// The label's place among the columns.
    pub target: usize,
    /// The header, with the label's name in its place; empty if there was none.
    pub names: Vec<String>,
    /// One for each column but the label's. Without any, each feature is a column of numbers that has no gaps.
    pub encodings: Vec<Encoding>,
}

impl Layout {
    /// The number of columns, less the label's.
    pub(crate) fn columns(&self) -> u64 {
        if self.encodings.is_empty() { self.width } else { self.encodings.len() as u64 }
    }

    /// The header without the label's name.
    pub(crate) fn feature_names(&self) -> Vec<&str> {
        let others = self.names.iter().enumerate().filter(|name| name.0 != self.target);
        others.map(|name| name.1.as_str()).collect()
    }

    /// Whether each column is one feature.
    pub(crate) fn is_plain(&self) -> bool {
        self.encodings.iter().all(|encoding| matches!(encoding, Encoding::Number { .. }))
    }

    pub(crate) fn is_sound(&self) -> bool {
        let has_names = self.names.is_empty() || self.names.len() as u64 - 1 == self.columns();
        let is_whole = self.encodings.is_empty()
            || self.encodings.iter().map(Encoding::width).sum::<usize>() as u64 == self.width;
        self.first <= 1 && self.target as u64 <= self.columns() && has_names && is_whole
    }

    /// The first feature of each encoded column.
    pub(crate) fn starts(&self) -> impl Iterator<Item = u32> {
        self.encodings.iter().scan(self.first, |next, encoding| {
            Some(std::mem::replace(next, *next + encoding.width() as u32))
        })
    }

    /// The name of a column, which is counted without the label's.
    pub(crate) fn name(&self, column: usize) -> String {
        let place = column + usize::from(column >= self.target);
        self.names
            .get(place)
            .map_or_else(|| format!("column {}", place + 1), |name| format!("{name:?}"))
    }
}

/// What a file is read as.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Training(&'a Options<'a>),
    /// With the name or number of a column to carry through.
    Cases(&'a Layout, Option<&'a str>),
    Explanations(&'a Layout),
}

/// A row's line, its label or nothing, and its features.
pub(crate) type Record = (usize, String, Row);

pub(crate) struct Content {
    pub layout: Layout,
    pub records: Vec<Record>,
    /// The name and the cells of the column that is carried through.
    pub carried: Option<(String, Vec<String>)>,
    /// What was done to which columns.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}
