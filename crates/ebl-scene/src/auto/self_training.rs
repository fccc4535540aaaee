//! Expectation-maximisation with a constraint on the posterior (Ganchev et al. 2010).
//!
//! Each round fits the regression a step further to the regions' soft labels, and then labels the
//! unlabelled regions anew: within the allowed labels, and pulled toward each scene's shares.

use std::collections::BTreeSet;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::hyperparameters::{Hyperparameters, Masks};
use super::regression::{Batch, Regression, priors};
use super::shares::{Shares, normalised};
use super::soft_labels::{Image, Scene};
use crate::{Error, Example, Knowledge};

/// Added to each label's share, as any allowed label may fill the next photo.
const MIN_SHARE: f32 = 0.02;
/// The part of the last fit's loss that looks within the scene, if the masks show every label.
const WITHIN: f32 = 0.7;
/// Without trust, all tagged images together weigh this much of the masks, and scores are sharpened only so far.
const TAGGED: f32 = 0.5;
const WARY_GAIN: f32 = 1.6;
/// The steps of the last fit, and of one without a fold.
const STEPS: usize = 20;
const FOLD_STEPS: usize = 12;
const FOLDS: usize = 3;

pub(super) struct SelfTraining<'a> {
    scenes: Vec<Scene<'a>>,
    regression: Regression,
    settings: Hyperparameters,
    /// The share of the allowed labels that some mask shows.
    seen_share: f32,
    /// See [`Shares::trust`].
    trust: f32,
}

impl<'a> SelfTraining<'a> {
    pub(super) fn new(
        knowledge: &'a Knowledge,
        examples: &'a [Example],
        designs: &'a [DMatrix<f32>],
        settings: Hyperparameters,
    ) -> Result<Self, Error> {
        let mut groups: Vec<Vec<Image>> = knowledge.scenes().iter().map(|_| Vec::new()).collect();
        let shares = Shares::of(knowledge, examples);
        let trust = shares.trust(knowledge, examples);
        let between = |wary: f32, trusting: f32| wary * (trusting / wary).powf(trust);
        let count = |has: fn(&Example) -> bool| {
            examples.iter().filter(|example| has(example)).count() as f32
        };
        let masks = count(|example| example.has_labels()).max(1.0);
        let wary = (1e-4
            + TAGGED * count(|example| example.tags.is_some()) / examples.len() as f32)
            * masks
            / examples.len() as f32;
        let settings = Hyperparameters {
            penalty: between(settings.last_penalty, settings.penalty),
            unlabelled: between(wary.min(settings.unlabelled), settings.unlabelled),
            ..settings
        };
        for (number, (example, design)) in examples.iter().zip(designs).enumerate() {
            groups[example.scene].push(Image::new(
                number,
                example,
                design,
                (knowledge, &shares),
                settings,
            ));
        }
        normalise(groups.iter_mut().flatten());
        let seen: BTreeSet<_> =
            groups.iter().flatten().flat_map(|image| &image.known).flatten().collect();
        let allowed: BTreeSet<_> =
            (0..groups.len()).flat_map(|scene| knowledge.allowed(scene)).collect();
        let seen_share = seen.len() as f32 / allowed.len() as f32;

        let scenes: Vec<_> = (0..)
            .zip(groups)
            .map(|(scene, images)| Scene::new(knowledge.allowed(scene), images, settings))
            .collect();
        let regression = Regression::new(&batches(&scenes, |_| true), settings.penalty)?;
        Ok(Self { scenes, regression, settings, seen_share, trust })
    }

    pub(super) fn round(&mut self) {
        self.regression.step(&batches(&self.scenes, |_| true));
        let weights =
            &self.regression.weights * (WARY_GAIN * (self.gain() / WARY_GAIN).powf(self.trust));
        self.scenes
            .par_iter_mut()
            .for_each(|scene| scene.relabel(&weights, self.settings.balancing, self.trust));
    }

    /// Fits the last labels more closely, as far as masks vouch for them: a close fit to labels from
    /// tags alone would learn their mistakes.
    pub(super) fn finish(&mut self, masks: Masks) -> Result<(), Error> {
        let penalty = self.settings.penalty;
        let penalty = penalty
            * (masks.last_penalty(self.settings) / penalty)
                .powf(self.seen_share.max(1.0 - self.trust));
        // Under the penalty a rare label would learn little, so it weighs more. Its offset makes up for that.
        let boosts = priors(&batches(&self.scenes, |_| true))
            .map(|share| (share + 0.002).powf(-masks.boost() * self.seen_share));
        for image in self.scenes.iter_mut().flat_map(|scene| &mut scene.images) {
            let Batch { weights, targets, shares, .. } = &mut image.batch;
            for (weight, target) in weights.iter_mut().zip(targets.column_iter()) {
                *weight *= target.dot(&boosts);
            }
            *shares += boosts.map(f32::ln);
        }
        normalise(self.scenes.iter_mut().flat_map(|scene| &mut scene.images));
        let batches = batches(&self.scenes, |_| true);
        self.regression = self.regression.continued(&batches, penalty, WITHIN * self.seen_share)?;
        (0..STEPS).for_each(|_| self.regression.step(&batches));
        Ok(())
    }

    /// θ(r), a row for each label.
    pub(super) fn weights(&self) -> DMatrix<f32> {
        &self.regression.weights * self.gain()
    }

    fn gain(&self) -> f32 {
        (self.settings.score_scale / self.regression.spread(&batches(&self.scenes, |_| true)))
            .clamp(1.0, 1e3)
    }

    pub(super) fn log_shares(&self) -> Vec<Vec<f32>> {
        let smooth = |scene: &Scene| {
            normalised(scene.shares().iter().map(|share| share + MIN_SHARE).collect())
        };
        self.scenes.iter().map(|scene| smooth(scene).into_iter().map(f32::ln).collect()).collect()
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

/// Makes the regions' weights sum to one.
fn normalise<'a, 'b: 'a>(images: impl Iterator<Item = &'a mut Image<'b>>) {
    let weights = Vec::from_iter(images.flat_map(|image| &mut image.batch.weights));
    let total: f64 = weights.iter().map(|weight| f64::from(**weight)).sum();
    weights.into_iter().for_each(|weight| *weight /= total as f32);
}

/// Those of the images whose place in their scene is wanted.
fn batches<'a>(scenes: &'a [Scene], wanted: impl Fn(usize) -> bool) -> Vec<&'a Batch<'a>> {
    let images = scenes.iter().flat_map(|scene| scene.images.iter().enumerate());
    images.filter(|&(place, _)| wanted(place)).map(|(_, image)| &image.batch).collect()
}
