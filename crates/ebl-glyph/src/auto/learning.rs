//! Training and updating, which are the same: examples are made of each prototype and sample, and added to the sums.

use ebl_progress::{Observer, Stage};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Auto;
use super::discriminant::Discriminant;
use super::familiarity::{Familiarity, Sample, likeness};
use super::sums::{Mean, Subclass};
use crate::plan::Plan;
use crate::prototypes::Prototypes;
use crate::synthesis::{distort, fingerprint, render};
use crate::{Error, Glyph, Part, Prototype};

/// The prototypes share so many renderings, and each gets a number within these bounds.
const RENDERINGS: usize = 9600;
const EACH: [usize; 2] = [36, 96];
/// A prototype's renderings weigh as much as this many samples.
const PROTOTYPE_WEIGHT: f32 = 3.0;
/// Without a prototype, a class's nth sample gets this many distorted copies over n, and at most half as many.
const COPIES: usize = 30;
/// A template learns from one in so many examples, and from a class's first so many samples.
const THINNING: usize = 2;
const TEMPLATE_SAMPLES: usize = 40;
/// Lessons whose examples are held at a time.
const HELD: usize = 48;

/// One thing to learn.
#[derive(Clone, Copy)]
pub(crate) enum Lesson<'a> {
    /// A class, the index of its placed prototype, and that as it was drawn.
    Prototype(usize, usize, &'a Prototype),
    Sample(usize, &'a Glyph),
    /// A glyph that the model itself has labelled.
    Taken(usize, &'a Glyph),
    Outlier(&'a Glyph),
}

impl Lesson<'_> {
    pub(crate) fn fingerprint(self) -> u64 {
        match self {
            Self::Prototype(.., drawn) => fingerprint(
                drawn.strokes().iter().flatten().flatten().flat_map(|at| at.to_le_bytes()),
            ),
            Self::Sample(_, glyph) | Self::Taken(_, glyph) | Self::Outlier(glyph) => {
                fingerprint(glyph.image.iter().copied())
            }
        }
    }

    /// A sample comes first, as it is. `rank` counts those of its class before it.
    fn examples(
        self,
        rank: usize,
        renderings: usize,
        prototypes: &Prototypes,
        plan: &Plan,
    ) -> Vec<Glyph> {
        let random = &mut ChaCha8Rng::seed_from_u64(plan.seed);
        random.set_stream(self.fingerprint());
        match self {
            Self::Prototype(.., drawn) => (0..renderings).map(|_| render(drawn, random)).collect(),
            // The renderings already show how its class varies.
            Self::Sample(class, glyph) | Self::Taken(class, glyph)
                if !prototypes.classes[class].is_empty() =>
            {
                vec![glyph.clone()]
            }
            Self::Sample(_, glyph) | Self::Taken(_, glyph) | Self::Outlier(glyph) => {
                let copies =
                    if plan.uses(Part::DistortedSamples) { COPIES / (rank + 1).max(2) } else { 0 };
                [glyph.clone()]
                    .into_iter()
                    .chain((0..copies).map(|_| distort(glyph, random)))
                    .collect()
            }
        }
    }
}

impl Auto {
    /// Whether it has learnt this glyph as a sample of this class.
    pub(crate) fn has_learnt(&self, class: usize, glyph: &Glyph) -> bool {
        let fingerprint = Lesson::Sample(class, glyph).fingerprint();
        self.samples
            .get(class)
            .is_some_and(|samples| samples.iter().any(|sample| sample.fingerprint == fingerprint))
    }

    /// The prototypes must come before the samples of their classes.
    pub(crate) fn taught(
        mut self,
        lessons: &[Lesson],
        prototypes: &Prototypes,
        plan: &Plan,
        observer: Observer,
    ) -> Result<Self, Error> {
        self.samples.resize(prototypes.classes.len(), Vec::new());
        let mut counts = Vec::from_iter(self.samples.iter().map(Vec::len));
        let rank = |lesson: &Lesson| match *lesson {
            Lesson::Sample(class, _) | Lesson::Taken(class, _) => {
                counts[class] += 1;
                counts[class] - 1
            }
            _ => 0,
        };
        let (ranks, stage) = (
            Vec::from_iter(lessons.iter().map(rank)),
            Stage::new(observer, "learning", lessons.len()),
        );
        let renderings = (RENDERINGS
            / prototypes.classes.iter().map(Vec::len).sum::<usize>().max(1))
        .clamp(EACH[0], EACH[1]);
        stage.advance(0)?;
        for (lessons, ranks) in lessons.chunks(HELD).zip(ranks.chunks(HELD)) {
            let examples: Vec<_> = lessons
                .par_iter()
                .zip(ranks)
                .map(|(lesson, &rank)| lesson.examples(rank, renderings, prototypes, plan))
                .collect();
            let mut vectors =
                self.features.of(&Vec::from_iter(examples.iter().flatten())).into_iter();
            let (mut deviations, mut owners) = (Vec::new(), Vec::new());
            for (&lesson, examples) in lessons.iter().zip(&examples) {
                let vectors = Vec::from_iter(vectors.by_ref().take(examples.len()));
                let (subclass, weight) = self.admit(lesson, &vectors[0]);
                let own = self.subclasses[subclass].features.absorb(&vectors, weight);
                deviations
                    .extend(own.into_iter().filter(|_| !matches!(lesson, Lesson::Outlier(_))));
                owners.push((subclass, weight));
            }
            self.scatter.add(&deviations);
            let template = |((&(subclass, weight), examples), &rank): (
                (&(usize, f32), &Vec<Glyph>),
                &usize,
            )| {
                let prototype = self.prototype_of(subclass, prototypes);
                // With nothing to align them, distorted copies would only blur it.
                let step = prototype.map_or(examples.len(), |_| THINNING);
                let details = examples
                    .iter()
                    .step_by(step)
                    .map(|glyph| self.aligned(&self.view(glyph, prototypes), prototype));
                (plan.uses(Part::Explanation) && rank < TEMPLATE_SAMPLES)
                    .then(|| (subclass, Mean::of(&Vec::from_iter(details), weight)))
            };
            let templates: Vec<_> =
                owners.par_iter().zip(&examples).zip(ranks).filter_map(template).collect();
            templates
                .iter()
                .for_each(|(subclass, template)| self.subclasses[*subclass].template.add(template));
            stage.advance(lessons.len())?;
        }
        // As the file holds them, so that a loaded model answers alike.
        self.subclasses
            .iter_mut()
            .for_each(|subclass| subclass.template.values = subclass.rounded().values());
        let discriminant = Discriminant::fit(&self.scatter, self.settings, &self.subclasses);
        Ok(Self { discriminant, familiarity: Familiarity::of(&self.samples), ..self })
    }

    /// With each of some glyphs as a way of its own to write its class, so that it is read as that whatever its class's mean says.
    pub(crate) fn holding(mut self, glyphs: &[(usize, &Glyph)]) -> Self {
        for (&(class, _), values) in
            glyphs.iter().zip(self.features.of(&Vec::from_iter(glyphs.iter().map(|glyph| glyph.1))))
        {
            let features = Mean { weight: 1.0, values };
            // The later of two corrections stands.
            let is_spare = |own: &Subclass| {
                self.subclasses.iter().filter(|other| other.class == own.class).count() > 1
            };
            match self.subclasses.iter().position(|own| {
                own.features == features && own.prototype.is_none() && is_spare(own)
            }) {
                Some(earlier) => self.subclasses[earlier].class = Some(class),
                None => self.subclasses.push(Subclass {
                    class: Some(class),
                    features,
                    ..Subclass::default()
                }),
            }
        }
        Self {
            discriminant: Discriminant::with_factor(
                self.discriminant.factor,
                self.settings.centring,
                &self.subclasses,
            ),
            ..self
        }
    }

    /// The subclass that a lesson belongs to, and its weight there.
    fn admit(&mut self, lesson: Lesson, features: &[f32]) -> (usize, f32) {
        let (class, prototype, weight) = match lesson {
            Lesson::Prototype(class, index, _) => (Some(class), Some(index), PROTOTYPE_WEIGHT),
            Lesson::Outlier(_) => (None, None, 1.0),
            Lesson::Sample(class, _) | Lesson::Taken(class, _) => {
                let own = self
                    .subclasses
                    .iter()
                    .enumerate()
                    .filter(|subclass| subclass.1.class == Some(class));
                let nearest = own
                    .map(|(index, subclass)| (index, likeness(features, subclass)))
                    .max_by(|a, b| a.1.total_cmp(&b.1));
                // A glyph that the model picked itself says nothing of how far real ones stray.
                let likeness = nearest
                    .filter(|_| matches!(lesson, Lesson::Sample(..)))
                    .map_or(0.0, |nearest| nearest.1);
                self.samples[class].push(Sample { fingerprint: lesson.fingerprint(), likeness });
                if let Some((subclass, _)) = nearest {
                    return (subclass, 1.0);
                }
                (Some(class), None, 1.0)
            }
        };
        self.subclasses.push(Subclass { class, prototype, ..Subclass::default() });
        (self.subclasses.len() - 1, weight)
    }
}
