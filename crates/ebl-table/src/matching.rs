//! Which column of a file is which.

use std::path::Path;

use ebl_files::names::did_you_mean;
use rayon::prelude::*;

use crate::csv::Grid;
use crate::encoding::Encoding;
use crate::header::{is_header, key};
use crate::layout::{Layout, Role};
use crate::survey::Survey;
use crate::{Error, Options, target};

/// The columns that hold the label and each feature.
pub(crate) struct Columns<'a> {
    /// In training, what each of the file's columns holds.
    pub surveys: Vec<Survey<'a>>,
    pub has_header: bool,
    pub target: Option<usize>,
    /// A later file need not have a column that training left out.
    pub features: Vec<Option<usize>>,
    pub ignored: Vec<usize>,
    pub categorical: Vec<usize>,
    pub numeric: Vec<usize>,
    pub carried: Option<usize>,
    pub layout: Layout,
}

/// A file that declares its columns has its label last, unless the options say otherwise.
pub(crate) fn columns<'a>(
    path: &Path,
    grid: &'a Grid,
    role: Role,
    options: &Options,
) -> Result<Columns<'a>, Error> {
    let (rows, first, is_declared) =
        (&grid.rows, &grid.rows[0].cells, grid.declared_text.is_some());
    let has_header = is_declared || is_header(rows, role, options);
    let fault = |message: String, hint: &str| {
        Error::invalid(path, message).at_line(rows[0].line).with_hint(hint)
    };
    let habits = grid.habits();
    let survey = |column: usize| {
        let name = if has_header {
            format!("{:?}", &first[column])
        } else {
            format!("column {}", column + 1)
        };
        Survey::of(name, &grid.column(column, has_header), habits)
    };
    let surveyed = if matches!(role, Role::Training) { first.len() } else { 0 };
    let surveys: Vec<_> = (0..surveyed).into_par_iter().map(survey).collect();
    // A first column without a name numbers the rows; a column without any cell is a stray separator.
    let is_used = |&column: &usize| match (has_header && first[column].is_empty(), column) {
        (true, 0) => false,
        // A later file may have nothing but gaps in one of its columns.
        _ if matches!(role, Role::Cases(layout) if !layout.encodings.is_empty() && if has_header { !first[column].is_empty() } else { layout.columns() >= first.len() as u64 - 1 && column + 1 < first.len() }) => {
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
        fault(format!("there is no column {name:?}"), &did_you_mean(name, names.iter().copied()))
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
        names.iter().map(|name| Ok(used[place(name)?])).collect::<Result<Vec<_>, Error>>()
    };
    let (ignored, categorical, numeric) = match role {
        Role::Training => {
            (all(&options.ignore)?, all(&options.categorical)?, all(&options.numeric)?)
        }
        _ => Default::default(),
    };
    let carried = options.id.as_deref().map(place).transpose()?.map(|place| used[place]);
    let (target, features, layout) = match role {
        Role::Training => {
            if used.len() < 2 {
                let hint = "separate the cells by commas, semicolons, tabs or blanks, or write LIBSVM's index:value";
                return Err(fault("there is only one column".to_owned(), hint));
            }
            let is_free = |column: &usize| {
                [&ignored, &categorical, &numeric].iter().all(|named| !named.contains(column))
            };
            let free = used.iter().enumerate().filter(|column| is_free(column.1));
            let free = Vec::from_iter(free.map(|(place, &column)| (place, &surveys[column])));
            let target = match options.target.as_deref() {
                Some(name) => place(name)?,
                None if is_declared => free.last().map_or(0, |last| last.0),
                None => target::choose(&free).map_err(|doubt| {
                    fault(doubt, "name the one to learn").with_settings(&["target"])
                })?,
            };
            let names = names.iter().map(|&name| name.to_owned()).collect();
            (
                Some(target),
                all_but(Some(target)),
                Layout {
                    first: 1,
                    width: used.len() as u64 - 1,
                    target,
                    names,
                    ..Layout::default()
                },
            )
        }
        Role::Cases(layout) | Role::Explanations(layout)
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
        Role::Cases(layout) | Role::Explanations(layout) => {
            let target = match (used.len() as u64).checked_sub(layout.columns()) {
                Some(0) => None,
                Some(1) if layout.target < used.len() => Some(layout.target),
                _ => {
                    let message = format!(
                        "there are {} columns, and the training file had {} features",
                        used.len(),
                        layout.columns()
                    );
                    return Err(fault(
                        message,
                        "without a header in both files, columns are matched by their places",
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
        numeric,
        carried,
        layout,
        surveys,
    })
}
