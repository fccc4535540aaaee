//! Training and scoring on a folder laid out as MSRC-21 is: train/, test/, masks/, knowledge.toml.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ebl::io::scene::{Dataset, Options, evaluate, read_dataset};
use ebl::scene::{Model, Trainer, experiment};

use super::spreads;
use crate::table::Spread;

pub(super) const FIGURES: [&str; 4] =
    ["scene error, %", "pixels right, %", "pixels right, true scene, %", "mean recall, %"];

/// As the number of masks a scene: every training photo gives its mask.
pub(super) const ALL: usize = usize::MAX;

/// What a trial goes without.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Without {
    Nothing,
    /// The photos that have no mask.
    Tags,
    /// Every scene then allows every label.
    Knowledge,
    Edges,
}

pub(super) struct Data {
    training: Dataset<'static>,
    test: PathBuf,
    options: Options<'static>,
}

impl Data {
    pub(super) fn read(folder: &Path, options: Options<'static>) -> Result<Self> {
        let options = options.masks(folder.join("masks"));
        let training = read_dataset(folder.join("train"), folder.join("knowledge.toml"), &options)?;
        Ok(Self { training, test: folder.join("test"), options })
    }

    /// The [`FIGURES`] over three draws. Draw d takes the masks of each scene's photos from
    /// d × `masks` on, in name order.
    pub(super) fn measure(
        &self,
        trainer: &Trainer,
        masks: usize,
        without: Without,
    ) -> Result<[Spread; 4]> {
        let draws = if masks == 0 || masks == ALL { 1 } else { 3 };
        let run = |draw| self.score(self.train(trainer, draw * masks, masks, without)?);
        Ok(spreads(&(0..draws).map(run).collect::<Result<Vec<_>>>()?))
    }

    fn train(
        &self,
        trainer: &Trainer,
        first: usize,
        masks: usize,
        without: Without,
    ) -> Result<Model> {
        let mut examples = Vec::new();
        for scene in self.training.examples().chunk_by(|a, b| a.scene() == b.scene()) {
            for (place, example) in scene.iter().enumerate() {
                if place >= first && place - first < masks {
                    examples.push(example.clone());
                } else if without != Without::Tags {
                    examples.push(example.without_labels());
                }
            }
        }
        let knowledge = self.training.knowledge();
        Ok(match without {
            Without::Knowledge => {
                trainer.fit(&experiment::without_constraints(knowledge)?, &examples)?
            }
            Without::Edges => experiment::without_edges(trainer.fit(knowledge, &examples)?),
            _ => trainer.fit(knowledge, &examples)?,
        })
    }

    fn score(&self, model: Model) -> Result<[f64; 4]> {
        let saved = self.training.complete(model);
        let scores =
            |true_scene| evaluate(&saved, &self.test, &self.options.clone().true_scene(true_scene));
        let (plain, given) = (scores(false)?.scores, scores(true)?.scores);
        let figures = [
            Some(plain.scenes.error()),
            plain.accuracy(),
            given.accuracy(),
            plain.labels.mean_recall(),
        ];
        Ok(figures.map(|share| 100.0 * share.unwrap_or(f64::NAN)))
    }
}
