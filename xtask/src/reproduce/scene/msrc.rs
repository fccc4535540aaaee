//! Training and scoring on a folder laid out as MSRC-21 is: train/, test/, masks/, knowledge.toml.

use std::path::Path;

use anyhow::Result;
use ebl_io::scene::{Describer, KnowledgeFile, TaggedPhoto, read_mask, tagged_photos};
use ebl_report::Confusion;
use ebl_scene::{
    Description, Detail, Example, Knowledge, Labeller, Mask, Method, Model, Prediction,
};
use image::RgbImage;
use rayon::prelude::*;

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

struct Photo {
    scene: usize,
    picture: RgbImage,
    description: Description,
    mask: Mask,
}

pub(super) struct Data {
    knowledge: Knowledge,
    training: Vec<Photo>,
    test: Vec<Photo>,
}

impl Data {
    pub(super) fn read(folder: &Path, describer: &Describer) -> Result<Self> {
        let file = KnowledgeFile::read(&folder.join("knowledge.toml"))?;
        let list = |part| tagged_photos(&folder.join(part), Some(&folder.join("masks")));
        let (training, test) = (list("train")?, list("test")?);
        let knowledge =
            file.for_scenes(training.iter().chain(&test).map(|photo| photo.scene.as_str()))?;
        let read = |tagged: &TaggedPhoto, detail| {
            let (picture, description) = describer.read(&tagged.path, detail)?;
            let mask = read_mask(tagged, picture.dimensions(), file.palette())?;
            let mask = mask
                .unwrap_or_else(|| Mask::from_fn(picture.width(), picture.height(), |_, _| None));
            let scene = knowledge.scenes().partition_point(|name| *name < tagged.scene);
            Ok(Photo { scene, picture, description, mask })
        };
        let read_all = |photos: &[TaggedPhoto], detail| {
            photos.par_iter().map(|photo| read(photo, detail)).collect::<Result<_>>()
        };
        Ok(Self {
            training: read_all(&training, Detail::Coarse)?,
            test: read_all(&test, Detail::Fine)?,
            knowledge,
        })
    }

    /// The [`FIGURES`] over three draws. Draw d takes the masks of each scene's photos from
    /// d × `masks` on, in name order.
    pub(super) fn measure(
        &self,
        method: Method,
        masks: usize,
        without: Without,
    ) -> Result<[Spread; 4]> {
        let draws = if masks == 0 || masks == ALL { 1 } else { 3 };
        let run = |draw| self.score(&self.train(method, draw * masks, masks, without)?, without);
        Ok(spreads(&(0..draws).map(run).collect::<Result<Vec<_>>>()?))
    }

    fn train(&self, method: Method, first: usize, masks: usize, without: Without) -> Result<Model> {
        let mut examples = Vec::new();
        for scene in self.training.chunk_by(|a, b| a.scene == b.scene) {
            for (place, photo) in scene.iter().enumerate() {
                let example = Example::new(&photo.description, photo.scene);
                if place >= first && place - first < masks {
                    examples.push(example.with_labels(photo.description.labels(&photo.mask)?)?);
                } else if without != Without::Tags {
                    examples.push(example);
                }
            }
        }
        let (scenes, labels) = (self.knowledge.scenes(), self.knowledge.labels());
        let ignorance = Knowledge::with_labels(labels, scenes.iter().map(|scene| (scene, labels)))?;
        let knowledge = if without == Without::Knowledge { &ignorance } else { &self.knowledge };
        Ok(Labeller::new(knowledge).method(method).fit(&examples)?)
    }

    fn score(&self, model: &Model, without: Without) -> Result<[f64; 4]> {
        let answer = |photo: &Photo| {
            let alone =
                (without == Without::Edges).then(|| photo.description.clone().without_edges());
            let description = alone.as_ref().unwrap_or(&photo.description);
            let count = |found: &Prediction| {
                photo.mask.compare(&description.mask(&photo.picture, found.labels())?)
            };
            let found = model.predict(description)?;
            let is_right = found.scene() == photo.scene;
            let counts = count(&found)?;
            let given = if is_right {
                counts.clone()
            } else {
                count(&model.predict_in(description, photo.scene)?)?
            };
            Ok((is_right, [counts, given]))
        };
        let answers: Vec<_> = self.test.par_iter().map(answer).collect::<Result<_>>()?;
        let [plain, given] = [0, 1].map(|kind| {
            let mut confusion = Confusion::new(self.knowledge.labels());
            let cells = answers.iter().flat_map(|answer| &answer.1[kind]);
            cells.for_each(|(&(truth, label), &count)| confusion.add(truth, label, count));
            confusion
        });
        let misnamed =
            answers.iter().filter(|answer| !answer.0).count() as f64 / answers.len() as f64;
        let recall = Spread::of(plain.recalls().iter().map(|class| class.2)).mean;
        Ok([misnamed, 1.0 - plain.error(), 1.0 - given.error(), recall].map(|share| 100.0 * share))
    }
}
