use crate::semiring::{largest, scene_shares};
use crate::weights::Layout;
use crate::{Error, Knowledge, Prediction, Regions, Status};

/// Below this size, no sum of weights times `f32` features can overflow.
pub(crate) const MAX_WEIGHT: f64 = 1e100;

/// A trained hidden CRF.
#[derive(Debug, Clone, PartialEq)]
pub struct Model(pub(crate) Parts);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Parts {
    pub knowledge: Knowledge,
    pub dimension: usize,
    pub weights: Vec<f64>,
    pub constrained: bool,
    pub status: Status,
}

impl TryFrom<Parts> for Model {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Error> {
        let layout = Layout::new(&parts.knowledge, parts.dimension)?;
        Error::check_length("weights", layout.len(), parts.weights.len())?;
        if !parts.weights.iter().all(|weight| weight.abs() < MAX_WEIGHT) {
            return Err(Error::Overflow);
        }
        Ok(Self(parts))
    }
}

/// What is known about an image before it is labelled. The default is nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence {
    scene: Option<usize>,
    labels: Option<Vec<Option<usize>>>,
}

impl Evidence {
    /// The scene is known.
    pub fn scene(self, scene: usize) -> Self {
        Self { scene: Some(scene), ..self }
    }

    /// Some region labels are known: a label, or `None`, for each region.
    pub fn labels(self, labels: Vec<Option<usize>>) -> Self {
        Self { labels: Some(labels), ..self }
    }
}

impl Model {
    /// A model from the [`weights`](Self::weights) and the other properties of one that was trained.
    pub fn from_parts(
        knowledge: Knowledge,
        dimension: usize,
        weights: Vec<f64>,
        constrained: bool,
        status: Status,
    ) -> Result<Self, Error> {
        Parts { knowledge, dimension, weights, constrained, status }.try_into()
    }

    /// Names the scene and labels the regions, in O(scenes × regions × labels²) time on a forest.
    pub fn predict(&self, regions: &Regions) -> Result<Prediction, Error> {
        self.predict_given(regions, &Evidence::default())
    }

    /// Like [`predict`](Self::predict), conditional on the evidence.
    pub fn predict_given(
        &self,
        regions: &Regions,
        evidence: &Evidence,
    ) -> Result<Prediction, Error> {
        let (Parts { knowledge, weights, constrained, .. }, layout) = (&self.0, self.layout());
        let possible = self.possible_scenes(regions, evidence)?;
        let known = evidence.labels.as_deref().unwrap_or_default();
        let every: Vec<usize> = (0..layout.labels).collect();
        let scores = layout.scores(weights, regions);
        let field = |scene: usize| {
            let labels = if *constrained { knowledge.allowed(scene) } else { &every };
            layout.field(weights, &scores, regions.graph(), (scene, labels), known)
        };

        let mut scores_of_scenes = vec![f64::NEG_INFINITY; layout.scenes];
        let mut converged = true;
        for &scene in &possible {
            // A lone candidate needs no score.
            let (score, done) =
                if possible.len() > 1 { field(scene).log_partition() } else { (0.0, true) };
            scores_of_scenes[scene] = score;
            converged &= done;
        }
        let (scene_probabilities, _) = scene_shares(scores_of_scenes.into_iter());
        let (scene, probability) = largest(&scene_probabilities);

        let field = field(scene);
        let (posterior, (labels, decoded)) = (field.posterior(false), field.best_labelling());
        let spread = |states: &[f64]| {
            let mut row = vec![0.0; layout.labels];
            field.labels.iter().zip(states).for_each(|(&label, &share)| row[label] = share);
            row
        };
        Ok(Prediction {
            scene,
            scene_probabilities,
            labels,
            marginals: posterior.marginals.chunks_exact(field.labels.len()).map(spread).collect(),
            log_partition: posterior.log_partition - probability.ln(),
            converged: converged && posterior.converged && decoded,
            scene_names: knowledge.scenes.clone(),
            label_names: knowledge.labels.clone(),
        })
    }

    fn possible_scenes(&self, regions: &Regions, evidence: &Evidence) -> Result<Vec<usize>, Error> {
        let (knowledge, layout) = (self.knowledge(), self.layout());
        Error::check_length("features", layout.dimension, regions.dimension())?;
        if let Some(labels) = &evidence.labels {
            Error::check_length("region labels", regions.count(), labels.len())?;
        }
        let known = || evidence.labels.iter().flatten().flatten().copied();
        known().try_for_each(|label| Error::check_index("label", label, layout.labels))?;
        let binding = || known().filter(|_| self.0.constrained);
        if let Some(scene) = evidence.scene {
            Error::check_index("scene", scene, layout.scenes)?;
            binding().try_for_each(|label| knowledge.check_allows(scene, label))?;
            return Ok(vec![scene]);
        }
        let fits = |&scene: &usize| binding().all(|label| knowledge.allows(scene, label));
        let scenes: Vec<usize> = (0..layout.scenes).filter(fits).collect();
        if scenes.is_empty() { Err(Error::ImpossibleEvidence) } else { Ok(scenes) }
    }

    /// The same weights, predicting only the labels that each scene allows.
    ///
    /// A model that was trained under constraints does so already.
    pub fn constrained(self) -> Self {
        Self(Parts { constrained: true, ..self.0 })
    }

    /// The scenes and labels that the model knows.
    pub fn knowledge(&self) -> &Knowledge {
        &self.0.knowledge
    }

    /// The number of features that each region must have.
    pub fn dimension(&self) -> usize {
        self.0.dimension
    }

    /// θ(r) for each feature and then each label; θ(y, r) for each scene and then each label; and
    /// θ(y, r, r′) for each scene, each label r, and each r′ up to r.
    pub fn weights(&self) -> &[f64] {
        &self.0.weights
    }

    /// Whether the model predicts only the labels that each scene allows.
    pub fn is_constrained(&self) -> bool {
        self.0.constrained
    }

    /// How training ended.
    pub fn status(&self) -> Status {
        self.0.status
    }

    pub(crate) fn layout(&self) -> Layout {
        let (scenes, labels) = (self.knowledge().scenes().len(), self.knowledge().labels().len());
        Layout { scenes, labels, dimension: self.dimension() }
    }
}
