//! Standard output: results, as text or CSV.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use ebl::report::Page;
use serde::Serialize;

use crate::console::Console;

/// The reader of our output, such as `head`, has had enough. It is no failure.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub(crate) struct Closed;

fn failure(error: &io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Closed.into(),
        _ => anyhow::anyhow!("standard output: {error}"),
    }
}

/// Prints text and a line end.
pub(crate) fn print(text: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{text}").map_err(|error| failure(&error))
}

/// Prints an evaluation, or its scores as JSON.
pub(crate) fn scores(
    evaluation: impl Display,
    scores: impl Serialize,
    as_json: bool,
) -> Result<()> {
    if as_json { print(serde_json::to_value(scores)?) } else { print(evaluation) }
}

pub(crate) fn save_page(path: &Path, page: &Page) -> Result<()> {
    Ok(ebl::io::write_atomically(path, page.to_html().as_bytes())?)
}

/// CSV in which a cell that a spreadsheet would run as a formula stays text.
pub(crate) struct Csv<'a>(csv::Writer<&'a Console>);

impl<'a> Csv<'a> {
    pub(crate) fn new(
        console: &'a Console,
        header: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let mut csv = Self(csv::Writer::from_writer(console));
        csv.row(header)?;
        Ok(csv)
    }

    fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let cells = cells.into_iter().map(|cell| inert(cell.as_ref()).into_owned());
        self.0.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => failure(error),
            _ => error.into(),
        })
    }

    /// Prints the rows, and the errors among them. Any error makes the run fail at its end.
    pub(crate) fn rows(
        mut self,
        rows: impl Iterator<Item = Result<Vec<String>, ebl::io::Error>>,
    ) -> Result<()> {
        let mut failures = 0;
        for row in rows {
            match row {
                Ok(cells) => self.row(cells)?,
                Err(error) => {
                    self.0.get_ref().error(error);
                    failures += 1;
                }
            }
        }
        self.0.flush().map_err(|error| failure(&error))?;
        ensure!(failures == 0, "{failures} of the files could not be labelled");
        Ok(())
    }
}

/// Puts an apostrophe before a formula. Numbers such as `-1`, and a lone sign, are not formulas.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && cell.len() > 1
        && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
