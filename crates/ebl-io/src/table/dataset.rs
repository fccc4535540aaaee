use std::collections::BTreeMap;
use std::path::Path;

use ebl_progress::Observer;
use ebl_svm::{Samples, Svm};

use super::{Classifier, Options, Schema, Table};
use crate::names::{folded, listed};
use crate::{Error, Warning};

/// The rows of a table with their classes and any explanations, ready to be learnt.
pub struct Dataset<'a> {
    samples: Samples,
    schema: Schema,
    observer: Observer<'a>,
}

/// Reads LIBSVM text or CSV with a label in each row.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let table = Table::read(data.as_ref(), options.target.as_deref())?;
    let (samples, schema) = table.into_samples(options.explanations.as_deref())?;
    Ok(Dataset { samples, schema, observer: options.watcher() })
}

impl Dataset<'_> {
    /// The class of a label, as [`Svm::class_weight`] takes it.
    pub fn class(&self, label: &str) -> Result<usize, Error> {
        self.schema.class(label).ok_or_else(|| {
            Error::misuse(format!(
                "there is no label {label:?}; the labels are {}",
                listed(self.schema.classes())
            ))
        })
    }

    /// What a user should hear before training.
    pub fn warnings(&self) -> Vec<Warning> {
        // A slip of the keys, or a row of totals, makes a class of its own.
        let (classes, sizes) = (self.schema.classes(), self.samples.class_sizes());
        let are_others_larger = sizes.iter().any(|&size| size > 2);
        let lone = classes.iter().zip(&sizes).filter(|&(_, &size)| size == 1 && are_others_larger);
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        classes
            .iter()
            .for_each(|label| spellings.entry(folded(label)).or_default().push(label.clone()));
        let alike = spellings.into_values().filter(|alike| alike.len() > 1);
        [
            Warning::about(lone.map(|(label, _)| label.clone()), Warning::LoneLabels),
            Warning::about(alike, Warning::AlikeLabels),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Trains a classifier.
    pub fn fit(&self, svm: &Svm) -> Result<Classifier, Error> {
        let model = svm
            .fit_with(&self.samples, self.observer)
            .map_err(|error| Error::task(Path::new(""), error))?;
        (self.schema.clone(), model).try_into().map_err(Error::misuse)
    }
}
