//! Why a recogniser answered as it did.

use std::borrow::Cow;

use ebl_hough::{Explainer, Ink, Point};
use image::GrayImage;
use rayon::prelude::*;

use crate::examples::most_typical;
use crate::frame::{Frame, SIDE, distance};
use crate::prototypes::best_explanation;
use crate::recogniser::Engine;
use crate::{Glyph, Recogniser};

/// Ink is erased in discs of this radius, this far apart, in pixels.
const RADIUS: f32 = 4.0;
const STRIDE: usize = 3;

/// A glyph, read as one class.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The index of the class.
    pub class: usize,
    /// Its probability.
    pub probability: f64,
    /// The strokes of its prototype or of one of its samples, bent onto the ink; none if it has neither.
    pub strokes: Vec<Vec<Point>>,
    /// For each point of each stroke in turn, the ink that it found: about 1, or near 0 if none.
    pub shares: Vec<f32>,
}

/// The answer, the runner-up, and the places that decided between them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The most probable class.
    pub answer: Reading,
    /// The next.
    pub runner_up: Reading,
    /// Places, and by how much the log-odds of the answer against the runner-up fall when the ink
    /// there is erased. Ink with a value below zero speaks for the runner-up.
    pub evidence: Vec<(Point, f32)>,
}

impl Recogniser {
    /// Explains the answer by running the model again with each part of the ink erased.
    /// Takes as long as about a hundred predictions.
    pub fn explain(&self, glyph: &Glyph) -> Explanation {
        let glyph = &self.seen(glyph).certain();
        let prediction = self.predict(std::slice::from_ref(glyph)).remove(0);
        let ranking = prediction.ranking();
        let pair = [ranking[0], ranking[1]];
        let grid = || (1..SIDE).step_by(STRIDE).map(|at| at as f32);
        let places = grid().flat_map(|y| grid().map(move |x| [x, y]));
        let (places, mut copies): (Vec<_>, Vec<_>) = places
            .map(|place| (place, occluded(glyph, place, self.frame)))
            .filter(|(_, copy)| copy != glyph)
            .unzip();
        copies.push(glyph.clone());
        let (log_odds, strokes): (Vec<f32>, _) = match &self.engine {
            Engine::Auto(auto) => {
                let subclasses = auto.best_subclasses(glyph, pair);
                let log_odds =
                    copies.par_iter().map(|copy| auto.log_odds(&self.prototypes, copy, subclasses));
                (
                    log_odds.collect(),
                    subclasses.map(|subclass| auto.prototype_of(subclass, &self.prototypes)),
                )
            }
            Engine::Cascade(cascade) => {
                let subclasses =
                    pair.map(|class| cascade.best_subclass(&self.prototypes, glyph, class));
                let log_odds = copies
                    .par_iter()
                    .map(|copy| cascade.log_odds(&self.prototypes, copy, subclasses));
                (
                    log_odds.collect(),
                    subclasses.map(|subclass| cascade.strokes_of(&self.prototypes, subclass)),
                )
            }
            Engine::Paper(_) => {
                let odds = |probabilities: &[f64]| {
                    (probabilities[pair[0]] / probabilities[pair[1]]).ln() as f32
                };
                (
                    self.answers(&Vec::from_iter(copies.iter().map(Cow::Borrowed)))
                        .iter()
                        .map(|copy| odds(&copy.probabilities))
                        .collect(),
                    [None; 2],
                )
            }
        };
        let ink = Ink::with_elasticity(&glyph.image, &self.prototypes.elasticity);
        let [answer, runner_up] = [0, 1].map(|rank| {
            let (class, all) = (pair[rank], &self.prototypes.classes[pair[rank]]);
            let traced =
                most_typical(self.kept(class)).filter(|_| all.is_empty()).and_then(Glyph::traced);
            let found = best_explanation(
                strokes[rank].or(traced.as_ref()).map_or(&all[..], std::slice::from_ref),
                Explainer::Elastic,
                &ink,
            );
            let (strokes, shares) = found
                .map(|(_, found)| (found.strokes(), found.shares().to_vec()))
                .unwrap_or_default();
            Reading { class, probability: prediction.probabilities[class], strokes, shares }
        });
        let whole = log_odds[places.len()];
        let evidence =
            places.into_iter().zip(log_odds).map(|(place, rest)| (place, whole - rest)).collect();
        Explanation { answer, runner_up, evidence }
    }
}

fn occluded(glyph: &Glyph, place: Point, frame: Frame) -> Glyph {
    let erased = |image: &GrayImage, in_frame: &dyn Fn(Point) -> Point| {
        GrayImage::from_fn(image.width(), image.height(), |x, y| {
            let kept = (0.5 * (distance(in_frame([x as f32, y as f32]), place) - RADIUS) + 0.5)
                .clamp(0.0, 1.0);
            [(kept * f32::from(image[(x, y)][0])) as u8].into()
        })
    };
    let ink = glyph.ink.as_ref().map(|ink| erased(ink, &frame.placing(ink)).into());
    Glyph { image: erased(&glyph.image, &|point| point), ink, ..glyph.clone() }
}
