//! Measured figures, for the terminal, the page and the JSON file alike.

use std::fmt::{self, Display};

use serde::Serialize;

/// The mean and the standard deviation of repeated measurements.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Spread {
    pub mean: f64,
    pub deviation: f64,
    pub runs: usize,
}

impl Spread {
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let runs = values.len();
        let mean = values.iter().sum::<f64>() / runs as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { mean, deviation: (squares / (runs.max(2) - 1) as f64).sqrt(), runs }
    }
}

impl Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}", self.mean)?;
        if self.runs > 1 { write!(f, " ± {:.1}", self.deviation) } else { Ok(()) }
    }
}

/// Several figures in one phrase.
pub(crate) fn listed(figures: &[impl Display]) -> String {
    Vec::from_iter(figures.iter().map(ToString::to_string)).join(" / ")
}

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell {
    Text(String),
    Number(f64),
    Spread(Spread),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Spread> for Cell {
    fn from(spread: Spread) -> Self {
        Self::Spread(spread)
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) if number.abs() < 1.0 => write!(f, "{number:.3}"),
            Self::Number(number) => write!(f, "{number:.1}"),
            Self::Spread(spread) => spread.fmt(f),
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(crate) fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    pub(crate) fn row(
        &mut self,
        name: impl ToString,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) {
        let name = Cell::Text(name.to_string());
        self.rows.push([name].into_iter().chain(cells.into_iter().map(Into::into)).collect());
    }
}

/// As Markdown, which reads well on a terminal and can be pasted into the docs.
impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![self.header.clone(), vec!["---".to_owned(); self.header.len()]];
        lines.extend(
            self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect::<Vec<_>>()),
        );
        let width = |column| {
            lines
                .iter()
                .filter_map(|line| line.get(column))
                .map(|c: &String| c.chars().count())
                .max()
        };
        for line in &lines {
            for (column, cell) in line.iter().enumerate() {
                write!(f, "| {cell:<0$} ", width(column).unwrap_or(0))?;
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}
