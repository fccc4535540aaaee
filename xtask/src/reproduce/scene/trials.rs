//! Training and scoring on a folder with train/, test/, masks/, knowledge.toml and tags.csv.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ebl::io::scene::{
    Dataset, Describer, Options, TaggedPhoto, read_dataset, read_mask, suggest, tagged_photos,
};
use ebl::progress::UNOBSERVED;
use ebl::scene::{Description, Example, Mask, Model, Scores, Trainer, experiment};
use image::RgbImage;
use rayon::prelude::*;

use super::spreads;
use crate::table::Spread;

pub(super) const FIGURES: [&str; 4] =
    ["scene error, %", "pixels right, %", "pixels right, true scene, %", "mean recall, %"];

/// As the number of masks a scene: every training photo gives its mask.
pub(super) const ALL: usize = usize::MAX;

/// How a trial differs from the usual one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Nothing,
    /// Only the photos that have a mask.
    MasksAlone,
    /// Every scene allows every label.
    NoKnowledge,
    NoEdges,
    /// Each photo also gives its own labels.
    Tags,
}

pub(super) struct Data {
    training: Dataset<'static>,
    /// In the order of its examples.
    photos: Vec<TaggedPhoto>,
    folder: PathBuf,
    tests: Vec<(usize, RgbImage, Mask, Description)>,
    options: Options<'static>,
}

impl Data {
    pub(super) fn read(folder: &Path, backbone: Option<&str>) -> Result<Self> {
        let (masks, cache) = (folder.join("masks"), crate::in_project("target/features"));
        let options = backbone.into_iter().fold(Options::new().cache(&cache), Options::backbone);
        let training = read_dataset(
            folder.join("train"),
            folder.join("knowledge.toml"),
            &options.clone().masks(&masks).tags(folder.join("tags.csv")),
        )?;
        let describer = backbone
            .map(|name| Describer::open(name, UNOBSERVED))
            .transpose()?
            .unwrap_or_default()
            .cached_within(&cache, ebl::io::limits::CACHE_BYTES);
        let file = ebl::io::scene::KnowledgeFile::read(&folder.join("knowledge.toml"))?;
        let test = |tagged: &TaggedPhoto| {
            let (photo, description) = describer.read(&tagged.path, ebl::scene::Detail::Fine)?;
            let mask =
                read_mask(tagged, photo.dimensions(), file.palette(), file.knowledge().labels())?
                    .context("a test photo has no mask")?;
            Ok((training.knowledge().scene(&tagged.scene).unwrap_or(0), photo, mask, description))
        };
        let tests = tagged_photos(&folder.join("test"), Some(&masks))?
            .par_iter()
            .map(test)
            .collect::<Result<_>>()?;
        Ok(Self {
            photos: tagged_photos(&folder.join("train"), Some(&masks))?,
            folder: folder.to_owned(),
            training,
            tests,
            options,
        })
    }

    /// The [`FIGURES`] over three draws.
    pub(super) fn measure(
        &self,
        trainer: &Trainer,
        masks: usize,
        change: Change,
    ) -> Result<[Spread; 4]> {
        let draws = if masks == 0 || masks == ALL { 1 } else { 3 };
        let run = |draw| Ok(self.score(&self.train(trainer, &self.drawn(draw, masks), change)?)?.0);
        Ok(spreads(&(0..draws).map(run).collect::<Result<Vec<_>>>()?))
    }

    /// Draw d takes the masks of each scene's photos from d × `masks` on, in name order.
    pub(super) fn drawn(&self, draw: usize, masks: usize) -> Vec<usize> {
        let numbered = Vec::from_iter(self.photos.iter().enumerate());
        let scenes = numbered.chunk_by(|a, b| a.1.scene == b.1.scene);
        scenes
            .flat_map(|scene| scene.iter().skip(draw * masks).take(masks).map(|photo| photo.0))
            .collect()
    }

    pub(super) fn train(
        &self,
        trainer: &Trainer,
        masked: &[usize],
        change: Change,
    ) -> Result<Model> {
        let mut examples = Vec::new();
        for (index, example) in self.training.examples().into_iter().enumerate() {
            let example = if change == Change::Tags { example } else { example.without_tags() };
            if masked.contains(&index) {
                examples.push(example);
            } else if change != Change::MasksAlone {
                examples.push(example.without_labels());
            }
        }
        let knowledge = self.training.knowledge();
        Ok(match change {
            Change::NoKnowledge => {
                trainer.fit(&experiment::without_constraints(knowledge)?, &examples)?
            }
            Change::NoEdges => experiment::without_edges(trainer.fit(knowledge, &examples)?),
            _ => trainer.fit(knowledge, &examples)?,
        })
    }

    /// The [`FIGURES`], and all the scores.
    pub(super) fn score(&self, model: &Model) -> Result<([f64; 4], Scores)> {
        let judge = |(scene, photo, mask, description): &(usize, RgbImage, Mask, Description)| {
            let outcome = |true_scene| {
                model.judge(&Example::new(description, *scene), Some((photo, mask)), true_scene)
            };
            let plain = outcome(false)?;
            Ok((if plain.scene == plain.truth { plain.clone() } else { outcome(true)? }, plain))
        };
        let [mut plain, mut given] =
            [false, true].map(|true_scene| Scores::new(model.knowledge(), true_scene));
        for outcomes in self.tests.par_iter().map(judge).collect::<Result<Vec<_>>>()? {
            given.add(&outcomes.0);
            plain.add(&outcomes.1);
        }
        let figures = [
            Some(plain.scenes.error()),
            plain.accuracy(),
            given.accuracy(),
            plain.labels.mean_recall(),
        ];
        Ok((figures.map(|share| 100.0 * share.unwrap_or(f64::NAN)), plain))
    }

    /// The [`FIGURES`] after five more masks than one a scene: the suggested ones, and the next by name.
    pub(super) fn after_five_more(&self) -> Result<[[f64; 4]; 2]> {
        let (trainer, first, masks) = (Trainer::new(), self.drawn(0, 1), tempfile::tempdir()?);
        for mask in first.iter().filter_map(|&index| self.photos[index].mask.as_ref()) {
            std::fs::copy(mask, masks.path().join(mask.file_name().unwrap_or_default()))?;
        }
        let saved = self.training.complete(self.train(&trainer, &first, Change::Nothing)?);
        let named = suggest(
            &saved,
            &[self.folder.join("train")],
            5,
            &self.options.clone().masks(masks.path()),
        )?
        .photos;
        let suggested = named
            .iter()
            .filter_map(|(path, _)| self.photos.iter().position(|photo| photo.path == *path));
        let next = (0..self.photos.len()).filter(|index| !first.contains(index)).take(5);
        let figures = |more: Vec<usize>| {
            Ok::<_, anyhow::Error>(
                self.score(&self.train(
                    &trainer,
                    &[&first[..], &more].concat(),
                    Change::Nothing,
                )?)?
                .0,
            )
        };
        Ok([figures(suggested.collect())?, figures(next.collect())?])
    }
}
