//! Reading the cells of a table's column again, in its [`patterns`](super::patterns).

use ebl_metrics::arg_max;
use ebl_page::{Aligned, Alignment, Candidate, Line, Script, TableCell, quantile};
use rayon::prelude::*;

use super::homoglyphs::Homoglyphs;
use super::judge::Verdict;
use super::patterns::{Column, Kind, Pattern};
use super::words::narrowest_between_letters;
use super::{Cell, Entry, Read};
use crate::{Prediction, Recogniser};

/// The log-odds against a sign's leaving no ink, and against any other glyph's.
const MISSING: [f32; 2] = [1.0, 1e3];

/// A sign between two glyphs widens their gap by this many glyph sizes at least, whether or not it left ink. Dust does not.
const TRACE: f32 = 0.12;
/// A cell has at most this probability if its column has added a sign to it, or taken a glyph away.
pub(super) const INFERRED: f64 = 0.8;

/// Digits are one number unless they lie this many glyph sizes apart.
const NUMBERS_APART: f32 = 1.5;

/// What a cell is taken to hold.
#[derive(Clone)]
struct Content {
    classes: Vec<usize>,
    /// For each class, its candidate and prediction, unless it left no ink.
    glyphs: Vec<Option<(usize, Prediction)>>,
    probability: f64,
}

pub(super) struct Reader<'a> {
    recogniser: &'a Recogniser,
    lines: &'a [Line],
    read: &'a [Vec<Read>],
    kinds: Vec<Kind>,
    homoglyphs: Homoglyphs,
    usual_gap: f32,
    narrowest_space: f32,
}

/// One pattern, as what a cell says.
struct Trial<'a> {
    pattern: &'a Pattern,
    /// Each candidate's classes and their probabilities.
    classes: &'a [Vec<(usize, f64)>],
}

impl Script for Trial<'_> {
    fn fit(&self, candidate: usize, place: usize) -> f32 {
        self.classes[candidate]
            .iter()
            .map(|&(class, share)| share as f32 * self.pattern.factors[place][class])
            .sum::<f32>()
            .max(1e-6)
            .ln()
    }

    fn missing(&self, place: usize) -> f32 {
        -MISSING[usize::from(!matches!(self.pattern.kinds[place], Kind::Sign(_)))]
    }

    /// A glyph that does not fit is dropped, which costs no less than on any line.
    fn surplus(&self, _: usize) -> f32 {
        f32::NEG_INFINITY
    }
}

impl<'a> Reader<'a> {
    /// `gaps` are those between the glyphs of each cell, in glyph sizes.
    pub(super) fn new(
        recogniser: &'a Recogniser,
        lines: &'a [Line],
        read: &'a [Vec<Read>],
        gaps: &[f32],
    ) -> Self {
        let classes = recogniser.classes();
        Self {
            recogniser,
            lines,
            read,
            kinds: Kind::of_classes(classes),
            homoglyphs: Homoglyphs::among(classes),
            usual_gap: quantile(gaps.iter().copied(), 0.5),
            narrowest_space: narrowest_between_letters(gaps),
        }
    }

    /// Without a verdict, each stays as its line was read.
    pub(super) fn column(&self, cells: &[&TableCell], verdict: Option<&Verdict>) -> Vec<Cell> {
        let mut contents = Vec::from_iter(cells.iter().map(|cell| self.as_read(cell)));
        if let Some(verdict) = verdict {
            contents = self.by_patterns(cells, &contents, verdict);
        }
        cells.iter().zip(contents).map(|(cell, content)| self.cell(cell, content)).collect()
    }

    /// Unless the line alone was not read with this candidate.
    fn first_read(&self, line: usize, candidate: usize) -> Option<&Read> {
        self.read[line].iter().find(|read| read.0.candidate == candidate)
    }

    fn first_answer(&self, line: usize, candidate: usize) -> Option<Prediction> {
        self.first_read(line, candidate)?.1.clone()
    }

    /// Whether two glyphs lie as far apart as a sign would put them.
    fn are_parted(&self, line: &Line, before: usize, after: usize) -> bool {
        line.gap(before, after) > self.usual_gap + TRACE
    }

