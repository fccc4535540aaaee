use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display};
use std::path::Path;

use ebl_metrics::Confusion;

use super::Classifier;
use crate::names::listed;
use crate::{Error, Warning};

/// How a classifier did on labelled rows. It prints as a summary and a table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Evaluation {
    /// What the rows of each class were taken for.
    pub scores: Confusion,
    /// What was skipped.
    pub warnings: Vec<Warning>,
}

/// Scores a classifier on LIBSVM text or CSV with a label in each row.
pub fn evaluate(classifier: &Classifier, data: impl AsRef<Path>) -> Result<Evaluation, Error> {
    let (schema, table) = (classifier.schema(), classifier.schema().read(data.as_ref())?);
    let (mut scores, mut classes, mut unknown) =
        (Confusion::new(schema.classes()), HashMap::new(), BTreeSet::new());
    for (label, prediction) in table.labels()?.iter().zip(classifier.predict(&table)) {
        match *classes.entry(label).or_insert_with(|| schema.class(label)) {
            Some(class) => scores.add(class, Some(prediction.class()), 1),
            None => _ = unknown.insert(label),
        }
    }
    if scores.count() == 0 {
        let message =
            format!("it has none of the model's labels, which are {}", listed(schema.classes()));
        return Err(Error::invalid(data.as_ref(), message));
    }
    Ok(Evaluation {
        scores,
        warnings: Vec::from_iter(Warning::about(
            unknown.into_iter().cloned(),
            Warning::UnknownClasses,
        )),
    })
}

impl Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scores, .. } = self;
        write!(f, "error {:.2} % on {} rows\n\n{scores}", 100.0 * scores.error(), scores.count())
    }
}
