use crate::Method;

/// Why a recogniser could not be trained or evaluated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are this many classes, which is fewer than two.
    #[error("training needs at least two classes, but has {0}")]
    TooFewClasses(usize),
    /// Two classes have this name.
    #[error("the class {0:?} is named twice")]
    RepeatedClass(String),
    /// This class has nothing to learn from.
    #[error("the class {0:?} has neither a sample nor a prototype")]
    EmptyClass(String),
    /// The method needs a sample of this class.
    #[error("the method {0} needs a sample of each class, and {1:?} has none")]
    NoSample(Method, String),
    /// The method needs a prototype of this class.
    #[error("the method {0} needs a prototype of each class, and {1:?} has none")]
    NoPrototype(Method, String),
    /// The recogniser has no class of this name.
    #[error("the model has no class {0:?}")]
    UnknownClass(String),
    /// Only a model of the default method can be updated, and this one has another.
    #[error(
        "only a model of the method auto can be updated, and this one is {0}; train it again with the new samples"
    )]
    NotUpdatable(Method),
    /// Unlabelled glyphs were given to this other method.
    #[error("only the method auto learns from unlabelled images, and this is {0}")]
    NeedsAuto(Method),
    /// The model was saved without what an update needs.
    #[error(
        "this model was saved by an earlier ebl, without the samples that an update needs; train it once more, and that model can be updated"
    )]
    NoMemory,
    /// Symbols were to be discovered among this many glyphs, which are not of two kinds.
    #[error("no two kinds of symbol were found, among {0} glyphs")]
    NoSymbols(usize),
    /// A transcript was to be aligned with more glyphs than this.
    #[error("the pages are past the limit of {0} glyphs for one transcript; cut them in parts")]
    TooManyGlyphs(usize),
    /// The observer ended the training.
    #[error("the work was cancelled")]
    Cancelled,
    /// Strokes do not make a prototype.
    #[error(transparent)]
    Prototype(#[from] ebl_hough::Error),
    /// A machine could not be trained.
    #[error(transparent)]
    Svm(ebl_svm::Error),
}

impl From<ebl_kernel::Error> for Error {
    fn from(error: ebl_kernel::Error) -> Self {
        Self::Svm(error.into())
    }
}

impl From<ebl_svm::Error> for Error {
    fn from(error: ebl_svm::Error) -> Self {
        if error == ebl_svm::Error::Cancelled { Self::Cancelled } else { Self::Svm(error) }
    }
}

impl From<ebl_progress::Cancelled> for Error {
    fn from(_: ebl_progress::Cancelled) -> Self {
        Self::Cancelled
    }
}
