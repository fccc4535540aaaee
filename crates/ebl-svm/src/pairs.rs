//! The machine for one pair of classes: its solves, in full and fold by fold.

use std::ops::ControlFlow::{Break, Continue};

use ebl_progress::Stage;
use ebl_qp::{Solution, Solver, Variable};

use crate::Error;
use crate::cache::PairMatrix;

pub(crate) const FOLDS: usize = 5;
/// Coordinate descent stops at this gap, or after the work of so many passes over all variables.
const LINEAR_GAP: f64 = 0.02;
const PASSES: u64 = 1000;

/// C and Q.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Penalties {
    pub cost: f64,
    pub confidence: f64,
}

/// A held-out decision.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Margin {
    /// Signed so that the right side is positive.
    pub value: f32,
    /// That of its class.
    pub weight: f32,
    pub is_first: bool,
}

/// The pairs of classes, in the order of a model's machines: (0, 1), (0, 2), …, (1, 2), …
pub(crate) fn pairs(classes: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| [first, second]))
}

pub(crate) struct Pair<'a> {
    pub matrix: PairMatrix<'a>,
    /// Whether to solve on the vectors themselves, and leave the matrix unread.
    pub is_linear: bool,
    pub class_weights: [f64; 2],
    /// Each sample's fold. The only sample of a class is in none.
    pub folds: &'a [Option<u8>],
    /// Is asked during a long solve whether to go on.
    pub stage: &'a Stage<'a>,
}

impl Pair<'_> {
    fn variables(&self, penalties: Penalties, held_out: Option<u8>) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (side, group) in self.matrix.groups.iter().enumerate() {
            let limit = |point: usize, limit| {
                if held_out.is_some() && self.folds[group.points[point].sample] == held_out {
                    0.0
                } else {
                    limit
                }
            };
            let cost = penalties.cost * self.class_weights[side];
            variables.extend((0..group.points.len()).map(|point| {
                Variable::margin(side == 0, limit(point, cost * group.points[point].weight))
            }));
            variables.extend(
                (0..group.explained)
                    .map(|point| Variable::explanation(limit(point, penalties.confidence))),
            );
        }
        variables
    }

    fn solve_from(
        &mut self,
        solver: &Solver,
        variables: &[Variable],
        start: Option<Solution>,
    ) -> Result<Solution, Error> {
        let go_on = |_: &str, _, _| self.stage.advance(0).map_or(Break(()), Continue);
        let solved = if self.is_linear {
            let vectors =
                Vec::from_iter(self.matrix.groups.iter().flat_map(|group| group.linear_vectors()));
            solver
                .clone()
                .tolerance(LINEAR_GAP)
                .max_steps(PASSES * variables.len() as u64)
                .solve_linear(&vectors, variables, &go_on)
        } else {
            solver.solve_with(&mut self.matrix, variables, start, &go_on)
        };
        solved.map_err(|error| match error {
            ebl_qp::Error::Cancelled => Error::Cancelled,
            // The parameters were checked, so only the matrix can be at fault.
            _ => Error::Overflow,
        })
    }

    pub(crate) fn solve(&mut self, penalties: Penalties) -> Result<Solution, Error> {
        let variables = self.variables(penalties, None);
        // Thousands of explanations are nearly dependent, so that the last digit of the gap would take
        // most of the time. A fiftieth of the margin changes hardly a label.
        let explained: usize = self.matrix.groups.iter().map(|group| group.explained).sum();
        let solver = Solver::new()
            .tolerance((1e-5 * explained as f64).clamp(1e-3, 0.02))
            .max_steps((100 * variables.len() as u64).max(3_000_000));
        self.solve_from(&solver, &variables, None)
    }

    /// The held-out margins at each point of the grid. Each solve starts from the one before.
    pub(crate) fn cross_validate(&mut self, grid: &[Penalties]) -> Result<Vec<Vec<Margin>>, Error> {
        let mut margins = vec![Vec::new(); grid.len()];
        for fold in 0..FOLDS as u8 {
            let mut before = None;
            for (&penalties, margins) in grid.iter().zip(&mut margins) {
                let variables = self.variables(penalties, Some(fold));
                let solver =
                    Solver::new().tolerance(0.02).max_steps(30 * variables.len() as u64 + 1000);
                let solution = self.solve_from(&solver, &variables, before)?;
                let sides = solution.outputs().split_at(self.matrix.groups[0].variables());
                for (side, outputs, sign) in [(0, sides.0, 1.0), (1, sides.1, -1.0)] {
                    let points = self.matrix.groups[side].points.iter().zip(outputs);
                    let held_out =
                        points.filter(|(point, _)| self.folds[point.sample] == Some(fold));
                    let margin = |(_, output)| Margin {
                        value: (sign * (output + solution.bias())) as f32,
                        weight: self.class_weights[side] as f32,
                        is_first: side == 0,
                    };
                    margins.extend(held_out.map(margin));
                }
                before = Some(solution);
            }
        }
        Ok(margins)
    }

    /// The factor of each φ(x) and φ(v) in w, keyed by the sample and by whether it is v.
    pub(crate) fn terms(&self, solution: &Solution) -> Vec<((usize, bool), f64)> {
        let sides = solution.coefficients().split_at(self.matrix.groups[0].variables());
        let mut terms = Vec::new();
        for (group, coefficients) in self.matrix.groups.iter().zip([sides.0, sides.1]) {
            let (alphas, betas) = coefficients.split_at(group.points.len());
            for (index, (point, alpha)) in group.points.iter().zip(alphas).enumerate() {
                let beta = betas.get(index).copied().unwrap_or(0.0);
                terms
                    .extend([((point.sample, false), alpha + beta), ((point.sample, true), -beta)]);
            }
        }
        terms.retain(|term| term.1 != 0.0);
        terms
    }
}
