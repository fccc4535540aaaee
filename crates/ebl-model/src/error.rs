/// Why bytes are not a model, or a model could not become bytes.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start as a model does.
    #[error("this is not an ebl model")]
    NotAModel,
    /// The model is shorter than its header says.
    #[error("the model is truncated")]
    Truncated,
    /// The checksum does not match.
    #[error("the model was altered after it was saved: its checksum does not match")]
    Altered,
    /// The model has this format version, which a later release introduced.
    #[error("the model has format version {0}, from a newer ebl; upgrade to read it")]
    NewerFormat(u32),
    /// The model uses this algorithm, which a later release introduced.
    #[error("the model uses {0:?}, from a newer ebl; upgrade to read it")]
    NewerAlgorithm(String),
    /// The model is of the first kind, and the second was asked for.
    #[error("this model is for `ebl {0}`, not for `ebl {1}`")]
    OtherKind(String, &'static str),
    /// The checksum holds, but the content is wrong in this way.
    #[error("the model is malformed: {0}")]
    Malformed(String),
    /// The model could not be written, for this reason.
    #[error("the model cannot be saved: {0}")]
    Unwritable(String),
}

impl Error {
    pub(crate) fn malformed(cause: impl std::fmt::Display) -> Self {
        Self::Malformed(cause.to_string())
    }
}
