use std::collections::BTreeMap;
use std::path::Path;

use ebl_files::about;
use ebl_files::names::{folded, listed};
use ebl_progress::Observer;
use ebl_svm::{HeldOut, Samples, Svm};

use crate::encoding::Encoding;
use crate::labels::{Label, classes};
use crate::layout::{Layout, Role};
use crate::profile::Profile;
use crate::{Classifier, Error, Options, Schema, Table, Warning};

/// The rows of a table with their classes and any explanations, ready to be learnt.
pub struct Dataset<'a> {
    samples: Samples,
    schema: Schema,
    notes: Vec<String>,
    warnings: Vec<Warning>,
    observer: Observer<'a>,
}

/// Reads CSV, a spreadsheet, ARFF or LIBSVM text with a label in each row.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let table = Table::read_as(data.as_ref(), Role::Training, options)?;
    let (warnings, notes) = (table.warnings(), table.notes.clone());
    let (samples, schema) = table.into_samples(options)?;
    if samples.is_constant() {
        return Err(Error::invalid(
            data.as_ref(),
            "every feature is constant, so nothing tells the classes apart",
        ));
    }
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
            self.schema.lost_digits(&self.samples, &self.with_defaults(svm)),
        ];
        self.warnings.iter().cloned().chain(own.into_iter().flatten()).collect()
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

    /// The columns of a table have units of their own. The features of LIBSVM text are taken as they are.
    fn with_defaults(&self, svm: &Svm) -> Svm {
        svm.clone().choose_scaling(!self.schema.layout.encodings.is_empty())
    }

    /// Trains a classifier. Unless the machine says otherwise, cross-validation [chooses](Svm::choose_scaling)
    /// whether a table's columns are standardised.
    pub fn fit(&self, svm: &Svm) -> Result<Classifier, Error> {
        let model =
            self.with_defaults(svm).fit_with(&self.samples, self.observer).map_err(Error::of)?;
        (self.schema.clone(), model).try_into().map_err(Error::misuse)
    }
}

impl Table {
    /// With the explanations, if the options name a file of them.
    pub(crate) fn into_samples(self, options: &Options) -> Result<(Samples, Schema), Error> {
        let (classes, labels) = classes(self.labels()?, self.declared_weights.is_some());
        let mut layout = Layout {
            profile: Profile::of(self.vectors.rows()).filter(|_| self.layout.is_plain()),
            ..self.layout
        };
        let fault = |error| Error::invalid(&self.path, error);
        let samples = Samples::new(self.vectors, labels).map_err(|error| {
            fault(error).with_hint("is the label in another column?").with_settings(&["target"])
        })?;
        let samples = self
            .declared_weights
            .into_iter()
            .try_fold(samples, Samples::with_weights)
            .map_err(fault)?;
        let texts = layout
            .starts()
            .zip(&layout.encodings)
            .filter(|column| matches!(column.1, Encoding::Text(_)));
        let mut samples = samples
            .with_indicators(texts.flat_map(|(start, encoding)| (start..).take(encoding.width())));
        if let Some(path) = &options.explanations {
            let masks = Self::read_as(
                path,
                Role::Explanations(&layout),
                &Options { sheet: None, ..options.clone() },
            )?
            .vectors;
            layout.release_unexplained(masks.rows());
            let hint =
                "a row without an explanation still needs its line: the label alone, or zeros";
            samples = samples
                .with_explanations(masks)
                .map_err(|error| Error::invalid(path, error).with_hint(hint))?;
        }
        Ok((samples, Schema { classes, layout }))
    }
}
