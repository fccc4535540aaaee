//! Expectation-maximisation with a constraint on the posterior (Ganchev et al. 2010).
//!
//! Each round fits the regression a step further to the regions' soft labels, and then labels the
//! unlabelled regions anew: within the allowed labels, and pulled toward each scene's shares.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::recipe::Recipe;
use super::regression::{Batch, Regression, softmax};
use crate::{Error, Example, Knowledge};

/// A Sinkhorn step goes this far toward the shares, on a logarithmic scale.
const PULL: f32 = 0.7;
/// The regions under an image's scribbles weigh as much as a whole mask, up to this factor.
const MAX_BOOST: f32 = 10.0;
/// Added to each label's share, as any allowed label may fill the next photo.
const MIN_SHARE: f32 = 0.02;
const FOLDS: usize = 3;
const FOLD_STEPS: usize = 10;

struct Image<'a> {
    /// Its place among the examples.
    number: usize,
    areas: &'a [f32],
    known: Vec<Option<usize>>,
    batch: Batch<'a>,
}

struct Scene<'a> {
    allowed: &'a [usize],
    /// The share of each allowed label that the masks, and equal shares beside them, suggest.
    goal: Vec<f32>,
    images: Vec<Image<'a>>,
}

pub(super) struct SelfTraining<'a> {
    scenes: Vec<Scene<'a>>,
    regression: Regression,
    sharpness: f32,
    balancing: usize,
}

impl<'a> SelfTraining<'a> {
    pub(super) fn new(
        knowledge: &'a Knowledge,
        examples: &'a [Example],
        designs: &'a [DMatrix<f32>],
        recipe: Recipe,
    ) -> Result<Self, Error> {
        let empty = |scene| Scene {
            allowed: knowledge.allowed(scene),
            goal: Vec::new(),
            images: Vec::new(),
        };
        let mut scenes: Vec<_> = (0..knowledge.scenes().len()).map(empty).collect();
        let mut total = 0.0;
        for (number, (example, design)) in examples.iter().zip(designs).enumerate() {
            let (areas, known) = (&example.description.areas, example.allowed_labels(knowledge));
            let regions = || areas.iter().zip(&known);
            let labelled: f32 = regions().filter_map(|(area, label)| label.and(Some(area))).sum();
            let boost = labelled.recip().min(MAX_BOOST);
            let weights: Vec<_> = regions()
                .map(|(area, label)| area * label.map_or(recipe.unlabelled, |_| boost))
                .collect();
            total += weights.iter().sum::<f32>();
            let mut targets = DMatrix::zeros(knowledge.labels().len(), known.len());
            for (region, label) in known.iter().enumerate() {
                label.inspect(|&label| targets[(label, region)] = 1.0);
            }
            scenes[example.scene].images.push(Image {
                number,
                areas,
                known,
                batch: Batch { design, weights, targets },
            });
        }
        for scene in &mut scenes {
            let equal = recipe.prior_masks / scene.allowed.len() as f32;
            scene.goal = normalised(scene.areas().iter().map(|area| area + equal).collect());
            let goal = scene.goal.clone();
            scene.update(|_, _, soft| soft.copy_from_slice(&goal));
            scene
                .images
                .iter_mut()
                .flat_map(|image| &mut image.batch.weights)
                .for_each(|weight| *weight /= total);
        }
        let regression = Regression::new(&batches(&scenes, |_| true), recipe.penalty)?;
        Ok(Self { scenes, regression, sharpness: recipe.sharpness, balancing: recipe.balancing })
    }

    pub(super) fn round(&mut self) {
        self.regression.step(&batches(&self.scenes, |_| true));
        let weights = self.weights();
        self.scenes.par_iter_mut().for_each(|scene| scene.relabel(&weights, self.balancing));
    }

    /// θ(r), a row for each label.
    pub(super) fn weights(&self) -> DMatrix<f32> {
        &self.regression.weights * self.gain()
    }

