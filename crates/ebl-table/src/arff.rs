//! Weka's ARFF: declarations of the columns, and then dense or sparse rows.

use std::path::Path;

use csv::StringRecord;
use ebl_files::sheet::Row;

use crate::Error;
use crate::csv::{Grid, cells};

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(|line| uncommented(line).trim()))
        .filter(|(_, line)| !line.is_empty())
}

/// A comment starts with a `%` that is outside quotes, and begins the line or follows a blank.
fn uncommented(line: &str) -> &str {
    let (mut quote, mut before) = (None, ' ');
    for (at, letter) in line.char_indices() {
        match (quote, letter) {
            (None, '%') if before.is_whitespace() => return &line[..at],
            (None, '"' | '\'') => quote = Some(letter),
            (Some(opened), _) if letter == opened && before != '\\' => quote = None,
            _ => {}
        }
        before = letter;
    }
    line
}

fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    line.split_at_checked(keyword.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(keyword))
        .map(|(_, rest)| rest.trim())
}

pub(crate) fn is_arff(text: &str) -> bool {
    lines(text)
        .take(5)
        .any(|(_, line)| after("@relation", line).or(after("@attribute", line)).is_some())
}

pub(crate) fn read(path: &Path, text: &str) -> Result<Grid, Error> {
    let (mut lines, mut names, mut zeros, mut is_text) =
        (lines(text), StringRecord::new(), Vec::new(), Vec::new());
    let start = loop {
        let (number, line) =
            lines.next().ok_or_else(|| Error::invalid(path, "this ARFF file has no @data"))?;
        if after("@data", line).is_some() {
            break number;
        }
        let Some(declaration) = after("@attribute", line) else { continue };
        let (head, values) =
            declaration.split_once('{').map_or((declaration, None), |(head, values)| {
                (head, Some(values.trim_end_matches('}')))
            });
        let words = cells(head, char::is_whitespace);
        if words.is_empty()
            || words.get(1).is_some_and(|kind| kind.eq_ignore_ascii_case("relational"))
        {
            return Err(Error::invalid(
                path,
                "an attribute needs a name, and cannot be relational",
            )
            .at_line(number));
        }
        names.push_field(&words[0]);
        is_text.push(values.is_some());
        // A sparse row leaves out what is 0, or the first of the declared values.
        zeros.push(
            values
                .and_then(|values| cells(values, |letter| letter == ',').into_iter().next())
                .unwrap_or("0".to_owned()),
        );
    };
    let row = |(number, line): (usize, &str)| {
        let Some(entries) = line.strip_prefix('{') else {
            return Ok(Row::new(
                number,
                cells(line, |letter| letter == ',' || letter == '\t').into(),
            ));
        };
        let mut all = zeros.clone();
        for entry in
            cells(entries.trim_end_matches('}'), |letter| letter == ',' || letter.is_whitespace())
                .chunks(2)
        {
            let place =
                entry[0].parse().ok().and_then(|index: usize| all.get_mut(index)).zip(entry.get(1));
            let (cell, value) = place.ok_or_else(|| {
                Error::invalid(
                    path,
                    format!("{:?} is no attribute's index with a value", entry.join(" ")),
                )
                .at_line(number)
            })?;
            cell.clone_from(value);
        }
        Ok(Row::new(number, all.into()))
    };
    let rows = [Ok(Row::new(start, names))]
        .into_iter()
        .chain(lines.map(row))
        .collect::<Result<_, Error>>()?;
    Ok(Grid { rows, separator: b',', declared_text: Some(is_text), commented: Vec::new() })
}
