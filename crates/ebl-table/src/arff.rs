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

/// A comment starts with a `%` that is outside quotes.
fn uncommented(line: &str) -> &str {
    let (mut quote, mut before) = (None, ' ');
    for (at, letter) in line.char_indices() {
        match (quote, letter) {
            (None, '%') => return &line[..at],
            (None, '"' | '\'') if !before.is_alphanumeric() => quote = Some(letter),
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

fn is_separator(letter: char) -> bool {
    letter == ',' || letter.is_whitespace()
}

/// A row's values. Blanks separate them too, unless the commas alone give the right number.
fn values(line: &str, count: usize) -> Vec<String> {
    let by_commas = cells(line, |letter| letter == ',');
    if by_commas.len() == count { by_commas } else { cells(line, is_separator) }
}

/// A row without its weight, such as `,{2}`, and that weight.
fn weighted(line: &str) -> (&str, f64) {
    let split = || {
        let (rest, weight) = line.strip_suffix('}')?.rsplit_once('{')?;
        Some((rest.trim_end_matches(is_separator), weight.trim().parse().ok()?))
    };
    split().unwrap_or((line, 1.0))
}

/// A declaration's name, which may be in quotes, and its type.
fn attribute(declaration: &str) -> (String, &str) {
    let quote = declaration.chars().next().filter(|first| "'\"".contains(*first));
    let closing = |quote| {
        declaration.match_indices(quote).skip(1).find(|end| !declaration[..end.0].ends_with('\\'))
    };
    let end = match quote {
        Some(quote) => closing(quote).map(|end| end.0 + 1),
        None => declaration.find(|letter: char| letter.is_whitespace() || letter == '{'),
    };
    let (name, kind) = declaration.split_at(end.unwrap_or(declaration.len()));
    (cells(name, char::is_whitespace).concat(), kind.trim())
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
        let (name, kind) = attribute(declaration);
        if name.is_empty() || after("relational", kind).is_some() {
            return Err(Error::invalid(
                path,
                "an attribute needs a name, and cannot be relational",
            )
            .at_line(number));
        }
        let values = kind.strip_prefix('{').map(|values| values.trim_end_matches('}'));
        names.push_field(&name);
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
            return Ok(Row::new(number, values(line, zeros.len()).into()));
        };
        let mut all = zeros.clone();
        for entry in cells(entries.trim_end_matches('}'), is_separator).chunks(2) {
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
        Ok::<_, Error>(Row::new(number, all.into()))
    };
    let (mut rows, mut weights) = (vec![Row::new(start, names)], Vec::new());
    for (number, line) in lines {
        let (line, weight) = weighted(line);
        if !(weight > 0.0 && weight.is_finite()) {
            return Err(Error::invalid(path, "the row's weight must be above 0").at_line(number));
        }
        rows.push(row((number, line))?);
        weights.push(weight);
    }
    Ok(Grid {
        rows,
        separator: b',',
        declared_text: Some(is_text),
        weights: Some(weights),
        commented: Vec::new(),
    })
}
