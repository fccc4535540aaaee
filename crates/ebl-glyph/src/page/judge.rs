//! Choosing the glyphs among the candidates, in rounds: each learns from the reading before it.
//!
//! Most candidates are never looked at. One counts as a fair glyph until then, and gets its look only once the best
//! reading could pass through it.

use std::sync::OnceLock;

use ebl_kernel::numeric::softmax;
use ebl_page::{Candidate, Line, quantile};
use rayon::prelude::*;

use super::CutPage;
use super::hand::Hand;
use super::looks::{Classifier, Look};
use super::spelling::{Alphabet, Spelling};
use super::typography::Typography;
use crate::Recogniser;
use crate::scores::best;

/// The rounds that only look at more candidates, and those that then also learn from the page.
const ROUNDS: [usize; 2] = [3, 4];
/// A candidate is looked at if it would lie within these log-odds of the best reading, with a cosine this far below the usual one.
const BEAM: f32 = 2.0;
const HOPE: f32 = 0.05;
/// The log-odds of a unit of cosine, for a glyph's worth of ink.
const SHARPNESS: f32 = 20.0;
/// A glyph of no class lies this far below the usual cosine, and no further.
const UNKNOWN: f32 = 0.55;
/// A candidate loses this share of the cosine by which it fails to lead the nearest miscut by the second number.
const MISCUT: [f32; 2] = [0.8, 0.12];
/// A drawing does not tell how stubby a point or a dash is, so its shape counts for this share. And half a dash is a dash.
const SIGN: f32 = 0.5;
/// A sign keeps this share of the cosine by which it trails the likest sign, so that size and place decide between them.
const RIVAL_SIGN: f32 = 0.3;
/// With these log-odds against its size and place, it is some other mark, such as a footnote's star.
const ASTRAY: f32 = 6.0;
/// The weight of the log-odds against a size and a place, and how large those usually are.
const TYPOGRAPHY: [f32; 2] = [0.7, 1.5];
/// The page learns from a glyph in full if its class leads by these log-odds.
const SURE: f32 = 3.0;

/// A glyph of the latest reading.
pub(super) struct Taken<'a> {
    pub candidate: &'a Candidate,
    pub look: &'a Look,
    pub class: usize,
    /// To the model's mean of that class.
    pub cosine: f32,
    /// From 0 to 1, how far the page may learn from it.
    pub trust: f32,
    /// As in its [`Opinion`].
    pub plain: Vec<f32>,
}

/// What is thought of one candidate.
pub(super) struct Opinion<'a> {
    pub look: &'a Look,
    /// For each of its nearest classes, the log-odds that the page adds.
    pub shifts: Vec<f32>,
    /// And its log-odds by the model's cosine and its size, without the page's hand or its word.
    plain: Vec<f32>,
    /// The likeliest of them, with the cosine to the model's mean.
    pub best: (usize, f32),
    /// That class's cosine with the page's hand, its lead in log-odds, and the log-odds against its size, place and case.
    pub cosine: f32,
    lead: f32,
    misfit: f32,
    /// Whether it is taken for a point, a comma or a dash, by its size and place.
    pub is_sign: bool,
}

impl Opinion<'_> {
    /// Each of the nearest classes, and its probability on this page.
    pub(super) fn probabilities(&self) -> Vec<(usize, f64)> {
        let nearest = || self.look.nearest.iter();
        let mut shares = Vec::from_iter(
            nearest().zip(&self.shifts).map(|(near, shift)| f64::from(odds(near.1) + shift)),
        );
        softmax(&mut shares, f64::exp);
        nearest().map(|near| near.0).zip(shares).collect()
    }
}

/// What is thought of each candidate of each line that has been looked at.
pub(super) struct Verdict<'a> {
    pub page: &'a CutPage,
    pub lines: &'a [Line],
    pub opinions: Vec<Vec<Option<Opinion<'a>>>>,
    /// The cosine of a usual glyph.
    pub usual: f32,
}

