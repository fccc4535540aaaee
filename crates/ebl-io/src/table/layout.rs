//! What the readers of the formats share.

use ebl_svm::Row;
use serde::{Deserialize, Serialize};

/// Where the training file kept its label and its features, so that later files can be matched to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    /// The index of the first feature. Columns of CSV count from 1, as most LIBSVM files do.
    pub first: u32,
    pub width: u64,
    /// The label's place among the columns.
    pub target: usize,
    /// The header, with the label's name in its place; empty if there was none.
    pub names: Vec<String>,
}

/// What a file is read as.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// With the name or number of the label's column.
    Training(Option<&'a str>),
    Cases(&'a Layout),
    Explanations(&'a Layout),
}

/// A row's line, its label or nothing, and its features.
pub(super) type Record = (usize, String, Row);

pub(super) struct Content {
    pub layout: Layout,
    pub records: Vec<Record>,
    /// The lines of the comments that look like rows.
    pub commented: Vec<usize>,
}
