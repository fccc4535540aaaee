use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::{self, Display};
use std::path::Path;

use ebl_files::about;
use ebl_files::names::quoted;
use ebl_metrics::Confusion;

use crate::numbers::Label;
use crate::{Classifier, Error, Warning};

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
    let (mut scores, mut unknown) = (Confusion::new(schema.classes()), BTreeSet::new());
    let spellings = HashSet::<_>::from_iter(table.labels()?);
    let found: HashSet<_> = spellings.iter().map(|label| Label::of(label)).collect();
    // In a file that has 1.1, the label 1.10 is not another spelling of it.
    let class = |label: &str| {
        let known = |class: usize| Label::of(&schema.classes()[class]);
        let is_number = matches!(Label::loosely(label), Label::Number(_));
        schema.class(label).filter(|&class| {
            !is_number || known(class) == Label::of(label) || !found.contains(&known(class))
        })
    };
    let classes: HashMap<_, _> = spellings.into_iter().map(|label| (label, class(label))).collect();
    for (label, prediction) in table.labels()?.iter().zip(classifier.predict(&table)) {
        match classes[label] {
            Some(class) => scores.add(class, Some(prediction.class()), 1),
            None => _ = unknown.insert(label),
        }
    }
    if scores.count() == 0 {
        let message = format!(
            "it has none of the model's labels, which are {}; its own are {}",
            quoted(schema.classes()),
            quoted(&Vec::from_iter(unknown.into_iter().cloned()))
        );
        return Err(Error::invalid(data.as_ref(), message));
    }
    let mut warnings = table.warnings();
    warnings.extend(about(unknown.into_iter().cloned(), Warning::UnknownClasses));
    Ok(Evaluation { scores, warnings })
}

impl Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scores, .. } = self;
        write!(f, "error {:.2} % on {} rows\n\n{scores}", 100.0 * scores.error(), scores.count())
    }
}
