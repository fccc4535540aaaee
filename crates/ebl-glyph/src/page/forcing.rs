//! One round of forced alignment. The transcript is one sequence of labels, and each line takes the next stretch of it.

use std::collections::BTreeMap;

use ebl_page::{Line, Script, Ways, quantile};
use rayon::prelude::*;

use super::survey::{Place, Specimen, Sum, Survey, geometry};
use super::transcribed::{Label, Token};
use super::words::narrowest_space;
use crate::scores::dot;

const NEVER: f32 = f32::NEG_INFINITY;
/// The log-odds of a unit of likeness, for a glyph's worth of ink; and the most that a glyph lies below the usual likeness.
const SHARPNESS: f32 = 14.0;
const WRONG: f32 = 0.6;
/// A dot counts as this much of a glyph.
const LIGHTEST: f32 = 0.5;
/// The log-odds for a glyph's worth of ink that is kept. Without them a whole class could agree to drop its accent.
const KEPT: f32 = 5.0;
/// Nothing is known of a class's look until it has this weight of other glyphs. Till then a glyph lies this far below the usual likeness.
const PRIOR: f32 = 0.4;
const UNKNOWN: f32 = 0.15;
/// A model's class weighs as much as so many glyphs of the page.
const MODEL: f32 = 1.5;
/// The log-odds against a label without a glyph; and against a glyph without a label, for a glyph's worth of ink.
const MISSING: f32 = 6.0;
const SURPLUS: f32 = 6.0;
/// The same for each label or glyph of a line that the other side lacks altogether.
const OMITTED: f32 = 3.0;
/// People transcribe a stretch, most often from the top. A glyph's worth of ink before the first label, and after the last, gains these
/// log-odds: about what it would if it were read, or the labels would be spread thinly over all the lines.
const UNTRANSCRIBED: [f32; 2] = [3.0, 3.2];
/// The log-odds against a line's ending where no line of the transcript does, and against a gap's contradicting the words.
const BREAK: f32 = 8.0;
const SPACE: f32 = 2.5;
/// A line ends within so many labels of where it did in the round before.
const REACH: usize = 150;
/// A glyph is sure at this probability, unless another class is liker by the first margin; by the second, if its line leaves no choice.
const SURE: f32 = 0.9;
const CONTRADICTED: [f32; 2] = [0.1, 0.4];

/// Where a token is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Found {
    pub line: usize,
    pub candidate: Option<usize>,
    pub probability: f32,
}

pub(super) struct Forcing<'a> {
    survey: &'a Survey<'a>,
    tokens: &'a [Token],
    /// Each token's class, if it names one.
    classes: Vec<Option<usize>>,
    /// For each candidate of each line that was looked at, its likeness to each class, and how much is known of that.
    likenesses: Vec<Vec<Vec<(f32, f32)>>>,
    usual: f32,
}

/// The transcript, as what one line may say.
struct Text<'a> {
    forcing: &'a Forcing<'a>,
    line: &'a Line,
    /// For each candidate, the log-odds of each class and last of an unnamed one.
    fits: Vec<Vec<f32>>,
    /// For each candidate, from -1 to 1, how surely a space stands before it.
    spaces: Vec<f32>,
}

impl Script for Text<'_> {
    fn fit(&self, candidate: usize, label: usize) -> f32 {
        let (token, fits) = (&self.forcing.tokens[label], &self.fits[candidate]);
        match (token.label == Label::Empty, fits.last()) {
            (true, None) => 1.0,
            (false, Some(unnamed)) => {
                let contradiction = token.follows_space.map_or(0.0, |is_spaced| {
                    if is_spaced { -self.spaces[candidate] } else { self.spaces[candidate] }
                });
                self.forcing.classes[label].map_or(*unnamed, |class| fits[class])
                    - SPACE * contradiction.max(0.0)
            }
            _ => NEVER,
        }
    }

    fn missing(&self, label: usize) -> f32 {
        if self.forcing.tokens[label].label == Label::Empty { 0.0 } else { -MISSING }
    }

    fn surplus(&self, candidate: usize) -> f32 {
        if self.fits[candidate].is_empty() {
            0.0
        } else {
            -1.0 - SURPLUS * self.line.candidates()[candidate].weight
        }
    }
}

