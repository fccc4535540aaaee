use std::path::PathBuf;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use ebl::io::{Advice, Cause, glyph, scene};

/// Why the app could not start, or could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the port {0} cannot be used: {1}")]
    Port(u16, std::io::Error),
    #[error("{}: another ebl is at work in this folder", .0.display())]
    Busy(PathBuf),
    #[error("{0}")]
    Refused(&'static str),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Files(#[from] ebl::io::Error),
    #[error(transparent)]
    Glyphs(#[from] glyph::Error),
    #[error(transparent)]
    Scenes(#[from] scene::Error),
}

impl Advice for Error {
    fn settings(&self) -> &'static [&'static str] {
        match self {
            Self::Port(..) => &["port"],
            Self::Busy(_) => &["out"],
            Self::Glyphs(error) => error.settings(),
            Self::Scenes(error) => error.settings(),
            _ => &[],
        }
    }
}

/// Its words, as plain text. Work that a later change has made needless is a conflict, which the browser passes over.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let is_outdated =
            matches!(&self, Self::Scenes(error) if matches!(error.cause(), Cause::Cancelled));
        (
            if is_outdated { StatusCode::CONFLICT } else { StatusCode::UNPROCESSABLE_ENTITY },
            self.to_string(),
        )
            .into_response()
    }
}
