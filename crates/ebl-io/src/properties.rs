//! What a model is, in words.

use ebl_glyph::Recogniser;
use ebl_svm::Status;

use crate::names::listed;
use crate::scene::SceneModel;
use crate::table::Classifier;
use crate::{Error, ModelFile};

type Properties = Vec<(&'static str, String)>;

fn counted(names: &[String]) -> String {
    format!("{} ({})", names.len(), listed(names))
}

impl ModelFile {
    /// The name and the value of each of the model's properties, in words that may change between releases.
    pub fn properties(&self) -> Result<Vec<(&'static str, String)>, Error> {
        let own = match self.kind() {
            "glyph" => of_recogniser(&self.decode()?),
            "scene" => of_labeller(&self.decode()?),
            "svm" => self.decode::<Classifier>()?.properties(),
            other => {
                return Err(Error::invalid(
                    &self.path,
                    format!("a model of the kind {other:?} needs a newer ebl"),
                ));
            }
        };
        Ok([
            vec![("kind", self.kind().to_owned()), ("format version", self.version().to_string())],
            own,
        ]
        .concat())
    }
}

fn of_recogniser(recogniser: &Recogniser) -> Properties {
    vec![
        ("method", recogniser.method().to_string()),
        ("classes", counted(recogniser.classes())),
        ("samples", recogniser.samples().to_string()),
        ("prototypes", recogniser.prototypes().iter().map(Vec::len).sum::<usize>().to_string()),
        ("learnt", recogniser.choices()),
    ]
}

fn of_labeller(SceneModel { model, backbone, .. }: &SceneModel) -> Properties {
    let mut properties = vec![
        ("method", model.method().to_string()),
        ("scenes", counted(model.knowledge().scenes())),
        ("labels", counted(model.knowledge().labels())),
        ("input", format!("{}, with {} features a region", model.source(), model.dimension())),
    ];
    properties.retain(|(name, _)| *name != "scenes" || model.knowledge().scenes().len() > 1);
    if let Some(id) = backbone {
        properties.push((
            "backbone",
            format!("{} (SHA-256 {}), {} patches a photo", id.name, id.checksum, id.patches),
        ));
    }
    properties
}

impl Classifier {
    /// What training chose and how it ended, in words that may change between releases.
    pub fn properties(&self) -> Vec<(&'static str, String)> {
        let (model, schema) = (self.model(), self.schema());
        let yes_or_no = |is_so| if is_so { "yes" } else { "no" }.to_owned();
        let is_summed = model.machines().all(|(_, terms)| matches!(terms, [(_, 1.0)]));
        let ending =
            if model.status() == Status::Converged { "converged" } else { "did not converge" };
        vec![
            ("classes", counted(schema.classes())),
            ("features", schema.features().to_string()),
            ("kernel", model.kernel().to_string()),
            (
                "cost",
                if model.cost() > 0.0 { model.cost().to_string() } else { "not known".to_owned() },
            ),
            ("confidence", model.confidence().to_string()),
            ("standardised", yes_or_no(model.is_standardised())),
            ("probabilities", yes_or_no(model.has_probabilities())),
            (
                if is_summed { "weight vectors" } else { "support vectors" },
                model.support_vectors().rows().len().to_string(),
            ),
            ("solver", format!("{ending}, with a gap of {:.1e}", model.gap())),
        ]
    }
}
