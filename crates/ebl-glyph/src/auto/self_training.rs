//! Self-training on unlabelled glyphs: label them, let neighbours correct each other, and learn the surest.
//!
//! Nothing here expects the classes to be equally common, or to be there at all.

use ebl_progress::{Observer, Stage};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::sums::Mean;
use super::{Auto, BATCH, Lesson};
use crate::plan::Plan;
use crate::prototypes::Prototypes;
use crate::scores::best;
use crate::{Error, Glyph};

/// The most unlabelled glyphs that are looked at.
pub(crate) const MAX_UNLABELLED: usize = 3000;
/// A glyph has a neighbour for each eight glyphs of an average class, within these bounds.
const NEIGHBOURS: [usize; 2] = [2, 12];

/// In spreading, a glyph's own answer counts as this many neighbours.
const OWN: f32 = 1.2;
/// The surer share of each class's glyphs that each round takes, of those with at least the next probability.
const SHARES: [f32; 3] = [0.4, 0.7, 0.95];
const SURE: f32 = 0.6;
/// A class is being erased if it had one in this many of an even share of the answers, and keeps less than one
/// in this many of those.
const ERASED: usize = 4;

/// A glyph's class and its probability, and the log-odds that it is of any class.
type Belief = (usize, f32, f32);

impl Auto {
    /// The model that has also learnt the glyphs of which it grew sure, and for each class their indices.
    pub(crate) fn self_trained(
        &self,
        all: &[Glyph],
        prototypes: &Prototypes,
        plan: &Plan,
        observer: Observer,
    ) -> Result<(Self, Vec<Vec<usize>>), Error> {
        let (classes, count) = (self.samples.len(), all.len().min(MAX_UNLABELLED));
        let looked_at = Vec::from_iter((0..count).map(|index| index * all.len() / count));
        let glyphs = Vec::from_iter(looked_at.iter().map(|&index| &all[index]));
        let batches = Vec::from_iter(glyphs.chunks(BATCH));
        let stage = Stage::new(observer, "labelling the unlabelled images", batches.len());
        let vectors = stage
            .map(0..batches.len(), |batch| Ok::<_, Error>(self.features.of(batches[batch])))?
            .concat();
        let nearest = (count / classes / 8).clamp(NEIGHBOURS[0], NEIGHBOURS[1]);
        let neighbours = Neighbours::of(
            DMatrix::from_vec(self.features.dimension(), count, vectors.concat()),
            nearest,
        );
        let first = self.quick_answers(&vectors);
        let (mut model, mut answers, mut taken) = (self.clone(), first.clone(), Vec::new());
        let (before, mut is_guarded) = (counts(&first), vec![false; classes]);
        let mut shares = SHARES.iter().peekable();
        while let Some(&&share) = shares.peek() {
            let mut beliefs = beliefs(&answers, &neighbours);
            // A class that a neighbour would swallow keeps the glyphs that it had at first.
            for (belief, answer) in
                beliefs.iter_mut().zip(&first).filter(|both| is_guarded[class_of(both.1)])
            {
                *belief = (class_of(answer), 1.0, belief.2.max(f32::EPSILON));
            }
            taken = surest(&beliefs, classes, share);
            let lessons = taken
                .iter()
                .enumerate()
                .flat_map(|(class, own)| own.iter().map(move |&index| (class, index)));
            let lessons =
                Vec::from_iter(lessons.map(|(class, index)| Lesson::Taken(class, glyphs[index])));
            model = if lessons.is_empty() {
                self.clone()
            } else {
                self.shifted(&taken, &vectors).taught(&lessons, prototypes, plan, observer)?
            };
            let next = model.quick_answers(&vectors);
            let (after, guarded) = (counts(&next), is_guarded.clone());
            for class in (0..classes).filter(|&class| ERASED * classes * before[class] >= count) {
                is_guarded[class] |= ERASED * after[class] < before[class];
            }
            if is_guarded == guarded {
                (answers, _) = (next, shares.next());
            }
        }
        taken.iter_mut().flatten().for_each(|index| *index = looked_at[*index]);
        Ok((model, taken))
    }

    /// With the classes that have only been drawn moved by as much as the taken glyphs lie off their classes, on
    /// average. Otherwise one that takes nothing would lose its glyphs to those that have seen real ink.
    fn shifted(&self, taken: &[Vec<usize>], vectors: &[Vec<f32>]) -> Self {
        let (mut shifted, mut offset) = (self.clone(), Mean::default());
        let is_drawn = |class: usize| self.samples[class].is_empty();
        for (class, own) in
            taken.iter().enumerate().filter(|(class, own)| is_drawn(*class) && !own.is_empty())
        {
            let (mut real, mut drawn) = (
                Mean::of(
                    &Vec::from_iter(own.iter().map(|&index| &vectors[index])),
                    own.len() as f32,
                ),
                Mean::default(),
            );
            self.subclasses
                .iter()
                .filter(|subclass| subclass.class == Some(class))
                .for_each(|subclass| drawn.add(&subclass.features));
            real.values.iter_mut().zip(drawn.values).for_each(|(real, drawn)| *real -= drawn);
            offset.add(&real);
        }
        for subclass in
            shifted.subclasses.iter_mut().filter(|subclass| subclass.class.is_some_and(is_drawn))
        {
            subclass
                .features
                .values
                .iter_mut()
                .zip(&offset.values)
                .for_each(|(value, offset)| *value += offset);
        }
        shifted
    }

    /// For each vector, each class's probability and last the log-odds of any, by the linear classifier alone.
    fn quick_answers(&self, vectors: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let answers = |vectors: &[Vec<f32>]| {
            let answers = self
                .logits(vectors)
                .into_iter()
                .zip(vectors)
                .map(|(logits, features)| self.answer(features, &logits));
            Vec::from_iter(answers.map(|answer| {
                answer.probabilities.iter().map(|&share| share as f32).chain(answer.known).collect()
            }))
        };
        vectors.par_chunks(BATCH).flat_map_iter(answers).collect()
    }
}

fn class_of(answer: &[f32]) -> usize {
    best(&answer[..answer.len() - 1], 1, |_| true)[0]
}

/// How many glyphs each class gets.
fn counts(answers: &[Vec<f32>]) -> Vec<usize> {
    let mut counts = vec![0; answers[0].len() - 1];
    answers.iter().for_each(|answer| counts[class_of(answer)] += 1);
    counts
}

fn beliefs(answers: &[Vec<f32>], neighbours: &Neighbours) -> Vec<Belief> {
    let belief = |(spread, own): (Vec<f32>, &Vec<f32>)| {
        let (class, last) = (class_of(&spread), own.len() - 1);
        (class, spread[class], spread[last].midpoint(own[last]))
    };
    neighbours.spread(answers, OWN).into_iter().zip(answers).map(belief).collect()
}

/// For each class, this share of the glyphs that seem to be of it, the surest first.
fn surest(beliefs: &[Belief], classes: usize, share: f32) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); classes];
    beliefs.iter().enumerate().for_each(|(index, belief)| members[belief.0].push(index));
    for members in &mut members {
        let sureness = |index: usize| {
            (beliefs[index].1 / (1.001 - beliefs[index].1)).ln() + 0.3 * beliefs[index].2
        };
        members.sort_by(|&a, &b| sureness(b).total_cmp(&sureness(a)));
        members.truncate((share * members.len() as f32).ceil() as usize);
        members.retain(|&index| beliefs[index].1 > SURE && beliefs[index].2 > 0.0);
    }
    members
}
