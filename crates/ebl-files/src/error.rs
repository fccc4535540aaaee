use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use ebl_progress::Cancelled;

use crate::Advice;

/// Work on a file that failed: which file, where in it, and why. `T` is what a task adds to the causes.
#[derive(Debug)]
pub struct Error<T = NoTask>(Box<Place>, Cause<T>);

#[derive(Debug, Default)]
struct Place {
    path: PathBuf,
    line: Option<usize>,
    hint: Option<String>,
    settings: &'static [&'static str],
}

/// Why work on a file failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause<T = NoTask> {
    /// The operating system refused.
    #[error(transparent)]
    Io(std::io::Error),
    /// The content breaks the rules of its format.
    #[error("{0}")]
    Invalid(String),
    /// What was found is past this one of the [`limits`](crate::limits).
    #[error("{0} is past the limit of {1}")]
    TooLarge(String, String),
    /// The file is no sound model of the kind asked for.
    #[error(transparent)]
    Model(ebl_model::Error),
    /// The options do not go together, or not with the data or the model.
    #[error("{0}")]
    Misuse(String),
    /// The observer ended the work.
    #[error("the work was cancelled")]
    Cancelled,
    /// The data was read, and the task failed on it.
    #[error("{0}")]
    Task(T),
}

/// The causes that one task adds.
pub trait TaskError: std::error::Error {
    /// Whether the observer ended the work, which every task reports as [`Cause::Cancelled`].
    fn is_cancelled(&self) -> bool;
}

/// Reading and writing alone add no cause.
#[derive(Debug, thiserror::Error)]
pub enum NoTask {}

impl<T> Error<T> {
    /// With no hint yet. The path is empty if no file is at fault.
    pub fn new(path: &Path, cause: Cause<T>) -> Self {
        Self(Box::new(Place { path: path.to_owned(), ..Place::default() }), cause)
    }

    /// Makes a [`Cause::Io`].
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| Self::new(path, Cause::Io(error))
    }

    /// A [`Cause::Invalid`].
    pub fn invalid(path: &Path, message: impl Display) -> Self {
        Self::new(path, Cause::Invalid(message.to_string()))
    }

    /// A [`Cause::TooLarge`].
    pub fn too_large(path: &Path, what: impl Display, limit: impl Display) -> Self {
        Self::new(path, Cause::TooLarge(what.to_string(), limit.to_string()))
    }

    /// A [`Cause::Misuse`].
    pub fn misuse(message: impl Display) -> Self {
        Self::new(Path::new(""), Cause::Misuse(message.to_string()))
    }

    /// Adds the line, counted from 1.
    pub fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Adds what to do.
    pub fn with_hint(mut self, hint: impl Display) -> Self {
        self.0.hint = Some(hint.to_string()).filter(|hint| !hint.is_empty());
        self
    }

    /// Adds the [settings](Advice::settings) that the message or its hint speaks of.
    pub fn with_settings(mut self, settings: &'static [&'static str]) -> Self {
        self.0.settings = settings;
        self
    }

    /// The file or folder at fault; empty if none is.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause<T> {
        &self.1
    }
}

impl<T: TaskError> Error<T> {
    /// A [`Cause::Task`] that this file led to.
    pub fn task(path: &Path, error: impl Into<T>) -> Self {
        let error = error.into();
        if error.is_cancelled() { Cancelled.into() } else { Self::new(path, Cause::Task(error)) }
    }

    /// The same where no one file is at fault.
    pub fn of(error: impl Into<T>) -> Self {
        Self::task(Path::new(""), error)
    }
}

impl<T: TaskError> From<Error> for Error<T> {
    fn from(Error(place, cause): Error) -> Self {
        let cause = match cause {
            Cause::Io(error) => Cause::Io(error),
            Cause::Invalid(message) => Cause::Invalid(message),
            Cause::TooLarge(what, limit) => Cause::TooLarge(what, limit),
            Cause::Model(error) => Cause::Model(error),
            Cause::Misuse(message) => Cause::Misuse(message),
            Cause::Cancelled => Cause::Cancelled,
        };
        Self(place, cause)
    }
}

impl<T> From<Cancelled> for Error<T> {
    fn from(_: Cancelled) -> Self {
        Self::new(Path::new(""), Cause::Cancelled)
    }
}

impl<T: Display> Display for Error<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(place, cause) = self;
        match (place.path.display(), place.line) {
            _ if place.path.as_os_str().is_empty() => write!(f, "{cause}"),
            (path, Some(line)) => write!(f, "{path}, line {line}: {cause}"),
            (path, None) => write!(f, "{path}: {cause}"),
        }?;
        place.hint.iter().try_for_each(|hint| write!(f, "\n  {hint}"))
    }
}

impl<T: Display> Advice for Error<T> {
    fn settings(&self) -> &'static [&'static str] {
        self.0.settings
    }
}

impl<T: std::error::Error> std::error::Error for Error<T> {}
