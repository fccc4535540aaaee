//! Which labels are one class.

use std::collections::HashMap;

use ebl_files::names::composed;

use crate::categories::{gist, spellings_are_meant};
use crate::numbers::number;

/// What makes two labels the same: `+1`, `1` and `1.0` are, and `1.1` and `1.10`, or `7` and `007`, are not.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Label {
    Number(u64),
    Word(String),
}

impl Label {
    pub(crate) fn of(text: &str) -> Self {
        let digits = text.trim_start_matches(['+', '-', '−']);
        let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
        let is_plain = whole.parse::<u64>().is_ok_and(|value| value.to_string() == whole)
            && fraction.bytes().all(|digit| digit == b'0');
        match Self::loosely(text) {
            number @ Self::Number(_) if is_plain => number,
            Self::Number(_) => {
                Self::Word(text.trim_start_matches('+').replace(',', ".").replace('−', "-"))
            }
            Self::Word(_) => Self::Word(composed(text)),
        }
    }

    /// What makes two labels look alike: their value, or their letters in any case.
    pub(crate) fn loosely(text: &str) -> Self {
        match number(text) {
            // Longer numbers are identifiers, whose last digits would be rounded away.
            Some(value) if value.abs() < 1e15 => Self::Number((value + 0.0).to_bits()),
            _ => Self::Word(composed(text).to_lowercase()),
        }
    }
}

/// The classes in the order in which they first appear, as LIBSVM has them, and each row's class. Unless
/// the labels `are_declared`, `Oak` and `oak` are one class, which is spelt as most of its rows are.
pub(crate) fn classes(labels: &[String], are_declared: bool) -> (Vec<String>, Vec<usize>) {
    let mut counts = HashMap::<_, usize>::new();
    labels.iter().for_each(|label| *counts.entry(label.as_str()).or_default() += 1);
    let is_exact = are_declared || spellings_are_meant(counts.keys().copied());
    let (mut classes, mut numbers) = (Vec::<&str>::new(), HashMap::new());
    let mut class_of = HashMap::new();
    for label in labels {
        class_of.entry(label).or_insert_with(|| {
            let key = match Label::of(label) {
                Label::Word(word) if !is_exact && number(label).is_none() => {
                    Label::Word(gist(&word))
                }
                key => key,
            };
            let class = *numbers.entry(key).or_insert(classes.len());
            match classes.get_mut(class) {
                Some(name) if number(label).is_none() && counts[label.as_str()] > counts[name] => {
                    *name = label
                }
                Some(_) => {}
                None => classes.push(label),
            }
            class
        });
    }
    (
        classes.into_iter().map(composed).collect(),
        labels.iter().map(|label| class_of[label]).collect(),
    )
}
