//! The default method. A linear model on gradients draws up a shortlist of ways to write a class;
//! each one's prototype explains the ink, and that way's own SVM judges the explanation.

mod description;
mod gradients;
mod impostors;
mod shortlist;
#[cfg(test)]
mod tests;
mod training;
mod variation;
mod verifier;
mod warp;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::description::View;
use self::shortlist::Shortlist;
use self::verifier::Verifier;
use crate::{Glyph, Prototype};

/// At most this many ways are checked: the best two, and others within [`REACH`] of the best.
const CHECKED: usize = 6;
const REACH: f32 = 1.5;
/// The weight of the shortlist's score beside the verifier's.
const ROUGH: f32 = 0.9;

/// A part of the default method, which an experiment may leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Samples drawn from distorted prototypes. A class without real samples keeps them.
    RenderedSamples,
    /// Distorted copies of the real samples.
    DistortedSamples,
    /// The gradients, moved to where the explanation says that they belong in the prototype.
    Alignment,
    /// More weight for the places in which a way of writing differs from its rivals.
    Emphasis,
    /// The second stage as a whole, so that the shortlist decides.
    Verifiers,
}

/// One way to write a class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Way {
    class: usize,
    /// An index into the class's prototypes: the one that its descriptions are aligned to.
    prototype: Option<usize>,
    /// Added to its score.
    allowance: f32,
    verifier: Verifier,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Auto {
    ways: Vec<Way>,
    shortlist: Shortlist,
    /// Turns scores into log-odds.
    sharpness: f32,
}

impl Auto {
    pub(crate) fn fits(&self, prototypes: &[Vec<Prototype>]) -> bool {
        let classes: Vec<_> =
            self.ways.chunk_by(|a, b| a.class == b.class).map(|ways| ways[0].class).collect();
        classes.into_iter().eq(0..prototypes.len())
            && self.shortlist.fits(self.ways.len())
            && self
                .ways
                .iter()
                .all(|way| way.prototype.is_none_or(|index| index < prototypes[way.class].len()))
    }

    pub(crate) fn choices(&self) -> String {
        let vectors: usize = self.ways.iter().map(|way| way.verifier.vectors()).sum();
        format!("{} ways of writing, {vectors} support vectors", self.ways.len())
    }

    fn score(&self, prototypes: &[Vec<Prototype>], view: &View, way: usize, rough: f32) -> f32 {
        let Way { class, prototype, allowance, verifier } = &self.ways[way];
        let description = view.describe(prototype.map(|index| &prototypes[*class][index]));
        self.sharpness * (verifier.decide(&description) + ROUGH * rough + allowance)
    }

    pub(crate) fn probabilities(
        &self,
        prototypes: &[Vec<Prototype>],
        glyphs: &[Glyph],
    ) -> Vec<Vec<f64>> {
        let probabilities = |glyph: &Glyph| {
            let view = View::new(glyph);
            let rough = self.shortlist.scores(&view.plain);
            let mut scores = vec![f32::NEG_INFINITY; prototypes.len()];
            let listed = shortlist::best(&rough, CHECKED, |_| true);
            let mut least = f32::INFINITY;
            for (rank, &way) in listed.iter().enumerate() {
                if rank < 2 || rough[listed[0]] - rough[way] < REACH {
                    let (score, best) = (
                        self.score(prototypes, &view, way, rough[way]),
                        &mut scores[self.ways[way].class],
                    );
                    (*best, least) = (best.max(score), least.min(score));
                }
            }
            // A class that was not checked counts as turned down.
            let unchecked = scores.clone();
            for (way, rough) in
                self.ways.iter().zip(&rough).filter(|(way, _)| unchecked[way.class].is_infinite())
            {
                let guess = least.min(self.sharpness * (ROUGH * rough - 1.0));
                scores[way.class] = scores[way.class].max(guess);
            }
            let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            let odds: Vec<_> = scores.iter().map(|score| f64::from(score - top).exp()).collect();
            let total: f64 = odds.iter().sum();
            odds.iter().map(|odds| odds / total).collect()
        };
        glyphs.par_iter().map(probabilities).collect()
    }

    /// The way of a class with the highest score.
    pub(crate) fn best_way(
        &self,
        prototypes: &[Vec<Prototype>],
        glyph: &Glyph,
        class: usize,
    ) -> usize {
        let view = View::new(glyph);
        let rough = self.shortlist.scores(&view.plain);
        let ways = (0..self.ways.len()).filter(|&way| self.ways[way].class == class);
        let scored = ways.map(|way| (self.score(prototypes, &view, way, rough[way]), way));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
    }

    pub(crate) fn prototype_of(&self, way: usize) -> Option<usize> {
        self.ways[way].prototype
    }

    /// The log-odds of one way against another.
    pub(crate) fn log_odds(
        &self,
        prototypes: &[Vec<Prototype>],
        glyph: &Glyph,
        ways: [usize; 2],
    ) -> f32 {
        let view = View::new(glyph);
        let rough = self.shortlist.scores(&view.plain);
        let [first, second] = ways.map(|way| self.score(prototypes, &view, way, rough[way]));
        first - second
    }
}
