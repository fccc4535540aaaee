//! A grid of cells to rows of features.

use std::path::Path;

use ebl_files::about;
use ebl_files::names::listed;
use ebl_files::sheet::Row;
use rayon::prelude::*;

use crate::csv::{Grid, check_commas};
use crate::encoding::Encoding;
use crate::header::{Columns, columns};
use crate::layout::{Content, Layout, Role};
use crate::numbers::{feature, truth};
use crate::survey::{Survey, as_text};
use crate::{Error, Options, Warning};

pub(crate) fn read(path: &Path, grid: &Grid, role: Role) -> Result<Content, Error> {
    let first = grid
        .rows
        .first()
        .ok_or_else(|| Error::invalid(path, "the file holds no rows of numbers"))?;
    let fault = |(message, hint)| Error::invalid(path, message).at_line(first.line).with_hint(hint);
    let found = columns(&grid.rows, role, grid.declared_text.is_some()).map_err(fault)?;
    let (rows, width) = (&grid.rows[usize::from(found.has_header)..], first.cells.len());
    let last = found.features.iter().flatten().chain(&found.target).max().copied().unwrap_or(0);
    if let Some(row) = rows.iter().find(|row| {
        row.cells.len() <= last || row.cells.iter().skip(width).any(|cell| !cell.is_empty())
    }) {
        return Err(Error::invalid(
            path,
            format!("the row has {} cells, and the first has {width}", row.cells.len()),
        )
        .at_line(row.line));
    }
    let warnings = Vec::from_iter(about(grid.commented.iter().copied(), Warning::CommentedRows));
    let carried = |column: usize| {
        let name = if found.has_header { &first.cells[column] } else { "id" };
        (
            name.to_owned(),
            rows.iter().map(|row| row.cells.get(column).unwrap_or_default().to_owned()).collect(),
        )
    };
    let mut content = Content {
        layout: found.layout.clone(),
        records: Vec::new(),
        carried: found.carried.map(carried),
        notes: Vec::new(),
        warnings,
    };
    if let Role::Training(options) = role {
        content
            .survey(grid, rows, &found, options)
            .map_err(|cause| fault((cause, String::new())))?;
    }
    let (layout, starts) = (&content.layout, Vec::from_iter(content.layout.starts()));
    let is_number =
        |at: usize| matches!(layout.encodings.get(at), None | Some(Encoding::Number { .. }));
    if rows.iter().any(|row| row.cells.as_slice().contains(',')) {
        let numeric = found
            .features
            .iter()
            .enumerate()
            .filter(|feature| is_number(feature.0))
            .filter_map(|feature| *feature.1);
        check_commas(path, rows, &Vec::from_iter(numeric), grid.separator)?;
    }
    let record = |row: &Row| {
        let (mut entries, mut unseen) = (Vec::new(), Vec::new());
        for (at, column) in
            found.features.iter().enumerate().filter_map(|(at, column)| Some((at, (*column)?)))
        {
            let (cell, encoding, start) = (
                &row.cells[column],
                layout.encodings.get(at),
                starts.get(at).copied().unwrap_or(layout.first + at as u32),
            );
            let fault = |cause: String| {
                let name = if found.has_header {
                    format!(" ({:?})", &first.cells[column])
                } else {
                    String::new()
                };
                let error = Error::invalid(path, format!("column {}{name}: {cause}", column + 1))
                    .at_line(row.line);
                match role {
                    Role::Training(_) => error
                        .with_hint(
                            "mend the cell, ignore the column, or take its values for categories",
                        )
                        .with_settings(&["ignore", "categorical"]),
                    _ => error,
                }
            };
            match (role, encoding) {
                (Role::Explanations(_), _) if !cell.is_empty() => {
                    let value = truth(cell).map_or_else(|| feature(cell), Ok).map_err(fault)?;
                    entries.extend(
                        (start..)
                            .take(encoding.map_or(1, Encoding::width))
                            .map(|index| (index, value)),
                    );
                }
                (Role::Explanations(_), _) | (_, Some(Encoding::Ignored)) => {}
                (_, None) => entries.push((start, feature(cell).map_err(fault)?)),
                (_, Some(encoding)) => match encoding.read(cell).map_err(fault)? {
                    Some((offset, value)) => entries.push((start + offset as u32, value)),
                    None => unseen.push(format!("{cell:?} in {}", layout.name(at))),
                },
            }
        }
        let vector = ebl_svm::Row::precise(&entries)
            .map_err(|error| Error::invalid(path, error).at_line(row.line))?;
        let label = found.target.map_or("", |column| &row.cells[column]);
        let label = if label == "?" && grid.declared_text.is_some() { "" } else { label };
        Ok(((row.line, label.to_owned(), vector), unseen))
    };
    let (records, unseen): (Vec<_>, Vec<_>) = rows
        .par_iter()
        .map(record)
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<_, Error>>()?;
    content.warnings.extend(about(unseen.concat(), Warning::UnseenValues));
    Ok(Content { records, ..content })
}

