//! Which variables break the KKT conditions, and which of them to work on next.

use crate::{Solution, Variable};

/// New margin variables from each side in one round, and as many kept from before.
const SIDE: usize = 48;
/// Variables that move alone, in one round.
const SINGLES: usize = 128;

/// The extremes of the pull, p − Hz. At an optimum `rising ≤ falling` and `single = 0`.
pub(crate) struct Violations {
    /// The greatest pull on a margin variable that can rise.
    rising: f64,
    /// The least pull on a margin variable that can fall.
    falling: f64,
    single: f64,
}

impl Violations {
    pub(crate) fn of(variables: &[Variable], point: &Solution) -> Self {
        let (mut rising, mut falling, mut single) = (f64::NEG_INFINITY, f64::INFINITY, 0.0);
        for ((variable, &z), output) in
            variables.iter().zip(&point.coefficients).zip(&point.outputs)
        {
            let pull = variable.gain - output;
            if variable.paired {
                rising = if (pull > rising) & (z < variable.upper) { pull } else { rising };
                falling = if (pull < falling) & (z > variable.lower) { pull } else { falling };
            } else if pull.abs() > single {
                single = variable.violation(z, pull).max(single);
            }
        }
        Self { rising, falling, single }
    }

    pub(crate) fn gap(&self) -> f64 {
        (self.rising - self.falling).max(self.single)
    }

    /// The middle of the range in which the bias may lie.
    pub(crate) fn middle(&self) -> f64 {
        match (self.rising.is_finite(), self.falling.is_finite()) {
            (true, true) => 0.5 * (self.rising + self.falling),
            (true, false) => self.rising,
            (false, true) => self.falling,
            (false, false) => 0.0,
        }
    }
}

#[derive(Default)]
pub(crate) struct WorkingSet {
    /// The margin variables, the newest first, and then the others.
    members: Vec<usize>,
}

impl WorkingSet {
    /// The worst violators, and the recent margin variables that are off their bounds: without
    /// those, successive rounds undo each other's work.
    pub(crate) fn renew(
        &mut self,
        variables: &[Variable],
        point: &Solution,
        worst: &Violations,
        tolerance: f64,
    ) -> &[usize] {
        let (mut rising, mut falling, mut singles) = (Vec::new(), Vec::new(), Vec::new());
        let slack = (0.25 * worst.gap()).max(0.5 * tolerance);
        for (index, variable) in variables.iter().enumerate() {
            let (z, pull) = (point.coefficients[index], variable.gain - point.outputs[index]);
            if !variable.paired {
                if variable.violation(z, pull) > slack {
                    singles.push((pull.abs(), index));
                }
                continue;
            }
            if z < variable.upper && pull > worst.falling {
                rising.push((pull, index));
            }
            if z > variable.lower && pull < worst.rising {
                falling.push((-pull, index));
            }
        }
        let mut members: Vec<_> = greatest(rising, SIDE).chain(greatest(falling, SIDE)).collect();
        members.sort_unstable();
        members.dedup();
        let is_kept = |&index: &usize| {
            let (variable, z) = (variables[index], point.coefficients[index]);
            variable.paired
                && variable.lower < z
                && z < variable.upper
                && members.binary_search(&index).is_err()
        };
        let kept: Vec<_> = self.members.iter().copied().filter(is_kept).take(2 * SIDE).collect();
        members.extend(kept);
        members.extend(greatest(singles, SINGLES));
        self.members = members;
        &self.members
    }
}

fn greatest(mut scored: Vec<(f64, usize)>, count: usize) -> impl Iterator<Item = usize> {
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        scored.truncate(count);
    }
    scored.sort_unstable_by_key(|entry| entry.1);
    scored.into_iter().map(|entry| entry.1)
}
