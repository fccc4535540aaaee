use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use ebl_progress::Cancelled;

/// A file that could not be read or written: which one, where in it, and why.
#[derive(Debug)]
pub struct Error {
    path: PathBuf,
    line: Option<usize>,
    cause: Cause,
    hint: Option<String>,
}

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system refused.
    #[error(transparent)]
    Io(std::io::Error),
    /// The content breaks the rules of its format.
    #[error("{0}")]
    Invalid(String),
    /// The content is past one of the [`limits`](crate::limits).
    #[error("{what} is past the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was found.
        what: String,
        /// The limit, with its unit.
        limit: String,
    },
    /// The file does not start as a model does.
    #[error("this is not an ebl model")]
    NotAModel,
    /// The model is shorter than its header says.
    #[error("the model is truncated")]
    TruncatedModel,
    /// The model's checksum does not match.
    #[error("the model was altered after it was saved: its checksum does not match")]
    AlteredModel,
    /// The model has this format version, which a later release introduced.
    #[error("the model has format version {0}, from a newer ebl; upgrade to read it")]
    NewerModel(u32),
    /// The model is for another job.
    #[error("this model is for `ebl {found}`, not for `ebl {expected}`")]
    #[non_exhaustive]
    WrongModel {
        /// The kind in the file.
        found: String,
        /// The kind asked for.
        expected: &'static str,
    },
    /// The options do not go together, or not with the data or the model.
    #[error("{0}")]
    Misuse(String),
    /// The observer ended the work.
    #[error("the work was cancelled")]
    Cancelled,
    /// The data was read, and the task failed on it. The error is that of the task's crate.
    #[error(transparent)]
    Task(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn new(path: &Path, cause: Cause) -> Self {
        Self { path: path.to_owned(), line: None, cause, hint: None }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| Self::new(path, Cause::Io(error))
    }

    pub(crate) fn invalid(path: &Path, message: impl Display) -> Self {
        Self::new(path, Cause::Invalid(message.to_string()))
    }

    pub(crate) fn too_large(path: &Path, what: impl Display, limit: impl Display) -> Self {
        Self::new(path, Cause::TooLarge { what: what.to_string(), limit: limit.to_string() })
    }

    pub(crate) fn misuse(message: impl Display) -> Self {
        Self::new(Path::new(""), Cause::Misuse(message.to_string()))
    }

    pub(crate) fn task(path: &Path, error: impl std::error::Error + Send + Sync + 'static) -> Self {
        let error: Box<dyn std::error::Error + Send + Sync> = Box::new(error);
        let is_cancelled = error.downcast_ref() == Some(&ebl_glyph::Error::Cancelled)
            || error.downcast_ref() == Some(&ebl_scene::Error::Cancelled)
            || error.downcast_ref() == Some(&ebl_svm::Error::Cancelled);
        if is_cancelled { Cancelled.into() } else { Self::new(path, Cause::Task(error)) }
    }

    pub(crate) fn of_model(path: &Path, error: ebl_model::Error) -> Self {
        let cause = match error {
            ebl_model::Error::NotAModel => Cause::NotAModel,
            ebl_model::Error::Truncated => Cause::TruncatedModel,
            ebl_model::Error::Altered => Cause::AlteredModel,
            ebl_model::Error::NewerFormat(version) => Cause::NewerModel(version),
            ebl_model::Error::OtherKind(found, expected) => Cause::WrongModel { found, expected },
            other => Cause::Invalid(other.to_string()),
        };
        Self::new(path, cause)
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn with_hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// The file or folder at fault; empty if none is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path.display(), self.line) {
            _ if self.path.as_os_str().is_empty() => write!(f, "{}", self.cause),
            (path, Some(line)) => write!(f, "{path}, line {line}: {}", self.cause),
            (path, None) => write!(f, "{path}: {}", self.cause),
        }?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  {hint}"))
    }
}

impl std::error::Error for Error {}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::new(Path::new(""), Cause::Cancelled)
    }
}

impl From<ebl_report::Error> for Error {
    fn from(error: ebl_report::Error) -> Self {
        Self::task(Path::new(""), error)
    }
}
