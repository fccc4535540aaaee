use std::borrow::Cow;
use std::sync::Arc;

use ebl_hough::draw;
use ebl_metrics::{Scores, arg_max};
use image::{DynamicImage, GrayImage};
use rayon::prelude::*;

use crate::auto::Auto;
use crate::cascade::Cascade;
use crate::doubt::Support;
use crate::examples::{Examples, most_typical};
use crate::frame::{Frame, SIDE};
use crate::miscuts::Miscuts;
use crate::paper::Paper;
use crate::prediction::Answer;
use crate::prototypes::{Prototypes, excess_misfit};
use crate::sizes::Sizes;
use crate::{Class, Error, Glyph, Method, Prediction, Prototype};

/// A trained model.
#[derive(Debug, Clone, PartialEq)]
pub struct Recogniser {
    pub(crate) method: Method,
    pub(crate) names: Arc<[String]>,
    pub(crate) samples: u64,
    pub(crate) frame: Frame,
    pub(crate) prototypes: Prototypes,
    pub(crate) engine: Engine,
    pub(crate) sizes: Sizes,
    pub(crate) miscuts: Miscuts,
    pub(crate) examples: Examples,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Engine {
    Auto(Box<Auto>),
    Cascade(Box<Cascade>),
    Paper(Box<Paper>),
}

impl Recogniser {
    /// As [`Glyph::new`], but it is also `None` for an empty box or a lone line that is none of the classes.
    pub fn find(&self, image: &DynamicImage) -> Option<Glyph> {
        Glyph::new(image)?.settled(|glyph| self.support(glyph)).map(Glyph::certain)
    }

    /// The glyph as this model sees it.
    pub(crate) fn seen<'a>(&self, glyph: &'a Glyph) -> Cow<'a, Glyph> {
        glyph.settled(|glyph| self.support(glyph)).unwrap_or(glyph).in_frame(self.frame)
    }

    fn support(&self, glyph: &Glyph) -> Support {
        let (glyph, Prototypes { classes, elasticity }) =
            (glyph.in_frame(self.frame), &self.prototypes);
        let verified = match &self.engine {
            Engine::Cascade(cascade) => cascade
                .best_logit(&self.prototypes, &glyph)
                .map(|(class, logit)| (class, Some(logit))),
            _ => None,
        };
        let (class, logit) = verified.unwrap_or_else(|| {
            let answer = self.answers(std::slice::from_ref(&glyph)).remove(0);
            (arg_max(&answer.probabilities), answer.known)
        });
        Support { misfit: excess_misfit(&classes[class], &glyph.image, elasticity), logit }
    }

    pub(crate) fn answers(&self, glyphs: &[Cow<Glyph>]) -> Vec<Answer> {
        match &self.engine {
            Engine::Auto(auto) => auto.answers(&self.prototypes, glyphs),
            Engine::Cascade(cascade) => cascade.answers(&self.prototypes, glyphs),
            Engine::Paper(paper) => paper
                .probabilities(glyphs)
                .into_iter()
                .map(|probabilities| Answer { probabilities, known: None, is_foreign: false })
                .collect(),
        }
    }

    /// Classifies each glyph, on rayon's current thread pool.
    pub fn predict(&self, glyphs: &[Glyph]) -> Vec<Prediction> {
        let glyphs: Vec<_> = glyphs.par_iter().map(|glyph| self.seen(glyph)).collect();
        let prediction = |Answer { probabilities, known, is_foreign }| Prediction {
            is_foreign,
            known: known.map(|odds| 1.0 / (1.0 + f64::from(-odds).exp())),
            class: arg_max(&probabilities),
            probabilities,
            names: self.names.clone(),
        };
        self.answers(&glyphs).into_iter().map(prediction).collect()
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

    /// What a class looks like, as a [`Glyph::image`]: one of its samples, or else its drawing.
    pub fn example(&self, class: usize) -> Option<GrayImage> {
        let sample = most_typical(self.kept(class));
        let drawing =
            || Some(draw(self.prototypes.classes.get(class)?.first()?.strokes(), SIDE as u32, 2.5));
        sample.map(|glyph| glyph.image.clone()).or_else(drawing)
    }

    /// The latest samples of a class.
    pub(crate) fn kept(&self, class: usize) -> &[Glyph] {
        let classes = match &self.engine {
            Engine::Cascade(cascade) => cascade.samples.as_deref().unwrap_or_default(),
            _ => &self.examples.0,
        };
        classes.get(class).map_or(&[], Vec::as_slice)
    }

    /// How many images of samples the model's own file holds. The default method of this release holds none.
    pub fn images_held(&self) -> usize {
        match &self.engine {
            Engine::Auto(_) => 0,
            Engine::Cascade(cascade) => cascade.samples.iter().flatten().map(Vec::len).sum(),
            Engine::Paper(paper) => paper.images(),
        }
    }

    /// The Q that cross-validation chose, or its median over the pairs of classes; 0 but for EA-SVM.
    pub fn confidence(&self) -> f64 {
        match &self.engine {
            Engine::Auto(_) | Engine::Cascade(_) => 0.0,
            Engine::Paper(paper) => paper.median(ebl_svm::Model::confidence),
        }
    }

    /// What training chose, in words that may change between releases.
    pub fn choices(&self) -> String {
        match &self.engine {
            Engine::Auto(auto) => auto.choices(),
            Engine::Cascade(cascade) => cascade.choices(),
            Engine::Paper(paper) => paper.choices(),
        }
    }
}
