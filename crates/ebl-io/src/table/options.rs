use std::path::PathBuf;

use ebl_progress::{Observer, UNOBSERVED};

/// What goes with a training table.
#[derive(Clone, Default)]
pub struct Options<'a> {
    pub(super) target: Option<String>,
    pub(super) explanations: Option<PathBuf>,
    observer: Option<Observer<'a>>,
}

impl<'a> Options<'a> {
    /// None set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The CSV column with the label, by its name or its number from 1, in place of the first.
    pub fn target(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// A file with the same rows and features, and 1 where a feature matters.
    pub fn explanations(self, explanations: impl Into<PathBuf>) -> Self {
        Self { explanations: Some(explanations.into()), ..self }
    }

    /// Is told how far all long work is, the training of a data set included, and may cancel it.
    pub fn observer(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub(super) fn watcher(&self) -> Observer<'a> {
        self.observer.unwrap_or(UNOBSERVED)
    }
}
