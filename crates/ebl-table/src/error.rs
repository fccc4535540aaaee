/// Why work on tables failed, and in which file.
pub type Error = ebl_files::Error<Failure>;

/// The causes that are particular to tables.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Failure {
    #[error(transparent)]
    Svm(#[from] ebl_svm::Error),
}

impl ebl_files::TaskError for Failure {
    fn is_cancelled(&self) -> bool {
        matches!(self, Self::Svm(ebl_svm::Error::Cancelled))
    }
}
