//! Standard output: results, as text or CSV.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, Stdout, Write};

use anyhow::Result;

/// The reader of our output, such as `head`, has had enough. It is no failure.
#[derive(Debug)]
pub(crate) struct Closed;

impl Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for Closed {}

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

/// CSV in which a cell that a spreadsheet would run as a formula stays text.
pub(crate) struct Csv(csv::Writer<Stdout>);

impl Csv {
    pub(crate) fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut csv = Self(csv::Writer::from_writer(io::stdout()));
        csv.row(header)?;
        Ok(csv)
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let cells = cells.into_iter().map(|cell| inert(cell.as_ref()).into_owned());
        self.0.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => failure(error),
            _ => error.into(),
        })
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(|error| failure(&error))
    }
}

/// Puts an apostrophe before a formula. Numbers such as `-1`, and a lone sign, are not formulas.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && cell.len() > 1
        && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
