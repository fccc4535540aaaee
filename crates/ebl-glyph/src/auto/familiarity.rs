//! Whether a glyph is of any of the classes, which the probabilities cannot say: they sum to one.

use serde::{Deserialize, Serialize};

use super::verifier::Judgement;

/// The threshold lies this many deviations below the mean of held-out samples. Their model has seen
/// fewer samples than the final one, so this loses about a twentieth of real glyphs.
const DEVIATIONS: f32 = 1.4;
/// The usual threshold counts as this many held-out samples.
const PRIOR_SAMPLES: f32 = 2.0;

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
    /// Its threshold suits a model that has seen too few samples to set its own.
    pub(super) const USUAL: Self = Self {
        decision: 1.0,
        shortlist: 2.0,
        lead: 0.7,
        distance: -3.5,
        threshold: -2.9,
        odds: 1.5,
    };

    /// For a model without verifiers.
    pub(super) const SCRIPT: Self = Self { threshold: -1.2, ..Self::USUAL };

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

    /// With the threshold that these familiarities of held-out samples call for.
    pub(super) fn calibrated(self, held_out: &[f32]) -> Self {
        let count = held_out.len() as f32;
        if held_out.len() < 4 {
            return self;
        }
        let mean = held_out.iter().sum::<f32>() / count;
        let variance =
            held_out.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / (count - 1.0);
        let own = mean - DEVIATIONS * variance.sqrt();
        Self {
            threshold: (count * own + PRIOR_SAMPLES * self.threshold) / (count + PRIOR_SAMPLES),
            ..self
        }
    }
}
