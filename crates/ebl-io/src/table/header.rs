//! Which column of a CSV file is which.

use super::layout::{Layout, Role};
use super::numbers::number;
use crate::names::{composed, did_you_mean};
use crate::sheet::Row;

/// The columns that hold the label and each feature.
pub(super) struct Columns {
    pub has_header: bool,
    pub target: Option<usize>,
    pub features: Vec<usize>,
    pub layout: Layout,
}

/// What is wrong, and a hint.
type Fault = (String, Option<String>);

/// NumPy puts the sign of a comment before its header.
fn key(name: &str) -> String {
    composed(name.strip_prefix("# ").unwrap_or(name)).to_lowercase()
}

/// Whether a comment of the table's width, above its rows, is its header, as `# of rooms,area` is.
pub(super) fn is_commented_header(comment: &Row, rows: &[Row], role: Role) -> bool {
    let has = |name: &String| comment.cells.iter().any(|cell| key(cell) == key(name));
    let fits = match role {
        Role::Training(_) => true,
        Role::Cases(layout) | Role::Explanations(layout) => {
            layout.names.iter().enumerate().all(|(place, name)| place == layout.target || has(name))
        }
    };
    fits && comment.cells.iter().all(|cell| number(cell).is_none()) && !is_header(rows, role)
}

/// Whether the first row names the columns, which it may do with numbers.
fn is_header(rows: &[Row], role: Role) -> bool {
    let first = &rows[0].cells;
    let is_word = |cell: &str| !cell.is_empty() && number(cell).is_none();
    let is_unique =
        |column: usize| rows[1..].iter().all(|row| row.cells.get(column) != first.get(column));
    let words: Vec<_> = (0..first.len()).filter(|&column| is_word(&first[column])).collect();
    let numbers: Vec<_> = first.iter().filter_map(number).collect();
    let counts_up = numbers.len() > 2 && numbers.array_windows().all(|[a, b]| b - a == 1.0);
    let named = match role {
        Role::Training(target) => target.filter(|target| is_word(target)),
        Role::Cases(layout) | Role::Explanations(layout) => {
            layout.names.get(layout.target).map(String::as_str)
        }
    };
    match words[..] {
        _ if named.is_some_and(|name| {
            is_word(name) && first.iter().any(|cell| key(cell) == key(name))
        }) =>
        {
            true
        }
        // A frame with unnamed columns is saved under 0, 1, 2, …
        [] => counts_up && numbers[0] == 0.0 && (0..first.len()).any(is_unique),
        [column] if !numbers.is_empty() => {
            let heads_numbers = rows.len() > 1
                && rows[1..].iter().all(|row| row.cells.get(column).and_then(number).is_some());
            is_unique(column) && (counts_up || (heads_numbers && column == 0))
        }
        _ => numbers.is_empty() || words.iter().all(|&column| is_unique(column)),
    }
}

pub(super) fn columns(rows: &[Row], role: Role) -> Result<Columns, Fault> {
    let (has_header, first) = (is_header(rows, role), &rows[0].cells);
    // A first column without a name numbers the rows; a column without any cell is a stray separator.
    let is_used = |&column: &usize| match (has_header && first[column].is_empty(), column) {
        (true, 0) => false,
        _ => rows.iter().any(|row| row.cells.get(column).is_some_and(|cell| !cell.is_empty())),
    };
    let used: Vec<_> = (0..first.len()).filter(is_used).collect();
    let names: Vec<_> = used.iter().filter(|_| has_header).map(|&column| &first[column]).collect();
    let mut places = std::collections::HashMap::<_, Vec<_>>::new();
    names
        .iter()
        .enumerate()
        .rev()
        .for_each(|(place, name)| places.entry(key(name)).or_default().push(place));
    let mut find = |name: &str| places.get_mut(&key(name))?.pop();
    let lacks = |name: &str| {
        (format!("there is no column {name:?}"), did_you_mean(name, names.iter().copied()))
    };
    let all_but = |target: Option<usize>| {
        (0..used.len()).filter(|&place| Some(place) != target).collect::<Vec<_>>()
    };
    let (target, features, layout) = match role {
        Role::Training(wanted) => {
            let numbered =
                |name: &str| used.iter().position(|column| name.parse() == Ok(column + 1));
            let target = wanted.map_or(Ok(0), |name| {
                find(name).or_else(|| numbered(name)).ok_or_else(|| lacks(name))
            })?;
            if used.len() < 2 {
                let hint = "separate the cells by commas, semicolons or tabs, or write LIBSVM's index:value";
                return Err(("there is only one column".to_owned(), Some(hint.to_owned())));
            }
            let names = names.iter().map(|&name| name.to_owned()).collect();
            (
                Some(target),
                all_but(Some(target)),
                Layout { first: 1, width: used.len() as u64 - 1, target, names },
            )
        }
        Role::Cases(layout) | Role::Explanations(layout)
            if has_header && !layout.names.is_empty() =>
        {
            let mut found: Vec<_> =
                layout.names.iter().map(|name| find(name).ok_or(name)).collect();
            let target =
                (layout.target < found.len()).then(|| found.remove(layout.target).ok()).flatten();
            (
                target,
                found.into_iter().collect::<Result<_, _>>().map_err(|name| lacks(name))?,
                layout.clone(),
            )
        }
        Role::Cases(layout) | Role::Explanations(layout) => {
            let target = match (used.len() as u64).checked_sub(layout.width) {
                Some(0) => None,
                Some(1) if layout.target < used.len() => Some(layout.target),
                _ => {
                    let message = format!(
                        "there are {} columns, and the training file had {} features",
                        used.len(),
                        layout.width
                    );
                    return Err((
                        message,
                        Some(
                            "without a header in both files, columns are matched by their places"
                                .to_owned(),
                        ),
                    ));
                }
            };
            (target, all_but(target), layout.clone())
        }
    };
    Ok(Columns {
        has_header,
        target: target.map(|place| used[place]),
        features: features.into_iter().map(|place| used[place]).collect(),
        layout,
    })
}
