use std::fmt::Display;
use std::path::PathBuf;

use crate::names::{kinds, listed, paths};

/// An error or a warning. Its text names no flag, since each front end has its own.
pub trait Advice: Display {
    /// The settings that it speaks of, named as the methods of a task's `Options` and trainer are.
    fn settings(&self) -> &'static [&'static str] {
        &[]
    }
}

/// What a user should hear about files, whatever the task.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error("{} of the files in folders {} passed over ({}), such as {}", .0.len(), if .0.len() == 1 { "is" } else { "are" }, kinds(.0), paths(.0.iter().take(1)))]
    PassedOver(Vec<PathBuf>),
    #[error("only the first page or frame is read of {}", paths(.0))]
    FirstPageOnly(Vec<PathBuf>),
    #[error("{} may be your own work, and is kept as {}", .0.display(), .1.display())]
    SetAside(PathBuf, PathBuf),
    #[error("{} is your own work, and stays as it is", .0.display())]
    Kept(PathBuf),
    #[error("the same image is in two classes: {}", listed(.0.iter().map(|[a, b]| format!("{} and {}", a.display(), b.display()))))]
    SharedImages(Vec<[PathBuf; 2]>),
}

impl Advice for Warning {}

/// The warning about some things, if there are any.
pub fn about<T, W>(
    things: impl IntoIterator<Item = T>,
    warning: impl FnOnce(Vec<T>) -> W,
) -> Option<W> {
    Some(Vec::from_iter(things)).filter(|things| !things.is_empty()).map(warning)
}
