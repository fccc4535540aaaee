//! What the other cells of its column say of a cell: how many digits it has, where its point stands, and which digits are likely.

use std::collections::BTreeMap;

use super::homoglyphs::Homoglyphs;

/// Of each new pattern's share, this much goes to any one pattern that no other cell has.
const NOVEL: f32 = 0.1;
/// A cell is tried in so many of its column's patterns.
const TRIED: usize = 4;
/// The classes at one place of a pattern count against so many of each that are not seen.
const UNSEEN: f32 = 1.5;

/// In a column of numbers, the log-odds against a letter's following a digit or a digit a letter, and against each letter. They fade among
/// codes such as `B52`, and are gone once the last share of the cells are plainly such.
const MIXED: f32 = 2.0;
const LETTER: f32 = 1.0;
const CODES: f32 = 0.4;

/// What a pattern tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Digit,
    Letter,
    /// This class, such as a point or a minus.
    Sign(usize),
}

impl Kind {
    pub(super) fn of_classes(names: &[String]) -> Vec<Self> {
        let kind = |(class, name): (usize, &String)| match name.chars().next() {
            Some(first) if first.is_numeric() => Self::Digit,
            Some(first) if first.is_alphabetic() => Self::Letter,
            _ => Self::Sign(class),
        };
        names.iter().enumerate().map(kind).collect()
    }
}

/// The classes that were read in the cells of a column, by their patterns.
pub(super) struct Column<'a> {
    kinds: &'a [Kind],
    cells: BTreeMap<Vec<Kind>, Vec<&'a [usize]>>,
    /// From 0 to 1, how surely it holds numbers.
    numeric: f32,
}

/// A pattern that a cell may have.
pub(super) struct Pattern {
    pub kinds: Vec<Kind>,
    /// Its log-odds, before the cell is looked at.
    pub odds: f32,
    /// For each place, how many times likelier each class is there than its kind alone would make it; 0 for another kind.
    pub factors: Vec<Vec<f32>>,
}

impl<'a> Column<'a> {
    pub(super) fn of(
        cells: impl Iterator<Item = &'a [usize]>,
        kinds: &'a [Kind],
        homoglyphs: &Homoglyphs,
    ) -> Self {
        let (mut column, mut counts) =
            (Self { kinds, cells: BTreeMap::new(), numeric: 0.0 }, [[0.0; 2]; 2]);
        for cell in cells {
            let has = |kind: Kind| {
                usize::from(
                    cell.iter().any(|&class| kinds[class] == kind && !homoglyphs.contains(class)),
                )
            };
            counts[has(Kind::Digit)][has(Kind::Letter)] += 1.0;
            column.cells.entry(column.pattern(cell)).or_default().push(cell);
        }
        let [[_, words], [numbers, codes]]: [[f32; 2]; 2] = counts;
        let numeric =
            if numbers > words { (1.0 - codes / (numbers + codes) / CODES).max(0.0) } else { 0.0 };
        Self { numeric, ..column }
    }

    fn pattern(&self, classes: &[usize]) -> Vec<Kind> {
        classes.iter().map(|&class| self.kinds[class]).collect()
    }

    /// The pattern of a cell that was read as these classes, the same with digits for its letters, and then the column's commonest. What the column has `seen` of the
    /// cell itself has no say in their odds, which are those of Witten and Bell (1991).
    pub(super) fn patterns(&self, own: &[usize], seen: &[usize]) -> Vec<Pattern> {
        let (first, mut common) = (self.pattern(own), Vec::from_iter(&self.cells));
        common.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
        let pure = Vec::from_iter(
            first.iter().map(|&kind| if kind == Kind::Letter { Kind::Digit } else { kind }),
        );
        let pure = Some(&pure).filter(|pure| **pure != first && self.numeric > 0.0);
        let common = common
            .into_iter()
            .filter(|(kinds, cells)| **kinds != first && Some(*kinds) != pure && cells.len() > 1)
            .take(TRIED);
        let pattern = |kinds: &Vec<Kind>| {
            let others = Vec::from_iter(
                self.cells
                    .get(kinds)
                    .into_iter()
                    .flatten()
                    .filter(|cell| !std::ptr::eq(**cell, seen)),
            );
            let factors = |(place, kind): (usize, &Kind)| {
                let mut counts = Vec::from_iter(
                    self.kinds.iter().map(|other| if other == kind { UNSEEN } else { 0.0 }),
                );
                others.iter().for_each(|cell| counts[cell[place]] += 1.0);
                let mean = counts.iter().sum::<f32>()
                    / self.kinds.iter().filter(|other| *other == kind).count() as f32;
                counts.into_iter().map(|count| count / mean).collect()
            };
            let written =
                Vec::from_iter(kinds.iter().filter(|kind| !matches!(kind, Kind::Sign(_))));
            let mixing = MIXED * written.array_windows().filter(|[a, b]| a != b).count() as f32
                + LETTER * written.iter().filter(|kind| ***kind == Kind::Letter).count() as f32;
            let odds = (others.len() as f32 + NOVEL * self.cells.len().max(1) as f32).ln()
                - self.numeric * mixing;
            Pattern {
                kinds: kinds.clone(),
                odds,
                factors: kinds.iter().enumerate().map(factors).collect(),
            }
        };
        [&first]
            .into_iter()
            .chain(pure)
            .chain(common.map(|(kinds, _)| kinds))
            .map(pattern)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_alike_is_doubted_among_numbers_and_not_among_codes() {
        let names = Vec::from_iter("012lAB".chars().map(String::from));
        let (kinds, homoglyphs) = (Kind::of_classes(&names), Homoglyphs::among(&names));
        let lead = |own: &[usize], others: &[usize]| {
            let patterns =
                Column::of([own, others, others, others].into_iter(), &kinds, &homoglyphs)
                    .patterns(own, own);
            patterns.get(1).map(|other| patterns[0].odds - other.odds)
        };
        assert!(lead(&[2, 3, 0], &[2, 2]).unwrap() < -3.0);
        assert_eq!(lead(&[4, 1, 5], &[5, 2, 4]), None);
    }
}
