//! The constants of the default method, chosen by cross-validation on training data.

use crate::Source;

#[derive(Debug, Clone, Copy)]
pub(super) struct Hyperparameters {
    /// λ of the regression, for weights that sum to one and feature vectors of unit length.
    pub penalty: f32,
    /// λ of the last fit, if one mask a scene shows every label.
    pub last_penalty: f32,
    /// The weight of an unlabelled region, beside one for a labelled region.
    pub unlabelled: f32,
    /// Scores are scaled up to this root mean square, as a strong penalty leaves them too flat.
    pub score_scale: f32,
    /// The weight of the expected shares, in masks.
    pub prior_masks: f32,
    /// The steps toward a scene's shares in each round.
    pub balancing: usize,
    /// Where held-out masks start to choose these two.
    pub share_weight: f32,
    pub edge_weight: f32,
}

const PHOTO: Hyperparameters = Hyperparameters {
    penalty: 1e-3,
    last_penalty: 3e-4,
    unlabelled: 0.1,
    score_scale: 1.3,
    prior_masks: 1.0,
    balancing: 2,
    share_weight: 0.3,
    edge_weight: 1.0,
};

/// A network's features separate the labels along a few strong directions. Under a weak penalty,
/// the many others would let any labelling confirm itself.
const PATCHES: Hyperparameters = Hyperparameters {
    penalty: 1e-2,
    last_penalty: 1.5e-3,
    unlabelled: 0.2,
    score_scale: 6.0,
    prior_masks: 2.0,
    balancing: 4,
    share_weight: 0.3,
    edge_weight: 5.0,
};

const REGIONS: Hyperparameters = Hyperparameters {
    score_scale: 3.0,
    prior_masks: 2.0,
    share_weight: 0.5,
    edge_weight: 0.5,
    ..PHOTO
};

impl Hyperparameters {
    pub(super) fn of(source: Source) -> Self {
        match source {
            Source::Photo => PHOTO,
            Source::Patches => PATCHES,
            Source::Regions => REGIONS,
        }
    }
}
