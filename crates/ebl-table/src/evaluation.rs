use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::{self, Display};
use std::path::Path;

use ebl_files::about;
use ebl_files::names::quoted;
use ebl_metrics::Confusion;

use crate::labels::Label;
use crate::{Classifier, Error, Options, Warning};

/// How a classifier did on labelled rows. It prints as a summary and a table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Evaluation {
    /// What the rows of each class were taken for.
    pub scores: Confusion,
    /// What a user should hear.
    pub warnings: Vec<Warning>,
}

/// Scores a classifier on a table with a label in each row. A row of a class that it lacks counts as wrong.
pub fn evaluate(classifier: &Classifier, data: impl AsRef<Path>) -> Result<Evaluation, Error> {
    evaluate_with(classifier, data, &Options::new())
}

/// The same with options, such as the sheet.
pub fn evaluate_with(
    classifier: &Classifier,
    data: impl AsRef<Path>,
    options: &Options,
) -> Result<Evaluation, Error> {
    let (schema, table) =
        (classifier.schema(), classifier.schema().read_with(data.as_ref(), options)?);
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
    let unknown = BTreeSet::from_iter(
        classes.iter().filter(|class| class.1.is_none()).map(|class| String::clone(class.0)),
    );
    let (unknown, known) = (Vec::from_iter(unknown), schema.classes().len());
    let mut scores = Confusion::new(schema.classes().iter().chain(&unknown));
    for (label, prediction) in table.labels()?.iter().zip(classifier.predict(&table)) {
        let truth = classes[label]
            .unwrap_or_else(|| known + unknown.partition_point(|other| other < label));
        scores.add(truth, Some(prediction.class()), 1);
    }
    if unknown.len() == classes.len() {
        let message = format!(
            "it has none of the model's labels, which are {}; its own are {}",
            quoted(schema.classes()),
            quoted(&unknown)
        );
        return Err(Error::invalid(data.as_ref(), message));
    }
    let mut warnings = table.warnings();
    warnings.extend(about(unknown, Warning::UnknownClasses));
    Ok(Evaluation { scores, warnings })
}

impl Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scores, .. } = self;
        write!(f, "error {:.2} % on {} rows\n\n{scores}", 100.0 * scores.error(), scores.count())
    }
}
