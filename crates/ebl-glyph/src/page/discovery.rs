//! Finding the symbols of a script that nobody has labelled.
//!
//! A true glyph recurs, and a wrong cut seldom does. So the lines are cut where their candidates have twins, the glyphs are
//! [grouped](super::grouping), and the groups judge the next cut, until that settles.

use std::collections::BTreeSet;

use ebl_page::{Line, quantile};
use ebl_progress::{Observer, Stage};
use image::GrayImage;
use rayon::prelude::*;

use super::CutPage;
use super::grouping::{compared, groups};
use super::survey::{MEASURED, Place, Specimen, Sum, Survey, geometry, plain_glyphs};
use crate::auto::Auto;
use crate::renaming::Regrouping;
use crate::scores::best;
use crate::{Class, Error, Glyph, Method, Recogniser, Trainer};

/// The glyphs that are grouped at once. Those of further lines are read by the groups' model.
const SURVEYED: usize = 2000;
/// The cut has settled after so many rounds, or once a round changes at most one glyph in the second number.
const ROUNDS: usize = 8;
const SETTLED: usize = 100;
/// The log-odds of a unit of likeness, for a glyph's worth of ink; and those against each further glyph.
const SHARPNESS: f32 = 10.0;
const GLYPH: f32 = 2.4;
/// The log-odds against the square of a glyph's ink, since common pairs of letters recur as well.
const HEAVY: f32 = 2.0;
/// Those fade where most glyphs stand more than this many glyph sizes apart, and are gone at twice that. Gaps and cuts then count
/// for this much more.
const APART: f32 = 0.15;
const TRUSTED: f32 = 1.5;
/// A glyph that has no twin lies this far below the usual likeness.
const UNIQUE: f32 = 0.3;
/// A short line is no part of the script if its glyphs have less than this share of the usual likeness to their twins.
const ALIEN: f32 = 0.7;
/// The most samples that a class learns, and the most examples that are kept of it.
const SAMPLES: usize = 16;
const EXAMPLES: usize = 24;

/// A model whose classes are the symbols of some pages.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Discovery {
    /// Its classes are named 1, 2 and so on, the commonest first.
    pub recogniser: Recogniser,
    /// What it reads as each.
    pub groups: Vec<Group>,
}

/// The glyphs that are read as one class.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// How many there are.
    pub count: usize,
    /// The ink of an even choice of them, dark on white.
    pub examples: Vec<GrayImage>,
}

impl Group {
    /// Keeps each glyph, then every second, every fourth and so on.
    fn add(&mut self, image: GrayImage) {
        let step = |count: usize| count.div_ceil(EXAMPLES).next_power_of_two();
        if step(self.count + 1) > step(self.count) {
            self.examples = self.examples.drain(..).step_by(2).collect();
        }
        self.examples.extend(self.count.is_multiple_of(step(self.count + 1)).then_some(image));
        self.count += 1;
    }
}

impl Trainer {
    /// Finds and groups the glyphs of so many pages, and learns the groups. `lines` gives the lines of a page, and may be asked
    /// twice. `symbols` is a hint: there will be about a third more groups.
    pub fn discover<E: From<Error>>(
        &self,
        pages: usize,
        lines: impl Fn(usize) -> Result<Vec<Line>, E>,
        symbols: Option<usize>,
        observer: Observer,
    ) -> Result<Discovery, E> {
        let recogniser = self.of_groups(&some_lines(pages, &lines)?, symbols, observer)?;
        let (stage, mut groups) = (
            Stage::new(observer, "reading pages", pages),
            vec![Group::default(); recogniser.classes().len()],
        );
        for page in 0..pages {
            for entry in recogniser.read_lines(&CutPage::new(lines(page)?, 0)).into_iter().flatten()
            {
                if let Some((prediction, image)) = entry
                    .prediction
                    .filter(|prediction| !prediction.is_foreign)
                    .zip(entry.mark.image)
                {
                    groups[prediction.class].add(image);
                }
            }
            stage.advance(1).map_err(Error::from)?;
        }
        Ok(Discovery::commonest_first(recogniser, groups)?)
    }

    /// The same for glyphs that are cut already. The classes are named 1, 2 and so on, the largest group first.
    pub fn discover_among(
        &self,
        glyphs: &[Glyph],
        symbols: Option<usize>,
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        let some = |most: usize| {
            Vec::from_iter(glyphs.iter().step_by(glyphs.len().div_ceil(most).max(1)).cloned())
        };
        if glyphs.len() < 2 {
            return Err(Error::NoSymbols(glyphs.len()));
        }
        let (auto, glyphs) = (Auto::measuring(&some(MEASURED), &self.0), some(SURVEYED));
        let specimens = Vec::from_iter(
            auto.whitened(&auto.features(&glyphs))
                .into_iter()
                .map(|vector| Specimen { vector, measures: [0.0; 3] }),
        );
        let mut groups = groups(&Vec::from_iter(&specimens), symbols);
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        self.clone()
            .method(Method::Auto)
            .fit_with(&numbered(&groups, |&glyph| Some(glyphs[glyph].clone())), observer)
    }

