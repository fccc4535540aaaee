//! Reading the cells of one column of one file, and holding them against what training saw.

use std::collections::{HashMap, HashSet};

use crate::amounts::{Amount, BOUND, other_mark, shown_decimal_mark};
use crate::dates::{days, shown_order};
use crate::encoding::{Encoding, Quantity};
use crate::numbers::{checked, is_gap, is_missing, no_number, shown, truth};

/// The unit of dates and times.
pub(crate) const DAYS: &str = "date or time";
/// About this many cells of a column are held against the training table's.
const SAMPLED: usize = 500;

/// How the cells that could be read in two ways are meant.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Notation {
    decimal_mark: char,
    pub is_month_first: Option<bool>,
}

impl Notation {
    /// The column's own cells speak first, then the values of the training table, then the rest of the
    /// file, whose decimal mark is `of_file` if it shows one, and last its separator.
    pub(crate) fn of(
        cells: &[&str],
        trained: Option<&Quantity>,
        (of_file, separator): (Option<char>, u8),
    ) -> Self {
        let dates = cells.iter().copied().filter(|cell| {
            cell.len() > 5 && cell[cell.ceil_char_boundary(1)..].contains(['/', '-'])
        });
        let is_month_first =
            shown_order(dates).or(trained.and_then(|trained| trained.is_month_first));
        let with = |decimal_mark| Self { decimal_mark, is_month_first };
        if let Some(mark) = shown_decimal_mark(cells.iter().copied()) {
            return with(mark);
        }
        let amounts = || cells.iter().filter_map(|cell| Amount::of(cell));
        let marked = cells.iter().filter(|cell| cell.contains(['.', ',']));
        let Some(mark) =
            marked.filter_map(|cell| Amount::of(cell)).find_map(|amount| amount.doubtful_mark())
        else {
            return with('.');
        };
        let likelier = of_file.unwrap_or_else(|| match mark {
            _ if amounts().any(|amount| amount.is_in_the_hundreds()) => other_mark(mark),
            ',' if separator == b';' => ',',
            _ => '.',
        });
        let misfits = |mark: char| {
            let values = amounts().filter_map(|amount| amount.value(mark));
            values
                .filter(|&value| trained.is_some_and(|trained| trained.is_far_from(value)))
                .count()
        };
        with(if misfits(other_mark(likelier)) < misfits(likelier) {
            other_mark(likelier)
        } else {
            likelier
        })
    }

    /// A cell's value and its unit, if it has one value.
    pub(crate) fn read(self, cell: &str) -> Option<(f64, &str)> {
        let plain = cell.parse().ok().filter(|_| self.decimal_mark == '.');
        let amount = || {
            Amount::of(cell)
                .and_then(|amount| Some((amount.value(self.decimal_mark)?, amount.unit)))
        };
        let date = || Some((days(cell, self.is_month_first.unwrap_or(false))?, DAYS));
        let other = || crate::numbers::number(cell).or(truth(cell)).map(|value| (value, ""));
        plain.map(|value| (value, "")).or_else(amount).or_else(date).or_else(other)
    }
}

/// Turns a column's cells into features.
pub(crate) enum ColumnReader<'a> {
    Number(&'a Quantity, Notation),
    /// The place of each different cell among the categories, and the share that may have none.
    Text(HashMap<&'a str, Option<usize>>, f64),
}

impl<'a> ColumnReader<'a> {
    pub(crate) fn new(
        encoding: &'a Encoding,
        cells: &[&'a str],
        habits: (Option<char>, u8),
    ) -> Option<Self> {
        match encoding {
            Encoding::Number(quantity) => {
                Some(Self::Number(quantity, Notation::of(cells, Some(quantity), habits)))
            }
            Encoding::Text(categories) => {
                let (find, different) =
                    (categories.finder(), HashSet::<&str>::from_iter(cells.iter().copied()));
                Some(Self::Text(
                    different.into_iter().map(|cell| (cell, find(cell))).collect(),
                    categories.rare,
                ))
            }
            Encoding::Ignored => None,
        }
    }

    /// Which of the column's features a cell sets, and to what. A category that training never saw sets none.
    pub(crate) fn read(&self, cell: &str) -> Result<Option<(usize, f64)>, String> {
        let (quantity, notation) = match self {
            Self::Text(places, _) => return Ok(places[cell].map(|place| (place, 1.0))),
            Self::Number(quantity, notation) => (quantity, notation),
        };
        let value = match notation.read(cell).filter(|read| !read.0.is_nan()) {
            None if is_gap(cell) => quantity.median,
            None | Some((_, BOUND)) => return Err(no_number(cell)),
            Some((_, DAYS))
                if notation.is_month_first.is_none() && days(cell, true) != days(cell, false) =>
            {
                return Err(format!(
                    "{cell:?} may have its day or its month first; write dates like 2024-01-31"
                ));
            }
            Some((value, unit)) if unit.is_empty() || unit == quantity.unit => {
                checked(value, cell)?
            }
            Some(_) if quantity.unit.is_empty() => {
                return Err(no_number(cell));
            }
            Some(_) => {
                return Err(format!("{:?} has another unit than {:?}", shown(cell), quantity.unit));
            }
        };
        Ok(Some((0, value)))
    }

    /// Why a later file's column cannot be what training saw, if that is so.
    pub(crate) fn misfit(&self, cells: &[&str]) -> Option<String> {
        let (are_all_lacking, usual_share) = match self {
            Self::Number(quantity, _) => (cells.iter().all(|cell| is_gap(cell)), quantity.gaps),
            Self::Text(places, rare) => {
                (places.iter().all(|(cell, place)| place.is_none() || is_missing(cell)), *rare)
            }
        };
        if are_all_lacking && cells.len() >= 3 && usual_share.powf(cells.len() as f64) < 1e-3 {
            let known = cells.iter().find(|cell| !is_gap(cell));
            return Some(known.map_or("it is empty".to_owned(), |cell| {
                format!("training saw none of its values, such as {cell:?}")
            }));
        }
        let Self::Number(quantity @ Quantity { range: Some([low, high]), .. }, notation) = self
        else {
            return None;
        };
        let some = cells.iter().step_by(cells.len().div_ceil(SAMPLED));
        let values = some.filter_map(|cell| Some((cell, notation.read(cell)?.0)));
        let (far, near): (Vec<_>, Vec<_>) = values.partition(|value| quantity.is_far_from(value.1));
        let range = if quantity.unit == DAYS {
            String::new()
        } else {
            format!(", from {} to {}", *low as f32, *high as f32)
        };
        (far.len() > near.len()).then(|| {
            format!(
                "most of its values, such as {}, lie far outside those of training{range}",
                far[0].0
            )
        })
    }
}
