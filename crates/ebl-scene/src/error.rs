use crate::{FeatureKind, Method};

/// Why an input was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the photo has no pixels")]
    EmptyPhoto,
    #[error("expected {} × {} pixels, found {} × {}", expected.0, expected.1, found.0, found.1)]
    Size { expected: (u32, u32), found: (u32, u32) },
    #[error("ready-made regions have no pixels, and so no mask")]
    NoPixels,
    #[error("the patch features do not fill their grid, or one is not a finite number")]
    BadPatches,
    #[error("expected {expected}, found {found}")]
    OtherFeatures { expected: FeatureKind, found: FeatureKind },
    #[error("nothing tells the labels of {0:?} apart: give masks or tags, or at least two scenes")]
    OneScene(String),
    #[error("scene {0:?} has no example")]
    NoExample(String),
    #[error("the method {0} needs at least one labelled region; auto and mulsc do not")]
    NoLabels(Method),
    #[error("a feature of region {0} is larger than 1e15: scale the features down")]
    HugeFeature(usize),
    #[error("the parts of the model do not fit together")]
    Malformed,
    #[error("the work was cancelled")]
    Cancelled,
    #[error(transparent)]
    Crf(ebl_crf::Error),
    #[error(transparent)]
    Scale(#[from] ebl_image::ScaleError),
}

impl From<ebl_progress::Cancelled> for Error {
    fn from(_: ebl_progress::Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<ebl_crf::Error> for Error {
    fn from(error: ebl_crf::Error) -> Self {
        if error == ebl_crf::Error::Cancelled { Self::Cancelled } else { Self::Crf(error) }
    }
}

pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found {
        Ok(())
    } else {
        Err(ebl_crf::Error::Length { what, expected, found }.into())
    }
}

pub(crate) fn check_index(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    if index < count { Ok(()) } else { Err(ebl_crf::Error::Index { what, index, count }.into()) }
}

pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<(), Error> {
    if found <= limit {
        Ok(())
    } else {
        Err(ebl_crf::Error::TooLarge { what, found, limit }.into())
    }
}
