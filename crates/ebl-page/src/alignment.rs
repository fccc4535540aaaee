//! Forced alignment: the best way to cut some ink, given what it says.
//!
//! The dynamic program of [`decoding`](crate::decoding) gains a second axis, which counts the labels that are used up.

use crate::decoding::{Step, Trellis};

const NEVER: f32 = f32::NEG_INFINITY;

/// A sequence of labels, by the log-odds that each adds to a reading. A label is named by its place in the sequence.
pub trait Script {
    /// That a candidate is the glyph of a label.
    fn fit(&self, candidate: usize, label: usize) -> f32;
    /// That a label has no glyph.
    fn missing(&self, label: usize) -> f32;
    /// That a candidate is a glyph without a label.
    fn surplus(&self, candidate: usize) -> f32;
}

/// All the ways to cut a line, or a cell of a table.
pub struct Ways {
    pub(crate) trellis: Trellis,
    /// The candidate of each option. The options after these drop a piece.
    pub(crate) candidates: Vec<usize>,
}

/// The best of the ways that say some labels.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Alignment {
    /// Its log-odds.
    pub score: f32,
    /// The first of the labels.
    pub first: usize,
    /// What became of each.
    pub labels: Vec<Aligned>,
}

/// Where a label's glyph is.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Aligned {
    /// `None` if it has none.
    pub candidate: Option<usize>,
    /// Each candidate that it could be, with its probability by the best way through it.
    pub rivals: Vec<(usize, f32)>,
}

/// For each state, a score for each number of labels that are used up.
type Scores = Vec<Vec<f32>>;

fn raise(best: &mut f32, score: f32) {
    *best = best.max(score);
}

impl Ways {
    /// The steps that leave each state, in an order in which they can be taken.
    fn departures(&self) -> impl DoubleEndedIterator<Item = &[Step]> {
        self.trellis.steps.chunk_by(|a, b| a.from == b.from)
    }

    /// The score of a step that uses up no label.
    fn idle(&self, step: &Step, script: &impl Script) -> f32 {
        step.score
            + self.candidates.get(step.option).map_or(0.0, |&candidate| script.surplus(candidate))
    }

    fn forward(&self, script: &impl Script, first: usize, before: &[f32]) -> Scores {
        let mut scores = vec![vec![NEVER; before.len()]; self.trellis.states];
        let skip = |row: &mut Vec<f32>| {
            (1..row.len()).for_each(|used| {
                row[used] = row[used].max(row[used - 1] + script.missing(first + used - 1))
            })
        };
        scores[0] = before.to_vec();
        for steps in self.departures() {
            let mut from = std::mem::take(&mut scores[steps[0].from]);
            skip(&mut from);
            for step in steps {
                let (to, idle) = (&mut scores[step.to], self.idle(step, script));
                to.iter_mut().zip(&from).for_each(|(to, from)| raise(to, from + idle));
                if let Some(&candidate) = self.candidates.get(step.option) {
                    (1..to.len()).for_each(|used| {
                        raise(
                            &mut to[used],
                            from[used - 1] + step.score + script.fit(candidate, first + used - 1),
                        )
                    });
                }
            }
            scores[steps[0].from] = from;
        }
        skip(&mut scores[self.trellis.end]);
        scores
    }

    fn backward(&self, script: &impl Script, first: usize, count: usize) -> Scores {
        let mut scores = vec![vec![NEVER; count + 1]; self.trellis.states];
        let skip = |row: &mut Vec<f32>| {
            (0..count).rev().for_each(|used| {
                row[used] = row[used].max(row[used + 1] + script.missing(first + used))
            })
        };
        scores[self.trellis.end][count] = 0.0;
        skip(&mut scores[self.trellis.end]);
        for steps in self.departures().rev() {
            let mut from = std::mem::take(&mut scores[steps[0].from]);
            for step in steps {
                let (to, idle) = (&scores[step.to], self.idle(step, script));
                from.iter_mut().zip(to).for_each(|(from, to)| raise(from, to + idle));
                if let Some(&candidate) = self.candidates.get(step.option) {
                    (0..count).for_each(|used| {
                        raise(
                            &mut from[used],
                            to[used + 1] + step.score + script.fit(candidate, first + used),
                        )
                    });
                }
            }
            skip(&mut from);
            scores[steps[0].from] = from;
        }
        scores
    }

    /// Given the score of starting at each label from `first` on, the best score of ending just before each.
    pub fn carried(&self, script: &impl Script, first: usize, before: &[f32]) -> Vec<f32> {
        self.forward(script, first, before).swap_remove(self.trellis.end)
    }

