//! CSV with a label and numbers in each row.

use std::path::Path;

use rayon::prelude::*;

use super::header::{Columns, columns};
use super::layout::{Layout, Record, Role};
use super::numbers::{feature, may_group_thousands, number};
use crate::Error;
use crate::sheet::{Row, Sheet};

pub(super) fn read(path: &Path, text: &str, role: Role) -> Result<(Layout, Vec<Record>), Error> {
    let sheet = Sheet::new(path, text);
    let rows: Vec<_> = sheet.rows().collect::<Result<_, _>>()?;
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
        let vector = ebl_svm::Row::sparse(entries).map_err(|error| fault(error.to_string()))?;
        Ok((row.line, target.map_or("", |column| &row.cells[column]).to_owned(), vector))
    };
    let records =
        rows.par_iter().map(record).collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    Ok((layout, records))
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
