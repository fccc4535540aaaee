/// Why a machine could not be trained.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is not one label, or one explanation, for each sample.
    #[error("there are {samples} samples but {found} {what}")]
    #[non_exhaustive]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many there should be.
        samples: usize,
    },
    /// The samples are not of two classes or more.
    #[error("training needs samples of at least two classes")]
    OneClass,
    /// This class has no sample, though a later one has.
    #[error("class {0} has no sample: classes are numbered from 0, without gaps")]
    EmptyClass(usize),
    /// There are this many classes, which is past the limit.
    #[error("{0} classes are past the limit of {limit}, since each pair gets a machine", limit = crate::Samples::MAX_CLASSES)]
    TooManyClasses(usize),
    /// A parameter is out of its range.
    #[error("{name} must be {range}, not {value}")]
    #[non_exhaustive]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it may be.
        range: &'static str,
        /// What it is.
        value: f64,
    },
    /// An infinite C asks for a hard margin, and there is none.
    #[error("no hyperplane meets the hard constraints; use a finite cost")]
    Infeasible,
    /// The kernel's values do not fit in single precision.
    #[error("the kernel's values overflow; standardise the features, or lower gamma or the degree")]
    Overflow,
    /// The samples lie so far from the origin that single precision loses their differences.
    #[error("the features are too large beside their spread for this kernel; standardise them")]
    Precision,
    /// The parts of a machine from elsewhere do not fit together.
    #[error("the machines do not match their classes and vectors, or a number is not finite")]
    Malformed,
    /// The observer ended the training.
    #[error("the work was cancelled")]
    Cancelled,
    /// The kernel or a vector is not valid.
    #[error(transparent)]
    Kernel(#[from] ebl_kernel::Error),
}

impl From<ebl_progress::Cancelled> for Error {
    fn from(_: ebl_progress::Cancelled) -> Self {
        Self::Cancelled
    }
}
