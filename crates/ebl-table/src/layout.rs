//! What the readers of the formats share.

use ebl_svm::Row;

use crate::Warning;
use crate::encoding::Encoding;
use crate::profile::Profile;

/// Where the training file kept its label and its features, so that later files can be matched to it.
#[derive(Debug, Clone, Default, PartialEq)]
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
    pub profile: Option<Profile>,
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

    /// Lets later files have any values in the features that an explanation leaves out: that is what it is for.
    pub(crate) fn release_unexplained(&mut self, masks: &[Row]) {
        self.profile = None;
        let is_left_out = |feature: u32| {
            let lacks = |mask: &[(u32, f32)]| {
                !mask.is_empty() && mask.binary_search_by_key(&feature, |entry| entry.0).is_err()
            };
            masks.iter().map(Row::entries).any(lacks)
        };
        for (start, encoding) in Vec::from_iter(self.starts()).into_iter().zip(&mut self.encodings)
        {
            match encoding {
                Encoding::Number(quantity) if is_left_out(start) => {
                    (quantity.range, quantity.gaps) = (None, 1.0)
                }
                Encoding::Text(categories) if is_left_out(start) => categories.rare = 1.0,
                _ => {}
            }
        }
    }

    /// Why these vectors cannot be of the kind that training saw, if that is so.
    pub(crate) fn misfit(&self, rows: &[Row]) -> Option<String> {
        let ends = || {
            rows.iter().filter_map(|row| {
                Some([row.entries().first()?.0, row.entries().last()?.0].map(i64::from))
            })
        };
        let given = [ends().map(|ends| ends[0]).min()?, ends().map(|ends| ends[1]).max()?];
        let known = [i64::from(self.first), i64::from(self.first) + self.width as i64 - 1];
        let beyond = ends().filter(|ends| ends[0] < known[0] || ends[1] > known[1]).count();
        let is_moved = [-1, 1].iter().any(|shift| given == known.map(|index| index + shift))
            && 5 * beyond > rows.len();
        if is_moved || self.profile.as_ref().is_some_and(|profile| profile.shift(rows).is_some()) {
            let ([from, to], [first, last]) = (given, known);
            return Some(format!(
                "its features fit the model far better when their indices are shifted by one: they run from {from} to {to}, and the model's from {first} to {last}\n  count all files of one model alike, from 0 or from 1"
            ));
        }
        let (usual, [least, most]) = self.profile.as_ref()?.other_scale(rows)?;
        Some(format!(
            "its rows have a length of about {usual:.3}, and those of training from {least:.3} to {most:.3}\n  scale them as the training file was scaled"
        ))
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
    Training,
    Cases(&'a Layout),
    Explanations(&'a Layout),
}

/// One row of a file.
pub(crate) struct Record {
    pub line: usize,
    /// Its place among the rows, from 1. Empty rows of CSV and spreadsheets count.
    pub number: usize,
    /// Empty if it has none.
    pub label: String,
    pub vector: Row,
}

#[derive(Default)]
pub(crate) struct Content {
    pub layout: Layout,
    pub records: Vec<Record>,
    /// ARFF declares its labels, and may give each row a weight.
    pub declared_weights: Option<Vec<f64>>,
    /// The name and the cells of the column that is carried through.
    pub carried: Option<(String, Vec<String>)>,
    /// What was done to which columns.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}
