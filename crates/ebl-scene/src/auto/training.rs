//! Training the default method.

use std::ops::ControlFlow;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::hyperparameters::Hyperparameters;
use super::scene_classifier::{MIDDLE_WIDTH, SceneClassifier};
use super::self_training::SelfTraining;
use super::span::Span;
use super::stacking::Stacking;
use super::{Auto, Field, log_likelihoods, summary};
use crate::scaler::{Scaler, columns};
use crate::{Error, Example, Knowledge};

const ROUNDS: usize = 20;

pub(crate) fn fit(
    knowledge: &Knowledge,
    scaler: &Scaler,
    examples: &[Example],
    observer: &mut dyn FnMut(&str, usize, usize) -> ControlFlow<()>,
) -> Result<Auto, Error> {
    let mut report =
        |done| observer("training", done, ROUNDS + 3).continue_value().ok_or(Error::Cancelled);
    let mut settings = Hyperparameters::of(examples[0].description.source);
    let designs: Vec<_> =
        examples.par_iter().map(|example| scaler.design(&example.description.features)).collect();
    let span = Span::of(&designs);
    let projected = span.as_ref().map(|span| {
        settings.penalty *= span.compression();
        settings.last_penalty *= span.compression();
        span.project(&designs)
    });
    let mut training =
        SelfTraining::new(knowledge, examples, projected.as_ref().unwrap_or(&designs), settings)?;
    for round in 0..ROUNDS {
        report(round)?;
        training.round();
    }
    report(ROUNDS)?;
    training.finish()?;
    let shares = training.log_shares();

    report(ROUNDS + 1)?;
    let summarise =
        |(example, design): (&Example, _)| summary::of(example.description, design, MIDDLE_WIDTH);
    let summaries: Vec<_> = examples.iter().zip(&designs).map(summarise).collect();
    let scenes: Vec<_> = examples.iter().map(|example| example.scene).collect();
    let (classifier, held_out) =
        SceneClassifier::fit(&summaries, &scenes, knowledge.scenes().len())?;

    report(ROUNDS + 2)?;
    let of_regions = |(scores, example): (&DMatrix<f32>, &Example)| {
        log_likelihoods(knowledge, &shares, scores, &example.description.areas)
    };
    let likelihoods: Vec<_> =
        training.held_out_scores().par_iter().zip(examples).map(of_regions).collect();
    let stacking = Stacking::fit(&scenes, &held_out, &likelihoods);
    report(ROUNDS + 3)?;

    let weights = span.iter().fold(training.weights(), |weights, span| span.restore(weights));
    let appearance = columns(&weights.transpose()).into_iter().map(<[f32]>::to_vec).collect();
    let Hyperparameters { share_weight, edge_weight, .. } = settings;
    let field = Field { share_weight, edge_weight, sweeps: 100, tolerance: 1e-6 };
    Ok(Auto { knowledge: knowledge.clone(), appearance, shares, field, classifier, stacking })
}
