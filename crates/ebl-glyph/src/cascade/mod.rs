//! The default method of earlier releases, which only predicts. Never change its answers.
//!
//! A linear model on gradients draws up a shortlist of subclasses; each one's prototype explains the ink, and
//! that subclass's template and SVM judge the explanation.

mod familiarity;
mod saved;
mod verifier;

use std::borrow::Cow;

use ebl_kernel::numeric::softmax;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::familiarity::Familiarity;
use self::verifier::{Judgement, Verifier};
use crate::edges::{Descriptor, LENGTH, Template, View};
use crate::prediction::Answer;
use crate::prototypes::Prototypes;
use crate::scores::{best, dot};
use crate::{Glyph, Prototype};

/// [`LENGTH`] weights and a bias for each subclass.
#[derive(Debug, Clone, PartialEq)]
struct Shortlist {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

/// How templates count toward the scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Matching {
    /// How far a gradient turns with its stroke.
    turning: f32,
    /// A candidate scores `weight` × (`usual` − its distance).
    weight: f32,
    usual: f32,
}

/// Which subclasses are verified, and how their scores become probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Settings {
    min_candidates: usize,
    /// Up to this many, if their score on the shortlist lies within `margin` of the best.
    max_candidates: usize,
    margin: f32,
    /// The weight of the shortlist's score beside the verifier's.
    shortlist_weight: f32,
    /// Stands for the verifier's score of a class that is no candidate.
    unverified_score: f32,
    /// Turns scores into log-odds.
    inverse_temperature: f32,
}

/// One way to write a class.
#[derive(Debug, Clone, PartialEq)]
struct Subclass {
    class: usize,
    /// An index into the class's prototypes: the one that its descriptions are aligned to.
    prototype: Option<usize>,
    /// Without one, the strokes of one of its samples.
    traced: Option<Prototype>,
    /// Added to its score.
    offset: f32,
    /// Empty unless the model has a [`Matching`].
    template: Template,
    /// Empty in a model of a whole script, which goes by the templates alone.
    verifier: Verifier,
}

impl Subclass {
    /// What its descriptions are aligned to.
    fn strokes<'a>(&'a self, prototypes: &'a Prototypes) -> Option<&'a Prototype> {
        self.prototype.map(|index| &prototypes.classes[self.class][index]).or(self.traced.as_ref())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cascade {
    descriptor: Descriptor,
    shortlist: Shortlist,
    subclasses: Vec<Subclass>,
    cascade: Settings,
    matching: Option<Matching>,
    familiarity: Familiarity,
    /// The latest samples of each class, if the file holds them.
    pub samples: Option<Vec<Vec<Glyph>>>,
}

/// A glyph after the first stage.
struct Shortlisted<'a> {
    model: &'a Cascade,
    prototypes: &'a Prototypes,
    view: View,
    /// The shortlist's score of each subclass.
    scores: Vec<f32>,
}

impl Shortlisted<'_> {
    fn judged(&self, subclass: usize) -> (f32, Judgement) {
        let own @ Subclass { offset, template, verifier, .. } = &self.model.subclasses[subclass];
        let Settings { inverse_temperature, shortlist_weight, .. } = self.model.cascade;
        let aligned = self.view.through(own.strokes(self.prototypes));
        let likeness = self.model.matching.map_or(0.0, |Matching { turning, weight, usual }| {
            weight * (usual - template.distance(&aligned.detail(turning)))
        });
        // A bold pen lowers the likeness to every class, so a verifier is the better judge of outliers.
        let (score, judgement) = if verifier.support.is_empty() {
            (likeness, Judgement { decision: likeness, distance: 0.0 })
        } else {
            let judgement = verifier.judge(&aligned.describe());
            (judgement.decision + likeness, judgement)
        };
        (
            inverse_temperature * (score + shortlist_weight * self.scores[subclass] + offset),
            judgement,
        )
    }

    fn logit(&self, subclass: usize) -> f32 {
        self.judged(subclass).0
    }

