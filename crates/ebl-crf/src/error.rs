/// Why an input was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("at least one {0} is needed")]
    Empty(&'static str),
    #[error("the {kind} {name:?} is given twice")]
    Duplicate { kind: &'static str, name: String },
    #[error("scene {0:?} allows no label")]
    NothingAllowed(String),
    #[error("scene {scene:?} allows {label:?}, which is not a label")]
    UnknownLabel { scene: String, label: String },
    #[error("a region is labelled {label:?}, which scene {scene:?} does not allow")]
    ForbiddenLabel { scene: String, label: String },
    #[error("no scene allows all of the known region labels")]
    ImpossibleEvidence,
    #[error("expected {expected} {what}, found {found}")]
    Length { what: &'static str, expected: usize, found: usize },
    #[error("{what} {index} does not exist: there are {count}, numbered from 0")]
    Index { what: &'static str, index: usize, count: usize },
    #[error("region {0} has a feature or a position that is not a finite number")]
    NotFinite(usize),
    #[error("the edge from region {0} to region {1} is a loop or is given twice")]
    BadEdge(usize, usize),
    #[error("{name} must be {range}, not {value}")]
    Parameter { name: &'static str, range: &'static str, value: f64 },
    #[error("{found} {what} are more than the limit of {limit}")]
    TooLarge { what: &'static str, found: usize, limit: usize },
    #[error("the starting model has other scenes or labels than the knowledge")]
    OtherKnowledge,
    #[error("training overflowed: scale the features down")]
    Overflow,
    #[error("the work was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    pub(crate) fn check_index(what: &'static str, index: usize, count: usize) -> Result<(), Self> {
        if index < count { Ok(()) } else { Err(Self::Index { what, index, count }) }
    }

    pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        if found <= limit { Ok(()) } else { Err(Self::TooLarge { what, found, limit }) }
    }

    pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<(), Self> {
        if value > 0.0 && value.is_finite() {
            Ok(())
        } else {
            Err(Self::Parameter { name, range: "positive and finite", value })
        }
    }
}
