//! The constants of the default method, chosen by cross-validation on training data.

use crate::{Source, knob};

#[derive(Debug, Clone, Copy)]
pub(super) struct Recipe {
    pub rounds: usize,
    /// λ of the regression, for weights that sum to one and feature vectors of unit length.
    pub penalty: f32,
    /// The weight of an unlabelled region, beside one for a labelled region.
    pub unlabelled: f32,
    /// Scores are scaled up to this root mean square, as a strong penalty leaves them too flat.
    pub sharpness: f32,
    /// The weight of equal shares, in masks.
    pub prior_masks: f32,
    /// The steps toward a scene's shares in each round.
    pub balancing: usize,
    pub share_weight: f32,
    pub edge_weight: f32,
}

impl Recipe {
    pub(super) fn of(source: Source) -> Self {
        let plain = Self {
            rounds: 24,
            penalty: 1e-3,
            unlabelled: 0.1,
            sharpness: 1.3,
            prior_masks: 1.0,
            balancing: 2,
            share_weight: 1.0,
            edge_weight: 1.0,
        };
        let r = match source {
            Source::Photo => plain,
            Source::Regions => Self { edge_weight: 0.5, ..plain },
            // A network's features separate the labels along a few strong directions, and the
            // many weak ones would let any labelling confirm itself.
            Source::Patches => Self {
                penalty: 1e-2,
                unlabelled: 0.2,
                sharpness: 4.0,
                prior_masks: 2.0,
                balancing: 4,
                share_weight: 0.0,
                ..plain
            },
        };
        Self {
            rounds: knob("T", r.rounds as f32) as usize,
            penalty: knob("LAM", r.penalty),
            unlabelled: knob("U", r.unlabelled),
            sharpness: knob("NZ", r.sharpness),
            prior_masks: knob("S0", r.prior_masks),
            balancing: knob("SK", r.balancing as f32) as usize,
            share_weight: knob("FS", r.share_weight),
            edge_weight: knob("EW", r.edge_weight),
        }
    }
}
