//! The default method, in three stages:
//!
//! 1. [`features`]: a network's embedding of the glyph, and the directions of its edges;
//! 2. [`discriminant`]: a linear classifier gives its distance from each way of writing each class;
//! 3. [`Auto::explained`]: where the best classes are close, each one's prototype explains the ink, and the best
//!    explanation gains.
//!
//! [`learning`] only adds to [`sums`], whether it trains, updates or follows [`self_training`].

mod discriminant;
mod familiarity;
mod features;
mod learning;
mod metric;
mod neighbours;
mod saved;
mod self_training;
mod settings;
mod sums;

use std::borrow::Borrow;

use ebl_embedding::Network;
use ebl_kernel::numeric::softmax;
use nalgebra::DMatrix;
use rayon::prelude::*;

use self::discriminant::Discriminant;
use self::familiarity::{Familiarity, Sample};
use self::features::Features;
use self::settings::Settings;
use self::sums::{Scatter, Subclass};
use crate::edges::{Descriptor, View};
use crate::plan::Plan;
use crate::prediction::Answer;
use crate::prototypes::Prototypes;
use crate::renaming::Regrouping;
use crate::scores::best;
use crate::{Glyph, Part, Prototype};

pub(crate) use self::learning::Lesson;
pub(crate) use self::self_training::MAX_UNLABELLED;
pub(crate) use self::sums::Mean;

/// Glyphs that one thread takes at a time.
pub(crate) const BATCH: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Auto {
    features: Features,
    subclasses: Vec<Subclass>,
    scatter: Scatter,
    /// Each class's.
    samples: Vec<Vec<Sample>>,
    discriminant: Discriminant,
    settings: Settings,
    familiarity: Familiarity,
}

impl Auto {
    /// One that is yet to be [taught](Self::taught).
    pub(crate) fn new(plan: &Plan) -> Self {
        let weights = [Part::Embedding, Part::Gradients].map(|part| f32::from(plan.uses(part)));
        let features = Features::new(Network::shipped(), Descriptor::DEFAULT, weights);
        Self {
            scatter: Scatter(DMatrix::zeros(features.dimension(), features.dimension())),
            features,
            subclasses: Vec::new(),
            samples: Vec::new(),
            discriminant: Discriminant::with_factor(Vec::new(), 0.0, &[]),
            settings: Settings::DEFAULT,
            familiarity: Familiarity::default(),
        }
    }

    pub(crate) fn choices(&self) -> String {
        format!(
            "{} ways of writing",
            self.subclasses.iter().filter(|subclass| subclass.class.is_some()).count()
        )
    }

