use crate::{Knowledge, Mask};

/// What a [`Model`](crate::Model) says about an image.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    pub(crate) scene: usize,
    pub(crate) probabilities: Vec<f64>,
    pub(crate) labels: Vec<usize>,
    pub(crate) converged: bool,
    pub(crate) knowledge: Knowledge,
}

impl Prediction {
    /// The most probable scene, or the one that was given.
    pub fn scene(&self) -> usize {
        self.scene
    }

    /// The name of that scene.
    pub fn scene_name(&self) -> &str {
        &self.knowledge.scenes()[self.scene]
    }

    /// The probability of that scene.
    pub fn probability(&self) -> f64 {
        self.probabilities[self.scene]
    }

    /// The probability of the scene of this name, if there is one.
    pub fn probability_of(&self, scene: &str) -> Option<f64> {
        Some(self.probabilities[self.knowledge.scene(scene)?])
    }

    /// The probability of each scene.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// A label for each region, given the scene.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// Whether belief propagation settled within its sweeps. If not, a few labels may still have
    /// been changing.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// The name of each region's label.
    pub fn label_names(&self) -> Vec<&str> {
        self.labels.iter().map(|&label| self.knowledge.labels()[label].as_str()).collect()
    }
}

/// What a [`Model`](crate::Model) says about a photo.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Labelling {
    /// Its scene, and its regions' labels.
    pub prediction: Prediction,
    /// Its pixels' labels.
    pub mask: Mask,
}
