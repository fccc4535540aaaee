//! The best way to explain all the pieces of a line, and how probable each candidate is over all the ways.
//!
//! A way takes candidates that share no piece, and drops the rest. Since a candidate may reach over its neighbour, a
//! state of the dynamic program is the first piece that is still free, and which later ones are taken.

use std::collections::BTreeMap;

/// The most states at one piece. Only ink in a tangle has more, and then the best are kept.
const STATES: usize = 48;

/// Some of a line's pieces: bit 0 stands for `first`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pieces {
    pub first: usize,
    pub bits: u64,
}

impl Pieces {
    /// `None` if there are none, or they lie too far apart.
    pub(crate) fn of(indices: &[usize]) -> Option<Self> {
        let first = *indices.iter().min()?;
        let bits = indices
            .iter()
            .try_fold(0, |bits, index| Some(bits | 1_u64.checked_shl((index - first) as u32)?))?;
        Some(Self { first, bits })
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        (0..u64::BITS - self.bits.leading_zeros())
            .filter(move |bit| self.bits >> bit & 1 == 1)
            .map(move |bit| self.first + bit as usize)
    }

    pub(crate) fn contains(self, index: usize) -> bool {
        index.checked_sub(self.first).is_some_and(|bit| bit < 64 && self.bits >> bit & 1 == 1)
    }
}

/// A candidate or a dropped piece, by its index, from one state to another.
pub(crate) struct Step {
    pub from: usize,
    pub to: usize,
    pub option: usize,
    pub score: f32,
}

/// The states, of which 0 is the start, and the steps in an order in which they can be taken.
pub(crate) struct Trellis {
    pub steps: Vec<Step>,
    pub states: usize,
    pub end: usize,
    options: usize,
}

impl Trellis {
    /// Each of the `count` pieces must have an option of its own.
    pub(crate) fn new(options: &[(Pieces, f32)], count: usize) -> Self {
        let mut starting = vec![Vec::new(); count];
        for (option, (pieces, _)) in
            options.iter().enumerate().filter(|option| option.1.1.is_finite())
        {
            starting[pieces.first].push(option);
        }
        let (mut open, mut best, mut steps) =
            (vec![BTreeMap::new(); count + 1], vec![0.0_f32], Vec::new());
        open[0].insert(0_u64, 0);
        for first in 0..count {
            let mut states = Vec::from_iter(std::mem::take(&mut open[first]));
            states.sort_by(|a, b| best[b.1].total_cmp(&best[a.1]));
            for (taken, from) in states.into_iter().take(STATES) {
                for &option in
                    starting[first].iter().filter(|&&option| options[option].0.bits & taken == 0)
                {
                    let (taken, score) = (taken | options[option].0.bits, options[option].1);
                    let passed = taken.trailing_ones();
                    let to = *open[first + passed as usize]
                        .entry(taken.unbounded_shr(passed))
                        .or_insert(best.len());
                    best.resize(best.len().max(to + 1), f32::NEG_INFINITY);
                    best[to] = best[to].max(best[from] + score);
                    steps.push(Step { from, to, option, score });
                }
            }
        }
        Self {
            steps,
            states: best.len(),
            end: open[count].get(&0).copied().unwrap_or(0),
            options: options.len(),
        }
    }

    /// For each state, the scores of the ways to it and of those from it, gathered by `sum`.
    fn passes(&self, sum: impl Fn(f64, f64) -> f64) -> [Vec<f64>; 2] {
        let [mut before, mut after] = [(); 2].map(|()| vec![f64::NEG_INFINITY; self.states]);
        (before[0], after[self.end]) = (0.0, 0.0);
        for step in &self.steps {
            before[step.to] = sum(before[step.to], before[step.from] + f64::from(step.score));
        }
        for step in self.steps.iter().rev() {
            after[step.from] = sum(after[step.from], after[step.to] + f64::from(step.score));
        }
        [before, after]
    }

    /// For each option, the score of the ways through it, less that of all ways.
    fn through(&self, sum: impl Fn(f64, f64) -> f64) -> Vec<f32> {
        let ([before, after], mut totals) =
            (self.passes(&sum), vec![f64::NEG_INFINITY; self.options]);
        for step in &self.steps {
            let total = before[step.from] + f64::from(step.score) + after[step.to] - after[0];
            totals[step.option] = sum(totals[step.option], total);
        }
        totals.into_iter().map(|total| total as f32).collect()
    }

    /// How far the best way through each option lies behind the best of all.
    pub(crate) fn deficits(&self) -> Vec<f32> {
        self.through(f64::max).into_iter().map(|lead| -lead).collect()
    }

    pub(crate) fn probabilities(&self) -> Vec<f32> {
        let sum = |a: f64, b: f64| {
            if a.min(b).is_finite() { a.max(b) + (-(a - b).abs()).exp().ln_1p() } else { a.max(b) }
        };
        self.through(sum).into_iter().map(f32::exp).collect()
    }

    /// The options of the best way.
    pub(crate) fn best(&self) -> Vec<usize> {
        let ([_, after], mut state, mut taken) = (self.passes(f64::max), 0, Vec::new());
        for step in &self.steps {
            if step.from == state && after[step.to] + f64::from(step.score) >= after[state] {
                taken.push(step.option);
                state = step.to;
            }
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_best_way_and_the_probabilities_are_those_of_trying_every_subset() {
        for seed in 0..40 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let masks =
                Vec::from_iter((0..13).map(|index| {
                    if index < 6 { 1 << index } else { random.random_range(1..64_u64) }
                }));
            let pieces = |mask: u64| Pieces {
                first: mask.trailing_zeros() as usize,
                bits: mask >> mask.trailing_zeros(),
            };
            let options = Vec::from_iter(
                masks.iter().map(|&mask| (pieces(mask), random.random_range(-2.0..2.0))),
            );
            let subsets = (0..1 << 13)
                .map(|subset| Vec::from_iter((0..13).filter(|option| subset >> option & 1 == 1)));
            let covers = |way: &Vec<usize>| {
                (0..6).all(|piece| {
                    way.iter().filter(|&&option| options[option].0.contains(piece)).count() == 1
                })
            };
            let ways = Vec::from_iter(subsets.filter(covers));
            let score = |way: &Vec<usize>| way.iter().map(|&option| options[option].1).sum::<f32>();
            let (trellis, most) =
                (Trellis::new(&options, 6), ways.iter().map(score).fold(f32::MIN, f32::max));
            assert!(covers(&trellis.best()) && (score(&trellis.best()) - most).abs() < 1e-4);
            let total: f32 = ways.iter().map(|way| score(way).exp()).sum();
            for option in 0..13 {
                let own = || ways.iter().filter(|way| way.contains(&option)).map(score);
                assert!(
                    (trellis.probabilities()[option] - own().map(f32::exp).sum::<f32>() / total)
                        .abs()
                        < 1e-4
                );
                assert!(
                    (trellis.deficits()[option] - (most - own().fold(f32::MIN, f32::max))).abs()
                        < 1e-4
                );
            }
        }
    }
}
