//! A grid of cells to rows of features.

use std::path::Path;

use ebl_files::about;
use ebl_files::sheet::Row;
use rayon::prelude::*;

use crate::column::ColumnReader;
use crate::csv::Grid;
use crate::encoding::{Encoding, Quantity};
use crate::layout::{Content, Record, Role};
use crate::matching::columns;
use crate::numbers::{feature, truth};
use crate::preparation::{check_totals, choose_encodings};
use crate::{Error, Options, Warning};

pub(crate) fn read(
    path: &Path,
    grid: &Grid,
    role: Role,
    options: &Options,
) -> Result<Content, Error> {
    let first = grid
        .rows
        .first()
        .ok_or_else(|| Error::invalid(path, "the file holds no rows of numbers"))?;
    let found = columns(path, grid, role, options)?;
    let (rows, width) = (&grid.rows[usize::from(found.has_header)..], first.cells.len());
    let last = found.features.iter().flatten().chain(&found.target).max().copied().unwrap_or(0);
    let is_ragged = |row: &&Row| {
        row.cells.len() <= last || row.cells.iter().skip(width).any(|cell| !cell.is_empty())
    };
    if let Some(row) = rows.iter().find(is_ragged) {
        let message = format!("the row has {} cells, and the first has {width}", row.cells.len());
        return Err(Error::invalid(path, message).at_line(row.line));
    }
    let carried = |column: usize| {
        let name = if found.has_header { &first.cells[column] } else { "id" };
        (
            name.to_owned(),
            grid.column(column, found.has_header).into_iter().map(String::from).collect(),
        )
    };
    let mut content = Content {
        layout: found.layout.clone(),
        declared_weights: grid.weights.clone(),
        carried: found.carried.map(carried),
        warnings: Vec::from_iter(about(grid.commented.iter().copied(), Warning::CommentedRows)),
        ..Content::default()
    };
    if matches!(role, Role::Training) && !rows.is_empty() {
        check_totals(path, rows, &found)?;
        choose_encodings(&mut content, grid, &found)
            .map_err(|cause| Error::invalid(path, cause).at_line(first.line))?;
    }
    let (layout, habits) = (&content.layout, grid.habits());
    let name = |column: usize| match found.has_header {
        true => format!("column {} ({:?})", column + 1, &first.cells[column]),
        false => format!("column {}", column + 1),
    };
    // A model of LIBSVM text knows nothing of its columns, and has no value for a gap.
    let plain = Encoding::Number(Quantity { median: f64::NAN, ..Quantity::default() });
    let starts = Vec::from_iter(layout.starts());
    let prepare = |(at, column): (usize, &Option<usize>)| {
        let (column, encoding) = ((*column)?, layout.encodings.get(at).unwrap_or(&plain));
        let cells = grid.column(column, found.has_header);
        let reader = ColumnReader::new(encoding, &cells, habits)?;
        let misfit = matches!(role, Role::Cases(_)).then(|| reader.misfit(&cells)).flatten();
        let start = starts.get(at).copied().unwrap_or(layout.first + at as u32);
        Some((
            (column, start..start + encoding.width() as u32, reader),
            misfit.map(|cause| (column, cause)),
        ))
    };
    let (readers, misfits): (Vec<_>, Vec<_>) =
        found.features.par_iter().enumerate().filter_map(prepare).unzip();
    if let Some((column, cause)) = misfits.into_iter().flatten().next() {
        let hint = "check that it is the same column in the same unit, or train on such rows or without it";
        return Err(Error::invalid(path, format!("{}: {cause}", name(column))).with_hint(hint));
    }

    let record = |(row, number): (&Row, usize)| {
        let (mut entries, mut unseen) = (Vec::new(), Vec::new());
        for (column, features, reader) in &readers {
            let cell = &row.cells[*column];
            let fault = |cause: String| {
                let error =
                    Error::invalid(path, format!("{}: {cause}", name(*column))).at_line(row.line);
                let hint = "mend the cell, ignore the column, or take its values for categories";
                if matches!(role, Role::Training) {
                    error.with_hint(hint).with_settings(&["ignore", "categorical"])
                } else {
                    error
                }
            };
            if matches!(role, Role::Explanations(_)) {
                let value = if cell.is_empty() {
                    0.0
                } else {
                    truth(cell).map_or_else(|| feature(cell), Ok).map_err(fault)?
                };
                entries.extend(features.clone().map(|index| (index, value)));
                continue;
            }
            match reader.read(cell).map_err(fault)? {
                Some((_, value)) if value.is_nan() => {
                    return Err(fault("the cell is empty".to_owned()));
                }
                Some((offset, value)) => entries.push((features.start + offset as u32, value)),
                None => unseen.push(format!("{cell:?} in {}", name(*column))),
            }
        }
        let vector = ebl_svm::Row::precise(&entries)
            .map_err(|error| Error::invalid(path, error).at_line(row.line))?;
        let label = found.target.map_or("", |column| &row.cells[column]);
        let label = if label == "?" && grid.declared_text.is_some() { "" } else { label };
        Ok((Record { line: row.line, number, label: label.to_owned(), vector }, unseen))
    };
    let read: Vec<_> = rows.par_iter().zip(numbers(grid, found.has_header)).map(record).collect();
    let (records, unseen): (Vec<_>, Vec<_>) = read.into_iter().collect::<Result<_, Error>>()?;
    content.warnings.extend(about(unseen.concat(), Warning::UnseenValues));
    Ok(Content { records, ..content })
}

/// Each row's place below the header, as a spreadsheet shows it: the empty rows between count.
fn numbers(grid: &Grid, has_header: bool) -> Vec<usize> {
    let step = |[above, row]: &[Row; 2]| match grid.declared_text {
        Some(_) => 1,
        None => (row.line - above.line)
            .saturating_sub(above.cells.as_slice().matches('\n').count())
            .max(1),
    };
    let steps = (!has_header).then_some(1).into_iter().chain(grid.rows.array_windows().map(step));
    let add = |number: &mut usize, step: usize| {
        *number += step;
        Some(*number)
    };
    steps.scan(0, add).collect()
}