    fn of_groups(
        &self,
        lines: &[Line],
        symbols: Option<usize>,
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        let survey = Survey::of(lines, None, &self.0, observer)?.ok_or(Error::NoSymbols(0))?;
        let classes = survey.classes(&survey.settled(symbols, observer)?);
        if classes.len() < 2 {
            return Err(Error::NoSymbols(survey.plain.concat().len()));
        }
        self.clone().method(Method::Auto).fit_with(&classes, observer)
    }
}

/// As many lines as can be surveyed, from pages all over the book.
fn some_lines<E>(
    pages: usize,
    lines: impl Fn(usize) -> Result<Vec<Line>, E>,
) -> Result<Vec<Line>, E> {
    let (mut order, mut surveyed, mut count) = (Vec::from_iter(0..pages), Vec::new(), 0);
    order.sort_by_key(|page| page.reverse_bits());
    for page in order {
        let own = lines(page)?;
        for (glyphs, line) in plain_glyphs(&own).into_iter().zip(own) {
            surveyed.push(line);
            count += glyphs.len();
            if count >= SURVEYED {
                return Ok(surveyed);
            }
        }
    }
    Ok(surveyed)
}

impl Discovery {
    /// Without the classes that are never read.
    fn commonest_first(recogniser: Recogniser, groups: Vec<Group>) -> Result<Self, Error> {
        let mut places = vec![None; groups.len()];
        let mut groups =
            Vec::from_iter(groups.into_iter().enumerate().filter(|(_, group)| group.count > 0));
        if groups.len() < 2 {
            return Err(Error::NoSymbols(groups.iter().map(|(_, group)| group.count).sum()));
        }
        groups.sort_by_key(|(_, group)| std::cmp::Reverse(group.count));
        groups.iter().enumerate().for_each(|(place, (class, _))| places[*class] = Some(place));
        let names = (1..=groups.len()).map(|number| number.to_string()).collect();
        Ok(Self {
            recogniser: recogniser.regrouped(&Regrouping { places, names })?,
            groups: groups.into_iter().map(|(_, group)| group).collect(),
        })
    }
}

