use image::{GrayImage, RgbImage};

use crate::{Description, Error, Knowledge, Mask};

/// What a [`Model`](crate::Model) says about an image.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    pub(crate) scene: usize,
    pub(crate) probabilities: Vec<f64>,
    pub(crate) labels: Vec<usize>,
    pub(crate) confidences: Vec<f32>,
    pub(crate) marginals: Vec<Vec<f64>>,
    pub(crate) converged: bool,
    pub(crate) is_outlier: bool,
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

    /// Whether the photo is unlike all that the model has seen, so that its scene means nothing. Only
    /// [`Method::Auto`](crate::Method::Auto) can tell, among several scenes.
    pub fn is_outlier(&self) -> bool {
        self.is_outlier
    }

    /// A label for each region, given the scene.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// For each region, the probability that its label is right, given the scene.
    pub fn confidences(&self) -> &[f32] {
        &self.confidences
    }

    /// For each region, the field's probability of each label, given the scene.
    pub fn marginals(&self) -> &[Vec<f64>] {
        &self.marginals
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
    /// A map of each label's probability, with 255 for 1, if they were asked for.
    pub probabilities: Vec<GrayImage>,
    pub(crate) confidence: Option<GrayImage>,
    pub(crate) description: Description,
}

impl Labelling {
    /// Each pixel's [confidence](Prediction::confidences), with 255 for 1. `photo` is the one that was labelled.
    pub fn confidence(&self, photo: &RgbImage) -> Result<GrayImage, Error> {
        self.confidence.clone().map_or_else(
            || self.description.levels(photo, self.prediction.confidences.iter().copied()),
            Ok,
        )
    }

    /// The mask without the labels whose confidence is below `least`.
    pub fn sure_mask(&self, photo: &RgbImage, least: f64) -> Result<Mask, Error> {
        let confidence = self.confidence(photo)?;
        self.mask.check_size(photo.dimensions())?;
        let is_sure = |x, y| f64::from(confidence[(x, y)][0]) >= 255.0 * least;
        Ok(Mask::from_fn(photo.width(), photo.height(), |x, y| {
            self.mask.label(x, y).filter(|_| is_sure(x, y))
        }))
    }
}