    /// Each class's probability, and how familiar the glyph is.
    fn answer(&self) -> (Vec<f64>, f32) {
        let Cascade { cascade, subclasses, .. } = self.model;
        let mut logits = vec![f32::NEG_INFINITY; self.prototypes.classes.len()];
        let listed = best(&self.scores, cascade.max_candidates, |_| true);
        let (mut least, mut winner) = (f32::INFINITY, None::<(f32, _, _)>);
        for (rank, &subclass) in listed.iter().enumerate() {
            if rank < cascade.min_candidates
                || self.scores[listed[0]] - self.scores[subclass] < cascade.margin
            {
                let (logit, judgement) = self.judged(subclass);
                if winner.is_none_or(|(most, ..)| logit > most) {
                    winner = Some((logit, judgement, self.scores[subclass]));
                }
                let best = &mut logits[subclasses[subclass].class];
                (*best, least) = (best.max(logit), least.min(logit));
            }
        }
        let verified = logits.clone();
        for (Subclass { class, .. }, score) in subclasses.iter().zip(&self.scores) {
            if verified[*class].is_infinite() {
                let guess = cascade.shortlist_weight * score + cascade.unverified_score;
                logits[*class] = logits[*class].max(least.min(cascade.inverse_temperature * guess));
            }
        }
        let runner_up = logits[best(&logits, 2, |_| true)[1]];
        let familiarity = winner.map_or(0.0, |(logit, judgement, score)| {
            self.model.familiarity.of(
                judgement,
                score,
                (logit - runner_up) / cascade.inverse_temperature,
            )
        });
        let mut probabilities: Vec<_> = logits.into_iter().map(f64::from).collect();
        softmax(&mut probabilities, f64::exp);
        (probabilities, familiarity)
    }
}

impl Cascade {
    pub(crate) fn choices(&self) -> String {
        let vectors: usize =
            self.subclasses.iter().map(|subclass| subclass.verifier.coefficients.len()).sum();
        match vectors {
            0 => format!("{} ways of writing, each with a template", self.subclasses.len()),
            _ => format!("{} ways of writing, {vectors} support vectors", self.subclasses.len()),
        }
    }

    pub(crate) fn has_templates(&self) -> bool {
        self.matching.is_some()
    }

    fn shortlisted<'a>(&'a self, prototypes: &'a Prototypes, glyph: &Glyph) -> Shortlisted<'a> {
        let view = self.descriptor.view(glyph, &prototypes.elasticity);
        let Shortlist { weights, biases } = &self.shortlist;
        let scores = weights
            .chunks(LENGTH)
            .zip(biases)
            .map(|(weights, bias)| bias + dot(weights, &view.plain))
            .collect();
        Shortlisted { model: self, prototypes, scores, view }
    }

    pub(crate) fn answers(&self, prototypes: &Prototypes, glyphs: &[Cow<Glyph>]) -> Vec<Answer> {
        let answer = |glyph: &Cow<Glyph>| {
            let (probabilities, familiarity) = self.shortlisted(prototypes, glyph).answer();
            Answer {
                probabilities,
                known: Some(self.familiarity.log_odds(familiarity)),
                is_foreign: false,
            }
        };
        glyphs.par_iter().map(answer).collect()
    }

    /// The class with the highest log-odds from a verifier, which are low for ink that is none of the classes.
    pub(crate) fn best_logit(
        &self,
        prototypes: &Prototypes,
        glyph: &Glyph,
    ) -> Option<(usize, f32)> {
        let glyph = self.shortlisted(prototypes, glyph);
        let listed = best(&glyph.scores, self.cascade.min_candidates, |_| true);
        let scored = listed
            .into_iter()
            .map(|subclass| (self.subclasses[subclass].class, glyph.logit(subclass)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The subclass of a class with the highest score.
    pub(crate) fn best_subclass(
        &self,
        prototypes: &Prototypes,
        glyph: &Glyph,
        class: usize,
    ) -> usize {
        let glyph = self.shortlisted(prototypes, glyph);
        let own =
            (0..self.subclasses.len()).filter(|&subclass| self.subclasses[subclass].class == class);
        let scored = own.map(|subclass| (glyph.logit(subclass), subclass));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
    }

    pub(crate) fn strokes_of<'a>(
        &'a self,
        prototypes: &'a Prototypes,
        subclass: usize,
    ) -> Option<&'a Prototype> {
        self.subclasses[subclass].strokes(prototypes)
    }

    /// The log-odds of one subclass against another.
    pub(crate) fn log_odds(
        &self,
        prototypes: &Prototypes,
        glyph: &Glyph,
        [first, second]: [usize; 2],
    ) -> f32 {
        let glyph = self.shortlisted(prototypes, glyph);
        glyph.logit(first) - glyph.logit(second)
    }
}
