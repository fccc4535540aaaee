//! Whether a glyph is of any of the classes, which the probabilities cannot say: they sum to one.

use serde::{Deserialize, Serialize};

use super::verifier::Judgement;

/// The weights of what is known of the best candidate before the softmax.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Familiarity {
    decision: f32,
    shortlist: f32,
    lead: f32,
    distance: f32,
    /// A less familiar glyph is an outlier.
    threshold: f32,
    /// The log-odds of a unit of familiarity.
    odds: f32,
}

impl Familiarity {
    /// For a model whose file gives none.
    pub(super) const USUAL: Self = Self {
        decision: 1.0,
        shortlist: 2.0,
        lead: 0.7,
        distance: -3.5,
        threshold: -2.9,
        odds: 1.5,
    };

    pub(super) fn numbers(self) -> [f32; 6] {
        [self.decision, self.shortlist, self.lead, self.distance, self.threshold, self.odds]
    }

    /// `score` is the shortlist's, and `lead` that over the next class.
    pub(super) fn of(self, judgement: Judgement, score: f32, lead: f32) -> f32 {
        self.decision * judgement.decision
            + self.shortlist * score
            + self.lead * lead
            + self.distance * judgement.distance
    }

    pub(super) fn log_odds(self, familiarity: f32) -> f32 {
        self.odds * (familiarity - self.threshold)
    }
}