impl Survey<'_> {
    fn places(&self) -> Vec<Place> {
        let all = self
            .specimens
            .iter()
            .enumerate()
            .flat_map(|(line, own)| (0..own.len()).map(move |candidate| (line, candidate)));
        all.filter(|&place| self.specimen(place).is_some()).collect()
    }

    fn at(&self, places: &[Place]) -> Vec<&Specimen> {
        places.iter().filter_map(|&place| self.specimen(place)).collect()
    }

    fn share_ink(&self, first: Place, second: Place) -> bool {
        first.0 == second.0 && self.candidate(first).overlaps(self.candidate(second))
    }

    /// The groups, once cutting by them gives their own glyphs again.
    fn settled(
        &self,
        symbols: Option<usize>,
        observer: Observer,
    ) -> Result<Vec<Vec<Place>>, Error> {
        let (places, stage) = (self.places(), Stage::new(observer, "grouping", ROUNDS));
        let all = self.at(&places);
        let twins = |index: usize, likenesses: Vec<f32>| {
            let nearest =
                best(&likenesses, 2, |other| !self.share_ink(places[index], places[other]));
            nearest.iter().map(|&other| likenesses[other]).sum::<f32>() / 2.0
        };
        let likenesses = compared(&all, &all, twins);
        let mut glyphs = self.cut(&places, &likenesses);
        let is_writing = self.are_writing(&glyphs);
        glyphs.retain(|glyph| is_writing[glyph.0]);
        let mut grouped = Vec::new();
        for round in 1..=ROUNDS {
            grouped = groups(&self.at(&glyphs), symbols)
                .iter()
                .map(|group| group.iter().map(|&glyph| glyphs[glyph]).collect())
                .collect();
            let mut next = self.cut(&places, &self.likenesses(&places, &grouped));
            next.retain(|glyph| is_writing[glyph.0]);
            let is_settled = SETTLED
                * next.iter().filter(|glyph| glyphs.binary_search(glyph).is_err()).count()
                <= glyphs.len();
            stage.advance(if is_settled { ROUNDS + 1 - round } else { 1 })?;
            if is_settled {
                break;
            }
            glyphs = next;
        }
        Ok(grouped)
    }

    /// For each line, whether it is of the script. A caption or the edge of a ruler is short, and has few twins in the long lines.
    fn are_writing(&self, glyphs: &[Place]) -> Vec<bool> {
        let mut counts = vec![0; self.lines.len()];
        glyphs.iter().for_each(|glyph| counts[glyph.0] += 1);
        let (usual_count, all) =
            (quantile(glyphs.iter().map(|glyph| counts[glyph.0]), 0.5), self.at(glyphs));
        let is_long = |line: usize| 4 * counts[line] > 3 * usual_count;
        let twin = |index: usize, likenesses: Vec<f32>| {
            best(&likenesses, 1, |other| other != index && is_long(glyphs[other].0))
                .first()
                .map_or(0.0, |&other| likenesses[other])
        };
        let twins = compared(&all, &all, twin);
        let usual = quantile(twins.iter().copied(), 0.5);
        let own = |line: usize| {
            quantile(
                glyphs.iter().zip(&twins).filter(|both| both.0.0 == line).map(|both| *both.1),
                0.5,
            )
        };
        (0..counts.len()).map(|line| is_long(line) || own(line) > ALIEN * usual).collect()
    }

    /// Of each candidate to the nearest group, without the glyphs that share its ink.
    fn likenesses(&self, places: &[Place], groups: &[Vec<Place>]) -> Vec<f32> {
        let (mut sums, mut on_line) =
            (vec![Sum::default(); groups.len()], vec![Vec::new(); self.lines.len()]);
        for (group, members) in groups.iter().enumerate() {
            for (&place, specimen) in members.iter().zip(self.at(members)) {
                sums[group].add(specimen, 1.0);
                on_line[place.0].push((place, group, specimen));
            }
        }
        let nearest = |(&place, specimen): (&Place, &Specimen)| {
            let own = Vec::from_iter(
                on_line[place.0].iter().filter(|other| self.share_ink(place, other.0)),
            );
            let likeness = |(group, sum): (usize, &Sum)| {
                sum.likeness(
                    specimen,
                    own.iter().filter(|own| own.1 == group).map(|own| (own.2, 1.0)),
                )
                .0
            };
            sums.iter().enumerate().map(likeness).fold(0.0, f32::max)
        };
        places.par_iter().zip(self.at(places)).map(nearest).collect()
    }

    /// The glyphs that best explain the ink, given how like its kind each candidate is.
    fn cut(&self, places: &[Place], likenesses: &[f32]) -> Vec<Place> {
        let is_plain = |(place, _): &(&Place, &f32)| self.plain[place.0].contains(&place.1);
        let usual =
            quantile(places.iter().zip(likenesses).filter(is_plain).map(|both| *both.1), 0.6);
        let gaps = self
            .lines
            .iter()
            .zip(&self.plain)
            .flat_map(|(line, glyphs)| glyphs.array_windows().map(|&[a, b]| line.gap(a, b)));
        let apart = (quantile(gaps, 0.3) / APART - 1.0).clamp(0.0, 1.0);
        let mut scores =
            Vec::from_iter(self.specimens.iter().map(|own| vec![f32::NEG_INFINITY; own.len()]));
        for (&place, likeness) in places.iter().zip(likenesses) {
            let (line, candidate) = (&self.lines[place.0], self.candidate(place));
            scores[place.0][place.1] = (1.0 + TRUSTED * apart) * geometry(line, candidate)
                + SHARPNESS * candidate.weight * (likeness - usual).max(-UNIQUE)
                - GLYPH
                - HEAVY * (1.0 - apart) * candidate.weight.powi(2);
        }
        let glyphs = |(index, line): (usize, &Line)| {
            let cells = line.is_of_cells().then(|| {
                (0..line.candidates().len())
                    .filter(|&cell| scores[index][cell].is_finite())
                    .collect()
            });
            BTreeSet::from_iter(cells.unwrap_or_else(|| line.best(&scores[index])))
                .into_iter()
                .map(move |glyph| (index, glyph))
        };
        self.lines.par_iter().enumerate().flat_map_iter(glyphs).collect()
    }

    /// A class of each group. The samples of all lines get one scale.
    fn classes(&self, groups: &[Vec<Place>]) -> Vec<Class> {
        let size = quantile(self.lines.iter().map(Line::size), 0.5);
        let sample = |&(line, candidate): &Place| {
            let glyph = Glyph::of_mark(&self.lines[line].mark(candidate))?;
            Some(Glyph {
                scale: glyph.scale.map(|scale| scale * size / self.lines[line].size()),
                ..glyph
            })
        };
        numbered(groups, sample)
    }
}

/// A class of each group, from an even choice of its members.
fn numbered<T>(groups: &[Vec<T>], sample: impl Fn(&T) -> Option<Glyph>) -> Vec<Class> {
    let class = |(number, group): (usize, &Vec<T>)| {
        Class::new(number.to_string())
            .with_samples(group.iter().step_by(group.len().div_ceil(SAMPLES)).filter_map(&sample))
    };
    (1..).zip(groups).map(class).collect()
}