    fn as_read(&self, cell: &TableCell) -> Content {
        let glyphs = Vec::from_iter(
            cell.glyphs
                .iter()
                .filter_map(|&glyph| Some((glyph, self.first_answer(cell.line, glyph)?))),
        );
        Content {
            classes: glyphs.iter().map(|glyph| glyph.1.class).collect(),
            probability: glyphs.iter().map(|glyph| glyph.1.probability()).product(),
            glyphs: glyphs.into_iter().map(Some).collect(),
        }
    }

    /// The classes that were read, and between them the signs that the line alone took for dust.
    fn with_signs(&self, cell: &TableCell, content: &Content, verdict: &Verdict) -> Vec<usize> {
        let (candidates, mut classes) =
            (self.lines[cell.line].candidates(), content.classes.clone());
        for (place, pair) in cell.glyphs.array_windows::<2>().enumerate().rev() {
            let [before, after] = pair.map(|glyph| &candidates[glyph]);
            let is_between = |own: &Candidate| {
                (before.middle[0]..after.middle[0]).contains(&own.middle[0])
                    && !own.overlaps(before)
                    && !own.overlaps(after)
            };
            let dropped = candidates
                .iter()
                .zip(&verdict.opinions[cell.line])
                .filter(|(own, _)| own.cutting == 0.0 && is_between(own));
            let mut dropped = dropped.filter_map(|(_, opinion)| Some(opinion.as_ref()?.best.0));
            if let Some(sign) = dropped.find(|&class| self.kinds[class] == Kind::Sign(class)) {
                classes.insert(place + 1, sign);
            }
        }
        classes
    }

    fn by_patterns(
        &self,
        cells: &[&TableCell],
        first: &[Content],
        verdict: &Verdict,
    ) -> Vec<Content> {
        let seen = Vec::from_iter(
            cells.iter().zip(first).map(|(cell, content)| self.with_signs(cell, content, verdict)),
        );
        let is_plain = |&cell: &usize| {
            !cells[cell].is_merged
                && first[cell].glyphs.iter().flatten().all(|glyph| !glyph.1.is_foreign)
        };
        let column = Column::of(
            (0..cells.len()).filter(is_plain).map(|cell| &seen[cell][..]),
            &self.kinds,
            &self.homoglyphs,
        );
        let again = |cell: usize| {
            let found = || {
                self.in_best_pattern(
                    cells[cell],
                    &column.patterns(&first[cell].classes, &seen[cell]),
                    verdict,
                )
            };
            (!cells[cell].is_merged).then(found).flatten().unwrap_or_else(|| first[cell].clone())
        };
        (0..cells.len()).into_par_iter().map(again).collect()
    }

    fn in_best_pattern(
        &self,
        cell: &TableCell,
        patterns: &[Pattern],
        verdict: &Verdict,
    ) -> Option<Content> {
        let (line, scores) = (&self.lines[cell.line], verdict.scores(cell.line));
        let classes = Vec::from_iter(verdict.opinions[cell.line].iter().map(|opinion| {
            opinion
                .as_ref()
                .map_or(Vec::new(), |opinion| self.homoglyphs.lending(opinion.probabilities()))
        }));
        let ways = cell.ways(line, &scores);
        let dropped = |labels: &[Aligned]| {
            let is_kept = |glyph: usize| {
                labels
                    .iter()
                    .filter_map(|label| label.candidate)
                    .any(|own| line.candidates()[own].overlaps(&line.candidates()[glyph]))
            };
            Vec::from_iter((0..cell.glyphs.len()).filter(|&place| !is_kept(cell.glyphs[place])))
        };
        let tried = |pattern| {
            let Alignment { score, labels, .. } =
                ways.aligned(&Trial { pattern, classes: &classes }, 0, &[0.0], pattern.kinds.len());
            let loses_a_sign =
                dropped(&labels).into_iter().any(|place| self.is_written_sign(cell, place));
            (self.has_room(line, &labels) && !loses_a_sign).then_some((
                score + pattern.odds,
                pattern,
                labels,
            ))
        };
        let trials = Vec::from_iter(patterns.iter().filter_map(tried));
        let (best, pattern, labels) = trials.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let share = 1.0 / trials.iter().map(|trial| f64::from(trial.0 - best).exp()).sum::<f64>();

        let probability = if dropped(labels).is_empty() { share } else { share * INFERRED };
        let mut content = Content { classes: Vec::new(), glyphs: Vec::new(), probability };
        for (Aligned { candidate, rivals, .. }, factors) in labels.iter().zip(&pattern.factors) {
            let Some(candidate) = *candidate else {
                content.classes.push(factors.iter().position(|&factor| factor > 0.0)?);
                content.glyphs.push(None);
                content.probability *= INFERRED;
                continue;
            };
            let mut prediction = self.first_answer(cell.line, candidate).or_else(|| {
                verdict.predictions(cell.line, &[candidate], self.recogniser).pop()?
            })?;
            let mut weighted = vec![0.0; factors.len()];
            for (class, share) in self
                .homoglyphs
                .lending(prediction.probabilities.iter().copied().enumerate().collect())
            {
                weighted[class] += share.max(1e-30) * f64::from(factors[class]);
            }
            let cut: f32 = rivals
                .iter()
                .filter(|rival| line.are_variants(rival.0, candidate))
                .map(|rival| rival.1)
                .sum();
            let scale = f64::from(cut.min(1.0)) / weighted.iter().sum::<f64>();
            (prediction.class, prediction.probabilities) =
                (arg_max(&weighted), weighted.iter().map(|share| scale * share).collect());
            content.classes.push(prediction.class);
            content.probability *= prediction.probability();
            content.glyphs.push(Some((candidate, prediction)));
        }
        Some(content)
    }

