//! The constants of the default method, chosen by cross-validation on training data.

use crate::{Example, FeatureKind, Knowledge};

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
    /// Where held-out masks start to choose the field's weights: that of the shares with one mask
    /// a scene and with many, and that of the edges.
    pub share_weights: [f32; 2],
    pub edge_weight: f32,
    /// In that choice, what the mean recall is worth beside the accuracy once masks are plenty.
    pub recall_weight: f32,
}

const PHOTO: Hyperparameters = Hyperparameters {
    penalty: 1e-3,
    last_penalty: 3e-4,
    unlabelled: 0.1,
    score_scale: 1.3,
    prior_masks: 1.0,
    balancing: 2,
    share_weights: [0.5, 0.3],
    edge_weight: 1.0,
    recall_weight: 1.5,
};

/// A network's features separate the labels along a few strong directions. Under a weak penalty,
/// the many others would let any labelling confirm itself.
const PATCHES: Hyperparameters = Hyperparameters {
    penalty: 1e-2,
    last_penalty: 1e-3,
    unlabelled: 0.2,
    score_scale: 6.0,
    prior_masks: 2.0,
    balancing: 4,
    share_weights: [0.4, 1.8],
    edge_weight: 5.0,
    recall_weight: 0.4,
};

const REGIONS: Hyperparameters = Hyperparameters {
    score_scale: 3.0,
    prior_masks: 2.0,
    share_weights: [0.5; 2],
    edge_weight: 0.5,
    ..PHOTO
};

impl Hyperparameters {
    pub(super) fn of(source: FeatureKind) -> Self {
        match source {
            FeatureKind::Photo => PHOTO,
            FeatureKind::Patches => PATCHES,
            FeatureKind::Regions => REGIONS,
        }
    }
}

/// The number of masks for each scene, counted as at least one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Masks(f32);

impl Masks {
    pub(super) fn of(knowledge: &Knowledge, examples: &[Example]) -> Self {
        let masks = examples.iter().filter(|example| example.has_labels()).count();
        Self((masks as f32 / knowledge.scenes().len() as f32).max(1.0))
    }

    /// From 0 at five masks to 1 at fifty. Only then are a rare label's examples worth some accuracy.
    fn plenty(self) -> f32 {
        (self.0 / 5.0).log10().clamp(0.0, 1.0)
    }

    /// In the last fit, a label's regions weigh its share to the power of minus this.
    pub(super) fn boost(self) -> f32 {
        0.5 * self.plenty()
    }

    pub(super) fn last_penalty(self, settings: Hyperparameters) -> f32 {
        settings.last_penalty / self.0.min(12.0)
    }

    pub(super) fn share_weight(
        self,
        Hyperparameters { share_weights: [few, many], .. }: Hyperparameters,
    ) -> f32 {
        few + (many - few) * (self.0 - 1.0) / (self.0 + 1.0)
    }

    pub(super) fn recall_weight(self, settings: Hyperparameters) -> f64 {
        (0.3 + (settings.recall_weight - 0.3) * self.plenty()).into()
    }
}