    fn gain(&self) -> f32 {
        (self.sharpness / self.regression.spread(&batches(&self.scenes, |_| true))).clamp(1.0, 1e3)
    }

    pub(super) fn log_shares(&self) -> Vec<Vec<f32>> {
        let smooth =
            |shares: Vec<f32>| normalised(shares.iter().map(|share| share + MIN_SHARE).collect());
        let logs =
            |scene: &Scene| smooth(normalised(scene.areas())).into_iter().map(f32::ln).collect();
        self.scenes.iter().map(logs).collect()
    }

    /// Each example's scores from a regression that was fitted without it.
    pub(super) fn held_out_scores(&self) -> Vec<DMatrix<f32>> {
        let (mut scores, gain) = (Vec::new(), self.gain());
        for fold in 0..FOLDS {
            let others = batches(&self.scenes, |place| place % FOLDS != fold);
            let mut regression = self.regression.restarted();
            if !others.is_empty() {
                (0..FOLD_STEPS).for_each(|_| regression.step(&others));
            }
            let weights = regression.weights * gain;
            let held =
                self.scenes.iter().flat_map(|scene| scene.images.iter().skip(fold).step_by(FOLDS));
            scores.extend(held.map(|image| (image.number, &weights * image.batch.design)));
        }
        scores.sort_by_key(|scores| scores.0);
        scores.into_iter().map(|scores| scores.1).collect()
    }
}

/// Those of the images whose place in their scene is wanted.
fn batches<'a>(scenes: &'a [Scene], wanted: impl Fn(usize) -> bool) -> Vec<&'a Batch<'a>> {
    let images = scenes.iter().flat_map(|scene| scene.images.iter().enumerate());
    images.filter(|&(place, _)| wanted(place)).map(|(_, image)| &image.batch).collect()
}

impl Scene<'_> {
    /// The area that each allowed label has, in images.
    fn areas(&self) -> Vec<f32> {
        let area = |image: &Image, label| {
            image
                .batch
                .targets
                .row(label)
                .iter()
                .zip(image.areas)
                .map(|(share, area)| share * area)
                .sum::<f32>()
        };
        self.allowed
            .iter()
            .map(|&label| self.images.iter().map(|image| area(image, label)).sum())
            .collect()
    }

    /// Changes each unlabelled region's probabilities of the allowed labels, given its image and itself.
    fn update(&mut self, change: impl Fn(usize, usize, &mut [f32])) {
        let mut soft = vec![0.0; self.allowed.len()];
        for (place, image) in self.images.iter_mut().enumerate() {
            for (region, mut column) in image.batch.targets.column_iter_mut().enumerate() {
                if image.known[region].is_none() {
                    soft.iter_mut()
                        .zip(self.allowed)
                        .for_each(|(share, &label)| *share = column[label]);
                    change(place, region, &mut soft);
                    soft.iter()
                        .zip(self.allowed)
                        .for_each(|(&share, &label)| column[label] = share);
                }
            }
        }
    }

    fn relabel(&mut self, weights: &DMatrix<f32>, balancing: usize) {
        let weights = weights.select_rows(self.allowed);
        let scores: Vec<_> =
            self.images.iter().map(|image| &weights * image.batch.design).collect();
        self.update(|image, region, soft| {
            soft.copy_from_slice(scores[image].column(region).as_slice());
            softmax(soft);
        });
        for _ in 0..balancing {
            let pull = |(goal, share): (&f32, f32)| (goal / (share + 1e-7)).powf(PULL);
            let factors: Vec<_> =
                self.goal.iter().zip(normalised(self.areas())).map(pull).collect();
            self.update(|_, _, soft| {
                soft.iter_mut().zip(&factors).for_each(|(share, factor)| *share *= factor);
                let sum: f32 = soft.iter().sum();
                soft.iter_mut().for_each(|share| *share /= sum);
            });
        }
    }
}

fn normalised(values: Vec<f32>) -> Vec<f32> {
    let sum: f32 = values.iter().sum();
    values.into_iter().map(|value| value / sum).collect()
}
