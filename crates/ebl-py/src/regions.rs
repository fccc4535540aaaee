//! Ready-made regions.

use anyhow::Result;
use ebl::io::scene::{KnowledgeFile, SceneModel};
use ebl::progress::{Observer, Stage};
use ebl::scene::{Description, Example, Trainer};
use pyo3::prelude::*;

/// One image's regions, and what is known of it. Labels are indices.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Regions {
    features: Vec<Vec<f32>>,
    positions: Vec<[f32; 2]>,
    scene: Option<String>,
    labels: Option<Vec<Option<usize>>>,
    allowed: Option<Vec<usize>>,
}

fn described(all: &[Regions], observer: Observer) -> Result<Vec<Description>> {
    let describe = |index: usize| {
        Description::of_regions(&all[index].features, &all[index].positions)
            .map_err(|error| anyhow::anyhow!("image {index}: {error}"))
    };
    Stage::new(observer, "joining regions", all.len()).map(0..all.len(), describe)
}

pub(crate) fn fit(
    all: &[Regions],
    file: &KnowledgeFile,
    trainer: &Trainer,
    observer: Observer,
) -> Result<SceneModel> {
    let (knowledge, descriptions) = (
        file.for_scenes(all.iter().filter_map(|image| image.scene.as_deref()))?,
        described(all, observer)?,
    );
    let mut examples = Vec::new();
    for (image, description) in all.iter().zip(&descriptions) {
        let example = Example::new(
            description,
            image.scene.as_deref().and_then(|scene| knowledge.scene(scene)).unwrap_or(0),
        );
        let example = image.allowed.clone().into_iter().fold(example, Example::with_tags);
        examples.push(image.labels.clone().into_iter().try_fold(example, Example::with_labels)?);
    }
    Ok(SceneModel::new(
        trainer.fit_with(&knowledge, &examples, observer)?,
        file.palette().clone(),
        None,
    ))
}

/// The scenes' probabilities, each region's label, and its marginals.
pub(crate) type Answer = (Vec<f64>, Vec<usize>, Vec<Vec<f64>>);

pub(crate) fn predict(
    saved: &SceneModel,
    all: &[Regions],
    observer: Observer,
) -> Result<Vec<Answer>> {
    let (model, descriptions) = (&saved.model, described(all, observer)?);
    Stage::new(observer, "labelling", all.len()).map(0..all.len(), |index| {
        let found = match &all[index].scene {
            Some(name) => model.predict_in(
                &descriptions[index],
                model
                    .knowledge()
                    .scene(name)
                    .ok_or_else(|| anyhow::anyhow!("the model has no scene {name:?}"))?,
            ),
            None => model.predict(&descriptions[index]),
        }?;
        Ok((found.probabilities().to_vec(), found.labels().to_vec(), found.marginals().to_vec()))
    })
}