impl<'a> Forcing<'a> {
    /// With what the glyphs of the round before show of each class. `known` gives a model's ways to write one.
    pub(super) fn new(
        survey: &'a Survey,
        tokens: &'a [Token],
        before: &[Found],
        known: &impl Fn(&str) -> Option<Vec<Vec<f32>>>,
    ) -> Self {
        let (mut numbers, mut drawn) = (BTreeMap::new(), Vec::new());
        let class = |token: &'a Token| {
            let Label::Named(name) = &token.label else { return None };
            Some(*numbers.entry(name).or_insert_with(|| {
                drawn.push(known(name).unwrap_or_default());
                drawn.len() - 1
            }))
        };
        let classes = Vec::from_iter(tokens.iter().map(class));
        let (mut sums, mut on_line) =
            (vec![Sum::default(); drawn.len()], vec![Vec::new(); survey.lines.len()]);
        for (found, class) in before.iter().zip(&classes) {
            if let Some((candidate, class)) = found.candidate.zip(*class)
                && let Some(specimen) = survey.specimen((found.line, candidate))
            {
                sums[class].add(specimen, found.probability);
                on_line[found.line].push((candidate, class, specimen, found.probability));
            }
        }

        let to_each = |place: Place, specimen: &Specimen| {
            let own = Vec::from_iter(on_line[place.0].iter().filter(|own| {
                survey.candidate((place.0, own.0)).overlaps(survey.candidate(place))
            }));
            let to = |class: usize| {
                let (likeness, weight) = sums[class].likeness(
                    specimen,
                    own.iter().filter(|own| own.1 == class).map(|own| (own.2, own.3)),
                );
                let by_model =
                    drawn[class].iter().map(|way| dot(way, &specimen.vector)).reduce(f32::max);
                by_model.map_or((likeness, weight), |cosine| {
                    ((weight * likeness + MODEL * cosine) / (weight + MODEL), weight + MODEL)
                })
            };
            (0..sums.len()).map(to).collect()
        };
        let of_line = |(line, specimens): (usize, &Vec<Option<Specimen>>)| {
            let one = |(candidate, specimen): (usize, &Option<Specimen>)| {
                specimen
                    .as_ref()
                    .map_or(Vec::new(), |specimen| to_each((line, candidate), specimen))
            };
            Vec::from_iter(specimens.iter().enumerate().map(one))
        };
        let likenesses: Vec<Vec<Vec<_>>> =
            survey.specimens.par_iter().enumerate().map(of_line).collect();
        let nearest = |line: usize, glyph: usize| {
            likenesses[line][glyph].iter().filter(|to| to.1 > 1.0).map(|to| to.0).reduce(f32::max)
        };
        let plain = survey.plain.iter().enumerate().flat_map(|(line, glyphs)| {
            glyphs.iter().filter_map(move |&glyph| nearest(line, glyph))
        });
        Self { survey, tokens, classes, usual: quantile(plain, 0.5), likenesses }
    }

    fn text(&self, index: usize) -> (Text<'_>, Ways) {
        let (line, specimens) = (&self.survey.lines[index], &self.survey.specimens[index]);
        let fits = |(candidate, likenesses): (usize, &Vec<(f32, f32)>)| {
            let odds = |&(likeness, weight): &(f32, f32)| {
                let known = weight / (weight + PRIOR);
                SHARPNESS
                    * line.candidates()[candidate].weight.max(LIGHTEST)
                    * (known * (likeness - self.usual).max(-WRONG) - (1.0 - known) * UNKNOWN)
            };
            specimens[candidate]
                .iter()
                .flat_map(|_| likenesses.iter().chain([&(0.0, 0.0)]).map(odds))
                .collect()
        };
        let score = |(index, candidate): (usize, _)| {
            if specimens[index].is_some() || line.is_of_cells() {
                geometry(line, candidate) + KEPT * candidate.weight
            } else {
                NEVER
            }
        };
        let scores = Vec::from_iter(line.candidates().iter().enumerate().map(score));
        let fits = self.likenesses[index].iter().enumerate().map(fits).collect();
        (
            Text { forcing: self, line, fits, spaces: spaces(line, &self.survey.plain[index]) },
            line.ways(&scores),
        )
    }

    /// The glyphs of a line by gaps and sizes, without its empty cells.
    fn written(&self, line: usize) -> impl Iterator<Item = usize> {
        self.survey.plain[line]
            .iter()
            .copied()
            .filter(move |&glyph| self.survey.specimen((line, glyph)).is_some())
    }

    fn is_break(&self, label: usize) -> bool {
        label == 0
            || self.tokens.get(label).is_none_or(|token| token.line != self.tokens[label - 1].line)
    }

    /// For each line's start and the last one's end, the labels at which it may lie.
    fn windows(&self, before: &[Found]) -> Vec<std::ops::Range<usize>> {
        let (plain, count) = (&self.survey.plain, self.tokens.len());
        let glyphs = |lines: usize| plain[..lines].iter().map(Vec::len).sum::<usize>();
        let window = |line: usize| {
            let ([low, high], reach) = match before.is_empty() {
                _ if line == 0 || line == plain.len() => {
                    ([line.min(1) * count; 2], 2 * REACH + count / 2)
                }
                // The transcript may be of all the lines, or end early.
                true => {
                    let even = count * glyphs(line) / glyphs(plain.len()).max(1);
                    ([even, even.max(glyphs(line))], 2 * REACH + count / 10)
                }
                false => ([before.partition_point(|found| found.line < line); 2], REACH),
            };
            low.saturating_sub(reach)..count.min(high + reach) + 1
        };
        (0..=plain.len()).map(window).collect()
    }

    /// The best place of each token, near to where the round before found it.
    pub(super) fn aligned(&self, before: &[Found]) -> Vec<Found> {
        let (windows, count) = (self.windows(before), self.tokens.len());
        let texts: Vec<_> =
            (0..self.survey.lines.len()).into_par_iter().map(|line| self.text(line)).collect();
        let written = |line: usize| {
            let weights =
                self.written(line).map(|glyph| self.survey.candidate((line, glyph)).weight);
            (self.written(line).count() as f32, weights.sum::<f32>())
        };
        let written = Vec::from_iter((0..texts.len()).map(written));
        let dropping = |line: usize, label: usize| {
            let ((glyphs, ink), end) =
                (written[line], [0, count].iter().position(|&end| end == label));
            end.map_or(-OMITTED * glyphs, |end| ink * UNTRANSCRIBED[end])
        };
        let breaks = Vec::from_iter((0..=count).filter(|&label| self.is_break(label)));
        let omitting = |from: usize, to: usize| -OMITTED * (to - from) as f32;
        // The score of each start of each line, and the same with that line read.
        let (mut starts, mut ends) = (Vec::<Vec<f32>>::new(), Vec::<Vec<f32>>::new());
        let mut scores =
            Vec::from_iter((0..=count).map(|label| if label == 0 { 0.0 } else { NEVER }));
        for line in 0..=texts.len() {
            breaks.array_windows().for_each(|&[from, to]| {
                scores[to] = scores[to].max(scores[from] + omitting(from, to))
            });
            starts.push(scores.clone());
            let Some((text, ways)) = texts.get(line) else { break };
            let (first, mut read) = (windows[line].start, vec![NEVER; count + 1]);
            let carried =
                ways.carried(text, first, &scores[first..windows[line + 1].end.max(first + 1)]);
            (first..).zip(carried).for_each(|(label, score)| {
                read[label] = score - if self.is_break(label) { 0.0 } else { BREAK }
            });
            scores.iter_mut().zip(&read).enumerate().for_each(|(label, (score, read))| {
                *score = read.max(*score + dropping(line, label))
            });
            ends.push(read);
        }

        let (mut found, mut end) =
            (vec![Found { line: 0, candidate: None, probability: 0.0 }; count], count);
        for (line, (text, ways)) in texts.iter().enumerate().rev() {
            let reached =
                |label: usize| ends[line][label].max(starts[line][label] + dropping(line, label));
            while reached(end) < starts[line + 1][end] && end > 0 {
                let start = breaks[breaks.partition_point(|&label| label < end) - 1];
                found[start..end].iter_mut().for_each(|omitted| omitted.line = line);
                end = start;
            }
            if ends[line][end] > starts[line][end] + dropping(line, end) {
                let first = windows[line].start;
                let alignment = ways.aligned(text, first, &starts[line][first..=end], end);
                for (found, label) in found[alignment.first..].iter_mut().zip(&alignment.labels) {
                    let is_alike = |rival: &&(usize, f32)| {
                        label.candidate.is_some_and(|own| text.line.are_variants(own, rival.0))
                    };
                    *found = Found {
                        line,
                        candidate: label.candidate,
                        probability: label
                            .rivals
                            .iter()
                            .filter(is_alike)
                            .map(|rival| rival.1)
                            .sum(),
                    };
                }
                end = alignment.first;
            }
        }
        found
    }

    /// For each token, whether its glyph is fit to be learnt.
    pub(super) fn are_sure(&self, found: &[Found]) -> Vec<bool> {
        let mut are_sure = Vec::new();
        for own in found.chunk_by(|a, b| a.line == b.line) {
            let (line, first) = (own[0].line, are_sure.len());
            // How much liker another class is; `None` if the glyph's own has no other.
            let lead = |(found, class): (&Found, &Option<usize>)| {
                let all = &self.likenesses[line][found.candidate?];
                let (likeness, _) = all.get((*class)?).filter(|to| to.1 > 0.5)?;
                Some(
                    all.iter()
                        .filter(|to| to.1 > 0.5)
                        .map(|to| to.0)
                        .fold(self.usual - 0.25, f32::max)
                        - likeness,
                )
            };
            let leads = Vec::from_iter(own.iter().zip(&self.classes[first..]).map(lead));
            let is_odd =
                |place: usize| leads.get(place).is_some_and(|lead| *lead > Some(CONTRADICTED[0]));
            let is_written = |glyph: &usize| self.survey.specimen((line, *glyph)).is_some();
            // A few labels always find some glyphs on a long line.
            let is_covered = 2 * own.iter().filter(|found| found.candidate.is_some()).count()
                >= self.written(line).count();
            let is_sound = is_covered
                && 5 * (0..own.len()).filter(|&place| is_odd(place)).count()
                    <= 2 * leads.iter().flatten().count();
            let is_plain = own
                .iter()
                .filter_map(|found| found.candidate)
                .filter(is_written)
                .eq(self.written(line));
            let is_lost = |place: usize| {
                own.get(place).is_some_and(|found| {
                    found.candidate.is_none() && self.tokens[first + place].label != Label::Empty
                })
            };
            let is_sure = |place: usize| {
                let beside = [place.wrapping_sub(1), place + 1];
                let is_excused = is_plain
                    && !(0..own.len()).any(is_lost)
                    && !beside.into_iter().any(is_odd)
                    && leads[place] < Some(CONTRADICTED[1]);
                let is_backed = leads[place].is_some() && !is_odd(place);
                let is_unopposed = leads[place].is_none()
                    && !beside.into_iter().any(|other| is_odd(other) || is_lost(other));
                is_sound
                    && (is_excused || own[place].probability > SURE && (is_backed || is_unopposed))
            };
            are_sure.extend((0..own.len()).map(is_sure));
        }
        are_sure
    }
}

/// For each candidate, from -1 to 1, how surely a space stands before it; 0 at the start of the line.
fn spaces(line: &Line, plain: &[usize]) -> Vec<f32> {
    let candidates = line.candidates();
    let gaps = plain.array_windows().map(|&[a, b]| line.gap(a, b));
    let narrowest = narrowest_space(quantile(gaps, 0.3));
    let space = |own: &ebl_page::Candidate| {
        let earlier = candidates.iter().filter(|other| {
            other.middle[0] < own.middle[0] && other.weight > 0.15 && !other.overlaps(own)
        });
        earlier
            .map(|other| own.gap(other))
            .reduce(f32::min)
            .map_or(0.0, |gap| (2.0 * (gap / line.size() / narrowest - 1.0)).clamp(-1.0, 1.0))
    };
    candidates.iter().map(space).collect()
}