impl Content {
    /// Chooses each column's encoding.
    fn survey(
        &mut self,
        grid: &Grid,
        rows: &[Row],
        found: &Columns,
        options: &Options,
    ) -> Result<(), String> {
        let cells = |column: usize| rows.iter().map(move |row| &row.cells[column]);
        let survey = |column: usize| {
            Survey::of(
                if found.has_header {
                    format!("{:?}", &grid.rows[0].cells[column])
                } else {
                    format!("column {}", column + 1)
                },
                cells(column),
            )
        };
        let columns = Vec::from_iter(found.features.iter().flatten().copied());
        let (label, surveys): (_, Vec<_>) = (
            survey(found.target.unwrap_or(0)),
            columns.par_iter().map(|&column| survey(column)).collect(),
        );
        let encode = |(&column, survey): (&usize, &Survey)| {
            let is_declared = found.categorical.contains(&column)
                || grid.declared_text.as_ref().is_some_and(|text| text[column]);
            match is_declared || survey.is_text() {
                _ if found.ignored.contains(&column) => Encoding::Ignored,
                true if !is_declared && survey.nearly_all_differ() => Encoding::Ignored,
                true => as_text(cells(column)),
                false => survey.as_number(),
            }
        };
        let encodings: Vec<_> = columns.par_iter().zip(&surveys).map(encode).collect();
        let all = || {
            columns.iter().zip(&surveys).zip(&encodings).map(|((column, survey), encoding)| {
                (found.ignored.contains(column), survey, encoding)
            })
        };
        let described = |what: fn(bool, &Survey, &Encoding) -> Option<String>| {
            Vec::from_iter(
                all().filter_map(|(is_asked, survey, encoding)| what(is_asked, survey, encoding)),
            )
        };
        let names = described(|is_asked, survey, encoding| {
            (*encoding == Encoding::Ignored && !is_asked).then(|| survey.name.clone())
        });
        if encodings.iter().all(|encoding| *encoding == Encoding::Ignored) {
            let why = if names.is_empty() {
                String::new()
            } else {
                format!(", since nearly all values differ in {}", listed(names))
            };
            return Err(format!("no column is left to learn from{why}"));
        }
        self.warnings.extend(about(names, Warning::IdentifierColumns));
        let counters = described(|is_asked, survey, _| {
            (!is_asked && survey.numbers_the_rows()).then(|| survey.name.clone())
        });
        self.warnings.extend(about(counters, Warning::CountingColumns));
        if options.target.is_none() && label.is_unlike_a_label() {
            let likest = columns
                .iter()
                .zip(&surveys)
                .filter_map(|(column, survey)| Some((survey.likeness_to_a_label()?, column)))
                .max();
            let flag = |(_, &column): (_, &usize)| {
                if found.has_header {
                    grid.rows[0].cells[column].to_owned()
                } else {
                    (column + 1).to_string()
                }
            };
            self.warnings.extend(
                likest.map(|likest| Warning::OtherTarget(label.name.clone(), flag(likest))),
            );
        }

        let texts = described(|_, survey, encoding| {
            matches!(encoding, Encoding::Text(_))
                .then(|| format!("{} ({})", survey.name, encoding.width()))
        });
        let filled = described(|_, survey, encoding| match encoding {
            Encoding::Number { median } if survey.missing > 0 => {
                Some(format!("{} ({} with {})", survey.name, survey.missing, *median as f32))
            }
            _ => None,
        });
        let ignored = described(|_, survey, encoding| {
            (*encoding == Encoding::Ignored).then(|| survey.name.clone())
        });
        let notes = [
            ("label", vec![label.name]),
            ("text, with a feature for each value", texts),
            ("missing cells filled with the median", filled),
            ("left out", ignored),
        ];
        self.notes.extend(
            notes
                .into_iter()
                .filter(|note| !note.1.is_empty())
                .map(|(what, names)| format!("{what}: {}", listed(names))),
        );
        self.layout = Layout {
            width: encodings.iter().map(Encoding::width).sum::<usize>() as u64,
            encodings,
            ..self.layout.clone()
        };
        Ok(())
    }
}
