//! The problem shrunk to a working set: pair steps on the margin variables, chosen by their
//! second-order gain (Fan, Chen and Lin 2005), and clipped single steps on the others.

use pulp::Arch;

use crate::{Columns, Solution, Variable};

/// Stands in for a curvature that is zero, or below it by rounding.
const FLAT: f64 = 1e-12;

#[derive(Default)]
pub(crate) struct Subproblem {
    members: Vec<usize>,
    /// The first so many members are margin variables.
    paired: usize,
    variables: Vec<Variable>,
    values: Vec<f64>,
    /// p − Hz.
    pulls: Vec<f64>,
    diagonal: Vec<f64>,
    /// The members' part of H. A column is fetched when it is first used.
    block: Vec<f32>,
    is_fetched: Vec<bool>,
}

impl Subproblem {
    pub(crate) fn load(
        &mut self,
        members: &[usize],
        matrix: &impl Columns,
        variables: &[Variable],
        point: &Solution,
    ) {
        let each = || members.iter().copied();
        self.members = members.to_vec();
        self.variables = each().map(|index| variables[index]).collect();
        self.paired = self.variables.partition_point(|variable| variable.paired);
        self.values = each().map(|index| point.coefficients[index]).collect();
        self.pulls = each().map(|index| variables[index].gain - point.outputs[index]).collect();
        self.diagonal = each().map(|index| matrix.diagonal(index)).collect();
        self.block.resize(members.len().pow(2), 0.0);
        self.is_fetched = vec![false; members.len()];
    }

    pub(crate) fn has_singles(&self) -> bool {
        self.paired < self.members.len()
    }

    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    /// Steps until no violation is above `tolerance`, or `budget` times. Gives the number of steps.
    pub(crate) fn improve(&mut self, matrix: &impl Columns, tolerance: f64, budget: u64) -> u64 {
        let mut steps = 0;
        loop {
            let before = steps;
            for _ in 0..self.paired {
                if steps == budget || !self.pair_step(matrix, tolerance) {
                    break;
                }
                steps += 1;
            }
            for member in self.paired..self.members.len() {
                steps += u64::from(steps < budget && self.single_step(matrix, member, tolerance));
            }
            if steps == before {
                return steps;
            }
        }
    }

    fn single_step(&mut self, matrix: &impl Columns, member: usize, tolerance: f64) -> bool {
        let (variable, value, pull) =
            (self.variables[member], self.values[member], self.pulls[member]);
        let moves = variable.violation(value, pull) > tolerance;
        if moves {
            let best = value + pull / self.diagonal[member].max(FLAT);
            self.set(matrix, member, best.clamp(variable.lower, variable.upper));
        }
        moves
    }

    fn pair_step(&mut self, matrix: &impl Columns, tolerance: f64) -> bool {
        let (mut up, mut high, mut low) = (0, f64::NEG_INFINITY, f64::INFINITY);
        let margins =
            || self.variables[..self.paired].iter().zip(&self.values).zip(&self.pulls).enumerate();
        for (member, ((variable, &value), &pull)) in margins() {
            if (pull > high) & (value < variable.upper) {
                (up, high) = (member, pull);
            }
            low = if (pull < low) & (value > variable.lower) { pull } else { low };
        }
        if high - low <= tolerance {
            return false;
        }
        let column = self.fetch(matrix, up);
        let (mut down, mut best_square, mut best_curvature) = (up, 0.0, 1.0);
        for (member, &entry) in self.block[column][..self.paired].iter().enumerate() {
            let slope = high - self.pulls[member];
            let curvature = self.diagonal[up] + self.diagonal[member] - 2.0 * f64::from(entry);
            let curvature = if curvature > FLAT { curvature } else { FLAT };
            let can_fall = (slope > 0.0) & (self.values[member] > self.variables[member].lower);
            if can_fall & (slope * slope * best_curvature > best_square * curvature) {
                (down, best_square, best_curvature) = (member, slope * slope, curvature);
            }
        }
        let (ceiling, floor) = (self.variables[up].upper, self.variables[down].lower);
        let (headroom, legroom) = (ceiling - self.values[up], self.values[down] - floor);
        let step = ((high - self.pulls[down]) / best_curvature).min(headroom).min(legroom);
        // A variable that reaches its bound must equal it, whatever the rounding.
        self.set(matrix, up, if step == headroom { ceiling } else { self.values[up] + step });
        self.set(matrix, down, if step == legroom { floor } else { self.values[down] - step });
        true
    }

    fn set(&mut self, matrix: &impl Columns, member: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.values[member], value);
        let column = self.fetch(matrix, member);
        let (pulls, column) = (&mut self.pulls[..], &self.block[column]);
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for (pull, &entry) in pulls.iter_mut().zip(column) {
                    *pull -= change * f64::from(entry);
                }
            },
        );
    }

    fn fetch(&mut self, matrix: &impl Columns, member: usize) -> std::ops::Range<usize> {
        let column = member * self.members.len()..(member + 1) * self.members.len();
        if !std::mem::replace(&mut self.is_fetched[member], true) {
            matrix.gather(self.members[member], &self.members, &mut self.block[column.clone()]);
        }
        column
    }
}
