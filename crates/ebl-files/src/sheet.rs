//! CSV as spreadsheets save it: any usual separator, a title above the table, empty rows, comments.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::Error;

/// Rows looked at to find the separator and the table's width.
const SAMPLE_ROWS: usize = 50;

/// The text of a CSV file, and its separator.
pub struct Sheet<'a> {
    path: &'a Path,
    text: &'a str,
    separator: u8,
    width: usize,
}

/// One record.
pub struct Row {
    /// Counted from 1.
    pub line: usize,
    /// Without blanks round them.
    pub cells: StringRecord,
    is_comment: bool,
}

impl Row {
    /// A row that is no comment.
    pub fn new(line: usize, cells: StringRecord) -> Self {
        Self { line, cells, is_comment: false }
    }

    /// The number of cells that are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

impl<'a> Sheet<'a> {
    /// Takes the separator that cuts most rows to one width. A comma comes last among equals,
    /// since it may be a decimal mark.
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let tried = b",|;\t".map(|separator| {
            let sheet = Self::separated(path, text, separator);
            let widths: Vec<_> =
                sheet.records().take(SAMPLE_ROWS).flatten().map(|row| row.cells.len()).collect();
            let count = |width| widths.iter().filter(|&&other| other == width).count();
            let (rows, width) =
                widths.iter().map(|&width| (count(width), width)).max().unwrap_or((0, 1));
            (if width > 1 { rows } else { 0 }, Self { width, ..sheet })
        });
        let [first, others @ ..] = tried;
        others
            .into_iter()
            .fold(first, |best, next| if next.0 >= best.0.max(1) { next } else { best })
            .1
    }

    /// With this separator.
    pub fn separated(path: &'a Path, text: &'a str, separator: u8) -> Self {
        Self { path, text, separator, width: 1 }
    }

    /// The usual number of cells in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// What separates the cells.
    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// The rows that are neither empty nor comments.
    pub fn records(&self) -> impl Iterator<Item = Result<Row, Error>> + use<'a> {
        self.lines()
            .filter(|row| !row.as_ref().is_ok_and(|row| row.filled() == 0 || row.is_comment))
    }

    /// The comments that have as many cells as the table's rows.
    pub fn wide_comments(&self) -> Vec<Row> {
        let is_wide =
            |row: &Row| row.is_comment && row.cells.len() == self.width && row.filled() > 1;
        if self.text.contains("# ") {
            self.lines().flatten().filter(is_wide).collect()
        } else {
            Vec::new()
        }
    }

    fn lines(&self) -> impl Iterator<Item = Result<Row, Error>> + use<'a> {
        let (path, bytes) = (self.path, self.text.as_bytes());
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.separator).has_headers(false).flexible(true).trim(Trim::All);
        builder.from_reader(bytes).into_records().map(move |record| {
            let cells = record.map_err(|error| Error::invalid(path, error))?;
            // The reader's position lies before the line ends that it then skips.
            let (line, rest) = cells.position().map_or((1, bytes), |start| {
                (start.line() as usize, &bytes[start.byte() as usize..])
            });
            let skipped = rest
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .filter(|&&byte| byte == b'\n')
                .count();
            // In quotes, the sign is part of a cell.
            let is_comment = cells.get(0).is_some_and(|first| first.starts_with("# "))
                && rest.trim_ascii_start().starts_with(b"#");
            Ok(Row { line: line + skipped, cells, is_comment })
        })
    }

    /// The table's rows, from its header on if it has one.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, Error>> + use<'a> {
        let width = self.width;
        self.records().skip_while(move |row| {
            row.as_ref().is_ok_and(|row| {
                let is_short = row.cells.len() < width
                    || (width > 1 && row.filled() < 2)
                    || 2 * row.filled() < width;
                // A number alone is a title, unless the cells beside it are there and empty.
                is_short
                    && !row
                        .cells
                        .iter()
                        .skip(usize::from(row.cells.len() < width))
                        .any(|cell| cell.parse::<f64>().is_ok())
            })
        })
    }
}
