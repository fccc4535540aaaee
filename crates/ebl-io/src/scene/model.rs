use serde::{Deserialize, Serialize};

use super::Palette;

/// Which pretrained network gave a model its features. The weights are not saved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BackboneId {
    /// Its name on the model hub, or its folder.
    pub name: String,
    /// The SHA-256 of its weights.
    pub checksum: String,
    /// The number of patches to which each photo is scaled.
    pub patches: usize,
}

/// What a scene model's file holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneModel {
    /// The labeller.
    pub model: ebl_scene::Model,
    /// The labels' values in masks.
    pub palette: Palette,
    /// The network that the labeller needs, if any.
    pub backbone: Option<BackboneId>,
}

impl SceneModel {
    /// Takes the three fields.
    pub fn new(model: ebl_scene::Model, palette: Palette, backbone: Option<BackboneId>) -> Self {
        Self { model, palette, backbone }
    }
}

impl crate::Model for SceneModel {
    const KIND: &'static str = "scene";
}
