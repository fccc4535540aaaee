//! Training the default method.

use ebl_progress::Observer;
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::expansion::Expansion;
use super::field::{Field, JUDGES, Unaries};
use super::hyperparameters::{Hyperparameters, Masks};
use super::scene_classifier::{MIDDLE_WIDTH, SceneClassifier};
use super::self_training::SelfTraining;
use super::span::Span;
use super::stacking::Stacking;
use super::{Auto, log_likelihoods, summary};
use crate::scaler::{Scaler, columns};
use crate::{Error, Example, FeatureKind, Knowledge};

const ROUNDS: usize = 20;

pub(crate) fn fit(
    knowledge: &Knowledge,
    scaler: &Scaler,
    examples: &[Example],
    observer: Observer,
) -> Result<Auto, Error> {
    let report =
        |done| observer("training", done, ROUNDS + 3).continue_value().ok_or(Error::Cancelled);
    let source = examples[0].description.source;
    let mut settings = Hyperparameters::of(source);
    let mut designs: Vec<_> =
        examples.par_iter().map(|example| scaler.design(&example.description.features)).collect();
    let summarise =
        |(example, design): (&Example, _)| summary::of(example.description, design, MIDDLE_WIDTH);
    // With one scene there is nothing to name.
    let named = if knowledge.scenes().len() > 1 { examples } else { &examples[..1] };
    let summaries: Vec<_> = named.par_iter().zip(&designs).map(summarise).collect();
    let descriptions = Vec::from_iter(examples.iter().map(|example| example.description));
    // Without a mask, a more supple score would only confirm its own first guesses.
    let has_masks = examples.iter().any(Example::has_labels);
    let expansion = (source == FeatureKind::Photo && has_masks)
        .then(|| Expansion::fit(&descriptions, &designs))
        .flatten();
    if let Some((expansion, whitening)) = &expansion {
        // The penalty is stated for each plain feature.
        let growth = (scaler.dimension() + expansion.len()) as f32 / scaler.dimension() as f32;
        (settings.penalty, settings.last_penalty) =
            (settings.penalty / growth, settings.last_penalty / growth);
        designs.par_iter_mut().zip(descriptions).for_each(|(design, description)| {
            *design = expansion.expanded(description, design, Some(whitening))
        });
    }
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
    let masks = Masks::of(knowledge, examples);
    training.finish(masks)?;
    let shares = training.log_shares();

    report(ROUNDS + 1)?;
    let scenes: Vec<_> = named.iter().map(|example| example.scene).collect();
    let (classifier, held_out) =
        SceneClassifier::fit(&summaries, &scenes, knowledge.scenes().len())?;

    report(ROUNDS + 2)?;
    let of_regions = |(scores, example): (&DMatrix<f32>, &Example)| {
        log_likelihoods(knowledge, &shares, scores, &example.description.areas)
    };
    let scores = training.held_out_scores();
    let likelihoods: Vec<_> = scores.par_iter().zip(named).map(of_regions).collect();
    let stacking = Stacking::fit(&scenes, &held_out, &likelihoods);
    let known = Vec::from_iter(examples.iter().map(|example| example.allowed_labels(knowledge)));
    let judge = |index: usize| {
        let Example { description, scene, .. } = examples[index];
        let can_judge = known[index].iter().any(Option::is_some) && !description.edges.is_empty();
        can_judge.then(|| {
            (
                Unaries {
                    description,
                    scores: &scores[index],
                    allowed: knowledge.allowed(scene),
                    log_shares: &shares[scene],
                },
                &known[index][..],
            )
        })
    };
    let judges = Vec::from_iter((0..examples.len()).filter_map(judge));
    let step = judges.len().div_ceil(JUDGES).max(1);
    let judges = Vec::from_iter(judges.into_iter().step_by(step));
    let field = Field::new(masks.share_weight(settings), settings.edge_weight).chosen(
        &judges,
        masks.recall_weight(settings),
        if source == FeatureKind::Patches { 2.0 } else { 1.0 },
    )?;
    report(ROUNDS + 3)?;

    let mut weights = span.iter().fold(training.weights(), |weights, span| span.restore(weights));
    let expansion = expansion.map(|(expansion, whitening)| {
        let plain = weights.columns(0, expansion.len()) * whitening;
        weights.columns_mut(0, expansion.len()).copy_from(&plain);
        expansion
    });
    let appearance = columns(&weights.transpose()).into_iter().map(<[f32]>::to_vec).collect();
    Ok(Auto {
        knowledge: knowledge.clone(),
        expansion,
        appearance,
        shares,
        field,
        classifier,
        stacking,
    })
}
