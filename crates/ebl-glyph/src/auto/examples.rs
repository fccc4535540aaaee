//! The examples that each subclass is learnt from.

use ebl_hough::{Explainer, Ink};
use nalgebra::DMatrix;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::augmentation::{distort, render};
use super::description::Descriptor;
use super::gradients::LENGTH;
use crate::plan::Plan;
use crate::prototypes::{best_explanation, least_misfit};
use crate::{Class, Glyph, Part, Prototype};

/// Synthetic samples are shared among the subclasses, each of which gets a number within these bounds.
const SYNTHETIC: usize = 7000;
const EACH: [usize; 2] = [50, 1000];
/// Without verifiers they are cheap, and each gets this many.
const IN_SCRIPT: usize = 80;
/// A subclass with many samples gets this many for each, and up to [`MAX_SHARE`] times its even share.
const PER_SAMPLE: f32 = 40.0;
const MAX_SHARE: f32 = 2.5;
/// Samples from an unlabelled set are so many that they need few copies.
const TAKEN_SHARE: f32 = 1.3;
/// Subclasses share their class's synthetic samples as they do its real ones, with this many added to each.
const PRIOR_SAMPLES: f32 = 5.0;
/// Of a class without a prototype, this many samples are looked at for its strokes.
const TRIED: usize = 12;

/// A subclass, and the samples that are written in it.
pub(super) struct SubclassSamples<'a> {
    pub class: usize,
    pub prototype: Option<(usize, &'a Prototype)>,
    pub samples: Vec<&'a Glyph>,
}

pub(super) fn by_subclass((index, class): (usize, &Class)) -> Vec<SubclassSamples<'_>> {
    let source = |prototype| SubclassSamples { class: index, prototype, samples: Vec::new() };
    let mut sources: Vec<_> = class.prototypes.iter().enumerate().map(Some).map(source).collect();
    if sources.len() < 2 {
        return vec![SubclassSamples {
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

impl SubclassSamples<'_> {
    /// The number of its synthetic samples, in a model of so many subclasses.
    pub(super) fn count(
        &self,
        class: &Class,
        subclasses: usize,
        is_script: bool,
        has_taken: bool,
    ) -> usize {
        let even =
            if is_script { IN_SCRIPT } else { (SYNTHETIC / subclasses).clamp(EACH[0], EACH[1]) };
        let (real, even) = (self.samples.len() as f32, even as f32);
        let mean = class.samples.len() as f32 / class.prototypes.len().max(1) as f32;
        let share = even * (real + PRIOR_SAMPLES) / (mean + PRIOR_SAMPLES);
        (share.max(PER_SAMPLE * real).min(if has_taken {
            TAKEN_SHARE * share
        } else {
            MAX_SHARE * even
        }) as usize)
            .clamp(EACH[0], EACH[1])
    }

    /// Strokes to align by in place of a prototype: those of the sample that explains the others best.
    /// They are not rendered, since a trace's faults cost more than its variety gains.
    pub(super) fn traced(&self) -> Option<Prototype> {
        let samples = self.samples.iter().take(TRIED).filter(|_| self.prototype.is_none());
        let inks = Vec::from_iter(samples.clone().map(|sample| Ink::new(&sample.image)));
        // Every third sample may be held out.
        let candidates =
            samples.enumerate().filter(|(index, _)| index % 3 > 0 || self.samples.len() == 1);
        let scored = candidates.filter_map(|(_, sample)| sample.traced()).map(|traced| {
            (inks.iter().filter_map(|ink| least_misfit([&traced], ink)).sum::<f32>(), traced)
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// How many of `count` synthetic samples are distorted copies. The rest are rendered.
    fn copies(&self, count: usize) -> usize {
        let real = self.samples.len() as f32;
        self.prototype.map_or(count, |_| (count as f32 * 0.8 * real / (real + 6.0)) as usize)
    }

    /// The sample that one of the [`examples`](Self::examples) is, or is a copy of.
    pub(super) fn origin(&self, example: usize, count: usize) -> Option<usize> {
        example
            .checked_rem(self.samples.len())
            .filter(|_| example < self.samples.len() + self.copies(count))
    }

    /// The samples, and about `count` synthetic samples.
    pub(super) fn examples(&self, plan: &Plan, count: usize, subclass: usize) -> Vec<Glyph> {
        let (copies, random) = (self.copies(count), &mut ChaCha8Rng::seed_from_u64(plan.seed));
        random.set_stream(subclass as u64);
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

/// A column of plain gradients for each glyph.
pub(super) fn gradients(descriptor: &Descriptor, glyphs: &[Glyph]) -> DMatrix<f32> {
    DMatrix::from_iterator(
        LENGTH,
        glyphs.len(),
        glyphs.iter().flat_map(|glyph| descriptor.plain(glyph)),
    )
}
