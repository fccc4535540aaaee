//! How a table's cells become features.

use ebl_files::names::{composed, folded};
use serde::{Deserialize, Serialize};

use crate::numbers::{feature, is_missing, truth};

/// What one column is read as.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Encoding {
    /// One feature. A missing cell takes the median.
    Number {
        median: f64,
    },
    /// A feature for each value, in their order. The empty one stands for a missing cell.
    Text(Vec<String>),
    Ignored,
}

/// A text cell as it is compared.
pub(crate) fn category(cell: &str) -> String {
    if is_missing(cell) { String::new() } else { composed(cell) }
}

/// What all spellings of a value share. In a code of one or two letters, their case may matter.
pub(crate) fn gist(value: &str) -> String {
    if value.chars().count() > 2 { folded(value) } else { value.to_owned() }
}

impl Encoding {
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Text(values) => values.len(),
            Self::Ignored => 0,
        }
    }

    /// Which of its features a cell sets, and to what. A value that training never saw sets none.
    pub(crate) fn read(&self, cell: &str) -> Result<Option<(usize, f64)>, String> {
        Ok(match self {
            Self::Number { median } if is_missing(cell) => Some((0, *median)),
            Self::Number { .. } => Some((0, truth(cell).map_or_else(|| feature(cell), Ok)?)),
            Self::Text(values) => {
                let value = category(cell);
                let alike = || {
                    let wanted = gist(&value);
                    values.iter().position(|known| gist(known) == wanted)
                };
                values.binary_search(&value).ok().or_else(alike).map(|at| (at, 1.0))
            }
            Self::Ignored => None,
        })
    }
}
