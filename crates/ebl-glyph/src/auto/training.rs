//! Training the default method.

use ebl_hough::Ink;
use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::description::{View, plain};
use super::impostors::impostors;
use super::shortlist::Shortlist;
use super::variation::{distort, render};
use super::verifier::Verifier;
use super::{Auto, Part, Way, gradients};
use crate::glyph::best_explanation;
use crate::progress::{Progress, each};
use crate::{Class, Error, Glyph, Prototype, Trainer};

/// Variations are shared among the ways, each of which gets a number within these bounds.
const VARIATIONS: usize = 7000;
const EACH: [usize; 2] = [50, 1000];
/// A way with many samples gets this many for each, and up to [`RICHEST`] times its even share.
const PER_SAMPLE: f32 = 40.0;
const RICHEST: f32 = 2.5;
/// The ways of a class share its variations as they do its samples, with this many added to each.
const PRIOR_SAMPLES: f32 = 5.0;
/// Real ink looks more like any class that has real samples. This is added for a class without.
const ALLOWANCE: f32 = 0.5;
/// Log-odds for each unit of score among many classes. Between two, it is half as much.
const SHARPNESS: f32 = 2.8;

/// A way of writing, and the samples that are written in it.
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
        sources[best_explanation(&class.prototypes, &ink).map_or(0, |best| best.0)]
            .samples
            .push(sample);
    }
    sources
}

impl Source<'_> {
    /// The number of its variations, where `even` is an even share of them all.
    fn count(&self, class: &Class, even: usize) -> usize {
        let (real, even) = (self.samples.len() as f32, even as f32);
        let mean = class.samples.len() as f32 / class.prototypes.len().max(1) as f32;
        let share = even * (real + PRIOR_SAMPLES) / (mean + PRIOR_SAMPLES);
        (share.max(PER_SAMPLE * real).min(RICHEST * even) as usize).clamp(EACH[0], EACH[1])
    }

    /// The samples, and about `count` variations.
    fn examples(&self, trainer: &Trainer, count: usize, random: &mut impl Rng) -> Vec<Glyph> {
        let real = self.samples.len() as f32;
        // The more samples there are, the less is left to the imagination.
        let copies = match self.prototype {
            Some(_) => (count as f32 * 0.8 * real / (real + 6.0)) as usize,
            None => count,
        };
        let mut examples: Vec<_> = self.samples.iter().copied().cloned().collect();
        if trainer.uses(Part::DistortedSamples) {
            examples.extend(
                self.samples.iter().cycle().take(copies).map(|sample| distort(sample, random)),
            );
        }
        if let Some((_, prototype)) =
            self.prototype.filter(|_| trainer.uses(Part::RenderedSamples) || examples.is_empty())
        {
            let strokes = prototype.points();
            examples.extend((copies..count).map(|_| render(&strokes, random)));
        }
        examples
    }
}

impl Auto {
    pub(crate) fn fit(
        trainer: &Trainer,
        classes: &[Class],
        progress: Progress,
    ) -> Result<Self, Error> {
        let sources: Vec<_> = classes.par_iter().enumerate().flat_map_iter(sources).collect();
        let even = (VARIATIONS / sources.len()).clamp(EACH[0], EACH[1]);
        let (examples, gradients): (Vec<_>, Vec<_>) =
            each("imagining samples", sources.len(), progress, |way| {
                let mut random = ChaCha8Rng::seed_from_u64(trainer.seed);
                random.set_stream(way as u64);
                let count = sources[way].count(&classes[sources[way].class], even);
                let examples = sources[way].examples(trainer, count, &mut random);
                let gradients = DMatrix::from_iterator(
                    gradients::LENGTH,
                    examples.len(),
                    examples.iter().flat_map(plain),
                );
                (examples, gradients)
            })
            .into_iter()
            .unzip();
        let owners: Vec<_> = sources.iter().map(|source| source.class).collect();
        let shortlist = Shortlist::fit(&gradients, &owners);
        let impostors = impostors(&shortlist, &gradients, &owners);
        drop(gradients);

        let has_samples = classes.iter().any(|class| !class.samples.is_empty());
        let ways = each("learning from explanations", sources.len(), progress, |way| {
            let Source { class, prototype, .. } = sources[way];
            let prototype = prototype.filter(|_| trainer.uses(Part::Alignment));
            let others =
                impostors[way].iter().map(|&(other, example)| (&examples[other][example], 1));
            let (glyphs, labels): (Vec<_>, _) =
                examples[way].iter().map(|glyph| (glyph, 0)).chain(others).unzip();
            let describe =
                |glyph: &&Glyph| View::new(glyph).describe(prototype.map(|found| found.1));
            let verifier = if trainer.uses(Part::Verifiers) {
                Verifier::fit(
                    &glyphs.par_iter().map(describe).collect::<Vec<_>>(),
                    labels,
                    trainer.uses(Part::Emphasis),
                )?
            } else {
                Verifier::default()
            };
            let allowance =
                if has_samples && classes[class].samples.is_empty() { ALLOWANCE } else { 0.0 };
            Ok(Way { class, prototype: prototype.map(|found| found.0), allowance, verifier })
        });
        let ways = ways.into_iter().collect::<Result<_, Error>>()?;
        Ok(Self { ways, shortlist, sharpness: SHARPNESS * (1.0 - 1.0 / classes.len() as f32) })
    }
}
