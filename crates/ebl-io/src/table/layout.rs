//! What the readers of the formats share.

use ebl_svm::Row;
use serde::{Deserialize, Serialize};

use super::Options;
use super::encoding::Encoding;
use crate::Warning;

/// Where the training file kept its label and its features, so that later files can be matched to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Frozen", try_from = "Frozen")]
pub(super) struct Layout {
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
    pub(super) fn columns(&self) -> u64 {
        if self.encodings.is_empty() { self.width } else { self.encodings.len() as u64 }
    }

    /// Whether each column is one feature.
    pub(super) fn is_plain(&self) -> bool {
        self.encodings.iter().all(|encoding| matches!(encoding, Encoding::Number { .. }))
    }

    pub(super) fn is_sound(&self) -> bool {
        let has_names = self.names.is_empty() || self.names.len() as u64 - 1 == self.columns();
        let is_whole = self.encodings.is_empty()
            || self.encodings.iter().map(Encoding::width).sum::<usize>() as u64 == self.width;
        self.first <= 1 && self.target as u64 <= self.columns() && has_names && is_whole
    }

    /// The first feature of each encoded column.
    pub(super) fn starts(&self) -> impl Iterator<Item = u32> {
        self.encodings.iter().scan(self.first, |next, encoding| {
            Some(std::mem::replace(next, *next + encoding.width() as u32))
        })
    }

    /// The name of a column, which is counted without the label's.
    pub(super) fn name(&self, column: usize) -> String {
        let place = column + usize::from(column >= self.target);
        self.names
            .get(place)
            .map_or_else(|| format!("column {}", place + 1), |name| format!("{name:?}"))
    }
}

/// The released serde form. Any encodings are a last name: a zero byte, and then JSON.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Layout")]
struct Frozen {
    first: u32,
    width: u64,
    target: usize,
    names: Vec<String>,
}

impl From<Layout> for Frozen {
    fn from(Layout { first, width, target, mut names, encodings }: Layout) -> Self {
        names
            .extend((!encodings.is_empty()).then(|| format!("\0{}", serde_json::json!(encodings))));
        Self { first, width, target, names }
    }
}

impl TryFrom<Frozen> for Layout {
    type Error = &'static str;

    fn try_from(Frozen { first, width, target, mut names }: Frozen) -> Result<Self, Self::Error> {
        let encodings = names
            .pop_if(|name| name.starts_with('\0'))
            .map_or(Ok(Vec::new()), |json| serde_json::from_str(&json[1..]));
        encodings
            .ok()
            .map(|encodings| Self { first, width, target, names, encodings })
            .filter(Self::is_sound)
            .ok_or("the columns do not fit together")
    }
}

/// What a file is read as.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Training(&'a Options<'a>),
    /// With the name or number of a column to carry through.
    Cases(&'a Layout, Option<&'a str>),
    Explanations(&'a Layout),
}

/// A row's line, its label or nothing, and its features.
pub(super) type Record = (usize, String, Row);

pub(super) struct Content {
    pub layout: Layout,
    pub records: Vec<Record>,
    /// The name and the cells of the column that is carried through.
    pub carried: Option<(String, Vec<String>)>,
    /// What was done to which columns.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}
