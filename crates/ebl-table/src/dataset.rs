use std::collections::BTreeMap;
use std::path::Path;

use ebl_files::about;
use ebl_files::names::{composed, folded, listed};
use ebl_progress::Observer;
use ebl_svm::{HeldOut, Samples, Svm};

use crate::encoding::Encoding;
use crate::layout::Role;
use crate::numbers::Label;
use crate::{Classifier, Error, Options, Schema, Table, Warning};

/// A feature that spreads this many times as widely as most do drowns them.
const UNEVEN: f64 = 20.0;

/// The rows of a table with their classes and any explanations, ready to be learnt.
pub struct Dataset<'a> {
    samples: Samples,
    schema: Schema,
    notes: Vec<String>,
    warnings: Vec<Warning>,
    observer: Observer<'a>,
}

/// Reads LIBSVM text, CSV or ARFF with a label in each row.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let table = Table::read_as(data.as_ref(), Role::Training(options))?;
    let (warnings, notes) = (table.warnings(), table.notes.clone());
    let (samples, schema) = table.into_samples(options.explanations.as_deref())?;
    Ok(Dataset { samples, schema, notes, warnings, observer: options.observing() })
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

        let own = [
            about(lone.map(|(label, _)| label.clone()), Warning::LoneLabels),
            about(alike, Warning::AlikeLabels),
            self.uneven_scales().filter(|_| !svm.is_standardising()),
            self.samples.is_constant().then_some(Warning::ConstantFeatures),
            self.schema.lost_digits(&self.samples, svm),
        ];
        self.warnings.iter().cloned().chain(own.into_iter().flatten()).collect()
    }

    /// Only a table's columns are looked at, since the features of LIBSVM text have no units of their own.
    fn uneven_scales(&self) -> Option<Warning> {
        let mut deviations =
            (!self.schema.layout.encodings.is_empty()).then(|| self.samples.deviations())?;
        deviations.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (&(widest, most), (_, usual)) =
            (deviations.last()?, deviations[(deviations.len() - 1) / 2]);
        (most > UNEVEN * usual)
            .then(|| Warning::UnevenScales(self.schema.feature_name(widest), (most / usual) as u64))
    }

    /// Which column is the label, and what was done to which others, in words that may change between releases.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The error of a trained classifier's settings on held-out rows, as far as [`Svm::cross_validate`] measures it.
    pub fn cross_validate(
        &self,
        svm: &Svm,
        classifier: &Classifier,
    ) -> Result<Option<HeldOut>, Error> {
        svm.cross_validate(classifier.model(), &self.samples, self.observer).map_err(Error::of)
    }

    /// Trains a classifier.
    pub fn fit(&self, svm: &Svm) -> Result<Classifier, Error> {
        let model = svm.fit_with(&self.samples, self.observer).map_err(Error::of)?;
        (self.schema.clone(), model).try_into().map_err(Error::misuse)
    }
}

impl Table {
    /// Numbers the classes in the order in which they first appear, as LIBSVM does, and adds the
    /// explanations from a file with the same rows and features.
    pub(crate) fn into_samples(
        self,
        explanations: Option<&Path>,
    ) -> Result<(Samples, Schema), Error> {
        let (mut classes, mut numbers) = (Vec::new(), std::collections::HashMap::new());
        let number = |label: &String| {
            *numbers.entry(Label::of(label)).or_insert_with(|| {
                classes.push(composed(label));
                classes.len() - 1
            })
        };
        let labels = self.labels()?.iter().map(number).collect();
        let mut samples = Samples::new(self.vectors, labels).map_err(|error| {
            let other =
                self.warnings.iter().find(|warning| matches!(warning, Warning::OtherTarget(..)));
            let hint = other.map_or(
                "is the label in another column than the first?".to_owned(),
                Warning::to_string,
            );
            Error::invalid(&self.path, error).with_hint(hint).with_settings(&["target"])
        })?;
        let texts = self
            .layout
            .starts()
            .zip(&self.layout.encodings)
            .filter(|column| matches!(column.1, Encoding::Text(_)));
        samples = samples
            .with_indicators(texts.flat_map(|(start, encoding)| (start..).take(encoding.width())));
        if let Some(path) = explanations {
            let masks = Self::read_as(path, Role::Explanations(&self.layout))?.vectors;
            let hint =
                "a row without an explanation still needs its line: the label alone, or zeros";
            samples = samples
                .with_explanations(masks)
                .map_err(|error| Error::invalid(path, error).with_hint(hint))?;
        }
        Ok((samples, Schema { classes, layout: self.layout }))
    }
}
