//! CSV, and columns separated by blanks, as a grid of cells.

use std::path::Path;

use ebl_files::sheet::{Row, Sheet};

use crate::Error;
use crate::header::is_commented_header;
use crate::layout::Role;
use crate::numbers::{may_group_thousands, number};

pub(crate) struct Grid {
    /// From the header on, if there is one.
    pub rows: Vec<Row>,
    pub separator: u8,
    /// Whether each column holds categories, if the file declares its columns.
    pub declared_text: Option<Vec<bool>>,
    /// The lines of the comments that look like rows.
    pub commented: Vec<usize>,
}

pub(crate) fn read(path: &Path, text: &str, role: Role) -> Result<Grid, Error> {
    let tabbed: String;
    let mut sheet = Sheet::new(path, text);
    if sheet.width() == 1 {
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let line = |line: &str| {
            if line.starts_with('#') {
                String::new()
            } else {
                Vec::from_iter(cells(line, char::is_whitespace).iter().map(quoted)).join("\t")
            }
        };
        tabbed = Vec::from_iter(text.lines().map(line)).join("\n");
        // A file of a single column to predict from may have blanks within its cells.
        if !matches!(role, Role::Cases(layout, _) | Role::Explanations(layout) if layout.columns() == 1 && !layout.names.is_empty() && text.lines().any(|line| layout.names.iter().any(|name| name == line.trim())))
        {
            sheet = Sheet::new(path, &tabbed);
        }
    }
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
    Ok(Grid {
        rows,
        separator: sheet.separator(),
        declared_text: None,
        commented: comments.iter().map(|comment| comment.line).collect(),
    })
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

/// Refuses numbers such as `12,500` unless the rest of the file shows that commas are decimal marks.
pub(crate) fn check_commas(
    path: &Path,
    rows: &[Row],
    features: &[usize],
    separator: u8,
) -> Result<(), Error> {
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
        .with_hint("save the numbers without grouping, and with decimal points"))
}