pub(super) struct Judge<'a> {
    page: &'a CutPage,
    lines: &'a [Line],
    classifier: Classifier<'a>,
    beam: f32,
    /// For each candidate of each line, once it has been looked at; `None` for an empty cell.
    looks: Vec<Vec<OnceLock<Option<Look>>>>,
}

/// A class's log-odds by its cosine, about as the linear classifier has them.
fn odds(cosine: f32) -> f32 {
    -SHARPNESS * (1.0 - cosine).max(0.02).ln()
}

impl<'a> Judge<'a> {
    pub(super) fn new(classifier: Classifier<'a>, page: &'a CutPage) -> Self {
        let lines = &page.lines;
        let looks = lines
            .iter()
            .map(|line| line.candidates().iter().map(|_| OnceLock::new()).collect())
            .collect();
        Self { page, lines, classifier, beam: BEAM, looks }
    }

    /// One that also looks at the candidates which these further log-odds could bring into the reading.
    pub(super) fn widened(self, odds: f32) -> Self {
        Self { beam: self.beam + odds, ..self }
    }

    pub(super) fn verdict(&self, recogniser: &Recogniser) -> Verdict<'_> {
        let classes = recogniser.classes().len();
        let alphabet = Alphabet::of(recogniser.classes());
        let known = &self.classifier.typography;
        let (mut typography, mut taken) =
            (known.clone(), Vec::from_iter(self.lines.iter().map(|_| Vec::new())));
        let mut verdict = Verdict {
            page: self.page,
            lines: self.lines,
            opinions: self.opinions(&taken, classes, &typography, &alphabet),
            usual: 0.0,
        };
        for round in 0..=ROUNDS[0] + ROUNDS[1] {
            self.look_further(&verdict);
            if round > ROUNDS[0] {
                (taken, verdict.usual) = verdict.taken();
                typography = known.learnt(&typography, self.lines, &taken);
            }
            verdict.opinions = self.opinions(&taken, classes, &typography, &alphabet);
            if round == 0 {
                verdict.usual = quantile(
                    verdict.opinions.iter().flatten().flatten().map(|opinion| opinion.cosine),
                    0.8,
                );
            }
        }
        verdict
    }

    fn look_further(&self, verdict: &Verdict) {
        self.lines.par_iter().zip(&self.looks).enumerate().for_each(|(index, (line, looks))| {
            let is_wanted = |&(candidate, deficit): &(usize, f32)| {
                deficit < self.beam && looks[candidate].get().is_none()
            };
            let glyph = |(candidate, _): (usize, f32)| {
                let glyph = self.page.glyph(index, candidate).cloned();
                glyph.is_none().then(|| looks[candidate].set(None));
                Some((candidate, glyph?))
            };
            let deficits = line.deficits(&verdict.hopeful_scores(index, HOPE));
            let (wanted, glyphs): (Vec<_>, Vec<_>) =
                deficits.into_par_iter().enumerate().filter(is_wanted).filter_map(glyph).unzip();
            for (candidate, look) in wanted.into_iter().zip(self.classifier.looks(&glyphs)) {
                looks[candidate].get_or_init(|| Some(look));
            }
        });
    }

    fn opinions(
        &self,
        taken: &[Vec<Taken>],
        classes: usize,
        typography: &Typography,
        alphabet: &Alphabet,
    ) -> Vec<Vec<Option<Opinion<'_>>>> {
        let (hand, spelling) =
            (Hand::of(taken, classes), Spelling::of(alphabet, self.lines, taken));
        let opinion = |line: usize, index: usize| {
            let (candidate, look) =
                (&self.lines[line].candidates()[index], self.looks[line][index].get()?.as_ref()?);
            let setting = typography.setting(&self.lines[line], &taken[line], candidate);
            let context = spelling.context(line, candidate);
            let misfits = Vec::from_iter(
                look.nearest.iter().map(|near| typography.misfit(setting, candidate, near.0)),
            );
            let sized = || look.nearest.iter().copied().zip(&misfits);
            let rival = |(near, misfit): ((usize, f32), &f32)| {
                (hand.adapted(line, candidate, look, near), misfit + context.misfit(near.0))
            };
            let mut rivals = Vec::from_iter(sized().map(rival));
            let is_sign = |place: &usize| {
                setting.is_sign(candidate)
                    && self.classifier.signs.contains(&look.nearest[*place].0)
            };
            let signs = Vec::from_iter((0..rivals.len()).filter(is_sign));
            let likest = signs.iter().map(|&sign| rivals[sign].0).fold(-1.0, f32::max);
            signs
                .iter()
                .for_each(|&sign| rivals[sign].0 = likest + RIVAL_SIGN * (rivals[sign].0 - likest));
            let totals =
                Vec::from_iter(rivals.iter().map(|&(cosine, misfit)| odds(cosine) - misfit));
            let [first, second] = best(&totals, 2, |_| true)[..] else { return None };
            let shifts = totals
                .iter()
                .zip(&look.nearest)
                .map(|(total, near)| total - odds(near.1))
                .collect();
            let (cosine, misfit) = rivals[first];
            Some(Opinion {
                look,
                shifts,
                plain: sized().map(|(near, misfit)| odds(near.1) - misfit).collect(),
                best: look.nearest[first],
                cosine,
                lead: totals[first] - totals[second],
                misfit,
                is_sign: signs.contains(&first) && misfit < ASTRAY,
            })
        };
        let line =
            |line: usize| (0..self.looks[line].len()).map(|index| opinion(line, index)).collect();
        (0..self.lines.len()).into_par_iter().map(line).collect()
    }
}

