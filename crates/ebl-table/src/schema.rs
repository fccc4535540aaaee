use std::path::Path;

use ebl_files::about;
use ebl_svm::{Samples, Svm};

use crate::layout::{Layout, Role};
use crate::numbers::Label;
use crate::{Error, Table, Warning};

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
        let layout =
            Layout { first: 1, width: features.into(), target: 0, names, encodings: Vec::new() };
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
        Table::parse(Path::new(""), text, Role::Cases(&self.layout, None))
    }

    /// The labels, as the file first wrote them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The class of a label, where `+1`, `1` and `1.0` are the same. Letter case, and how
    /// another number is spelt, count only where they tell classes apart.
    pub fn class(&self, label: &str) -> Option<usize> {
        let (exact, loose) = (Label::of(label), Label::loosely(label));
        let mut alike =
            (0..self.classes.len()).filter(|&class| Label::loosely(&self.classes[class]) == loose);
        let same = self.classes.iter().position(|known| Label::of(known) == exact);
        same.or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    /// A warning of the features that this machine would blur.
    pub fn lost_digits(&self, samples: &Samples, svm: &Svm) -> Option<Warning> {
        let blurred = if svm.is_standardising() { Vec::new() } else { samples.blurred_features() };
        about(blurred.into_iter().map(|feature| self.feature_name(feature)), Warning::LostDigits)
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
        Table::read_as(path, Role::Cases(&self.layout, None))
    }

    /// The same, and keeps the cells of one column, such as an identifier, by its name or its number from 1.
    pub fn read_carrying(&self, path: &Path, column: &str) -> Result<Table, Error> {
        Table::read_as(path, Role::Cases(&self.layout, Some(column)))
    }
}
