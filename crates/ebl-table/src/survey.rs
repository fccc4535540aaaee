//! What the columns of a training table hold, and what a user should hear of that.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::encoding::{Encoding, category, gist};
use crate::numbers::{feature, is_missing, number, truth};

/// Words among numbers are slips unless there are this many, and a tenth of the cells.
const MANY_WORDS: usize = 5;
/// So few different numbers may be the names of categories.
const FEW_NUMBERS: usize = 10;
/// The most values that a label's column is expected to have.
const FEW_LABELS: usize = 20;

/// What may stand beside an amount.
const SIGNS: &str = "$€£¥₹%";

/// What follows an amount, if the word starts with one.
fn unit(word: &str) -> Option<&str> {
    let amount =
        word.trim_start_matches(|sign: char| SIGNS.contains(sign) || "+-− ".contains(sign));
    let rest = amount.trim_start_matches(|sign: char| {
        sign.is_numeric() || sign.is_whitespace() || ".,'’".contains(sign)
    });
    (amount.starts_with(char::is_numeric) && !rest.contains(|sign: char| sign.is_ascii_digit()))
        .then_some(rest)
}

/// The cells of one column.
pub(crate) struct Survey<'a> {
    pub name: String,
    pub missing: usize,
    numbers: Vec<f64>,
    words: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(name: String, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut survey = Self { name, missing: 0, numbers: Vec::new(), words: Vec::new() };
        for cell in cells {
            match number(cell).filter(|value| !value.is_nan()).or_else(|| truth(cell)) {
                Some(value) => survey.numbers.push(value),
                None if is_missing(cell) => survey.missing += 1,
                None => survey.words.push(cell),
            }
        }
        survey
    }

    fn present(&self) -> usize {
        self.numbers.len() + self.words.len()
    }

    /// The numbers of different numbers, and of different words.
    fn distinct(&self) -> [usize; 2] {
        [
            HashSet::<_>::from_iter(self.numbers.iter().map(|value| value.to_bits())).len(),
            HashSet::<_>::from_iter(&self.words).len(),
        ]
    }

    /// One word that stands among many different numbers, such as "unknown", makes no categories.
    pub(crate) fn is_text(&self) -> bool {
        let words = self.words.len();
        if words == 0 || self.are_dressed_numbers() {
            return false;
        }
        if self.numbers.is_empty() {
            return true;
        }
        let [numbers, kinds] = self.distinct();
        let is_common =
            words > self.numbers.len() || (words >= MANY_WORDS && 10 * words >= self.present());
        is_common && (kinds >= MANY_WORDS || numbers <= FEW_NUMBERS)
    }

    /// Whether the words are amounts such as `3,750.00`, `$5` or `12 kg`. A few with a unit, such as `2 doors`, are categories.
    fn are_dressed_numbers(&self) -> bool {
        let mut units = HashMap::<_, usize>::new();
        self.words
            .iter()
            .filter_map(|word| unit(word))
            .for_each(|unit| *units.entry(unit).or_default() += 1);
        units.into_iter().any(|(unit, count)| {
            10 * count >= 9 * self.words.len()
                && (unit.chars().all(|sign| SIGNS.contains(sign))
                    || self.distinct().iter().sum::<usize>() > FEW_NUMBERS)
        })
    }

    pub(crate) fn nearly_all_differ(&self) -> bool {
        self.present() >= 4 && 10 * self.distinct().iter().sum::<usize>() > 9 * self.present()
    }

    pub(crate) fn numbers_the_rows(&self) -> bool {
        let (count, steps) =
            (self.numbers.len(), || self.numbers.array_windows().map(|[a, b]| b - a));
        let are_whole = count >= 4
            && self.words.is_empty()
            && self.numbers.iter().all(|value| value.fract() == 0.0);
        let name = self.name.trim_matches('"');
        let is_named = name.eq_ignore_ascii_case("id")
            || ["Id", "ID", "_id", " id"].iter().any(|ending| name.ends_with(ending));
        let counts_up = || {
            steps().all(|step| step == 1.0)
                || (count >= 20
                    && steps().all(|step| step > 0.0)
                    && steps().sum::<f64>() < 3.0 * count as f64)
        };
        are_whole && (counts_up() || (is_named && self.nearly_all_differ()))
    }

    /// Whether it is more like a measurement or a name than like a label.
    pub(crate) fn is_unlike_a_label(&self) -> bool {
        let distinct: usize = self.distinct().iter().sum();
        let has_fractions = self.numbers.iter().any(|value| value.fract() != 0.0);
        (has_fractions && distinct > 2)
            || self.nearly_all_differ()
            || (distinct > FEW_LABELS && self.words.is_empty())
    }

    /// How like a label it is, if at all: by its name, and then by having few values.
    pub(crate) fn likeness_to_a_label(&self) -> Option<(bool, bool)> {
        let distinct: usize = self.distinct().iter().sum();
        let is_named = ["class", "label", "target", "y", "species", "outcome", "category"]
            .iter()
            .any(|name| self.name.trim_matches('"').eq_ignore_ascii_case(name));
        let is_coarse = (2..=FEW_LABELS.min(self.present() / 2)).contains(&distinct)
            && self.numbers.iter().all(|value| value.fract() == 0.0);
        (is_coarse && self.missing == 0).then_some((is_named, distinct <= 3))
    }

    pub(crate) fn as_number(&self) -> Encoding {
        let mut values =
            Vec::from_iter(self.numbers.iter().copied().filter(|value| value.abs() < 3e38));
        if values.is_empty() {
            return Encoding::Number { median: 0.0 };
        }
        let count = values.len();
        let mut nth = |rank: usize| *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        let median = nth((count - 1) / 2).midpoint(nth(count / 2));
        // Rounded as a cell with that value would be.
        Encoding::Number { median: feature(&median.to_string()).unwrap_or(median) }
    }
}

/// Of the spellings of one value, such as `Male` and `male`, the commonest stands for all.
pub(crate) fn as_text<'a>(cells: impl Iterator<Item = &'a str>) -> Encoding {
    let (mut counts, mut values) = (HashMap::<_, usize>::new(), HashMap::new());
    cells.for_each(|cell| *counts.entry(cell).or_default() += 1);
    for (_, value) in
        BTreeSet::from_iter(counts.into_iter().map(|(cell, count)| (count, category(cell))))
    {
        values.insert(gist(&value), value);
    }
    Encoding::Text(BTreeSet::from_iter(values.into_values()).into_iter().collect())
}
