//! CSV, and columns separated by blanks, as a grid of cells.

use std::collections::HashSet;
use std::path::Path;

use ebl_files::sheet::{Row, Sheet};

use crate::amounts::shown_decimal_mark;
use crate::header::{is_commented_header, is_header, is_word};
use crate::layout::Role;
use crate::numbers::number;
use crate::{Error, Options};

pub(crate) struct Grid {
    /// From the header on, if there is one.
    pub rows: Vec<Row>,
    pub separator: u8,
    /// Whether each column holds categories, if the file declares its columns.
    pub declared_text: Option<Vec<bool>>,
    /// Each row's weight, if it declares its columns.
    pub weights: Option<Vec<f64>>,
    /// The lines of the comments that look like rows.
    pub commented: Vec<usize>,
}

impl Grid {
    /// The cells of a column, below any header.
    pub(crate) fn column(&self, column: usize, has_header: bool) -> Vec<&str> {
        self.rows[usize::from(has_header)..]
            .iter()
            .map(|row| row.cells.get(column).unwrap_or_default())
            .collect()
    }

    /// The decimal mark of the whole file, if it shows one, and its separator.
    pub(crate) fn habits(&self) -> (Option<char>, u8) {
        let shown = || shown_decimal_mark(self.rows.iter().take(1000).flat_map(|row| &row.cells));
        (self.declared_text.as_ref().map_or_else(shown, |_| Some('.')), self.separator)
    }
}

pub(crate) fn read(path: &Path, text: &str, role: Role, options: &Options) -> Result<Grid, Error> {
    let tabbed: String;
    let mut sheet = Sheet::new(path, text);
    if sheet.width() == 1 {
        let line = |line: &str| {
            if line.starts_with('#') {
                String::new()
            } else {
                Vec::from_iter(cells(line, char::is_whitespace).iter().map(|cell| in_quotes(cell)))
                    .join("\t")
            }
        };
        tabbed = Vec::from_iter(text.lines().map(line)).join("\n");
        // A file of a single column to predict from may have blanks within its cells.
        if !matches!(role, Role::Cases(layout) | Role::Explanations(layout) if layout.columns() == 1 && !layout.names.is_empty() && text.lines().any(|line| layout.names.iter().any(|name| name == line.trim())))
        {
            sheet = Sheet::new(path, &tabbed);
        }
    }
    let (mut rows, mut comments) =
        (sheet.rows().collect::<Result<Vec<_>, _>>()?, sheet.wide_comments());
    rows.drain(..titles(&rows));
    if let Some(header) = short_header(&sheet, &rows).filter(|_| !is_header(&rows, role, options)) {
        rows.insert(0, header);
    }
    let above = comments
        .partition_point(|comment| rows.first().is_some_and(|first| comment.line < first.line));
    if above > 0 && is_commented_header(&comments[above - 1], &rows, role, options) {
        rows.insert(0, comments.remove(above - 1));
    }
    comments.retain(|comment| {
        2 * comment.cells.iter().filter_map(number).count() >= comment.cells.len() - 1
    });
    Ok(Grid {
        rows,
        separator: sheet.separator(),
        declared_text: None,
        weights: None,
        commented: comments.iter().map(|comment| comment.line).collect(),
    })
}

/// A cell as CSV has it, whatever it holds.
pub(crate) fn in_quotes(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// The number of rows above a fuller one of words that heads some numbers.
fn titles(rows: &[Row]) -> usize {
    let heads_numbers = |at: usize| {
        let is_numeric = |column| {
            rows[at + 1..]
                .iter()
                .take(20)
                .all(|row| row.cells.get(column).is_some_and(|cell| !is_word(cell)))
        };
        let cells = || rows[at].cells.iter().enumerate().filter(|cell| !cell.1.is_empty());
        cells().all(|cell| is_word(cell.1)) && cells().any(|cell| is_numeric(cell.0))
    };
    let is_fullest = |at: usize| rows[..at].iter().all(|title| title.filled() < rows[at].filled());
    (1..rows.len().saturating_sub(1).min(6))
        .find(|&at| is_fullest(at) && heads_numbers(at))
        .unwrap_or(0)
}

/// R's `write.table` gives the column of row names no name, so its header is one cell short.
fn short_header(sheet: &Sheet, rows: &[Row]) -> Option<Row> {
    let first = rows.first()?.line;
    let above = sheet.records().flatten().take_while(|row| row.line < first).last()?;
    let names = HashSet::<_>::from_iter(rows.iter().map(|row| &row.cells[0]));
    let are_names = names.len() == rows.len()
        && names.iter().all(|name| is_word(name) || name.parse::<u64>().is_ok());
    let fits = above.line + 1 == first && above.filled() + 1 == sheet.width() && above.filled() > 1;
    (fits && are_names)
        .then(|| Row::new(above.line, [""].into_iter().chain(&above.cells).collect()))
}

/// Cuts a line at runs of separators. A cell that starts with either kind of quote runs to the next
/// such, and within it a backslash takes the next letter as it is.
pub(crate) fn cells(line: &str, is_separator: impl Fn(char) -> bool) -> Vec<String> {
    let (mut letters, mut cells) = (line.chars(), Vec::new());
    while let Some(first) = letters.find(|&letter| !is_separator(letter) && letter != ' ') {
        let (is_quoted, mut cell) = (first == '"' || first == '\'', String::new());
        cell.extend((!is_quoted).then_some(first));
        while let Some(letter) = letters
            .next()
            .filter(|&letter| if is_quoted { letter != first } else { !is_separator(letter) })
        {
            cell.extend(if is_quoted && letter == '\\' { letters.next() } else { Some(letter) });
        }
        cells.push(cell.trim().to_owned());
    }
    cells
}