    /// Whether a cell's glyph was read as a sign, and cannot be dust: it leads as a dash, or its neighbours have made room for it.
    fn is_written_sign(&self, cell: &TableCell, place: usize) -> bool {
        let (line, glyph) = (&self.lines[cell.line], cell.glyphs[place]);
        let is_sign = self.first_answer(cell.line, glyph).is_some_and(|found| {
            !found.is_foreign && self.kinds[found.class] == Kind::Sign(found.class)
        });

        is_sign
            && match (cell.glyphs.get(place.wrapping_sub(1)), cell.glyphs.get(place + 1)) {
                (Some(&before), Some(&after)) => self.are_parted(line, before, after),
                (None, Some(&after)) => {
                    line.candidates()[glyph].is_dash_before(&line.candidates()[after], line.size())
                }
                _ => false,
            }
    }

    /// Whether each label that has no glyph stands in a gap between two that have.
    fn has_room(&self, line: &Line, labels: &[Aligned]) -> bool {
        let candidate = |place: usize| labels.get(place)?.candidate;
        let is_in_gap = |place: usize| {
            candidate(place.wrapping_sub(1))
                .zip(candidate(place + 1))
                .is_some_and(|(a, b)| self.are_parted(line, a, b))
        };
        (0..labels.len()).all(|place| candidate(place).is_some() || is_in_gap(place))
    }

    fn cell(&self, place: &TableCell, Content { classes, glyphs, probability }: Content) -> Cell {
        let (line, mut sign) = (&self.lines[place.line], None);
        let (mut cell, mut before) =
            (Cell { signs: Vec::new(), probability, entries: Vec::new() }, None);
        for (class, glyph) in classes.into_iter().zip(glyphs) {
            let Some((candidate, prediction)) = glyph else {
                (sign, before) = (Some(self.recogniser.classes()[class].clone()), None);
                continue;
            };
            let is_letter = self.kinds[class] == Kind::Letter;
            let follows_space =
                before.replace((candidate, is_letter)).is_some_and(|(before, was_letter)| {
                    line.gap(before, candidate)
                        > if is_letter || was_letter { self.narrowest_space } else { NUMBERS_APART }
                });
            let follows_sign = sign.is_some()
                || cell
                    .entries
                    .last()
                    .and_then(|last| last.prediction.as_ref())
                    .is_none_or(|last| matches!(self.kinds[last.class], Kind::Sign(_)));
            let choice = self.first_read(place.line, candidate).map(|read| &read.0);
            let lacks_minus =
                cell.entries.is_empty() && choice.is_some_and(|choice| choice.follows_dash);
            let follows_stray =
                lacks_minus || !follows_sign && choice.is_some_and(|choice| choice.follows_stray);
            cell.probability *= if lacks_minus { INFERRED } else { 1.0 };
            cell.signs.push(sign.take());
            cell.probability *= f64::from(!prediction.is_foreign);
            cell.entries.push(Entry {
                mark: line.mark(candidate),
                prediction: Some(prediction),
                follows_space,
                follows_stray,
            });
        }
        cell
    }
}
