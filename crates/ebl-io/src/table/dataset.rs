use std::collections::BTreeMap;
use std::path::Path;

use ebl_progress::Observer;
use ebl_svm::{Samples, Svm};

use super::numbers::Label;
use super::{Classifier, Options, Schema, Table};
use crate::names::{folded, listed};
use crate::{Error, Warning};

/// The rows of a table with their classes and any explanations, ready to be learnt.
pub struct Dataset<'a> {
    samples: Samples,
    schema: Schema,
    warnings: Vec<Warning>,
    observer: Observer<'a>,
}

/// Reads LIBSVM text or CSV with a label in each row.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let table = Table::read(data.as_ref(), options.target.as_deref())?;
    let warnings = table.warnings();
    let (samples, schema) = table.into_samples(options.explanations.as_deref())?;
    Ok(Dataset { samples, schema, warnings, observer: options.watcher() })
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

    /// What a user should hear before training this machine.
    pub fn warnings(&self, svm: &Svm) -> Vec<Warning> {
        // A slip of the keys, or a row of totals, makes a class of its own.
        let (classes, sizes) = (self.schema.classes(), self.samples.class_sizes());
        let are_others_larger = sizes.iter().any(|&size| size > 2);
        let lone = classes.iter().zip(&sizes).filter(|&(_, &size)| size == 1 && are_others_larger);
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        classes.iter().for_each(|label| {
            spellings.entry(Label::loosely(&folded(label))).or_default().push(label.clone())
        });
        let alike = spellings.into_values().filter(|alike| alike.len() > 1);
        let blurred =
            if svm.is_standardising() { Vec::new() } else { self.samples.blurred_features() };
        let own = [
            Warning::about(lone.map(|(label, _)| label.clone()), Warning::LoneLabels),
            Warning::about(alike, Warning::AlikeLabels),
            self.samples.is_constant().then_some(Warning::ConstantFeatures),
            Warning::about(
                blurred.into_iter().map(|feature| self.schema.feature_name(feature)),
                Warning::LostDigits,
            ),
        ];
        self.warnings.iter().cloned().chain(own.into_iter().flatten()).collect()
    }

    /// Trains a classifier.
    pub fn fit(&self, svm: &Svm) -> Result<Classifier, Error> {
        let model = svm
            .fit_with(&self.samples, self.observer)
            .map_err(|error| Error::task(Path::new(""), error))?;
        (self.schema.clone(), model).try_into().map_err(Error::misuse)
    }
}
