//! Whether a row is a header.

use std::collections::HashSet;

use ebl_files::names::composed;
use ebl_files::sheet::Row;

use crate::Options;
use crate::amounts::Amount;
use crate::dates::days;
use crate::encoding::Encoding;
use crate::layout::Role;
use crate::numbers::{is_gap, number, truth};

/// NumPy puts the sign of a comment before its header.
pub(crate) fn key(name: &str) -> String {
    composed(name.strip_prefix("# ").unwrap_or(name)).to_lowercase()
}

/// Whether a comment of the table's width, above its rows, is its header, as `# of rooms,area` is.
pub(crate) fn is_commented_header(
    comment: &Row,
    rows: &[Row],
    role: Role,
    options: &Options,
) -> bool {
    let has = |name: &str| comment.cells.iter().any(|cell| key(cell) == key(name));
    let fits = match role {
        Role::Training => true,
        Role::Cases(layout) | Role::Explanations(layout) => {
            layout.feature_names().into_iter().all(has)
        }
    };
    fits && comment.cells.iter().all(|cell| number(cell).is_none())
        && !is_header(rows, role, options)
}

/// Whether the first row holds the names that the options or the model know: the label's if it is a word,
/// half a row of other words, or else all of them.
fn has_known_names(rows: &[Row], role: Role, options: &Options) -> bool {
    let (target, features) = match role {
        Role::Training => (options.target.as_ref(), Vec::new()),
        Role::Cases(layout) | Role::Explanations(layout) => {
            (layout.names.get(layout.target), layout.feature_names())
        }
    };
    let cells = HashSet::<_>::from_iter(rows[0].cells.iter().map(key));
    let found = Vec::from_iter(features.iter().filter(|name| cells.contains(&key(name))));
    target.is_some_and(|name| is_word(name) && cells.contains(&key(name)))
        || 2 * found.iter().filter(|name| is_word(name)).count() >= rows[0].cells.len()
        || (features.len() > 1 && found.len() == features.len())
}

pub(crate) fn is_word(cell: &str) -> bool {
    let is_amount = || Amount::of(cell).is_some_and(|amount| ["", "%"].contains(&amount.unit));
    !is_gap(cell)
        && number(cell).or(truth(cell)).is_none()
        && !is_amount()
        && days(cell, false).or(days(cell, true)).is_none()
}

/// Whether the first row names the columns, which it may do with numbers.
pub(crate) fn is_header(rows: &[Row], role: Role, options: &Options) -> bool {
    let first = &rows[0].cells;

    let is_unique =
        |column: usize| rows[1..].iter().all(|row| row.cells.get(column) != first.get(column));
    let words: Vec<_> = (0..first.len()).filter(|&column| is_word(&first[column])).collect();
    let numbers: Vec<_> = first.iter().filter_map(number).collect();
    let counts_up = numbers.len() > 2 && numbers.array_windows().all(|[a, b]| b - a == 1.0);

    let heads_numbers = |column: usize| {
        rows.len() > 1
            && rows[1..].iter().all(|row| row.cells.get(column).is_some_and(|cell| !is_word(cell)))
    };
    // That a word is not repeated says nothing in a column of names.
    let heads_repeats = |column: usize| {
        HashSet::<_>::from_iter(rows.iter().take(200).map(|row| row.cells.get(column))).len()
            < rows.len().min(200)
    };
    let has_known_value = match role {
        Role::Cases(layout) => layout.encodings.iter().any(|encoding| matches!(encoding, Encoding::Text(values) if words.iter().map(|&column| &first[column]).filter_map(values.finder()).count() > 0)),
        _ => false,
    };
    match words[..] {
        _ if has_known_names(rows, role, options) => true,
        // A frame with unnamed columns is saved under 0, 1, 2, …
        [] => counts_up && numbers[0] == 0.0 && (0..first.len()).any(is_unique),
        _ if has_known_value => false,
        [column] if !numbers.is_empty() => {
            is_unique(column) && (counts_up || (heads_numbers(column) && column == 0))
        }
        _ if numbers.is_empty() && words.iter().any(|&column| heads_numbers(column)) => true,
        _ if numbers.is_empty() => {
            2 * words.iter().filter(|&&column| is_unique(column)).count() > first.len()
        }
        _ => {
            words.iter().all(|&column| is_unique(column))
                && (counts_up
                    || words.iter().any(|&column| heads_numbers(column) || heads_repeats(column)))
        }
    }
}
