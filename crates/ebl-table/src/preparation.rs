//! What training makes of each column, and what it tells the user of that.

use std::path::Path;

use ebl_files::about;
use ebl_files::names::{folded, listed};
use ebl_files::sheet::Row;
use rayon::prelude::*;

use crate::categories::Categories;
use crate::column::DAYS;
use crate::csv::Grid;
use crate::encoding::Encoding;
use crate::layout::Content;
use crate::matching::Columns;
use crate::{Error, Warning};

const TOTALS: [&str; 14] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "totale",
    "totaal",
    "итого",
    "合计",
    "合計",
];

/// Refuses a row that sums up the others: by its label, or by its numbers.
pub(crate) fn check_totals(path: &Path, rows: &[Row], found: &Columns) -> Result<(), Error> {
    let label = |row: &Row| folded(row.cells[found.target.unwrap_or(0)].trim_end_matches(':'));
    let is_alone = |row: &Row| rows.iter().filter(|other| label(other) == label(row)).count() == 1;
    let named = rows
        .iter()
        .filter(|row| TOTALS.contains(&label(row).as_str()))
        .take(5)
        .find(|row| is_alone(row));
    let sums = Vec::from_iter(
        found
            .features
            .iter()
            .flatten()
            .filter_map(|&column| found.surveys[column].ends_with_its_sum()),
    );
    let summed =
        rows.last().filter(|_| 2 * sums.iter().filter(|&&is_sum| is_sum).count() > sums.len());
    match named.or(summed.filter(|row| sums.len() > 1 || is_alone(row))) {
        Some(row) => {
            let message =
                format!("the row {:?} sums up the others", &row.cells[found.target.unwrap_or(0)]);
            Err(Error::invalid(path, message).at_line(row.line).with_hint("delete it"))
        }
        None => Ok(()),
    }
}

pub(crate) fn choose_encodings(
    content: &mut Content,
    grid: &Grid,
    found: &Columns,
) -> Result<(), String> {
    let columns = Vec::from_iter(found.features.iter().flatten().copied());
    let kept = columns.iter().filter(|column| !found.ignored.contains(column)).count();
    let encode = |&column: &usize| {
        let (survey, is_declared) =
            (&found.surveys[column], grid.declared_text.as_ref().is_some_and(|text| text[column]));
        let categories = || {
            Encoding::Text(Categories::of(
                grid.column(column, found.has_header).into_iter(),
                is_declared,
            ))
        };
        match survey.is_text() {
            _ if found.ignored.contains(&column) => Encoding::Ignored,
            _ if found.numeric.contains(&column) => Encoding::Number(survey.quantity()),
            _ if is_declared || found.categorical.contains(&column) => categories(),
            true if survey.nearly_all_differ() => Encoding::Ignored,
            true => categories(),
            false if kept > 1 && survey.numbers_the_rows() => Encoding::Ignored,
            false => Encoding::Number(survey.quantity()),
        }
    };
    let encodings: Vec<_> = columns.par_iter().map(encode).collect();

    let [mut names, mut counters, mut texts, mut dates, mut filled, mut left_out] =
        [const { Vec::new() }; 6];
    for (column, encoding) in columns.iter().zip(&encodings) {
        let (survey, name) = (&found.surveys[*column], found.surveys[*column].name.clone());
        match encoding {
            Encoding::Ignored if found.ignored.contains(column) => left_out.push(name),
            Encoding::Ignored if survey.is_text() => names.push(name),
            Encoding::Ignored => counters.push(name),
            Encoding::Text(values) => texts.push(format!("{name} ({})", values.len())),
            Encoding::Number(quantity) => {
                filled.extend((survey.missing > 0).then(|| {
                    format!("{name} ({} with {})", survey.missing, quantity.median as f32)
                }));
                dates.extend((quantity.unit == DAYS).then_some(name));
            }
        }
    }
    if encodings.iter().all(|encoding| *encoding == Encoding::Ignored) {
        let why = about([names, counters].concat(), |names| {
            format!(", since nearly all values differ in {}", listed(names))
        });
        return Err(format!("no column is left to learn from{}", why.unwrap_or_default()));
    }
    content.warnings.extend(about(names, Warning::IdentifierColumns));
    content.warnings.extend(about(counters, Warning::CountingColumns));
    for (what, names) in [
        ("label", vec![found.surveys[found.target.unwrap_or(0)].name.clone()]),
        ("text, with a feature for each value", texts),
        ("dates or times, counted in days", dates),
        ("missing cells filled with the median", filled),
        ("left out", left_out),
    ] {
        content.notes.extend(about(names, |names| format!("{what}: {}", listed(names))));
    }
    content.layout.width = encodings.iter().map(Encoding::width).sum::<usize>() as u64;
    content.layout.encodings = encodings;
    Ok(())
}
