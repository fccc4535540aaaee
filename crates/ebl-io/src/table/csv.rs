//! CSV with a label and numbers in each row.

use std::path::Path;

use rayon::prelude::*;

use super::header::{Columns, columns, is_commented_header};
use super::layout::{Content, Role};
use super::numbers::{feature, may_group_thousands, number};
use crate::Error;
use crate::sheet::{Row, Sheet};

pub(super) fn read(path: &Path, text: &str, role: Role) -> Result<Content, Error> {
    let sheet = Sheet::new(path, text);
    let (mut rows, mut comments) =
        (sheet.rows().collect::<Result<Vec<_>, _>>()?, sheet.wide_comments());
    let above = comments
        .partition_point(|comment| rows.first().is_some_and(|first| comment.line < first.line));
    if above > 0 && is_commented_header(&comments[above - 1], &rows, role) {
        rows.insert(0, comments.remove(above - 1));
    }
    comments.retain(|comment| {
        2 * comment.cells.iter().filter_map(number).count() >= comment.cells.len() - 1
    });
    let first =
        rows.first().ok_or_else(|| Error::invalid(path, "the file holds no rows of numbers"))?;
    let Columns { has_header, target, features, layout } =
        columns(&rows, role).map_err(|(message, hint)| {
            Error::invalid(path, message).at_line(first.line).with_hint(hint)
        })?;
    let (rows, width) = (&rows[usize::from(has_header)..], first.cells.len());
    if text.contains(['"', ';', '\t', '|']) {
        check_commas(path, rows, &features, sheet.separator())?;
    }
    let record = |row: &Row| {
        let fault = |message| Error::invalid(path, message).at_line(row.line);
        let last = features.iter().copied().chain(target).max().unwrap_or(0);
        if row.cells.len() <= last || row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(fault(format!(
                "the row has {} cells, and the first has {width}",
                row.cells.len()
            )));
        }
        let value =
            |(index, &column): (u32, &usize)| match &row.cells[column] {
                "" if matches!(role, Role::Explanations(_)) => Ok((index, 0.0)),
                cell => feature(cell).map(|value| (index, value)).map_err(|cause| {
                    let name = if has_header {
                        format!(" ({:?})", &first.cells[column])
                    } else {
                        String::new()
                    };
                    let is_label = matches!(role, Role::Training(None))
                        && rows
                            .iter()
                            .take(5)
                            .all(|row| row.cells.get(column).and_then(number).is_none());
                    fault(format!("column {}{name}: {cause}", column + 1)).with_hint(is_label.then(
                        || "if this column holds the label, name it with --target".to_owned(),
                    ))
                }),
            };
        let entries: Vec<_> =
            (layout.first.min(1)..).zip(&features).map(value).collect::<Result<_, _>>()?;
        let vector = ebl_svm::Row::precise(&entries).map_err(|error| fault(error.to_string()))?;
        Ok((row.line, target.map_or("", |column| &row.cells[column]).to_owned(), vector))
    };
    let records =
        rows.par_iter().map(record).collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    Ok(Content {
        layout,
        records,
        commented: comments.iter().map(|comment| comment.line).collect(),
    })
}

/// Refuses numbers such as `12,500` unless the rest of the file shows that commas are decimal marks.
fn check_commas(path: &Path, rows: &[Row], features: &[usize], separator: u8) -> Result<(), Error> {
    let cells = || {
        rows.iter().flat_map(|row| {
            features.iter().filter_map(|&column| Some((row.line, row.cells.get(column)?)))
        })
    };
    let Some((line, cell)) = cells().find(|(_, cell)| may_group_thousands(cell)) else {
        return Ok(());
    };
    let is_decimal = separator == b';'
        || cells().any(|(_, cell)| cell.contains(',') && !may_group_thousands(cell));
    if is_decimal && !cells().any(|(_, cell)| cell.contains('.')) {
        return Ok(());
    }
    let message = format!("the comma in {cell:?} may be a decimal mark or may group thousands");
    Err(Error::invalid(path, message)
        .at_line(line)
        .with_hint("save the numbers without grouping, and with decimal points".to_owned()))
}
