//! Training the default method.

use ebl_hough::{Elasticity, Prototype};
use ebl_progress::{Observer, Stage};
use rayon::prelude::*;

use super::description::Descriptor;
use super::examples::{SubclassSamples, by_subclass, gradients};
use super::hard_negatives::hard_negatives;
use super::shortlist::Moments;
use super::template::{Matching, Template};
use super::verifier::Verifier;
use super::{Auto, Cascade, Familiarity, Memory, Subclass};
use crate::plan::Plan;
use crate::prototypes::Prototypes;
use crate::{Class, Error, Glyph, Part};

/// Subclasses hold samples out, to set the threshold for outliers, until there are this many.
const HELD_OUT: usize = 30;
/// Real ink looks more like a class that has more real samples. A class makes up for that by an
/// offset, which is a half between none and this many.
const HALF_REAL: f32 = 5.0;

const CASCADE: Cascade = Cascade {
    min_candidates: 2,
    max_candidates: 6,
    margin: 1.5,
    shortlist_weight: 0.9,
    unverified_score: -1.0,
    // Among many classes. Between two, it is half as much.
    inverse_temperature: 2.3,
};

/// With more subclasses than this, and fewer samples each than the next, a model is one of a whole script.
const SCRIPT: usize = 150;
const SCRIPT_SAMPLES: usize = 5;
/// The examples that the shortlist's scatter is then taken from.
const SCATTERED: usize = 20_000;
/// A rough model has one in this many of the usual examples.
const ROUGH: usize = 3;
/// A template is the mean of about this many examples.
const AVERAGED: usize = 40;

/// Templates beside verifiers, and without them.
const WITH_VERIFIERS: Matching = Matching { turning: 0.3, weight: 7.0, usual: 0.27 };
const WITHOUT_VERIFIERS: Matching = Matching { weight: 15.0, usual: 0.2, ..WITH_VERIFIERS };

impl Cascade {
    pub(super) fn among(classes: usize, is_script: bool) -> Self {
        match is_script {
            true => Self {
                min_candidates: 3,
                max_candidates: 14,
                margin: 0.9,
                unverified_score: -3.0,
                inverse_temperature: 3.1,
                ..CASCADE
            },
            false => Self {
                inverse_temperature: CASCADE.inverse_temperature * (1.0 - 1.0 / classes as f32),
                // Many classes that are no candidates would otherwise add up to much of the probability.
                unverified_score: CASCADE.unverified_score - (classes as f32 / 25.0).ln().max(0.0),
                ..CASCADE
            },
        }
    }
}

pub(super) fn template(
    descriptor: &Descriptor,
    elasticity: &Elasticity,
    matching: Matching,
    prototype: Option<&Prototype>,
    examples: &[&Glyph],
) -> Template {
    // The golden ratio spreads the choice over the examples, and over the samples that they take turns to copy.
    let chosen = (0..AVERAGED.min(examples.len())).map(|index| {
        examples[((0.618_034 * index as f32).fract() * examples.len() as f32) as usize]
    });
    Template::of(chosen.map(|glyph| {
        descriptor.view(glyph, elasticity).through(prototype).detail(matching.turning)
    }))
}

/// What is added to the scores of a class, given the number of samples of each.
pub(super) fn offset(class: usize, counts: &[u32]) -> f32 {
    let realness = |count: u32| count as f32 / (count as f32 + HALF_REAL);
    realness(counts.iter().copied().fold(0, u32::max)) - realness(counts[class])
}

/// The samples that each subclass holds out: every third, from many subclasses, if something is left to learn from.
fn held_out(sources: &[SubclassSamples], wanted: usize) -> Vec<Vec<usize>> {
    let (mut total, each) = (0, (2 * wanted).div_ceil(sources.len()).clamp(2, 10));
    let held = |source: &SubclassSamples| {
        let can_spare = source.samples.len() > 1 || source.prototype.is_some();
        let held =
            (0..source.samples.len()).step_by(3).take(each).filter(|_| can_spare && total < wanted);
        let held = Vec::from_iter(held);
        total += held.len();
        held
    };
    sources.iter().map(held).collect()
}

