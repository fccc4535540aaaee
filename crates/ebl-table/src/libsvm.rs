//! LIBSVM text: `label index:value index:value … # comment`.

use std::path::Path;

use ebl_files::about;
use ebl_svm::Row;
use rayon::prelude::*;

use crate::layout::{Content, Layout, Record, Role};
use crate::numbers::{feature, number};
use crate::{Error, Warning};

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
    let has_entries = |line: &str| {
        let mut words = line.split_ascii_whitespace();
        let last = words.next_back().unwrap_or_default();
        is_entry(last) && words.skip(1).all(|word| word.contains(':'))
    };
    let is_lone_label = |line: &str| !line.contains([',', ';', '\t', '|', ' ']);
    lines(text)
        .map(|line| line.1)
        .filter(|line| is_entry(line) || !is_lone_label(line))
        .take(20)
        .any(has_entries)
}

pub(crate) fn read(path: &Path, text: &str, role: Role) -> Result<Content, Error> {
    let column = match role {
        Role::Training(options) => options
            .target
            .iter()
            .chain(&options.ignore)
            .chain(&options.categorical)
            .next()
            .map(String::as_str),
        Role::Cases(_, carried) => carried,
        Role::Explanations(_) => None,
    };
    if let Some(column) = column {
        return Err(Error::invalid(
            path,
            format!("LIBSVM text has no column {column:?}: its label comes first"),
        ));
    }
    if let Role::Cases(layout, _) | Role::Explanations(layout) = role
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
    let parsed = lines[titles..].par_iter().map(|&(at, line)| {
        parse(at, line).map_err(|cause| Error::invalid(path, cause).at_line(at))
    });
    let records: Vec<_> = parsed.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    let ends = || {
        records
            .iter()
            .filter_map(|record: &Record| record.2.entries().first().zip(record.2.entries().last()))
    };
    let first = u32::from(ends().all(|(first, _)| first.0 > 0));
    let width = ends().map(|(_, last)| u64::from(last.0 - first) + 1).max().unwrap_or(0);
    let commented =
        (1..).zip(text.lines()).filter(|line| looks_like_row(line.1)).map(|line| line.0);
    let mut warnings = Vec::from_iter(about(commented, Warning::CommentedRows));
    let layout = Layout { first, width, target: 0, names: Vec::new(), encodings: Vec::new() };
    if let Role::Cases(trained, _) | Role::Explanations(trained) = role {
        warnings.extend(misfit(trained, &layout, &records));
    }
    Ok(Content { layout, records, carried: None, notes: Vec::new(), warnings })
}

/// A warning if a file's indices seem to be counted otherwise than the training file's.
fn misfit(trained: &Layout, found: &Layout, records: &[Record]) -> Option<Warning> {
    let [known, given] = [trained, found].map(|layout| {
        [u64::from(layout.first), (u64::from(layout.first) + layout.width).saturating_sub(1)]
    });
    let entries = || records.iter().flat_map(|record| record.2.entries());
    let is_shifted = given[0] < known[0] || (given[0] > known[0] && given[1] == known[1] + 1);
    let is_beyond = || {
        given[1] > known[1]
            && 2 * entries().filter(|entry| u64::from(entry.0) > known[1]).count()
                > entries().count()
    };
    (is_shifted || is_beyond()).then_some(Warning::OtherIndices(given, known))
}

pub(crate) fn parse(at: usize, line: &str) -> Result<Record, String> {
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
    Ok((at, label.to_owned(), Row::precise(&entries).map_err(|error| error.to_string())?))
}
