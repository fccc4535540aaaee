/// Why work on glyphs failed, and in which file.
pub type Error = ebl_files::Error<Failure>;

/// The causes that are particular to glyphs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Failure {
    #[error(transparent)]
    Glyph(#[from] ebl_glyph::Error),
    #[error(transparent)]
    Page(#[from] ebl_page::Error),
    #[error(transparent)]
    Report(#[from] ebl_report::Error),
}

impl ebl_files::TaskError for Failure {
    fn is_cancelled(&self) -> bool {
        matches!(self, Self::Glyph(ebl_glyph::Error::Cancelled))
    }
}
