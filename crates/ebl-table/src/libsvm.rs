//! LIBSVM text: `label index:value index:value … # comment`.

use std::path::Path;

use ebl_files::about;
use ebl_svm::Row;
use rayon::prelude::*;

use crate::dates::days;
use crate::layout::{Content, Layout, Record, Role};
use crate::numbers::{feature, number};
use crate::{Error, Options, Warning};

/// The lines that hold anything but a comment, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(without_comment)).filter(|(_, line)| !line.is_empty())
}

/// Within a label, as in `C#`, the sign starts no comment.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let first = line.split_ascii_whitespace().next().unwrap_or_default();
    let start = if first.starts_with('#') || first.split('#').next().is_some_and(is_entry) {
        0
    } else {
        first.len()
    };
    line[start..].find('#').map_or(line, |at| line[..start + at].trim_end())
}

/// Whether a comment could be a row whose label starts with the sign.
fn looks_like_row(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    words.next().is_some_and(|label| label.starts_with('#')) && words.next().is_some_and(is_entry)
}

fn is_entry(word: &str) -> bool {
    word.split_once(':')
        .is_some_and(|(index, value)| index.parse::<u128>().is_ok() && number(value).is_some())
}

pub(crate) fn is_libsvm(text: &str) -> bool {
    let has_header = lines(text)
        .next()
        .is_some_and(|(_, line)| !line.contains(':') && line.contains(char::is_alphabetic));
    let has_entries = |line: &str| {
        let mut words = line.split_ascii_whitespace();
        let last = words.next_back().unwrap_or_default();
        // A table's row may end with a time such as 10:30, which looks like an entry.
        let is_row = || {
            has_header
                || words.clone().any(|word| {
                    word.contains([',', ';', '|']) || days(word, false).is_some() && !is_entry(word)
                })
        };
        is_entry(last)
            && !(days(last, false).is_some() && is_row())
            && words.skip(1).all(|word| word.contains(':'))
    };
    let is_lone_label = |line: &str| !line.contains([',', ';', '\t', '|', ' ']);
    lines(text)
        .map(|line| line.1)
        .filter(|line| is_entry(line) || !is_lone_label(line))
        .take(20)
        .any(has_entries)
}

pub(crate) fn read(
    path: &Path,
    text: &str,
    role: Role,
    options: &Options,
) -> Result<Content, Error> {
    let Options { target, ignore, categorical, numeric, id, .. } = options;
    let mut named = target.iter().chain(ignore).chain(categorical).chain(numeric).chain(id);
    if let Some(column) = named.next().filter(|_| !matches!(role, Role::Explanations(_))) {
        return Err(Error::invalid(
            path,
            format!("LIBSVM text has no column {column:?}: its label comes first"),
        ));
    }
    if let Role::Cases(layout) | Role::Explanations(layout) = role
        && !layout.is_plain()
    {
        return Err(Error::invalid(
            path,
            "this is LIBSVM text, and the model was trained on a table with text columns or left-out ones",
        ));
    }
    let lines: Vec<_> = lines(text).collect();
    let label = |line: &str| line.split_ascii_whitespace().next().unwrap_or_default().to_owned();
    // A line without entries is a row of zeros if it starts as a label does, and otherwise a title.
    let is_title = |&&(at, line): &&(usize, &str)| {
        let first = label(line);
        !line.split_ascii_whitespace().any(is_entry)
            && number(&first).is_none()
            && lines.iter().all(|other| other.0 == at || label(other.1) != first)
    };
    let titles = lines.iter().take(5).take_while(is_title).count();
    let parsed = lines[titles..].par_iter().enumerate().map(|(index, &(line, text))| {
        let (label, vector) =
            parse(text, feature).map_err(|cause| Error::invalid(path, cause).at_line(line))?;
        Ok::<_, Error>(Record { line, number: index + 1, label, vector })
    });
    let records: Vec<_> = parsed.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    let ends = || {
        records.iter().filter_map(|record: &Record| {
            record.vector.entries().first().zip(record.vector.entries().last())
        })
    };
    let first = u32::from(ends().all(|(first, _)| first.0 > 0));
    let width = ends().map(|(_, last)| u64::from(last.0 - first) + 1).max().unwrap_or(0);
    let commented =
        (1..).zip(text.lines()).filter(|line| looks_like_row(line.1)).map(|line| line.0);
    let warnings = Vec::from_iter(about(commented, Warning::CommentedRows));
    Ok(Content {
        layout: Layout { first, width, ..Layout::default() },
        records,
        warnings,
        ..Content::default()
    })
}

/// A line's label and its vector, whose values `feature` reads.
pub(crate) fn parse(
    line: &str,
    feature: impl Fn(&str) -> Result<f64, String>,
) -> Result<(String, Row), String> {
    let mut words = line.split_ascii_whitespace().peekable();
    let label = words.next_if(|word| !is_entry(word)).unwrap_or_default();
    if label.contains(',') && label.split(',').all(|part| part.parse::<i64>().is_ok()) {
        return Err(format!(
            "the row has several labels ({label:.40}), and each may have only one; train a model for each label"
        ));
    }
    let mut entries = Vec::with_capacity(line.len() / 8);
    for word in words {
        let colon = word.bytes().position(|byte| byte == b':');
        let Some((Ok(index), value)) =
            colon.map(|colon| (word[..colon].parse::<u32>(), &word[colon + 1..]))
        else {
            if word.starts_with("qid:") {
                return Err("qid: marks data for ranking, which this is no tool for; take it out to classify the rows".to_owned());
            }
            return Err(format!(
                "{word:.40} is not index:value with an index from 0 to the limit of {}",
                u32::MAX
            ));
        };
        entries.push((index, feature(value).map_err(|cause| format!("feature {index}: {cause}"))?));
    }
    entries.sort_by_key(|entry| entry.0);
    Ok((label.to_owned(), Row::precise(&entries).map_err(|error| error.to_string())?))
}
