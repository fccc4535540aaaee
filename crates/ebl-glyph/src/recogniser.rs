use serde::{Deserialize, Serialize};

use crate::auto::Auto;
use crate::paper::Paper;
use crate::{Glyph, Method, Prototype};

/// A trained model.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Recogniser(pub(crate) Parts);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub method: Method,
    pub names: Vec<String>,
    /// Each class's prototypes, placed in the frame.
    pub prototypes: Vec<Vec<Prototype>>,
    pub samples: u64,
    pub learnt: Learnt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Learnt {
    Auto(Auto),
    Paper(Paper),
}

impl<'de> Deserialize<'de> for Recogniser {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parts = Parts::deserialize(deserializer)?;
        let is_whole = parts.names.len() >= 2
            && parts.names.len() == parts.prototypes.len()
            && match &parts.learnt {
                Learnt::Auto(auto) => auto.fits(&parts.prototypes),
                Learnt::Paper(paper) => paper.fits(parts.names.len()),
            };
        is_whole
            .then_some(Self(parts))
            .ok_or_else(|| serde::de::Error::custom("the parts do not match the classes"))
    }
}

/// The answer for one glyph.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The index of the most probable class.
    pub class: usize,
    /// Each class's probability.
    pub probabilities: Vec<f64>,
}

impl Prediction {
    /// The indices of all classes, the most probable first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut classes = Vec::from_iter(0..self.probabilities.len());
        classes.sort_by(|&a, &b| self.probabilities[b].total_cmp(&self.probabilities[a]));
        classes
    }
}

impl Recogniser {
    /// Classifies each glyph, on rayon's current thread pool.
    pub fn predict(&self, glyphs: &[Glyph]) -> Vec<Prediction> {
        let probabilities = match &self.0.learnt {
            Learnt::Auto(auto) => auto.probabilities(&self.0.prototypes, glyphs),
            Learnt::Paper(paper) => paper.probabilities(glyphs),
        };
        let prediction = |probabilities: Vec<f64>| {
            let better = |best: usize, class: usize| {
                if probabilities[class] > probabilities[best] { class } else { best }
            };
            Prediction { class: (0..probabilities.len()).fold(0, better), probabilities }
        };
        probabilities.into_iter().map(prediction).collect()
    }

    /// The names of the classes.
    pub fn classes(&self) -> &[String] {
        &self.0.names
    }

    /// The method that it was trained by.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// The number of samples that it was trained on.
    pub fn samples(&self) -> u64 {
        self.0.samples
    }

    /// Each class's prototypes, placed as a [`Glyph`] is.
    pub fn prototypes(&self) -> &[Vec<Prototype>] {
        &self.0.prototypes
    }

    /// The Q that cross-validation chose, or its median over the pairs of classes; 0 but for EA-SVM.
    pub fn confidence(&self) -> f64 {
        match &self.0.learnt {
            Learnt::Auto(_) => 0.0,
            Learnt::Paper(paper) => paper.median(ebl_svm::Model::confidence),
        }
    }

    /// What training chose, in words that may change between releases.
    pub fn choices(&self) -> String {
        match &self.0.learnt {
            Learnt::Auto(auto) => auto.choices(),
            Learnt::Paper(paper) => paper.choices(),
        }
    }
}
