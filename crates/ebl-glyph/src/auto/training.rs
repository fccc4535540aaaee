//! Training the default method.

use ebl_hough::Elasticity;
use ebl_progress::{Observer, Stage};
use rayon::prelude::*;

use super::description::Descriptor;
use super::hard_negatives::hard_negatives;
use super::shortlist::Moments;
use super::sources::{Source, gradients, sources};
use super::verifier::Verifier;
use super::{Auto, Cascade, Familiarity, Memory, Subclass};
use crate::plan::Plan;
use crate::prototypes::Prototypes;
use crate::{Class, Error, Glyph, Part};

/// Subclasses hold samples out, to set the threshold for strangers, until there are this many.
const HELD_OUT: usize = 30;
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

impl Cascade {
    pub(super) fn among(classes: usize) -> Self {
        Self {
            inverse_temperature: CASCADE.inverse_temperature * (1.0 - 1.0 / classes as f32),
            ..CASCADE
        }
    }
}

/// What is added to the scores of a class, given the number of samples of each.
pub(super) fn offset(class: usize, counts: &[u32]) -> f32 {
    if counts[class] == 0 && counts.iter().any(|&count| count > 0) {
        NO_SAMPLES_OFFSET
    } else {
        0.0
    }
}

/// The samples that each subclass holds out: every third, of ten at most, if something is left to learn from.
fn held_out(plan: &Plan, sources: &[Source]) -> Vec<Vec<usize>> {
    let mut total = 0;
    let held = |source: &Source| {
        let can_spare =
            plan.left_out.is_empty() && (source.samples.len() > 1 || source.prototype.is_some());
        let held =
            (0..source.samples.len()).step_by(3).take(10).filter(|_| can_spare && total < HELD_OUT);
        let held = Vec::from_iter(held);
        total += held.len();
        held
    };
    sources.iter().map(held).collect()
}

impl Auto {
    pub(crate) fn fit(plan: &Plan, classes: &[Class], observer: Observer) -> Result<Self, Error> {
        let (descriptor, elasticity) = (Descriptor::DEFAULT, Elasticity::default());
        let sources: Vec<_> = classes.par_iter().enumerate().flat_map_iter(sources).collect();
        let (all, held) = (0..sources.len(), held_out(plan, &sources));
        let count = |subclass: usize| {
            sources[subclass].count(&classes[sources[subclass].class], sources.len())
        };
        let is_held = |subclass: usize, example: usize| {
            sources[subclass]
                .origin(example, count(subclass))
                .is_some_and(|sample| held[subclass].contains(&sample))
        };
        let augmented = Stage::new(observer, "augmenting the samples", all.len()).map(
            all.clone(),
            |subclass| {
                let examples = sources[subclass].examples(plan, count(subclass), subclass);
                let gradients = gradients(&descriptor, &examples);
                Ok::<_, Error>((examples, gradients))
            },
        );
        let (examples, gradients): (Vec<_>, Vec<_>) = augmented?.into_iter().unzip();
        let owners: Vec<_> = sources.iter().map(|source| source.class).collect();
        let memory = Memory::of(classes, Moments::of(&gradients));
        let shortlist = memory.moments.shortlist(&owners);
        let negatives = hard_negatives(&shortlist, &gradients, &owners, observer)?;
        let mut unseen = memory.moments.clone();
        for (subclass, gradients) in
            gradients.into_iter().enumerate().filter(|(at, _)| !held[*at].is_empty())
        {
            let rest = Vec::from_iter(
                (0..gradients.ncols()).filter(|&example| !is_held(subclass, example)),
            );
            unseen.means.set_column(subclass, &gradients.select_columns(&rest).column_mean());
        }

        let learnt =
            Stage::new(observer, "learning from explanations", all.len()).map(all, |subclass| {
                let Source { class, prototype, .. } = sources[subclass];
                let (index, prototype) = prototype.filter(|_| plan.uses(Part::Alignment)).unzip();
                let others = negatives[subclass]
                    .iter()
                    .map(|&(other, example)| (&examples[other][example], 1));
                let (glyphs, labels): (Vec<_>, Vec<_>) =
                    examples[subclass].iter().map(|glyph| (glyph, 0)).chain(others).unzip();
                let describe =
                    |glyph: &&Glyph| descriptor.view(glyph, &elasticity).describe(prototype);
                let (mut verifier, mut unseen) = (Verifier::default(), None);
                if plan.uses(Part::Verifiers) {
                    let descriptions: Vec<_> = glyphs.par_iter().map(describe).collect();
                    verifier =
                        Verifier::fit(&descriptions, labels.clone(), plan.uses(Part::Emphasis))?;
                    if !held[subclass].is_empty() {
                        let rest = descriptions
                            .into_iter()
                            .zip(labels)
                            .enumerate()
                            .filter(|row| !is_held(subclass, row.0));
                        let (descriptions, labels): (Vec<_>, _) = rest.map(|row| row.1).unzip();
                        unseen = Some(Verifier::fit(&descriptions, labels, true)?);
                    }
                }
                Ok::<_, Error>((
                    Subclass {
                        class,
                        prototype: index,
                        offset: offset(class, &memory.counts),
                        verifier,
                    },
                    unseen,
                ))
            })?;
        let (subclasses, mut verifiers): (_, Vec<_>) = learnt.into_iter().unzip();
        let (cascade, familiarity) = (Cascade::among(classes.len()), Familiarity::USUAL);
        let mut auto = Self {
            descriptor,
            shortlist: unseen.shortlist(&owners),
            subclasses,
            cascade,
            familiarity,
            memory: Some(memory),
        };

        // For a moment the model is one that has not seen the held-out samples.
        let prototypes = Prototypes {
            classes: classes.iter().map(|class| class.prototypes.clone()).collect(),
            elasticity,
        };
        let samples = sources
            .iter()
            .zip(&held)
            .flat_map(|(source, held)| held.iter().map(|&sample| source.samples[sample]));
        auto.swap(&mut verifiers);
        let familiarities =
            Vec::from_iter(samples.map(|glyph| auto.shortlisted(&prototypes, glyph).answer().1));
        auto.swap(&mut verifiers);
        Ok(Self { shortlist, familiarity: familiarity.calibrated(&familiarities), ..auto })
    }

    fn swap(&mut self, verifiers: &mut [Option<Verifier>]) {
        for (subclass, verifier) in self.subclasses.iter_mut().zip(verifiers) {
            verifier
                .iter_mut()
                .for_each(|verifier| std::mem::swap(&mut subclass.verifier, verifier));
        }
    }
}
