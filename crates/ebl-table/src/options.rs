use std::path::PathBuf;

use ebl_progress::{Observer, UNOBSERVED};

/// What goes with a table.
#[derive(Clone, Default)]
pub struct Options<'a> {
    pub(crate) target: Option<String>,
    pub(crate) ignore: Vec<String>,
    pub(crate) categorical: Vec<String>,
    pub(crate) numeric: Vec<String>,
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<String>,
    pub(crate) id: Option<String>,
    pub(crate) explanations: Option<PathBuf>,
    pub(crate) observer: Option<Observer<'a>>,
}

impl<'a> Options<'a> {
    /// None set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column with the label, by its name, its number from 1, or as `last`. At first it is the
    /// first that is neither left out nor an identifier, or in ARFF the last. Where that is in doubt, it must be given.
    pub fn target(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Columns to leave out, named as the target is.
    pub fn ignore(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { ignore: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Columns that get a feature for each value, though they hold numbers or their values nearly all differ.
    pub fn categorical(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { categorical: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Columns that are learnt as numbers, though they seem only to number the rows.
    pub fn numeric(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { numeric: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// The sheet to read, of a spreadsheet that has several.
    pub fn sheet(self, sheet: impl Into<String>) -> Self {
        Self { sheet: Some(sheet.into()), ..self }
    }

    /// The encoding of text that is not UTF-8, such as `windows-1252`.
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// In prediction, a column whose cells are [carried](crate::Table::carried) through, named as the target is.
    pub fn id(self, column: impl Into<String>) -> Self {
        Self { id: Some(column.into()), ..self }
    }

    /// A file with the same rows and features, and 1 where a feature matters.
    pub fn explanations(self, explanations: impl Into<PathBuf>) -> Self {
        Self { explanations: Some(explanations.into()), ..self }
    }

    /// Is told how far all long work is, the training of a data set included, and may cancel it.
    pub fn observer(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub(crate) fn observing(&self) -> Observer<'a> {
        self.observer.unwrap_or(UNOBSERVED)
    }
}
