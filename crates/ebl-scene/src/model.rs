use ebl_crf::{Evidence, Status};
use ebl_image::{Raster, Scale};
use ebl_progress::{Observer, UNOBSERVED};
use image::RgbImage;

use crate::auto::Auto;
use crate::error::check_index;
use crate::pixels::Pixels;
use crate::scaler::Scaler;
use crate::slic::Segmenter;
use crate::{
    Description, Detail, Error, FeatureKind, Knowledge, Labelling, Mask, Method, Patches, Photo,
    Prediction, is_blank, paper,
};

/// A trained labeller.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(crate) method: Method,
    pub(crate) source: FeatureKind,
    /// For the photos that it labels.
    pub(crate) segmenter: Segmenter,
    pub(crate) scaler: Scaler,
    pub(crate) engine: Engine,
    pub(crate) scale: Option<Scale>,
    pub(crate) pixels: Option<Pixels>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Engine {
    Auto(Box<Auto>),
    Paper(ebl_crf::Model),
}

impl Engine {
    pub(crate) fn detail(&self) -> Detail {
        match self {
            Self::Auto(_) => Detail::Fine,
            Self::Paper(_) => Detail::Coarse,
        }
    }
}

impl Model {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let dimension = self.scaler.dimension();
        let fits = match &self.engine {
            Engine::Auto(auto) => auto.is_sound(dimension),
            Engine::Paper(crf) => crf.dimension() == dimension + 1,
        };
        let is_sound = fits && self.scaler.is_sound() && dimension > self.source.added_features();
        is_sound.then_some(self).ok_or(Error::Malformed)
    }

    /// Names a photo's scene and labels its pixels; `None` if it is blank or an [outlier](Prediction::is_outlier).
    /// A model that was trained
    /// with a backbone needs that backbone's patches.
    pub fn label(
        &self,
        photo: &RgbImage,
        patches: Option<&Patches>,
    ) -> Result<Option<Labelling>, Error> {
        self.label_photo(&self.photo(&photo.clone().into())?, patches, false, UNOBSERVED)
    }

    /// An image of any depth and bands, on the intensity scale that the model has learnt.
    pub fn photo<'a>(&self, raster: &'a Raster) -> Result<Photo<'a>, Error> {
        Photo::new(raster, self.scale.as_ref())
    }

    /// As [`label`](Self::label), under an observer. A pixel without data gets no label. `has_probabilities` keeps [each label's](Labelling::probabilities).
    pub fn label_photo(
        &self,
        photo: &Photo,
        patches: Option<&Patches>,
        has_probabilities: bool,
        observer: Observer,
    ) -> Result<Option<Labelling>, Error> {
        let description = self.describe(photo.picture(), patches)?;
        if is_blank(photo.picture()) && photo.raster.bands() <= 3 {
            return Ok(None);
        }
        let prediction = self.predict(&description)?;
        if prediction.is_outlier {
            return Ok(None);
        }
        self.painted(photo, description, prediction, has_probabilities, observer).map(Some)
    }

    pub(crate) fn painted(
        &self,
        photo: &Photo,
        description: Description,
        prediction: Prediction,
        has_probabilities: bool,
        observer: Observer,
    ) -> Result<Labelling, Error> {
        let (mask, confidence, probabilities) = match &self.pixels {
            Some(pixels) => {
                let found =
                    pixels.label(photo, &description, &prediction, has_probabilities, observer)?;
                (
                    Mask { size: photo.raster.size(), labels: found.labels },
                    Some(found.confidence),
                    found.probabilities,
                )
            }
            None => {
                let map = |label: usize| {
                    description.levels(
                        photo.picture(),
                        prediction.marginals.iter().map(|all| all[label] as f32),
                    )
                };
                let labels = 0..self.knowledge().labels().len() * usize::from(has_probabilities);
                (
                    description.mask(photo.picture(), prediction.labels())?.within(photo.raster),
                    None,
                    labels.map(map).collect::<Result<_, _>>()?,
                )
            }
        };
        Ok(Labelling { prediction, mask, probabilities, confidence, description })
    }

    /// The side, in an image's own pixels, of the smallest thing that gets a label of its own. `None` if that is a region.
    pub fn resolution(&self) -> Option<usize> {
        self.pixels.as_ref().map(|pixels| pixels.classifier.shrink())
    }

    /// The intensity scale, unless each image goes by its own depth.
    pub fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()
    }

    /// The side in pixels of a backbone's patches in training, if a picture of this size must be [described in tiles](Patches::tiled) to have the same.
    pub fn patch_pitch(&self, (width, height): (u32, u32)) -> Option<f32> {
        let trained = self
            .pixels
            .as_ref()
            .filter(|pixels| pixels.classifier.has_backbone())?
            .classifier
            .training_pixels() as f32;
        let is_other = !(0.6..1.6).contains(&(width as f32 * height as f32 / trained));
        is_other.then(|| (trained / Patches::RECOMMENDED as f32).sqrt().max(8.0))
    }

    /// A photo's regions, cut by the settings that are saved with the model.
    pub fn describe(
        &self,
        photo: &RgbImage,
        patches: Option<&Patches>,
    ) -> Result<Description, Error> {
        Description::segment(photo, patches, self.segmenter)
    }

    /// Names the scene and labels the regions.
    pub fn predict(&self, description: &Description) -> Result<Prediction, Error> {
        self.infer(description, None)
    }

    /// Labels the regions of an image whose scene is known.
    pub fn predict_in(&self, description: &Description, scene: usize) -> Result<Prediction, Error> {
        check_index("scene", scene, self.knowledge().scenes().len())?;
        self.infer(description, Some(scene))
    }

    fn infer(&self, description: &Description, scene: Option<usize>) -> Result<Prediction, Error> {
        let Self { source, scaler, engine, .. } = self;
        description.check(*source, scaler.dimension())?;
        match engine {
            Engine::Auto(auto) => auto.predict(scaler, description, scene),
            Engine::Paper(crf) => {
                let evidence =
                    scene.map_or_else(Evidence::default, |scene| Evidence::default().scene(scene));
                let found = crf.predict_given(&paper::regions(scaler, description)?, &evidence)?;
                Ok(Prediction {
                    scene: found.scene,
                    probabilities: found.scene_probabilities,
                    confidences: found
                        .labels
                        .iter()
                        .zip(&found.marginals)
                        .map(|(&label, all)| all[label] as f32)
                        .collect(),
                    marginals: found.marginals,
                    labels: found.labels,
                    converged: found.converged,
                    is_outlier: false,
                    knowledge: crf.knowledge().clone(),
                })
            }
        }
    }

    /// The scenes and labels that the model knows.
    pub fn knowledge(&self) -> &Knowledge {
        match &self.engine {
            Engine::Auto(auto) => auto.knowledge(),
            Engine::Paper(crf) => crf.knowledge(),
        }
    }

    /// How the model was trained.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The kind of [`Description`] that the model takes.
    pub fn feature_kind(&self) -> FeatureKind {
        self.source
    }

    /// The detail at which the model labels best. The paper's methods score a scene by a sum over
    /// regions, so they need as many as in training.
    pub fn detail(&self) -> Detail {
        self.engine.detail()
    }

    /// The [`Description::dimension`] that the model takes.
    pub fn dimension(&self) -> usize {
        self.scaler.dimension() - self.source.added_features()
    }

    /// How L-BFGS ended, for the paper's methods. [`Method::Auto`] runs a fixed number of rounds.
    pub fn status(&self) -> Option<Status> {
        match &self.engine {
            Engine::Auto(_) => None,
            Engine::Paper(crf) => Some(crf.status()),
        }
    }
}