impl Auto {
    /// Learns the classes, and the samples that each has `taken` from an unlabelled set. A rough model takes a
    /// third of the time.
    pub(crate) fn fit(
        plan: &Plan,
        classes: &[Class],
        taken: &[Vec<Glyph>],
        is_rough: bool,
        observer: Observer,
    ) -> Result<Self, Error> {
        let samples: usize = classes.iter().map(|class| class.samples.len()).sum();
        // Taken samples are the surer ones, so they cannot set the threshold for outliers.
        let has_taken = taken.iter().any(|own| !own.is_empty());
        // The labelled samples come last, so that the memory keeps them.
        let joined = |(index, class): (usize, &Class)| {
            let samples =
                taken.get(index).into_iter().flatten().chain(&class.samples).cloned().collect();
            Class { samples, ..class.clone() }
        };
        let classes = &Vec::from_iter(classes.iter().enumerate().map(joined));
        let (descriptor, elasticity) = (Descriptor::DEFAULT, Elasticity::default());
        let sources: Vec<_> = classes.par_iter().enumerate().flat_map_iter(by_subclass).collect();
        let is_script = sources.len() > SCRIPT && samples < SCRIPT_SAMPLES * sources.len();
        let has_verifiers = plan.uses(Part::Verifiers) && !is_script;
        let matching = plan.uses(Part::Verifiers).then_some(if is_script {
            WITHOUT_VERIFIERS
        } else {
            WITH_VERIFIERS
        });
        let (all, held) = (
            0..sources.len(),
            held_out(
                &sources,
                if is_rough || has_taken || !plan.left_out.is_empty() { 0 } else { HELD_OUT },
            ),
        );
        let count = |subclass: usize| {
            sources[subclass].count(
                &classes[sources[subclass].class],
                sources.len(),
                is_script,
                has_taken,
            ) / if is_rough { ROUGH } else { 1 }
        };
        let is_held = |subclass: usize, example: usize| {
            sources[subclass]
                .origin(example, count(subclass))
                .is_some_and(|sample| held[subclass].contains(&sample))
        };
        let prototypes = Prototypes {
            classes: classes.iter().map(|class| class.prototypes.clone()).collect(),
            elasticity,
        };
        let counts = Vec::from_iter(classes.iter().map(|class| class.samples.len() as u32));
        let untaught = |source: &SubclassSamples| {
            let aligned = plan.uses(Part::Alignment).then_some(source);
            let prototype = aligned.and_then(|source| Some(source.prototype?.0));
            Subclass {
                offset: offset(source.class, &counts),
                ..Subclass::new(source.class, prototype, aligned.and_then(SubclassSamples::traced))
            }
        };
        let untaught: Vec<_> = sources.par_iter().map(untaught).collect();
        let augmented = Stage::new(observer, "augmenting the samples", all.len()).map(
            all.clone(),
            |subclass| {
                let mut examples = sources[subclass].examples(plan, count(subclass), subclass);
                let mut gradients = gradients(&descriptor, &examples);
                let summary = |kept: Vec<usize>| {
                    let glyphs = Vec::from_iter(kept.iter().map(|&example| &examples[example]));
                    let template = matching.map(|matching| {
                        template(
                            &descriptor,
                            &elasticity,
                            matching,
                            untaught[subclass].strokes(&prototypes),
                            &glyphs,
                        )
                    });
                    (gradients.select_columns(&kept).column_mean(), template.unwrap_or_default())
                };
                let (mean, template) = summary((0..examples.len()).collect());
                let rest =
                    || (0..examples.len()).filter(|&example| !is_held(subclass, example)).collect();
                let unseen = (!held[subclass].is_empty()).then(|| summary(rest()));
                if is_script {
                    let some = (0..examples.len())
                        .step_by((examples.len() * all.len()).div_ceil(SCATTERED));
                    (gradients, examples) =
                        (gradients.select_columns(&Vec::from_iter(some)), Vec::new());
                }
                Ok::<_, Error>(((examples, (mean, gradients)), (template, unseen)))
            },
        );
        let ((examples, gradients), templates): ((Vec<_>, Vec<_>), Vec<_>) =
            augmented?.into_iter().unzip();
        let owners: Vec<_> = sources.iter().map(|source| source.class).collect();
        let memory = Memory::of(classes, Moments::of(&gradients));
        let shortlist = memory.moments.shortlist(&owners);
        let negatives = has_verifiers
            .then(|| hard_negatives(&shortlist, &gradients, &owners, observer))
            .transpose()?;
        drop(gradients);
        let mut unseen = memory.moments.clone();
        for (subclass, (_, summary)) in templates.iter().enumerate() {
            summary.iter().for_each(|(mean, _)| unseen.means.set_column(subclass, mean));
        }

        let learnt =
            Stage::new(observer, "learning from explanations", all.len()).map(all, |subclass| {
                let prototype = untaught[subclass].strokes(&prototypes);
                let (template, unseen_template) = templates[subclass].clone();
                let mut whole = Subclass { template, ..untaught[subclass].clone() };
                let mut unseen =
                    unseen_template.map(|(_, template)| Subclass { template, ..whole.clone() });
                let Some(negatives) = &negatives else { return Ok((whole, unseen)) };
                let others = negatives[subclass]
                    .iter()
                    .map(|&(other, example)| (&examples[other][example], 1));
                let (glyphs, labels): (Vec<_>, Vec<_>) =
                    examples[subclass].iter().map(|glyph| (glyph, 0)).chain(others).unzip();
                let describe = |glyph: &&Glyph| {
                    descriptor.view(glyph, &elasticity).through(prototype).describe()
                };
                let descriptions: Vec<_> = glyphs.par_iter().map(describe).collect();
                whole.verifier =
                    Verifier::fit(&descriptions, labels.clone(), plan.uses(Part::Emphasis))?;
                if let Some(unseen) = &mut unseen {
                    let rest = descriptions
                        .into_iter()
                        .zip(labels)
                        .enumerate()
                        .filter(|row| !is_held(subclass, row.0));
                    let (descriptions, labels): (Vec<_>, _) = rest.map(|row| row.1).unzip();
                    unseen.verifier = Verifier::fit(&descriptions, labels, true)?;
                }
                Ok::<_, Error>((whole, unseen))
            })?;
        let (subclasses, mut others): (_, Vec<_>) = learnt.into_iter().unzip();
        let (cascade, familiarity) = (
            Cascade::among(classes.len(), is_script),
            if is_script { Familiarity::SCRIPT } else { Familiarity::USUAL },
        );
        let mut auto = Self {
            descriptor,
            shortlist: unseen.shortlist(&owners),
            subclasses,
            cascade,
            matching,
            familiarity,
            memory: Some(memory),
        };

        // For a moment the model is one that has not seen the held-out samples.
        let samples = sources
            .iter()
            .zip(&held)
            .flat_map(|(source, held)| held.iter().map(|&sample| source.samples[sample]));
        auto.swap(&mut others);
        let familiarities =
            Vec::from_iter(samples.map(|glyph| auto.shortlisted(&prototypes, glyph).answer().1));
        auto.swap(&mut others);
        Ok(Self { shortlist, familiarity: familiarity.calibrated(&familiarities), ..auto })
    }

    fn swap(&mut self, others: &mut [Option<Subclass>]) {
        for (subclass, other) in self.subclasses.iter_mut().zip(others) {
            other.iter_mut().for_each(|other| std::mem::swap(subclass, other));
        }
    }
}
