use std::collections::BTreeSet;

use ebl_files::Advice;
use ebl_files::names::{listed, quoted};

/// Something that stops no work, and that a user should hear before trusting the result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error("the model does not know these classes, so their rows count as wrong: {}", listed(.0))]
    UnknownClasses(Vec<String>),
    #[error("only one row has the label {}; if it is a slip, mend the file", quoted(.0))]
    LoneLabels(Vec<String>),
    #[error("these labels look alike, but are learnt as different classes: {}", listed(.0.iter().map(|group| quoted(group).replace(", ", " and "))))]
    AlikeLabels(Vec<Vec<String>>),
    #[error("these lines look like rows, and are skipped as comments: {}\n  in CSV, put quotes round a cell that starts with \"# \"", listed(.0))]
    CommentedRows(Vec<usize>),
    #[error("these features vary only beyond their fifth digit, and must be standardised: {}", listed(.0))]
    LostDigits(Vec<String>),
    #[error(
        "the solver did not converge within its steps; standardise the features, or lower the cost"
    )]
    NotConverged,
    #[error("these columns are left out, since nearly all their values differ: {}\n  to keep one, call it categorical", listed(.0))]
    IdentifierColumns(Vec<String>),
    #[error("these columns only number the rows, and are left out: {}\n  to keep one, call it numeric", listed(.0))]
    CountingColumns(Vec<String>),
    #[error("{} of the cells have a value that training never saw, and set no feature: {}", .0.len(), listed(BTreeSet::from_iter(.0)))]
    UnseenValues(Vec<String>),
}

impl Advice for Warning {
    fn settings(&self) -> &'static [&'static str] {
        match self {
            Self::LostDigits(_) => &["standardise"],
            Self::NotConverged => &["standardise", "cost"],
            Self::IdentifierColumns(_) => &["categorical"],
            Self::CountingColumns(_) => &["numeric"],

            _ => &[],
        }
    }
}
