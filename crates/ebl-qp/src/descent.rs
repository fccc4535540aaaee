//! The outer loop, as an argmin solver. One iteration shrinks the problem to a working set, improves
//! that, and brings every output up to date (Joachims 1999; Wen et al. 2018).

use std::ops::ControlFlow;

use argmin::core::{IterState, KV, Problem, TerminationReason};

use crate::subproblem::Subproblem;
use crate::working_set::{Violations, WorkingSet};
use crate::{Columns, Error, Solution, Status, Variable};

/// ‖w‖ / Σα is half the distance between the classes' hulls. Its square cannot be told from zero
/// below this share of the largest entry of a single-precision matrix.
const TOUCHING: f64 = 1e-9;

/// Rounds between two calls of the observer, so that a small solve makes none.
const OBSERVED: u64 = 16;

pub(crate) type Observer<'a> = &'a mut dyn FnMut(&str, usize, usize) -> ControlFlow<()>;

/// When to stop.
pub(crate) struct Rules {
    pub tolerance: f64,
    pub max_steps: u64,
}

pub(crate) struct Descent<'a, C> {
    rules: Rules,
    observer: Observer<'a>,
    matrix: &'a mut C,
    variables: &'a [Variable],
    point: Solution,
    working_set: WorkingSet,
    subproblem: Subproblem,
}

impl<'a, C: Columns> Descent<'a, C> {
    pub(crate) fn new(
        rules: Rules,
        matrix: &'a mut C,
        variables: &'a [Variable],
        point: Solution,
        observer: Observer<'a>,
    ) -> Self {
        Self {
            rules,
            observer,
            matrix,
            variables,
            point,
            working_set: WorkingSet::default(),
            subproblem: Subproblem::default(),
        }
    }

    /// One round. Gives the status if the solve is over.
    fn round(&mut self) -> Result<Option<Status>, Error> {
        if !self.point.outputs.iter().sum::<f64>().is_finite() {
            return Err(Error::NotFinite);
        }
        let violations = Violations::of(self.variables, &self.point);
        self.point.gap = violations.gap();
        if self.is_unbounded() {
            return Ok(Some(Status::Infeasible));
        } else if self.point.gap <= self.rules.tolerance {
            return Ok(Some(Status::Converged));
        } else if self.point.steps >= self.rules.max_steps {
            return Ok(Some(Status::StepLimit));
        }
        let members =
            self.working_set.renew(self.variables, &self.point, &violations, self.rules.tolerance);
        self.matrix.prepare(members);
        self.subproblem.load(members, self.matrix, self.variables, &self.point);
        // The rest of the problem will move, so a closer solution of this part would be wasted.
        let share = if self.subproblem.has_singles() { 0.5 } else { 0.1 };
        let tolerance = (share * self.point.gap).max(0.5 * self.rules.tolerance);
        let budget = (self.rules.max_steps - self.point.steps).min(20 * members.len() as u64);
        self.point.steps += self.subproblem.improve(self.matrix, tolerance, budget).max(1);
        let mut changes = Vec::new();
        for (&index, &value) in members.iter().zip(self.subproblem.values()) {
            let before = std::mem::replace(&mut self.point.coefficients[index], value);
            changes.extend((value != before).then_some((index, value - before)));
        }
        self.matrix.add_columns(&changes, &mut self.point.outputs);
        Ok(None)
    }

    /// Whether z has run off along a direction in which the objective falls and does not curve.
    fn is_unbounded(&self) -> bool {
        let is_hard = |variable: &Variable| {
            variable.paired && (variable.upper - variable.lower).is_infinite()
        };
        if !self.variables.iter().any(is_hard) {
            return false;
        }
        let (mut gain, mut squared_norm, mut scale) = (0.0, 0.0, 0.0_f64);
        for (index, (variable, z)) in
            self.variables.iter().zip(&self.point.coefficients).enumerate()
        {
            gain += if is_hard(variable) { variable.gain * z } else { 0.0 };
            squared_norm += z * self.point.outputs[index];
            scale = scale.max(self.matrix.diagonal(index));
        }
        // At an optimum ‖w‖² = Σα; far beyond that, the same bound holds with Σα in its place.
        gain > 0.0
            && squared_norm.max(0.0) <= TOUCHING * scale * gain * gain
            && squared_norm < 0.5 * gain
    }

    pub(crate) fn finish(mut self) -> Solution {
        let point = &self.point;
        let free = self.variables.iter().zip(&point.coefficients).zip(&point.outputs);
        let free = free.filter(|((variable, z), _)| {
            variable.paired && variable.lower < **z && **z < variable.upper
        });
        let pulls: Vec<f64> = free.map(|((variable, _), output)| variable.gain - output).collect();
        self.point.bias = match pulls.len() {
            0 => Violations::of(self.variables, point).middle(),
            count => pulls.iter().sum::<f64>() / count as f64,
        };
        self.point
    }
}

type State = IterState<(), (), (), (), (), f64>;

impl<C: Columns> argmin::core::Solver<(), State> for Descent<'_, C> {
    fn name(&self) -> &str {
        "SMO with explanations"
    }

    fn next_iter(
        &mut self,
        _: &mut Problem<()>,
        state: State,
    ) -> Result<(State, Option<KV>), argmin::core::Error> {
        let [done, total] = [self.point.steps, self.rules.max_steps].map(|steps| steps as usize);
        if (state.iter + 1).is_multiple_of(OBSERVED)
            && (self.observer)("solving", done, total).is_break()
        {
            return Err(Error::Cancelled.into());
        }
        let Some(status) = self.round()? else { return Ok((state, None)) };
        self.point.status = status;
        Ok((argmin::core::State::terminate_with(state, TerminationReason::SolverConverged), None))
    }
}
