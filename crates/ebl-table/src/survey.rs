//! What a column of a training table holds.

use std::collections::{BTreeMap, HashSet};

use crate::amounts::BOUND;
use crate::column::{DAYS, Notation};
use crate::encoding::Quantity;
use crate::numbers::{feature, is_gap};

/// Words among numbers are slips unless there are this many, and a tenth of the cells.
const MANY_WORDS: usize = 5;
/// So few different numbers may be the names of categories.
const FEW_NUMBERS: usize = 10;
/// The most values that a label's column is expected to have.
const FEW_LABELS: usize = 20;
/// In fewer rows than this, a measurement may rise steadily by chance.
const MANY_ROWS: usize = 20;

/// The cells of one column.
pub(crate) struct Survey<'a> {
    /// In quotes, or as `column 3`.
    pub name: String,
    pub missing: usize,
    numbers: Vec<f64>,
    /// How many of the numbers have each unit.
    units: BTreeMap<&'a str, usize>,
    words: Vec<&'a str>,
    notation: Notation,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(name: String, cells: &[&'a str], habits: (Option<char>, u8)) -> Self {
        let notation = Notation::of(cells, None, habits);
        let mut survey = Self {
            name,
            missing: 0,
            numbers: Vec::new(),
            units: BTreeMap::new(),
            words: Vec::new(),
            notation,
        };
        for &cell in cells {
            match notation.read(cell).filter(|read| !read.0.is_nan()) {
                Some((value, unit)) => {
                    survey.numbers.push(value);
                    if !unit.is_empty() {
                        *survey.units.entry(unit).or_default() += 1;
                    }
                }
                None if is_gap(cell) => survey.missing += 1,
                None => survey.words.push(cell),
            }
        }
        survey
    }

    fn present(&self) -> usize {
        self.numbers.len() + self.words.len()
    }

    /// The numbers of different numbers, and of different words.
    fn kinds(&self) -> [usize; 2] {
        let numbers = HashSet::<_>::from_iter(self.numbers.iter().map(|value| value.to_bits()));
        [numbers.len(), HashSet::<_>::from_iter(&self.words).len()]
    }

    pub(crate) fn distinct(&self) -> usize {
        self.kinds().iter().sum()
    }

    /// A few amounts such as `2 doors` or `<5` are categories, and so are codes such as `12A`. One word that
    /// stands among many different numbers, such as "unknown", makes none.
    pub(crate) fn is_text(&self) -> bool {
        let named = self.units.iter().filter(|unit| !["%", DAYS].contains(unit.0));
        let dressed: usize = named.map(|unit| unit.1).sum();
        let (words, plain) = (self.words.len() + dressed, self.numbers.len() - dressed);
        if words == 0 {
            return false;
        }
        let [numbers, kinds] = self.kinds();
        if numbers > FEW_NUMBERS && self.units.len() <= 3 && 10 * self.words.len() < self.present()
        {
            return false;
        }
        let is_common = words > plain || (words >= MANY_WORDS && 10 * words >= self.present());
        plain == 0
            || (is_common && (kinds + self.units.len() >= MANY_WORDS || numbers <= FEW_NUMBERS))
    }

    pub(crate) fn nearly_all_differ(&self) -> bool {
        self.present() >= 4 && 10 * self.distinct() > 9 * self.present()
    }

    fn are_whole(&self) -> bool {
        self.numbers.iter().all(|value| value.fract() == 0.0)
    }

    fn is_named(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.name.trim_matches('"').eq_ignore_ascii_case(name))
    }

    /// Whether it counts the rows: up or down, with a few left out, or shuffled since.
    pub(crate) fn numbers_the_rows(&self) -> bool {
        let (count, name) = (self.numbers.len(), self.name.trim_matches('"'));
        if count < 4 || !self.words.is_empty() || !self.units.is_empty() || !self.are_whole() {
            return false;
        }
        let is_identifier = self.is_named(&["id", "index", "row", "no", "nr", "#", "Unnamed: 0"])
            || ["Id", "ID", "_id", " id"].iter().any(|ending| name.ends_with(ending));
        let [low, high] = self.range().unwrap_or_default();
        let is_in_order =
            self.numbers.is_sorted_by(|a, b| a < b) || self.numbers.is_sorted_by(|a, b| a > b);
        let slack = if is_in_order { 3.0 } else { 1.5 };
        match count < MANY_ROWS {
            _ if is_identifier => self.nearly_all_differ(),
            true => is_in_order && low <= 1.0 && high - low + 1.0 == count as f64,
            false => high - low < slack * count as f64 && self.distinct() == count,
        }
    }

    /// Whether it is more like a measurement than like a label.
    pub(crate) fn is_measurement(&self) -> bool {
        let distinct = self.distinct();
        !self.is_text() && distinct > 2 && (!self.are_whole() || self.nearly_all_differ())
    }

    /// Whether it has few values, each of which stands for a class.
    pub(crate) fn is_like_a_label(&self) -> bool {
        (2..=FEW_LABELS.min(self.present() / 2)).contains(&self.distinct())
            && self.are_whole()
            && self.missing == 0
    }

    pub(crate) fn is_named_as_a_label(&self) -> bool {
        self.is_named(&[
            "class",
            "label",
            "target",
            "y",
            "species",
            "outcome",
            "category",
            "diagnosis",
            "digit",
        ])
    }

    /// Whether nine cells in ten hold one number, as a pixel in a corner does.
    pub(crate) fn is_nearly_constant(&self) -> bool {
        let median = self.quantity().median;
        10 * self.numbers.iter().filter(|&&value| value == median).count() > 9 * self.present()
    }

    fn range(&self) -> Option<[f64; 2]> {
        let finite = || self.numbers.iter().copied().filter(|value| value.abs() < 3e38);
        Some([finite().reduce(f64::min)?, finite().reduce(f64::max)?])
    }

    pub(crate) fn quantity(&self) -> Quantity {
        let mut values =
            Vec::from_iter(self.numbers.iter().copied().filter(|value| value.abs() < 3e38));
        let count = values.len();
        let mut nth = |rank: usize| *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        let median = if count == 0 { 0.0 } else { nth((count - 1) / 2).midpoint(nth(count / 2)) };
        let commonest = self.units.iter().filter(|unit| *unit.0 != BOUND).max_by_key(|unit| unit.1);
        Quantity {
            // Rounded as a cell with that value would be.
            median: feature(&median.to_string()).unwrap_or(median),
            range: self.range(),
            gaps: self.missing as f64 / (self.missing + self.present()).max(1) as f64,
            unit: commonest
                .filter(|unit| 2 * unit.1 > count)
                .map(|unit| unit.0.to_string())
                .unwrap_or_default(),
            is_month_first: self.notation.is_month_first,
        }
    }

    /// Whether its last number is the sum of the others, if that could tell a row of totals.
    pub(crate) fn ends_with_its_sum(&self) -> Option<bool> {
        let (last, others) = self.numbers.split_last()?;
        let can_tell =
            self.words.is_empty() && others.iter().filter(|&&value| value != 0.0).count() > 3;
        can_tell
            .then(|| *last != 0.0 && (others.iter().sum::<f64>() - last).abs() <= 1e-3 * last.abs())
    }
}
