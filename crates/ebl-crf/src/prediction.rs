use std::sync::Arc;

/// What a [`Model`](crate::Model) says about an image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The most probable scene, summing over labellings.
    pub scene: usize,
    /// The probability of each scene.
    pub scene_probabilities: Vec<f64>,
    /// The most probable labelling, given `scene`.
    pub labels: Vec<usize>,
    /// For each region, the probability of each label, given `scene`.
    pub marginals: Vec<Vec<f64>>,
    /// The logarithm of exp Ψ summed over the scenes and labellings that fit the evidence.
    pub log_partition: f64,
    /// Whether belief propagation converged, as it always does on a forest.
    pub converged: bool,
    pub(crate) scene_names: Arc<[String]>,
    pub(crate) label_names: Arc<[String]>,
}

impl Prediction {
    /// The name of the most probable scene.
    pub fn scene_name(&self) -> &str {
        &self.scene_names[self.scene]
    }

    /// The probability of that scene.
    pub fn probability(&self) -> f64 {
        self.scene_probabilities[self.scene]
    }

    /// The probability of the scene of this name, if there is one.
    pub fn probability_of(&self, scene: &str) -> Option<f64> {
        self.scene_probabilities
            .get(self.scene_names.iter().position(|name| name == scene)?)
            .copied()
    }

    /// The name of each region's label.
    pub fn label_names(&self) -> Vec<&str> {
        self.labels.iter().map(|&label| self.label_names[label].as_str()).collect()
    }
}
