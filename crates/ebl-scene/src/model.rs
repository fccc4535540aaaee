use ebl_crf::{Evidence, Status};
use serde::{Deserialize, Serialize};

use crate::auto::Auto;
use crate::error::check_index;
use crate::scaler::Scaler;
use crate::{Description, Detail, Error, Knowledge, Method, Source, paper};

/// A trained labeller.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Model(Parts);

/// The saved form. A later way of labelling is a new [`Engine`], and a later descriptor a new
/// [`Source`], so that every saved model keeps its meaning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub method: Method,
    pub source: Source,
    pub scaler: Scaler,
    pub engine: Engine,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Engine {
    Auto(Auto),
    Paper(ebl_crf::Model),
}

impl TryFrom<Parts> for Model {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        let dimension = parts.scaler.dimension();
        let sound = match &parts.engine {
            Engine::Auto(auto) => auto.is_sound(dimension),
            Engine::Paper(crf) => crf.dimension() == dimension + 1,
        };
        let sound = sound && parts.scaler.is_sound() && dimension > parts.source.added_features();
        if sound { Ok(Self(parts)) } else { Err(Error::Malformed) }
    }
}

/// What a [`Model`] says about an image.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    pub(crate) scene: usize,
    pub(crate) probabilities: Vec<f64>,
    pub(crate) labels: Vec<usize>,
}

impl Prediction {
    /// The most probable scene, or the one that was given.
    pub fn scene(&self) -> usize {
        self.scene
    }

    /// The probability of each scene.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// The probability of [`scene`](Self::scene).
    pub fn probability(&self) -> f64 {
        self.probabilities[self.scene]
    }

    /// A label for each region, given the scene.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }
}

impl Model {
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
        let Parts { source, scaler, engine, .. } = &self.0;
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
                    labels: found.labels,
                })
            }
        }
    }

    /// The scenes and labels that the model knows.
    pub fn knowledge(&self) -> &Knowledge {
        match &self.0.engine {
            Engine::Auto(auto) => auto.knowledge(),
            Engine::Paper(crf) => crf.knowledge(),
        }
    }

    /// How the model was trained.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// The kind of [`Description`] that the model takes.
    pub fn source(&self) -> Source {
        self.0.source
    }

    /// The detail at which the model labels best. The paper's methods score a scene by a sum over
    /// regions, so they need as many as in training.
    pub fn detail(&self) -> Detail {
        match self.0.engine {
            Engine::Auto(_) => Detail::Fine,
            Engine::Paper(_) => Detail::Coarse,
        }
    }

    /// The [`Description::dimension`] that the model takes.
    pub fn dimension(&self) -> usize {
        self.0.scaler.dimension() - self.0.source.added_features()
    }

    /// How L-BFGS ended, for the paper's methods. [`Method::Auto`] runs a fixed number of rounds.
    pub fn status(&self) -> Option<Status> {
        match &self.0.engine {
            Engine::Auto(_) => None,
            Engine::Paper(crf) => Some(crf.status()),
        }
    }
}
