//! Which column of a CSV file is which.

use std::collections::HashSet;

use ebl_files::names::{composed, did_you_mean};
use ebl_files::sheet::Row;

use crate::encoding::Encoding;
use crate::layout::{Layout, Role};
use crate::numbers::{is_missing, number, truth};

/// The columns that hold the label and each feature.
pub(crate) struct Columns {
    pub has_header: bool,
    pub target: Option<usize>,
    /// A later file need not have a column that training left out.
    pub features: Vec<Option<usize>>,
    pub ignored: Vec<usize>,
    pub categorical: Vec<usize>,
    pub carried: Option<usize>,
    pub layout: Layout,
}

/// What is wrong, and a hint.
type Fault = (String, String);

/// NumPy puts the sign of a comment before its header.
fn key(name: &str) -> String {
    composed(name.strip_prefix("# ").unwrap_or(name)).to_lowercase()
}

/// Whether a comment of the table's width, above its rows, is its header, as `# of rooms,area` is.
pub(crate) fn is_commented_header(comment: &Row, rows: &[Row], role: Role) -> bool {
    let has = |name: &str| comment.cells.iter().any(|cell| key(cell) == key(name));
    let fits = match role {
        Role::Training(_) => true,
        Role::Cases(layout, _) | Role::Explanations(layout) => {
            layout.feature_names().into_iter().all(has)
        }
    };
    fits && comment.cells.iter().all(|cell| number(cell).is_none()) && !is_header(rows, role)
}

/// Whether the first row holds the names that the options or the model know: the label's if it is a word,
/// half a row of other words, or else all of them.
fn has_known_names(rows: &[Row], role: Role) -> bool {
    let (target, features) = match role {
        Role::Training(options) => (options.target.as_ref(), Vec::new()),
        Role::Cases(layout, _) | Role::Explanations(layout) => {
            (layout.names.get(layout.target), layout.feature_names())
        }
    };
    let cells = HashSet::<_>::from_iter(rows[0].cells.iter().map(key));
    let found = Vec::from_iter(features.iter().filter(|name| cells.contains(&key(name))));
    target.is_some_and(|name| is_word(name) && cells.contains(&key(name)))
        || 2 * found.iter().filter(|name| is_word(name)).count() >= rows[0].cells.len()
        || (features.len() > 1 && found.len() == features.len())
}

fn is_word(cell: &str) -> bool {
    !is_missing(cell) && number(cell).or(truth(cell)).is_none()
}

/// Whether the first row names the columns, which it may do with numbers.
fn is_header(rows: &[Row], role: Role) -> bool {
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
        Role::Cases(layout, _) => layout.encodings.iter().any(|encoding| matches!(encoding, Encoding::Text(values) if words.iter().any(|&column| values.iter().any(|value| *value == first[column])))),
        _ => false,
    };
    match words[..] {
        _ if has_known_names(rows, role) => true,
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

/// A file that `is_declared` has a header, and its label last unless the options say otherwise.
pub(crate) fn columns(rows: &[Row], role: Role, is_declared: bool) -> Result<Columns, Fault> {
    let (has_header, first) = (is_declared || is_header(rows, role), &rows[0].cells);
    // A first column without a name numbers the rows; a column without any cell is a stray separator.
    let is_used = |&column: &usize| match (has_header && first[column].is_empty(), column) {
        (true, 0) => false,
        // A later file may have nothing but gaps in one of its columns.
        _ if matches!(role, Role::Cases(layout, _) if !layout.encodings.is_empty() && if has_header { !first[column].is_empty() } else { layout.columns() >= first.len() as u64 - 1 && column + 1 < first.len() }) => {
            true
        }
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
        (0..used.len()).filter(|&place| Some(place) != target).map(Some).collect::<Vec<_>>()
    };
    // By its name, or else its number, or as `last`.
    let place = |name: &str| {
        let numbered = || used.iter().position(|column| name.parse() == Ok(column + 1));
        let last = || name.eq_ignore_ascii_case("last").then(|| used.len().checked_sub(1))?;
        names
            .iter()
            .position(|known| key(known) == key(name))
            .or_else(numbered)
            .or_else(last)
            .ok_or_else(|| lacks(name))
    };
    let all = |names: &[String]| {
        names.iter().map(|name| Ok(used[place(name)?])).collect::<Result<Vec<_>, Fault>>()
    };
    let (ignored, categorical, carried) = match role {
        Role::Training(options) => (all(&options.ignore)?, all(&options.categorical)?, None),
        Role::Cases(_, Some(name)) => (Vec::new(), Vec::new(), Some(used[place(name)?])),
        _ => Default::default(),
    };
    let (target, features, layout) = match role {
        Role::Training(options) => {
            let kept = || (0..used.len()).filter(|&place| !ignored.contains(&used[place]));
            let usual = if is_declared { kept().next_back() } else { kept().next() };
            let target = options.target.as_deref().map_or(Ok(usual.unwrap_or(0)), place)?;
            if used.len() < 2 {
                let hint = "separate the cells by commas, semicolons, tabs or blanks, or write LIBSVM's index:value";
                return Err(("there is only one column".to_owned(), hint.to_owned()));
            }
            let names = names.iter().map(|&name| name.to_owned()).collect();
            (
                Some(target),
                all_but(Some(target)),
                Layout {
                    first: 1,
                    width: used.len() as u64 - 1,
                    target,
                    names,
                    encodings: Vec::new(),
                },
            )
        }
        Role::Cases(layout, _) | Role::Explanations(layout)
            if has_header && !layout.names.is_empty() =>
        {
            let mut found: Vec<_> =
                layout.names.iter().map(|name| find(name).ok_or(name)).collect();
            let target =
                (layout.target < found.len()).then(|| found.remove(layout.target).ok()).flatten();
            let needed =
                |(at, found): (usize, Result<usize, &String>)| match layout.encodings.get(at) {
                    Some(Encoding::Ignored) => Ok(None),
                    _ => found.map(Some).map_err(|name| lacks(name)),
                };
            (
                target,
                found.into_iter().enumerate().map(needed).collect::<Result<_, _>>()?,
                layout.clone(),
            )
        }
        Role::Cases(layout, _) | Role::Explanations(layout) => {
            let target = match (used.len() as u64).checked_sub(layout.columns()) {
                Some(0) => None,
                Some(1) if layout.target < used.len() => Some(layout.target),
                _ => {
                    let message = format!(
                        "there are {} columns, and the training file had {} features",
                        used.len(),
                        layout.columns()
                    );
                    return Err((
                        message,
                        "without a header in both files, columns are matched by their places"
                            .to_owned(),
                    ));
                }
            };
            (target, all_but(target), layout.clone())
        }
    };
    Ok(Columns {
        has_header,
        target: target.map(|place| used[place]),
        features: features.into_iter().map(|place| place.map(|place| used[place])).collect(),
        ignored,
        categorical,
        carried,
        layout,
    })
}
