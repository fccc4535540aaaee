//! Standard output: results, as text or CSV.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use ebl::io::{Advice, Output, csv_of, inert};
use ebl::metrics::printable;
use ebl::report::Page;
use serde::Serialize;

use crate::console::Console;
use crate::failure::{Failure, Result, with_flags};

fn failure(error: &io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Closed,
        _ => Failure::Failed(format!("standard output: {error}")),
    }
}

/// Prints text and a line end.
pub(crate) fn print(text: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{text}").map_err(|error| failure(&error))
}

/// The same while a bar may be showing, or files are still to be written.
pub(crate) fn print_to(mut console: &Console, text: impl Display) -> Result<()> {
    writeln!(console, "{text}").map_err(|error| failure(&error))
}

/// Prints an evaluation, or its scores as JSON.
pub(crate) fn scores(
    evaluation: impl Display,
    scores: impl Serialize,
    as_json: bool,
) -> Result<()> {
    if as_json {
        print(serde_json::to_value(scores).map_err(Failure::of)?)
    } else {
        print(evaluation)
    }
}

pub(crate) fn save_page(path: &Path, page: &Page) -> Result<()> {
    Ok(Output::PAGE.write(path, page.to_html().as_bytes())?)
}

pub(crate) fn save_table(kind: Output, path: &Path, rows: &[impl AsRef<[String]>]) -> Result<()> {
    Ok(kind.write(path, csv_of(rows).as_bytes())?)
}

/// CSV in which a cell that a spreadsheet would run as a formula stays text.
pub(crate) struct Csv<'a> {
    writer: csv::Writer<&'a Console>,
    /// A program gets each name as it is, and a terminal must not obey one.
    is_on_terminal: bool,
}

impl<'a> Csv<'a> {
    pub(crate) fn new(
        console: &'a Console,
        header: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let mut csv = Self {
            writer: csv::Writer::from_writer(console),
            is_on_terminal: io::stdout().is_terminal(),
        };
        csv.row(header)?;
        Ok(csv)
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let shown =
            |cell: Cow<str>| if self.is_on_terminal { printable(&cell) } else { cell.into_owned() };
        let cells = cells.into_iter().map(|cell| shown(inert(cell.as_ref())));
        self.writer.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => failure(error),
            _ => Failure::of(error),
        })
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.writer.flush().map_err(|error| failure(&error))
    }

    /// Prints the rows, and the errors among them. Any error makes the run fail at its end.
    pub(crate) fn rows(
        mut self,
        rows: impl Iterator<Item = std::result::Result<Vec<String>, impl Advice>>,
    ) -> Result<()> {
        let mut failures = 0;
        for row in rows {
            match row {
                Ok(cells) => self.row(cells)?,
                Err(error) => {
                    self.writer.get_ref().error(with_flags(&error));
                    failures += 1;
                }
            }
        }
        self.finish()?;
        if failures > 0 {
            return Err(Failure::Failed(format!("{failures} of the files could not be labelled")));
        }
        Ok(())
    }
}