impl<'a> Verdict<'a> {
    /// A candidate that has not been looked at counts as lying `hope` below the usual cosine.
    fn hopeful_scores(&self, line: usize, hope: f32) -> Vec<f32> {
        let score = |(candidate, opinion): (&Candidate, &Option<Opinion>)| {
            let (fit, misfit) = opinion.as_ref().map_or((-hope, TYPOGRAPHY[1]), |opinion| {
                let miscut =
                    MISCUT[0] * (opinion.look.miscut + MISCUT[1] - opinion.best.1).max(0.0);
                let fit = opinion.cosine - self.usual;
                (
                    if opinion.is_sign { fit.max(SIGN * fit) } else { fit - miscut }.max(-UNKNOWN),
                    opinion.misfit,
                )
            });
            SHARPNESS * candidate.weight * fit - TYPOGRAPHY[0] * (misfit - TYPOGRAPHY[1])
                + candidate.spacing
                - candidate.cutting
        };
        self.lines[line].candidates().iter().zip(&self.opinions[line]).map(score).collect()
    }

    /// Only an empty cell, which cannot be dropped, is chosen without a look.
    pub(super) fn scores(&self, line: usize) -> Vec<f32> {
        self.hopeful_scores(line, 1e3)
    }

    /// The glyphs of the best reading, and the cosine of a usual one.
    fn taken(&self) -> (Vec<Vec<Taken<'a>>>, f32) {
        let chosen = |line: usize| {
            let both = |index: usize| {
                Some((&self.lines[line].candidates()[index], self.opinions[line][index].as_ref()?))
            };
            Vec::from_iter(self.lines[line].best(&self.scores(line)).into_iter().filter_map(both))
        };
        let chosen: Vec<_> = (0..self.lines.len()).into_par_iter().map(chosen).collect();
        let usual = quantile(
            chosen
                .iter()
                .flatten()
                .filter(|glyph| glyph.0.weight > 0.5)
                .map(|glyph| glyph.1.cosine),
            0.5,
        );
        let taken = |&(candidate, opinion): &(&'a Candidate, &Opinion<'a>)| {
            let shares = [
                1.0 + (opinion.cosine - usual) / UNKNOWN,
                opinion.lead / SURE,
                2.0 - opinion.misfit / SURE,
            ];
            let trust = shares.iter().map(|share| share.clamp(0.0, 1.0)).product();
            Taken {
                candidate,
                look: opinion.look,
                class: opinion.best.0,
                cosine: opinion.best.1,
                trust,
                plain: opinion.plain.clone(),
            }
        };
        (chosen.iter().map(|line| line.iter().map(taken).collect()).collect(), usual)
    }
}
