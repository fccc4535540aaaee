//! A model's answers beside the truth.

use std::collections::BTreeMap;

use ebl_metrics::Confusion;
use ebl_progress::{Observer, UNOBSERVED};
use image::RgbImage;
use rayon::prelude::*;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::error::check_index;
use crate::{Error, Example, Knowledge, Mask, Model, Photo};

/// How a model did on one image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The true scene.
    pub truth: usize,
    /// The predicted one.
    pub scene: usize,
    /// Whether the photo is an [outlier](crate::Prediction::is_outlier), so that this scene is withheld.
    pub is_outlier: bool,
    /// The label given to each region.
    pub labels: Vec<usize>,
    /// The label given to each pixel, if the photo was given.
    pub mask: Option<Mask>,
    /// The labelled pixels or regions, counted by their true label and their answer.
    counts: BTreeMap<(usize, Option<usize>), u64>,
}

impl Outcome {
    /// The share of the labelled pixels or regions that are wrong, if there are any.
    pub fn label_error(&self) -> Option<f64> {
        let wrong = self.counts.iter().filter(|((truth, answer), _)| Some(*truth) != *answer);
        let total: u64 = self.counts.values().sum();
        (total > 0).then(|| wrong.map(|cell| cell.1).sum::<u64>() as f64 / total as f64)
    }
}

/// How a model did on many images. Its serialised form is what `ebl scene eval --json` prints.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// What each scene was taken for, in images.
    pub scenes: Confusion,
    /// What each label was taken for, in pixels or regions.
    pub labels: Confusion,
    /// Whether the labels were found given each image's true scene.
    pub true_scene: bool,
}

impl Scores {
    /// No images yet.
    pub fn new(knowledge: &Knowledge, true_scene: bool) -> Self {
        Self {
            scenes: Confusion::new(knowledge.scenes()),
            labels: Confusion::new(knowledge.labels()),
            true_scene,
        }
    }

    /// Counts one image.
    pub fn add(&mut self, outcome: &Outcome) {
        self.scenes.add(outcome.truth, (!outcome.is_outlier).then_some(outcome.scene), 1);
        for (&(truth, answer), &count) in &outcome.counts {
            self.labels.add(truth, answer, count);
        }
    }

    /// The share of the labelled pixels or regions that are right, if there are any.
    pub fn accuracy(&self) -> Option<f64> {
        (self.labels.count() > 0).then(|| 1.0 - self.labels.error())
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut record, has_scenes) =
            (serializer.serialize_map(None)?, self.scenes.classes().len() > 1);
        let named = |(label, name)| Some((name, self.labels.intersection_over_union(label)?));
        record.serialize_entry("count", &self.scenes.count())?;
        record.serialize_entry("pixel_accuracy", &self.accuracy())?;
        record.serialize_entry("class_accuracy", &self.labels.mean_recall())?;
        record.serialize_entry("mean_iou", &self.labels.mean_intersection_over_union())?;
        record.serialize_entry(
            "iou",
            &BTreeMap::from_iter(self.labels.classes().iter().enumerate().filter_map(named)),
        )?;
        record.serialize_entry("labels", &self.labels)?;
        if has_scenes {
            record.serialize_entry("scene_error", &self.scenes.error())?;
            record.serialize_entry("true_scene", &self.true_scene)?;
            record.serialize_entry("scenes", &self.scenes)?;
        }
        record.end()
    }
}

impl Model {
    /// Scores the examples' scenes and their labelled regions. With `true_scene`, the regions are
    /// labelled given each example's own scene.
    pub fn evaluate(&self, examples: &[Example], true_scene: bool) -> Result<Scores, Error> {
        let outcomes: Vec<_> = examples
            .par_iter()
            .map(|example| {
                check_index("scene", example.scene, self.knowledge().scenes().len())?;
                self.judge(example, None, true_scene)
            })
            .collect();
        let mut scores = Scores::new(self.knowledge(), true_scene);
        outcomes.into_iter().try_for_each(|outcome| outcome.map(|outcome| scores.add(&outcome)))?;
        Ok(scores)
    }

    /// The outcome for one example: in pixels if its photo and true mask are given, or else in regions.
    /// Its scene may be one past those that the model knows.
    pub fn judge(
        &self,
        example: &Example,
        pixels: Option<(&RgbImage, &Mask)>,
        true_scene: bool,
    ) -> Result<Outcome, Error> {
        let Some((picture, truth)) = pixels else {
            return self.judge_photo(example, None, true_scene, UNOBSERVED);
        };
        self.judge_photo(
            example,
            Some((&self.photo(&picture.clone().into())?, Some(truth))),
            true_scene,
            UNOBSERVED,
        )
    }

    /// The same for a [`Photo`], which may lack a mask. Pixels without data do not count.
    pub fn judge_photo(
        &self,
        example: &Example,
        pixels: Option<(&Photo, Option<&Mask>)>,
        true_scene: bool,
        observer: Observer,
    ) -> Result<Outcome, Error> {
        let (description, truth) = (example.description, example.scene);
        let true_scene = true_scene && truth < self.knowledge().scenes().len();
        let mut prediction = self.predict(description)?;
        let (scene, is_outlier) = (prediction.scene, prediction.is_outlier);
        if true_scene && scene != truth {
            prediction = self.predict_in(description, truth)?;
        }
        let (labels, mut counts, mut mask) = (prediction.labels.clone(), BTreeMap::new(), None);
        if let Some((photo, known)) = pixels {
            let (width, height) = photo.raster().size();
            let answer = match is_outlier && !true_scene {
                true => Mask::from_fn(width, height, |_, _| None),
                false => {
                    self.painted(photo, description.clone(), prediction, false, observer)?.mask
                }
            };
            counts = known
                .map(|known| known.clone().within(photo.raster()).compare(&answer))
                .transpose()?
                .unwrap_or_default();
            mask = Some(answer);
        } else {
            for (truth, &label) in example.labels.iter().zip(&labels) {
                truth.inspect(|&truth| *counts.entry((truth, Some(label))).or_default() += 1);
            }
        }
        Ok(Outcome { truth, scene, is_outlier, labels, mask, counts })
    }
}
