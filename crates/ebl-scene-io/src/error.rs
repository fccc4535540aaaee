use crate::network::BackboneError;

/// Why work on scenes failed, and in which file.
pub type Error = ebl_files::Error<Failure>;

/// The causes that are particular to scenes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Failure {
    #[error(transparent)]
    Scene(#[from] ebl_scene::Error),
    #[error(transparent)]
    Backbone(#[from] BackboneError),
    #[error(transparent)]
    Report(#[from] ebl_report::Error),
}

impl ebl_files::TaskError for Failure {
    fn is_cancelled(&self) -> bool {
        matches!(
            self,
            Self::Scene(ebl_scene::Error::Cancelled) | Self::Backbone(BackboneError::Cancelled)
        )
    }
}
