//! What a model knows of each column of its training table.

use serde::{Deserialize, Deserializer, Serialize};

use crate::categories::Categories;

/// What one column is read as.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Encoding {
    Number(Quantity),
    #[serde(deserialize_with = "hashed")]
    Text(Categories),
    Ignored,
}

/// A column of numbers, amounts, dates or times, which is one feature.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Quantity {
    /// A missing cell takes it.
    pub median: f64,
    /// The least and the greatest value, if later files are held to them.
    pub range: Option<[f64; 2]>,
    /// The share of the cells that were missing.
    pub gaps: f64,
    pub unit: String,
    /// Of dates, if any showed it.
    pub is_month_first: Option<bool>,
}

/// Format 2 first stored the values themselves.
fn hashed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Categories, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Values(Vec<String>),
        Hashes(Categories),
    }
    Ok(match Stored::deserialize(deserializer)? {
        Stored::Values(values) => Categories::of_values(&values),
        Stored::Hashes(categories) => categories,
    })
}

impl Encoding {
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Text(values) => values.len(),
            Self::Ignored => 0,
        }
    }
}

impl Quantity {
    /// Whether a value lies several times the range beyond it, or is ten times smaller than any in it.
    pub(crate) fn is_far_from(&self, value: f64) -> bool {
        self.range.is_some_and(|[low, high]| {
            let reach = 4.0 * (high - low);
            reach > 0.0
                && (value < low - reach
                    || value > high + reach
                    || (0.0 < value && value < 0.1 * low))
        })
    }
}