    /// The best way that ends just before the label `end`, given the score of starting at each label from `first` on.
    pub fn aligned(
        &self,
        script: &impl Script,
        first: usize,
        before: &[f32],
        end: usize,
    ) -> Alignment {
        let after = self.backward(script, first, end.saturating_sub(first));
        let totals = before.iter().zip(&after[0]).map(|(before, after)| before + after);
        let (start, score) =
            totals.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, NEVER));
        let after = Vec::from_iter(after.iter().map(|row| &row[start..]));
        let (first, count) = (first + start, after[0].len() - 1);
        let before = self.forward(
            script,
            first,
            &Vec::from_iter((0..=count).map(|used| if used == 0 { 0.0 } else { NEVER })),
        );

        let aligned = |(label, candidate): (usize, Option<usize>)| {
            let mut best = vec![NEVER; self.candidates.len()];
            for step in self.trellis.steps.iter().filter(|step| step.option < self.candidates.len())
            {
                raise(
                    &mut best[step.option],
                    before[step.from][label] + step.score + after[step.to][label + 1],
                );
            }
            let odds = |score: f32| (score - after[0][0]).exp();
            let rivals = self
                .candidates
                .iter()
                .zip(best)
                .map(|(&rival, rest)| (rival, odds(rest + script.fit(rival, first + label))));
            let mut rivals = Vec::from_iter(rivals.filter(|rival| rival.1 > 1e-4));
            let missing = before
                .iter()
                .zip(&after)
                .map(|(before, after)| before[label] + after[label + 1])
                .fold(NEVER, f32::max);
            let total = odds(missing + script.missing(first + label))
                + rivals.iter().map(|rival| rival.1).sum::<f32>();
            rivals.iter_mut().for_each(|rival| rival.1 /= total);
            Aligned { candidate, rivals }
        };
        Alignment {
            score,
            first,
            labels: self
                .traced(script, first, &after)
                .into_iter()
                .enumerate()
                .map(aligned)
                .collect(),
        }
    }

    /// Each label's candidate on the best way.
    fn traced(&self, script: &impl Script, first: usize, after: &[&[f32]]) -> Vec<Option<usize>> {
        let (count, mut state, mut found) = (after[0].len() - 1, 0, Vec::new());
        for steps in self.departures() {
            while steps[0].from == state {
                let used = found.len();
                let idle = steps
                    .iter()
                    .map(|step| (after[step.to][used] + self.idle(step, script), step.to, None));
                let labelled = steps.iter().filter(|_| used < count).filter_map(|step| {
                    let candidate = *self.candidates.get(step.option)?;
                    Some((
                        after[step.to][used + 1] + step.score + script.fit(candidate, first + used),
                        step.to,
                        Some(Some(candidate)),
                    ))
                });
                let missing = (used < count).then(|| {
                    (after[state][used + 1] + script.missing(first + used), state, Some(None))
                });
                let Some((_, to, label)) = missing
                    .into_iter()
                    .chain(idle)
                    .chain(labelled)
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                else {
                    break;
                };
                found.extend(label);
                state = to;
            }
        }
        found.resize(count, None);
        found
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::decoding::Pieces;

    /// The last row is for a missing label, and the last column for a surplus glyph.
    struct Odds([[f32; 4]; 9]);

    impl Script for Odds {
        fn fit(&self, candidate: usize, label: usize) -> f32 {
            self.0[candidate][label]
        }
        fn missing(&self, label: usize) -> f32 {
            self.0[8][label]
        }
        fn surplus(&self, candidate: usize) -> f32 {
            self.0[candidate][3]
        }
    }

    /// The score and the labels' candidates of every way to go on.
    fn every(
        options: &[(Pieces, f32)],
        odds: &Odds,
        taken: u64,
        label: usize,
    ) -> Vec<(f32, Vec<Option<usize>>)> {
        let mut ways = Vec::from_iter((taken == 31 && label == 3).then(|| (0.0, Vec::new())));
        let mut go = |score: f32, taken: u64, found: &[Option<usize>]| {
            let rest = if label + found.len() <= 3 {
                every(options, odds, taken, label + found.len())
            } else {
                Vec::new()
            };
            ways.extend(rest.into_iter().map(|rest| (score + rest.0, [found, &rest.1].concat())));
        };
        go(odds.missing(label), taken, &[None]);
        for (option, &(Pieces { first, bits }, score)) in options.iter().enumerate() {
            if first == taken.trailing_ones() as usize && taken & bits << first == 0 {
                go(
                    score + if option < 8 { odds.surplus(option) } else { 0.0 },
                    taken | bits << first,
                    &[],
                );
                (option < 8).then(|| {
                    go(score + odds.fit(option, label), taken | bits << first, &[Some(option)])
                });
            }
        }
        ways
    }

    #[test]
    fn the_alignment_is_the_best_of_trying_every_one() {
        for seed in 0..30 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let option = |index: usize| {
                let mask =
                    if index < 8 { random.random_range(1..32_u64) } else { 1 << (index - 8) };
                (
                    Pieces {
                        first: mask.trailing_zeros() as usize,
                        bits: mask >> mask.trailing_zeros(),
                    },
                    random.random_range(-2.0..1.0),
                )
            };
            let options = Vec::from_iter((0..13).map(option));
            let odds = Odds([[0.0; 4]; 9].map(|row| row.map(|_| random.random_range(-3.0..2.0))));
            let ways = Ways { trellis: Trellis::new(&options, 5), candidates: (0..8).collect() };

            let all = every(&options, &odds, 0, 0);
            let (best, found) = (
                all.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap(),
                ways.aligned(&odds, 0, &[0.0], 3),
            );
            assert!((found.score - best.0).abs() < 1e-4);
            assert!((ways.carried(&odds, 0, &[0.0, NEVER, NEVER, NEVER])[3] - best.0).abs() < 1e-4);
            assert_eq!(Vec::from_iter(found.labels.iter().map(|label| label.candidate)), best.1);
            for (label, Aligned { rivals, .. }) in found.labels.iter().enumerate() {
                let through = |candidate: Option<usize>| {
                    all.iter()
                        .filter(|way| way.1[label] == candidate)
                        .map(|way| way.0.exp())
                        .fold(0.0, f32::max)
                };
                let total: f32 = (0..8).map(Some).chain([None]).map(through).sum();
                assert!(
                    rivals
                        .iter()
                        .all(|&(rival, share)| (share - through(Some(rival)) / total).abs() < 1e-3)
                );
            }
        }
    }
}
