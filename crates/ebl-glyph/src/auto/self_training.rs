//! Self-training on unlabelled glyphs: label them, let neighbours correct each other, and learn the surest.
//!
//! Nothing here expects the classes to be equally common, or to be there at all.

use std::borrow::Cow;

use ebl_progress::{Observer, Stage};

use super::examples::gradients;
use super::neighbours::Neighbours;
use super::shortlist::best;
use super::{Auto, Shortlisted};
use crate::prototypes::Prototypes;
use crate::{Error, Glyph};

/// The most glyphs of an unlabelled set that are looked at, in all and for each class.
pub(crate) const MAX_UNLABELLED: usize = 3000;
const PER_CLASS: usize = 400;
/// A glyph has a neighbour for each eight glyphs of an average class, within these bounds.
const NEIGHBOURS: [usize; 2] = [2, 12];
/// In spreading, its own first answer counts as this many neighbours.
const OWN: f32 = 1.2;
/// The powers of a class's spread probability, and of its share of the unlabelled set, in a glyph's belief.
const SPREAD_POWER: i32 = 2;
const SHARE_POWER: f32 = 0.25;
/// The least belief in a glyph that is taken.
const SURE: f32 = 0.6;
/// An unlabelled set whose typical glyph has lower log-odds of being known is of other things than the classes.
const FOREIGN: f32 = 1.0;

/// What one round takes for each class.
pub(crate) struct Round {
    /// The surer share of the glyphs that seem to be of it, and of those at most so many.
    share: f32,
    most: usize,
    /// How far a glyph's log-odds of being known may lie below the typical glyph's.
    slack: f32,
    /// The power of a glyph's own probability in its belief. A model that has seen no handwriting gets none.
    own_power: f32,
}

impl Round {
    pub(crate) const TRAINING: &[Self] = &[
        Self { share: 0.7, most: 40, slack: 4.0, own_power: 0.0 },
        Self { share: 1.0, most: 150, slack: 6.0, own_power: 0.15 },
    ];
    pub(crate) const ADAPTING: &[Self] =
        &[Self { share: 0.8, most: 40, slack: 4.0, own_power: 0.5 }];
}

/// The model of the last round, and for each class the indices of the glyphs that it took.
///
/// `refit` learns each class's further samples, and is told whether a rough model will do.
pub(crate) fn self_trained(
    first: &Auto,
    prototypes: &Prototypes,
    (unlabelled_set, rounds): (&[Glyph], &[Round]),
    refit: impl Fn(&[Vec<Glyph>], bool) -> Result<Auto, Error>,
    observer: Observer,
) -> Result<(Auto, Vec<Vec<usize>>), Error> {
    let classes = prototypes.classes.len();
    let count = unlabelled_set.len().min(MAX_UNLABELLED).min(PER_CLASS * classes);
    let looked_at = Vec::from_iter((0..count).map(|index| index * unlabelled_set.len() / count));
    let glyphs = Vec::from_iter(looked_at.iter().map(|&index| unlabelled_set[index].clone()));
    let nearest = (count / classes / 8).clamp(NEIGHBOURS[0], NEIGHBOURS[1]);
    let neighbours = Neighbours::of(gradients(&first.descriptor, &glyphs), nearest);
    let (mut model, mut taken) = (Cow::Borrowed(first), Vec::new());
    for (number, round) in (1..).zip(rounds) {
        let answers = Stage::new(observer, "labelling the unlabelled images", count)
            .map(0..count, |index| {
                Ok::<_, Error>(model.shortlisted(prototypes, &glyphs[index]).quick_answer())
            })?;
        taken = round.surest(&round.beliefs(&answers, &neighbours), classes);
        let is_last = number == rounds.len() || taken.iter().all(Vec::is_empty);
        let samples =
            taken.iter().map(|own| own.iter().map(|&index| glyphs[index].clone()).collect());
        model = Cow::Owned(refit(&Vec::from_iter(samples), !is_last)?);
        if is_last {
            break;
        }
    }
    taken.iter_mut().flatten().for_each(|index| *index = looked_at[*index]);
    Ok((model.into_owned(), taken))
}

impl Shortlisted<'_> {
    /// Each class's probability, and last the log-odds that the glyph is of any of them.
    fn quick_answer(&self) -> Vec<f32> {
        let (probabilities, familiarity) = self.answer_among(1);
        probabilities
            .into_iter()
            .map(|value| value as f32)
            .chain([self.auto.familiarity.log_odds(familiarity)])
            .collect()
    }
}

struct Belief {
    class: usize,
    probability: f32,
    known: f32,
}

impl Round {
    /// Each glyph's class, given its neighbours' answers and the classes' shares of the unlabelled set, which
    /// are found by expectation-maximisation (Saerens, Latinne and Decaestecker 2002).
    fn beliefs(&self, answers: &[Vec<f32>], neighbours: &Neighbours) -> Vec<Belief> {
        let (classes, mut spread) = (answers[0].len() - 1, neighbours.spread(answers, OWN));
        for (spread, own) in spread.iter_mut().zip(answers) {
            (0..classes).for_each(|class| {
                spread[class] = spread[class].powi(SPREAD_POWER) * own[class].powf(self.own_power)
            });
            spread[classes] = spread[classes].midpoint(own[classes]);
        }
        let posterior = |likelihoods: &[f32], priors: &[f32]| {
            let joint = Vec::from_iter(
                priors.iter().zip(likelihoods).map(|(prior, likelihood)| prior * likelihood),
            );
            let sum = joint.iter().sum::<f32>() + 1e-20;
            joint.into_iter().map(move |value| value / sum)
        };
        let priors = (0..10).fold(vec![1.0; classes], |priors, _| {
            let mut counts = vec![1.0_f32; classes];
            for glyph in &spread {
                counts
                    .iter_mut()
                    .zip(posterior(glyph, &priors))
                    .for_each(|(count, share)| *count += share);
            }
            counts.into_iter().map(|count| count.powf(SHARE_POWER)).collect()
        });
        let belief = |glyph: &Vec<f32>| {
            let probabilities = Vec::from_iter(posterior(glyph, &priors));
            let class = best(&probabilities, 1, |_| true)[0];
            Belief { class, probability: probabilities[class], known: glyph[classes] }
        };
        spread.iter().map(belief).collect()
    }

    /// For each class, an even spread by rank of the glyphs that it may take, since the surest teach least.
    fn surest(&self, beliefs: &[Belief], classes: usize) -> Vec<Vec<usize>> {
        let mut knowns = Vec::from_iter(beliefs.iter().map(|belief| belief.known));
        knowns.sort_by(f32::total_cmp);
        let (typical, mut members) = (knowns[knowns.len() * 3 / 5], vec![Vec::new(); classes]);
        if typical > FOREIGN {
            beliefs
                .iter()
                .enumerate()
                .for_each(|(index, belief)| members[belief.class].push(index));
        }
        let sureness = |index: usize| {
            let Belief { probability, known, .. } = beliefs[index];
            (probability / (1.001 - probability)).ln() + 0.1 * known
        };
        let chosen = |mut members: Vec<usize>| {
            members.sort_by(|&a, &b| sureness(b).total_cmp(&sureness(a)));
            members.truncate((self.share * members.len() as f32).ceil() as usize);
            members.retain(|&index| {
                beliefs[index].probability > SURE
                    && beliefs[index].known > (typical - self.slack).max(0.0)
            });
            let count = members.len().min(self.most);
            let mut chosen =
                Vec::from_iter((0..count).map(|rank| members[rank * members.len() / count]));
            chosen.sort_unstable();
            chosen
        };
        members.into_iter().map(chosen).collect()
    }
}