    pub(crate) fn prototype_of<'a>(
        &self,
        subclass: usize,
        prototypes: &'a Prototypes,
    ) -> Option<&'a Prototype> {
        let Subclass { class, prototype, .. } = self.subclasses[subclass];
        Some(&prototypes.classes[class?][prototype?])
    }

    fn view(&self, glyph: &Glyph, prototypes: &Prototypes) -> View {
        self.features.descriptor.view(glyph, &prototypes.elasticity)
    }

    /// A glyph's edges, moved to where a prototype explains them.
    fn aligned(&self, view: &View, prototype: Option<&Prototype>) -> Vec<f32> {
        view.through(prototype).detail(self.settings.turning)
    }

    /// From 0 to 1, how well the means are known. That of a single sample is half noise.
    fn trust(&self) -> f32 {
        let own = || self.subclasses.iter().filter(|subclass| subclass.class.is_some());
        let trust = |Subclass { prototype, features, .. }: &Subclass| {
            prototype.map_or(features.weight / (features.weight + 1.0), |_| 1.0)
        };
        own().map(trust).sum::<f32>() / own().count() as f32
    }

    /// For each of a batch of features, each subclass's log-odds up to a constant.
    fn logits(&self, vectors: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let (Settings { sharpness, allowance, prior, .. }, mut totals) =
            (self.settings, vec![0.0; self.samples.len()]);
        self.subclasses.iter().for_each(|subclass| {
            subclass.class.iter().for_each(|&class| totals[class] += subclass.features.weight)
        });
        let bias = |class: usize, weight: f32| {
            prior * (weight / totals[class]).ln()
                + allowance / (1.0 + 0.3 * self.samples[class].len() as f32)
        };
        let biases = Vec::from_iter(self.subclasses.iter().map(|subclass| {
            subclass.class.map_or(0.0, |class| bias(class, subclass.features.weight))
        }));
        let slope = self.trust() * sharpness;
        let logits = |distances: Vec<f32>| {
            distances
                .into_iter()
                .zip(&biases)
                .map(|(distance, bias)| bias - slope * distance.ln())
                .collect()
        };
        self.discriminant.distances(&self.whitened(vectors)).into_iter().map(logits).collect()
    }

    /// Shifts the log-odds among some candidates toward those whose prototypes explain the glyph best. Without a
    /// prototype the edges are compared where they are, unless there is only one sample to compare them with.
    fn explained(
        &self,
        logits: &mut [f32],
        candidates: &[usize],
        glyph: &Glyph,
        prototypes: &Prototypes,
    ) {
        let compared =
            candidates.iter().filter(|&&subclass| self.subclasses[subclass].template.weight > 1.0);
        let compared = Vec::from_iter(
            compared.map(|&subclass| (subclass, self.prototype_of(subclass, prototypes))),
        );
        if compared.iter().all(|(subclass, _)| {
            self.subclasses[*subclass].class == self.subclasses[compared[0].0].class
        }) {
            return;
        }
        let view = self.view(glyph, prototypes);
        let misfit = |&(subclass, prototype): &(usize, Option<&Prototype>)| {
            self.subclasses[subclass]
                .rounded()
                .distance(&self.aligned(&view, prototype))
                .max(1e-4)
                .ln()
        };
        let misfits = Vec::from_iter(compared.iter().map(misfit));
        let Settings { explanation, strokes, .. } = self.settings;
        let fewest = compared
            .iter()
            .filter_map(|candidate| Some(candidate.1?.strokes().len() as f32))
            .fold(strokes, f32::min);
        let weight = explanation * (fewest + 2.0) / (strokes + 2.0);
        let mean = misfits.iter().sum::<f32>() / misfits.len() as f32;
        for ((subclass, _), misfit) in compared.iter().zip(misfits) {
            logits[*subclass] -= weight * (misfit - mean);
        }
    }

    /// The subclasses of classes whose log-odds are near the best.
    fn close(&self, logits: &[f32]) -> Vec<usize> {
        let mut close = best(logits, self.settings.candidates, |subclass| {
            self.subclasses[subclass].class.is_some()
        });
        let least = logits[close[0]] - self.settings.margin;
        close.retain(|&subclass| logits[subclass] >= least);
        close
    }

    fn answer(&self, features: &[f32], logits: &[f32]) -> Answer {
        let (mut probabilities, mut no_glyph) = (vec![f64::MIN; self.samples.len()], f32::MIN);
        for (subclass, &logit) in self.subclasses.iter().zip(logits) {
            match subclass.class {
                Some(class) => probabilities[class] = probabilities[class].max(logit.into()),
                None => no_glyph = no_glyph.max(logit),
            }
        }
        softmax(&mut probabilities, f64::exp);
        let nearest = self.close(logits)[0];
        let (likeness, lead) = (
            familiarity::likeness(features, &self.subclasses[nearest]),
            logits[nearest] - no_glyph,
        );
        let Familiarity { outlier, foreign, odds } = self.familiarity;
        Answer {
            probabilities,
            known: Some((odds * (likeness - outlier)).min(lead)),
            is_foreign: likeness < foreign || lead < 0.0,
        }
    }

    pub(crate) fn answers(
        &self,
        prototypes: &Prototypes,
        glyphs: &[impl Borrow<Glyph> + Sync],
    ) -> Vec<Answer> {
        let batch = |glyphs: &[_]| {
            let vectors = self.features.of(glyphs);
            let answer = |((mut logits, features), glyph): ((Vec<f32>, &Vec<f32>), &_)| {
                let close = self.close(&logits);
                let glyph = Borrow::<Glyph>::borrow(glyph);
                self.explained(&mut logits, &close, glyph, prototypes);
                let mut answer = self.answer(features, &logits);
                // A lump of ink is a little like any round glyph, so it has to pass the stricter test.
                answer.is_foreign |=
                    answer.known.is_some_and(|odds| odds < 0.0) && glyph.is_solid();
                answer
            };
            Vec::from_iter(self.logits(&vectors).into_iter().zip(&vectors).zip(glyphs).map(answer))
        };
        glyphs.par_chunks(BATCH).flat_map_iter(batch).collect()
    }

    pub(crate) fn features(&self, glyphs: &[Glyph]) -> Vec<Vec<f32>> {
        self.features.of(glyphs)
    }

    pub(crate) fn dimension(&self) -> usize {
        self.features.dimension()
    }

    pub(crate) fn whitened(&self, vectors: &[impl AsRef<[f32]>]) -> Vec<Vec<f32>> {
        vectors.chunks(BATCH).flat_map(|batch| self.discriminant.whitened(batch)).collect()
    }

    /// For each whitened vector, its cosine to each class, and last to the nearest mark that is no glyph.
    pub(crate) fn cosines(&self, whitened: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let by_class = |distances: Vec<f32>| {
            let mut cosines = vec![-1.0_f32; self.samples.len() + 1];
            for (subclass, distance) in self.subclasses.iter().zip(distances) {
                let own = &mut cosines[subclass.class.unwrap_or(self.samples.len())];
                *own = own.max(1.0 - distance);
            }
            cosines
        };
        self.discriminant.distances(whitened).into_iter().map(by_class).collect()
    }

    /// With its classes moved. `offsets` has, for each, the number of prototypes that now stand before its own.
    pub(crate) fn regroup(&mut self, regrouping: &Regrouping, offsets: &[usize]) {
        for subclass in &mut self.subclasses {
            let Some(old) = subclass.class else { continue };
            subclass.class = regrouping.places[old];
            subclass.prototype =
                subclass.class.and(subclass.prototype).map(|own| offsets[old] + own);
        }
        regrouping.gather(&mut self.samples);
    }

    /// The subclass of each of two classes that a glyph lies nearest to.
    pub(crate) fn best_subclasses(&self, glyph: &Glyph, classes: [usize; 2]) -> [usize; 2] {
        let logits = self.logits(&self.features.of(&[glyph])).concat();
        classes.map(|class| {
            best(&logits, 1, |subclass| self.subclasses[subclass].class == Some(class))[0]
        })
    }

    /// The log-odds of one subclass against another, with both explained.
    pub(crate) fn log_odds(&self, prototypes: &Prototypes, glyph: &Glyph, pair: [usize; 2]) -> f32 {
        let mut logits = self.logits(&self.features.of(&[glyph])).concat();
        self.explained(&mut logits, &pair, glyph, prototypes);
        logits[pair[0]] - logits[pair[1]]
    }
}
