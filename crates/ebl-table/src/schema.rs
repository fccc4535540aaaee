use std::path::Path;

use ebl_files::about;
use ebl_files::names::folded;
use ebl_svm::{Samples, Svm, Vectors};

use crate::labels::Label;
use crate::layout::{Layout, Role};
use crate::numbers::number;
use crate::{Error, Options, Table, Warning};

/// The classes and the columns of a training file.
#[derive(Debug, Clone, PartialEq)]
pub struct Schema {
    pub(crate) classes: Vec<String>,
    pub(crate) layout: Layout,
}

impl Schema {
    /// For vectors of so many features, whose indices count from 1. `names` names each, or is empty.
    pub fn numeric(classes: Vec<String>, features: u32, names: &[String]) -> Option<Self> {
        let label = (1..)
            .map(|length| format!("label{}", "_".repeat(length - 1)))
            .find(|label| !names.contains(label));
        let names =
            label.filter(|_| !names.is_empty()).into_iter().chain(names.iter().cloned()).collect();
        let layout = Layout { first: 1, width: features.into(), names, ..Layout::default() };
        layout.is_sound().then_some(Self { classes, layout })
    }

    /// The names of the columns but the label's; none if the file had no header.
    pub fn columns(&self) -> Vec<&str> {
        self.layout.feature_names()
    }

    /// The index of the first feature, unless columns are encoded or left out.
    pub fn first_index(&self) -> Option<u32> {
        self.layout.is_plain().then_some(self.layout.first)
    }

    /// As [`read`](Self::read), for the text of a file.
    pub fn parse(&self, text: &str) -> Result<Table, Error> {
        Table::parse(Path::new(""), text, Role::Cases(&self.layout), &Options::new())
    }

    /// The labels, as the file first wrote them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The class of a label, where `+1`, `1` and `1.0` are the same. Letter case, a last full stop, and how
    /// another number is spelt, count only where they tell classes apart.
    pub fn class(&self, label: &str) -> Option<usize> {
        let loosely = |label: &str| {
            Label::loosely(&number(label).map_or_else(|| folded(label), |_| label.to_owned()))
        };
        let (exact, loose) = (Label::of(label), loosely(label));
        let mut alike =
            (0..self.classes.len()).filter(|&class| loosely(&self.classes[class]) == loose);
        let same = self.classes.iter().position(|known| Label::of(known) == exact);
        same.or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    /// A warning of the features that this machine would blur.
    pub fn lost_digits(&self, samples: &Samples, svm: &Svm) -> Option<Warning> {
        about(
            svm.blurred_features(samples).into_iter().map(|feature| self.feature_name(feature)),
            Warning::LostDigits,
        )
    }

    /// A feature's column, or its index.
    pub(crate) fn feature_name(&self, feature: u32) -> String {
        let Layout { first, names, encodings, .. } = &self.layout;
        match (names.is_empty(), encodings.is_empty()) {
            (true, true) => feature.to_string(),
            (_, true) => self.layout.name(feature.saturating_sub(*first) as usize),
            _ => self.layout.name(
                self.layout
                    .starts()
                    .take_while(|&start| start <= feature)
                    .count()
                    .saturating_sub(1),
            ),
        }
    }

    /// The number of features.
    pub fn features(&self) -> u64 {
        self.layout.width
    }

    /// Reads another file, with or without labels, and matches its columns to these.
    pub fn read(&self, path: &Path) -> Result<Table, Error> {
        self.read_with(path, &Options::new())
    }

    /// The same with options, such as the sheet.
    pub fn read_with(&self, path: &Path, options: &Options) -> Result<Table, Error> {
        Table::read_as(path, Role::Cases(&self.layout), options)
    }

    /// Fails if vectors from memory are counted or scaled otherwise than those of training.
    pub fn check(&self, vectors: &Vectors) -> Result<(), Error> {
        self.layout
            .misfit(vectors.rows())
            .map_or(Ok(()), |cause| Err(Error::invalid(Path::new(""), cause)))
    }
}
