use ebl_image::Scale;
use ebl_pixel::Effort;
use ebl_progress::{Observer, UNOBSERVED};

use crate::error::check_length;
use crate::model::Engine;
use crate::pixels::Pixels;
use crate::scaler::Scaler;
use crate::{Constraints, Error, Example, Knowledge, Method, Model, auto, paper};

/// Trains a [`Model`]. The result does not depend on the number of threads.
#[derive(Debug, Clone, Default)]
pub struct Trainer {
    pub(crate) method: Method,
    pub(crate) constraints: Option<Constraints>,
    scale: Option<Scale>,
    effort: Effort,
}

impl Trainer {
    /// Uses [`Method::Auto`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets where the allowed labels enter the likelihood of [`Method::Mulsc`]. At first that is the
    /// numerator alone, as in the paper; on photos, [`Constraints::Everywhere`] labels far better.
    pub fn constraints(self, constraints: Constraints) -> Self {
        Self { constraints: Some(constraints), ..self }
    }

    /// Sets the intensity scale of the examples' images, which the model keeps. At first it is that of 8 bits.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets whether the pixels are learnt in fewer steps, for a first look.
    pub fn draft(self, is_draft: bool) -> Self {
        Self { effort: if is_draft { Effort::Draft } else { Effort::Full }, ..self }
    }

    /// Trains on examples of every scene in the knowledge. A single scene needs masks or tags.
    pub fn fit(&self, knowledge: &Knowledge, examples: &[Example]) -> Result<Model, Error> {
        self.fit_with(knowledge, examples, UNOBSERVED)
    }

    /// Trains under an observer, which may cancel.
    pub fn fit_with(
        &self,
        knowledge: &Knowledge,
        examples: &[Example],
        observer: Observer,
    ) -> Result<Model, Error> {
        Example::check_all(examples, knowledge)?;
        let (method, source) = (self.method, examples[0].description.source);
        let scaler = Scaler::fit(&Vec::from_iter(
            examples.iter().map(|example| &example.description.features),
        ));
        let engine = match method {
            Method::Auto => {
                Engine::Auto(auto::training::fit(knowledge, &scaler, examples, observer)?.into())
            }
            _ => Engine::Paper(paper::fit(
                method,
                self.constraints,
                knowledge,
                &scaler,
                examples,
                observer,
            )?),
        };
        let segmenter = engine.detail().segmenter(source);
        let bands = Vec::from_iter(
            examples.iter().filter_map(|example| Some(example.pixels.as_ref()?.samples.bands())),
        );
        let scale = self.scale.clone().or_else(|| Some(Scale::of_bytes(*bands.first()?)));
        bands.iter().try_for_each(|&bands| {
            check_length("bands", scale.as_ref().map_or(0, |scale| scale.0.len()), bands)
        })?;
        let pixels = if method == Method::Auto {
            Pixels::fit(knowledge, examples, self.effort, observer)?
        } else {
            None
        };
        Model { method, source, segmenter, scaler, engine, scale, pixels }.checked()
    }
}
