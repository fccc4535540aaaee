//! Training the default method.

use ebl_hough::{Elasticity, Explainer, Ink};
use ebl_progress::{Observer, Stage};
use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::augmentation::{distort, render};
use super::description::Descriptor;
use super::hard_negatives::hard_negatives;
use super::shortlist::Shortlist;
use super::verifier::Verifier;
use super::{Auto, Cascade, Subclass, gradients};
use crate::plan::Plan;
use crate::prototypes::best_explanation;
use crate::{Class, Error, Glyph, Part, Prototype};

/// Synthetic samples are shared among the subclasses, each of which gets a number within these bounds.
const SYNTHETIC: usize = 7000;
const EACH: [usize; 2] = [50, 1000];
/// A subclass with many samples gets this many for each, and up to [`MAX_SHARE`] times its even share.
const PER_SAMPLE: f32 = 40.0;
const MAX_SHARE: f32 = 2.5;
/// Subclasses share their class's synthetic samples as they do its real ones, with this many added to each.
const PRIOR_SAMPLES: f32 = 5.0;
/// Real ink looks more like any class that has real samples. This is added for a class without.
const NO_SAMPLES_OFFSET: f32 = 0.5;

const CASCADE: Cascade = Cascade {
    min_candidates: 2,
    max_candidates: 6,
    margin: 1.5,
    shortlist_weight: 0.9,
    unverified_score: -1.0,
    // Among many classes. Between two, it is half as much.
    inverse_temperature: 2.8,
};

/// A subclass, and the samples that are written in it.
struct Source<'a> {
    class: usize,
    prototype: Option<(usize, &'a Prototype)>,
    samples: Vec<&'a Glyph>,
}

fn sources((index, class): (usize, &Class)) -> Vec<Source<'_>> {
    let source = |prototype| Source { class: index, prototype, samples: Vec::new() };
    let mut sources: Vec<_> = class.prototypes.iter().enumerate().map(Some).map(source).collect();
    if sources.len() < 2 {
        return vec![Source {
            samples: class.samples.iter().collect(),
            ..sources.pop().unwrap_or(source(None))
        }];
    }
    for sample in &class.samples {
        let ink = Ink::new(&sample.image);
        sources[best_explanation(&class.prototypes, Explainer::Elastic, &ink)
            .map_or(0, |best| best.0)]
        .samples
        .push(sample);
    }
    sources
}

impl Source<'_> {
    /// The number of its synthetic samples, where `even` is an even share of them all.
    fn count(&self, class: &Class, even: usize) -> usize {
        let (real, even) = (self.samples.len() as f32, even as f32);
        let mean = class.samples.len() as f32 / class.prototypes.len().max(1) as f32;
        let share = even * (real + PRIOR_SAMPLES) / (mean + PRIOR_SAMPLES);
        (share.max(PER_SAMPLE * real).min(MAX_SHARE * even) as usize).clamp(EACH[0], EACH[1])
    }

    /// The samples, and about `count` synthetic samples.
    fn examples(&self, plan: &Plan, count: usize, random: &mut impl Rng) -> Vec<Glyph> {
        let real = self.samples.len() as f32;
        // The more samples there are, the fewer are rendered.
        let copies = match self.prototype {
            Some(_) => (count as f32 * 0.8 * real / (real + 6.0)) as usize,
            None => count,
        };
        let mut examples: Vec<_> = self.samples.iter().copied().cloned().collect();
        if plan.uses(Part::DistortedSamples) {
            examples.extend(
                self.samples.iter().cycle().take(copies).map(|sample| distort(sample, random)),
            );
        }
        if let Some((_, prototype)) =
            self.prototype.filter(|_| plan.uses(Part::RenderedSamples) || examples.is_empty())
        {
            let strokes = prototype.points();
            examples.extend((copies..count).map(|_| render(&strokes, random)));
        }
        examples
    }
}

impl Auto {
    pub(crate) fn fit(plan: &Plan, classes: &[Class], observer: Observer) -> Result<Self, Error> {
        let (descriptor, elasticity) = (Descriptor::DEFAULT, Elasticity::default());
        let sources: Vec<_> = classes.par_iter().enumerate().flat_map_iter(sources).collect();
        let (all, even) = (0..sources.len(), (SYNTHETIC / sources.len()).clamp(EACH[0], EACH[1]));
        let augmented = Stage::new(observer, "augmenting the samples", all.len()).map(
            all.clone(),
            |subclass| {
                let (source, mut random) =
                    (&sources[subclass], ChaCha8Rng::seed_from_u64(plan.seed));
                random.set_stream(subclass as u64);
                let examples =
                    source.examples(plan, source.count(&classes[source.class], even), &mut random);
                let plain = examples.iter().flat_map(|example| descriptor.plain(example));
                let gradients = DMatrix::from_iterator(gradients::LENGTH, examples.len(), plain);
                Ok::<_, Error>((examples, gradients))
            },
        );
        let (examples, gradients): (Vec<_>, Vec<_>) = augmented?.into_iter().unzip();
        let owners: Vec<_> = sources.iter().map(|source| source.class).collect();
        let shortlist = Shortlist::fit(&gradients, &owners);
        let negatives = hard_negatives(&shortlist, &gradients, &owners, observer)?;
        drop(gradients);

        let has_samples = classes.iter().any(|class| !class.samples.is_empty());
        let subclasses =
            Stage::new(observer, "learning from explanations", all.len()).map(all, |subclass| {
                let Source { class, prototype, .. } = sources[subclass];
                let (index, prototype) = prototype.filter(|_| plan.uses(Part::Alignment)).unzip();
                let others = negatives[subclass]
                    .iter()
                    .map(|&(other, example)| (&examples[other][example], 1));
                let (glyphs, labels): (Vec<_>, _) =
                    examples[subclass].iter().map(|glyph| (glyph, 0)).chain(others).unzip();
                let describe =
                    |glyph: &&Glyph| descriptor.view(glyph, &elasticity).describe(prototype);
                let verifier = if plan.uses(Part::Verifiers) {
                    let descriptions: Vec<_> = glyphs.par_iter().map(describe).collect();
                    Verifier::fit(&descriptions, labels, plan.uses(Part::Emphasis))?
                } else {
                    Verifier::default()
                };
                let offset = if has_samples && classes[class].samples.is_empty() {
                    NO_SAMPLES_OFFSET
                } else {
                    0.0
                };
                Ok::<_, Error>(Subclass { class, prototype: index, offset, verifier })
            })?;
        let inverse_temperature = CASCADE.inverse_temperature * (1.0 - 1.0 / classes.len() as f32);
        Ok(Self {
            descriptor,
            shortlist,
            subclasses,
            cascade: Cascade { inverse_temperature, ..CASCADE },
        })
    }
}
