//! The default method. Its potential is the paper's, with these terms:
//!
//! - θ(r) comes from [`self_training`], on labelled and unlabelled regions alike;
//! - θ(y, r) is the logarithm of the label's share of the scene, times a weight;
//! - neighbours gain by an equal label, less so across a change of colour.
//!
//! The scene is named by [`naming`], from the whole image and from its regions' scores.

mod calibration;
mod naming;
mod recipe;
mod regression;
mod self_training;
mod soft_labels;
mod summary;

use ebl_crf::{Graph, Regions};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scaler::{Scaler, columns};
use crate::{Description, Error, Example, Knowledge, Prediction};
use calibration::Blend;
use naming::Namer;
use recipe::Recipe;
use self_training::SelfTraining;

const ROUNDS: usize = 20;

/// Below this size, no sum of weights times standardised features overflows.
const MAX_WEIGHT: f32 = 1e20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Auto {
    knowledge: Knowledge,
    /// θ(r): a row for each label, which scores a region by ln p(x | r) up to a constant.
    appearance: Vec<Vec<f32>>,
    /// For each scene, the logarithm of each allowed label's share of its area.
    shares: Vec<Vec<f32>>,
    share_weight: f32,
    edge_weight: f32,
    namer: Namer,
    blend: Blend,
}

pub(crate) fn fit(
    knowledge: &Knowledge,
    scaler: &Scaler,
    examples: &[Example],
    observer: &mut dyn FnMut(usize, usize),
) -> Result<Auto, Error> {
    let recipe = Recipe::of(examples[0].description.source);
    let designs: Vec<_> =
        examples.par_iter().map(|example| scaler.design(&example.description.features)).collect();
    let mut training = SelfTraining::new(knowledge, examples, &designs, recipe)?;
    let steps = ROUNDS + 1;
    for round in 0..ROUNDS {
        observer(round, steps);
        training.round();
    }
    observer(ROUNDS, steps);
    training.finish()?;
    let shares = training.log_shares();

    let summaries: Vec<_> = examples
        .iter()
        .zip(&designs)
        .map(|(example, design)| summary::of(example.description, design))
        .collect();
    let scenes: Vec<_> = examples.iter().map(|example| example.scene).collect();
    let (namer, opinions) = Namer::fit(&summaries, &scenes, knowledge.scenes().len())?;
    let fit = |(scores, example): (&DMatrix<f32>, &Example)| {
        fits(knowledge, &shares, scores, &example.description.areas)
    };
    let evidence: Vec<_> = training.held_out_scores().par_iter().zip(examples).map(fit).collect();
    let blend = Blend::fit(&scenes, &opinions, &evidence);
    observer(steps, steps);

    let appearance =
        columns(&training.weights().transpose()).into_iter().map(<[f32]>::to_vec).collect();
    let Recipe { share_weight, edge_weight, .. } = recipe;
    Ok(Auto {
        knowledge: knowledge.clone(),
        appearance,
        shares,
        share_weight,
        edge_weight,
        namer,
        blend,
    })
}

impl Auto {
    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub(crate) fn is_sound(&self, dimension: usize) -> bool {
        let (scenes, labels) = (self.knowledge.scenes().len(), self.knowledge.labels().len());
        let allowed = (0..scenes).map(|scene| self.knowledge.allowed(scene).len());
        self.appearance.len() == labels
            && self.appearance.iter().all(|row| row.len() == dimension + 1 && are_moderate(row))
            && self.shares.iter().map(Vec::len).eq(allowed)
            && self.shares.iter().all(|row| are_moderate(row))
            && are_moderate(&[
                self.share_weight,
                self.edge_weight,
                self.blend.whole,
                self.blend.regions,
            ])
            && self.namer.is_sound(summary::BLOCKS * dimension, scenes)
    }

    pub(crate) fn predict(
        &self,
        scaler: &Scaler,
        description: &Description,
        scene: Option<usize>,
    ) -> Result<Prediction, Error> {
        let design = scaler.design(&description.features);
        let weights = DMatrix::from_row_slice(
            self.appearance.len(),
            design.nrows(),
            &self.appearance.concat(),
        );
        let scores = weights * &design;
        let probabilities = match scene {
            Some(known) => (0..self.shares.len()).map(|scene| f64::from(scene == known)).collect(),
            None => self.blend.probabilities(
                &self.namer.opinion(&summary::of(description, &design)),
                &fits(&self.knowledge, &self.shares, &scores, &description.areas),
            ),
        };
        let scene = largest(&probabilities);
        Ok(Prediction { scene, probabilities, labels: self.label(description, &scores, scene)? })
    }

    /// Each region's most probable label. The field holds just this scene and its labels, and the
    /// regions' scores stand for their features.
    fn label(
        &self,
        description: &Description,
        scores: &DMatrix<f32>,
        scene: usize,
    ) -> Result<Vec<usize>, Error> {
        let allowed = self.knowledge.allowed(scene);
        let knowledge =
            Knowledge::new([("", allowed.iter().map(|&label| &self.knowledge.labels()[label]))])?;
        let identity = DMatrix::identity(allowed.len(), allowed.len());
        let biases: Vec<_> =
            self.shares[scene].iter().map(|share| self.share_weight * share).collect();
        let crf = ebl_crf::Model::with_weights(knowledge, &columns(&identity), &[biases])?;

        let edges =
            description.edges.iter().map(|&(j, k, affinity)| (j, k, self.edge_weight * affinity));
        let graph = Graph::with_affinities(description.count(), edges)?;
        let regions = Regions::with_graph(&columns(&scores.select_rows(allowed)), graph)?;
        Ok(crf.predict(&regions)?.marginals.iter().map(|row| allowed[largest(row)]).collect())
    }
}

/// How well each scene's labels explain the regions: the mean over the area of
/// ln Σᵣ share(y, r) p(x | r), which is the field's log partition function without its edges.
fn fits(
    knowledge: &Knowledge,
    shares: &[Vec<f32>],
    scores: &DMatrix<f32>,
    areas: &[f32],
) -> Vec<f32> {
    let (regions, mut terms) = (columns(scores), Vec::new());
    let mut fit = |allowed: &[usize], shares: &[f32], scores: &[f32]| {
        terms.clear();
        terms.extend(allowed.iter().zip(shares).map(|(&label, share)| scores[label] + share));
        regression::softmax(&mut terms)
    };
    let mean = |(scene, shares): (usize, &Vec<f32>)| {
        regions
            .iter()
            .zip(areas)
            .map(|(scores, area)| area * fit(knowledge.allowed(scene), shares, scores))
            .sum()
    };
    shares.iter().enumerate().map(mean).collect()
}

fn are_moderate(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() < MAX_WEIGHT)
}

/// The index of the first of the largest values.
fn largest(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}
