//! How a run can end badly.

use std::fmt::Display;

use ebl::io::{Advice, Cause};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The reader of our output, such as `head`, has had enough. The exit status is 0.
    Closed,
    /// The exit status is 1.
    Failed(String),
    /// A mistake in the arguments that only shows after parsing them. The exit status is 2.
    WrongCall(String),
}

impl Failure {
    pub(crate) fn of(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl<T: Display> From<ebl::io::Error<T>> for Failure {
    fn from(error: ebl::io::Error<T>) -> Self {
        match error.cause() {
            Cause::Misuse(_) => Self::WrongCall(with_flags(&error)),
            _ => Self::Failed(with_flags(&error)),
        }
    }
}

/// A library's message, and the flags of the settings that it speaks of.
pub(crate) fn with_flags(advice: &impl Advice) -> String {
    let flags = Vec::from_iter(
        advice.settings().iter().map(|name| format!("--{}", name.replace('_', "-"))),
    );
    if flags.is_empty() { advice.to_string() } else { format!("{advice} ({})", flags.join(", ")) }
}
