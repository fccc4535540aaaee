//! Learning more, and refitting only the verifiers that it touches.

use std::collections::BTreeSet;

use ebl_progress::{Observer, Stage};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::examples::{SubclassSamples, by_subclass, gradients};
use super::gradients::LENGTH;
use super::hard_negatives::{NEGATIVES, RIVALS};
use super::shortlist::best;
use super::training::{offset, template};
use super::verifier::Verifier;
use super::{Auto, Cascade, Subclass};
use crate::plan::Plan;
use crate::prototypes::Prototypes;
use crate::{Class, Error, Glyph};

/// The untouched rivals of a changed subclass offer one in this many of their usual examples.
const THINNING: usize = 4;
/// An untouched verifier is shown this many new examples of other classes, the likest to its own.
const SHOWN: usize = 50;
/// It is refitted if it gives one of them more than this.
const TOLERATED: f32 = -0.6;

/// An example, its subclass unless it is no glyph, and the shortlist's scores.
struct Example {
    glyph: Glyph,
    subclass: Option<usize>,
    scores: Vec<f32>,
}

impl Auto {
    /// `prototypes` has the new ones after the old, and `added` the new samples of every class, with
    /// new classes last. `outliers` are of no class.
    pub(crate) fn updated(
        &self,
        plan: &Plan,
        prototypes: &Prototypes,
        added: &[Vec<Glyph>],
        outliers: &[Glyph],
        observer: Observer,
    ) -> Result<Self, Error> {
        let mut memory = self.memory.clone().ok_or(Error::NoMemory)?;
        let matching = self.matching.ok_or(Error::NoMemory)?;
        let is_script = self.is_script();
        let class = |(index, added): (usize, &Vec<Glyph>)| {
            let kept = memory.samples.get(index).into_iter().flatten();
            Class::new("")
                .with_samples(kept.chain(added).cloned())
                .with_prototypes(prototypes.classes[index].clone())
        };
        let classes = Vec::from_iter(added.iter().enumerate().map(class));
        added.iter().enumerate().for_each(|(class, samples)| memory.add(class, samples));

        let (mut subclasses, mut means) = (Vec::new(), Vec::new());
        for (class, drawings) in prototypes.classes.iter().enumerate() {
            let first = subclasses.len();
            for (old, subclass) in
                self.subclasses.iter().enumerate().filter(|old| old.1.class == class)
            {
                subclasses.push(subclass.clone());
                means.extend(memory.moments.means.column(old).iter());
            }
            let drawn =
                subclasses[first..].iter().filter(|subclass| subclass.prototype.is_some()).count();
            let undrawn = (drawings.is_empty() && subclasses.len() == first).then_some(None);
            let traced = || by_subclass((class, &classes[class]))[0].traced();
            let new = |prototype: Option<usize>| {
                Subclass::new(class, prototype, prototype.is_none().then(traced).flatten())
            };
            subclasses.extend((drawn..drawings.len()).map(Some).chain(undrawn).map(new));
            means.resize(subclasses.len() * LENGTH, 0.0);
        }
        memory.moments.means = DMatrix::from_vec(LENGTH, subclasses.len(), means);
        let owners = Vec::from_iter(subclasses.iter().map(|subclass| subclass.class));
        let is_new = |subclass: usize| subclasses[subclass].template.0.is_empty();
        let is_touched = |subclass: usize| is_new(subclass) || !added[owners[subclass]].is_empty();
        let examples_of = |subclass: usize, thinning: usize| {
            let Subclass { class, prototype, .. } = subclasses[subclass];
            let source = match prototype {
                Some(index) => by_subclass((class, &classes[class])).swap_remove(index),
                None => SubclassSamples {
                    class,
                    prototype: None,
                    samples: classes[class].samples.iter().collect(),
                },
            };
            let glyphs = source.examples(
                plan,
                source.count(&classes[class], owners.len(), is_script, false) / thinning,
                subclass,
            );
            (subclass, gradients(&self.descriptor, &glyphs), glyphs)
        };

        let touched = Vec::from_iter((0..owners.len()).filter(|&subclass| is_touched(subclass)));
        let stage = Stage::new(observer, "augmenting the samples", touched.len());
        let mut drawn =
            stage.map(0..touched.len(), |at| Ok::<_, Error>(examples_of(touched[at], 1)))?;
        for (subclass, gradients, _) in &drawn {
            // The old mean stands for the samples that were not kept.
            let (class, old) =
                (owners[*subclass], memory.moments.means.column(*subclass).into_owned());
            let at_hand =
                (classes[class].samples.len() as f32 + 1.0) / (memory.counts[class] as f32 + 1.0);
            let mean =
                old.lerp(&gradients.column_mean(), if is_new(*subclass) { 1.0 } else { at_hand });
            memory.moments.means.set_column(*subclass, &mean);
        }
        let shortlist = memory.moments.shortlist(&owners);
        let rivals = |&subclass: &usize| {
            let scores = shortlist.scores(memory.moments.means.column(subclass).as_slice());
            best(&scores, RIVALS, |other| owners[other] != owners[subclass])
        };
        let rivals = BTreeSet::from_iter(
            touched
                .iter()
                .filter(|_| !is_script)
                .flat_map(rivals)
                .filter(|&rival| !is_touched(rival)),
        );
        drawn.par_extend(rivals.into_par_iter().map(|rival| examples_of(rival, THINNING)));
        let mut examples = Vec::new();
        let drawn = drawn
            .into_iter()
            .map(|(subclass, gradients, glyphs)| (Some(subclass), gradients, glyphs));
        for (subclass, gradients, glyphs) in
            drawn.chain([(None, gradients(&self.descriptor, outliers), outliers.to_vec())])
        {
            // Only verifiers look at the scores.
            let scores = gradients.column_iter().map(|column| {
                if is_script { Vec::new() } else { shortlist.scores(column.as_slice()) }
            });
            examples.extend(glyphs.into_iter().zip(scores).map(|(glyph, scores)| Example {
                glyph,
                subclass,
                scores,
            }));
        }

        let stage = Stage::new(observer, "learning from explanations", owners.len());
        let subclasses = stage.map(0..owners.len(), |index| {
            let subclass = &subclasses[index];
            let own = Vec::from_iter(
                examples
                    .iter()
                    .filter(|example| is_touched(index) && example.subclass == Some(index)),
            );
            let mut subclass =
                Subclass { offset: offset(subclass.class, &memory.counts), ..subclass.clone() };
            if !own.is_empty() {
                let glyphs = Vec::from_iter(own.iter().map(|example| &example.glyph));
                subclass.template = template(
                    &self.descriptor,
                    &prototypes.elasticity,
                    matching,
                    subclass.strokes(prototypes),
                    &glyphs,
                );
            }
            if is_script {
                return Ok(subclass);
            }
            let is_negative = |example: &&Example| match example.subclass {
                Some(other) if owners[other] == subclass.class => false,
                _ if is_touched(index) => true,
                other => {
                    other.is_none_or(is_touched)
                        && best(&example.scores, 3, |_| true).contains(&index)
                }
            };
            let lead = |example: &Example| {
                example.subclass.map_or(f32::MIN, |own| example.scores[own]) - example.scores[index]
            };
            let mut others = Vec::from_iter(examples.iter().filter(is_negative));
            others.sort_by(|a, b| lead(a).total_cmp(&lead(b)));
            others.truncate(SHOWN.max((NEGATIVES * own.len() as f32) as usize));
            subclass.verifier = self.refitted(&subclass, prototypes, &own, &others)?;
            Ok::<_, Error>(subclass)
        })?;
        let cascade = Cascade::among(classes.len(), is_script);
        Ok(Self { shortlist, subclasses, cascade, memory: Some(memory), ..*self })
    }

    fn refitted(
        &self,
        subclass: &Subclass,
        prototypes: &Prototypes,
        own: &[&Example],
        others: &[&Example],
    ) -> Result<Verifier, Error> {
        let (verifier, prototype) = (&subclass.verifier, subclass.strokes(prototypes));
        let describe = |example: &&Example| {
            self.descriptor
                .view(&example.glyph, &prototypes.elasticity)
                .through(prototype)
                .describe()
        };
        let descriptions: Vec<_> = own.par_iter().chain(others).map(describe).collect();
        let labels = (0..descriptions.len()).map(|row| usize::from(row >= own.len())).collect();
        if verifier.support.is_empty() {
            Verifier::fit(&descriptions, labels, true)
        } else if own.is_empty()
            && descriptions
                .iter()
                .all(|description| verifier.judge(description).decision < TOLERATED)
        {
            Ok(verifier.clone())
        } else {
            verifier.extended(&descriptions, labels)
        }
    }
}
