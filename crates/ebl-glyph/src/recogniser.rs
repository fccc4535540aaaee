use std::sync::Arc;

use ebl_metrics::{Scores, arg_max};

use crate::auto::Auto;
use crate::frame::Frame;
use crate::paper::Paper;
use crate::prototypes::Prototypes;
use crate::{Class, Error, Glyph, Method, Prediction, Prototype};

/// A trained model.
#[derive(Debug, Clone, PartialEq)]
pub struct Recogniser {
    pub(crate) method: Method,
    pub(crate) names: Arc<[String]>,
    pub(crate) samples: u64,
    pub(crate) frame: Frame,
    pub(crate) prototypes: Prototypes,
    pub(crate) classifier: Classifier,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Classifier {
    Auto(Auto),
    Paper(Paper),
}

impl Recogniser {
    /// Classifies each glyph, on rayon's current thread pool.
    pub fn predict(&self, glyphs: &[Glyph]) -> Vec<Prediction> {
        let glyphs: Vec<_> = glyphs.iter().map(|glyph| glyph.in_frame(self.frame)).collect();
        let probabilities = match &self.classifier {
            Classifier::Auto(auto) => auto.probabilities(&self.prototypes, &glyphs),
            Classifier::Paper(paper) => paper.probabilities(&glyphs),
        };
        let prediction = |probabilities: Vec<f64>| Prediction {
            class: arg_max(&probabilities),
            probabilities,
            names: self.names.clone(),
        };
        probabilities.into_iter().map(prediction).collect()
    }

    /// Scores the answers for the samples of some of the model's classes.
    pub fn evaluate<'a>(
        &self,
        classes: impl IntoIterator<Item = &'a Class>,
    ) -> Result<Scores, Error> {
        let mut scores = Scores::new(self.classes());
        for class in classes {
            let truth =
                self.class(&class.name).ok_or_else(|| Error::UnknownClass(class.name.clone()))?;
            for prediction in self.predict(&class.samples) {
                scores.add(truth, Some((prediction.class, prediction.probability())));
            }
        }
        Ok(scores)
    }

    /// The index of the class of this name.
    pub fn class(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// The names of the classes.
    pub fn classes(&self) -> &[String] {
        &self.names
    }

    /// The method that it was trained by.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The number of samples that it was trained on.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Each class's prototypes, placed as a [`Glyph`] is.
    pub fn prototypes(&self) -> &[Vec<Prototype>] {
        &self.prototypes.classes
    }

    /// The Q that cross-validation chose, or its median over the pairs of classes; 0 but for EA-SVM.
    pub fn confidence(&self) -> f64 {
        match &self.classifier {
            Classifier::Auto(_) => 0.0,
            Classifier::Paper(paper) => paper.median(ebl_svm::Model::confidence),
        }
    }

    /// What training chose, in words that may change between releases.
    pub fn choices(&self) -> String {
        match &self.classifier {
            Classifier::Auto(auto) => auto.choices(),
            Classifier::Paper(paper) => paper.choices(),
        }
    }
}
