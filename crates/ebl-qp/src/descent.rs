//! The outer loop, as an argmin solver. One iteration shrinks the problem to a working set, improves
//! that, and brings every output up to date (Joachims 1999; Wen et al. 2018).

use std::ops::ControlFlow;

use argmin::core::{IterState, KV, Problem, TerminationReason, TerminationStatus};
use argmin::kv;

use crate::subproblem::Subproblem;
use crate::working_set::{Violations, WorkingSet};
use crate::{Columns, Error, Solution, Solver, Status, Variable};

/// ‖w‖ / Σα is half the distance between the classes' hulls. Its square cannot be told from zero
/// below this share of the largest entry of a single-precision matrix.
const TOUCHING: f64 = 1e-9;

/// Rounds between two calls of the observer, so that a small solve makes none.
const OBSERVED: u64 = 16;

/// Is told the name of a stage, how many of its steps are done, and their total. It cancels the work by `Break`.
pub type Observer<'a> = &'a (dyn Fn(&str, usize, usize) -> ControlFlow<()> + Sync);

/// The observer that lets a solve run to its end.
pub const UNOBSERVED: Observer = &|_, _, _| ControlFlow::Continue(());

/// A solve that argmin's [`Executor`](argmin::core::Executor) can run, from [`Solver::descent`].
///
/// It holds its own problem, so the executor's is `()`. The state's cost is the objective
/// ½ zᵀHz − pᵀz, and observers are also given `gap` and `steps`. A time-out or a limit on
/// iterations leaves a solution that obeys the constraints, and from which a solve can resume.
///
/// ```
/// use std::time::Duration;
///
/// use ebl_qp::argmin::core::{Executor, State};
/// use ebl_qp::{Matrix, Solver, Variable};
///
/// let mut gram = Matrix::new(2, vec![1.0, -1.0, -1.0, 1.0])?;
/// let variables = [Variable::margin(true, 10.0), Variable::margin(false, 10.0)];
/// let descent = Solver::new().descent(&mut gram, &variables, None)?;
/// let ended = Executor::new((), descent).timeout(Duration::from_secs(60)).run()?;
/// assert_eq!(ended.state.get_cost(), -0.5);
/// assert_eq!(ended.solver.into_solution().coefficients(), [0.5, -0.5]);
/// # Ok::<(), ebl_qp::argmin::core::Error>(())
/// ```
pub struct Descent<'a, C> {
    rules: Solver,
    pub(crate) observer: Option<Observer<'a>>,
    matrix: &'a mut C,
    variables: &'a [Variable],
    point: Solution,
    violations: Violations,
    working_set: WorkingSet,
    subproblem: Subproblem,
}

impl<'a, C: Columns> Descent<'a, C> {
    pub(crate) fn new(
        rules: Solver,
        matrix: &'a mut C,
        variables: &'a [Variable],
        point: Solution,
    ) -> Self {
        Self {
            rules,
            observer: None,
            matrix,
            variables,
            violations: Violations::of(variables, &point),
            point,
            working_set: WorkingSet::default(),
            subproblem: Subproblem::default(),
        }
    }

    /// Brings the gap, the status and the state up to date with the point.
    fn report(&mut self, state: State) -> Result<(State, Option<KV>), argmin::core::Error> {
        let terms = self.variables.iter().zip(&self.point.coefficients).zip(&self.point.outputs);
        let objective: f64 =
            terms.map(|((variable, z), output)| z * (0.5 * output - variable.gain)).sum();
        if !objective.is_finite() {
            return Err(Error::NotFinite.into());
        }
        self.point.gap = self.violations.gap();
        self.point.status = if self.is_unbounded() {
            Status::Infeasible
        } else if self.point.gap <= self.rules.tolerance {
            Status::Converged
        } else {
            Status::StepLimit
        };
        Ok((
            state.cost(objective),
            Some(kv!("gap" => self.point.gap; "steps" => self.point.steps;)),
        ))
    }

    fn round(&mut self) {
        let members = self.working_set.renew(
            self.variables,
            &self.point,
            &self.violations,
            self.rules.tolerance,
        );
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
        self.violations = Violations::of(self.variables, &self.point);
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

    /// The point at which the executor stopped.
    pub fn into_solution(mut self) -> Solution {
        let point = &self.point;
        let free = self.variables.iter().zip(&point.coefficients).zip(&point.outputs);
        let free = free.filter(|((variable, z), _)| {
            variable.paired && variable.lower < **z && **z < variable.upper
        });
        let pulls: Vec<f64> = free.map(|((variable, _), output)| variable.gain - output).collect();
        self.point.bias = match pulls.len() {
            0 => self.violations.middle(),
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

    fn init(
        &mut self,
        _: &mut Problem<()>,
        state: State,
    ) -> Result<(State, Option<KV>), argmin::core::Error> {
        self.report(state)
    }

    fn next_iter(
        &mut self,
        _: &mut Problem<()>,
        state: State,
    ) -> Result<(State, Option<KV>), argmin::core::Error> {
        let [done, total] = [self.point.steps, self.rules.max_steps].map(|steps| steps as usize);
        if let Some(observer) = &mut self.observer
            && (state.iter + 1).is_multiple_of(OBSERVED)
            && observer("solving", done, total).is_break()
        {
            return Err(Error::Cancelled.into());
        }
        self.round();
        self.report(state)
    }

    fn terminate(&mut self, _: &State) -> TerminationStatus {
        TerminationStatus::Terminated(match self.point.status {
            Status::Converged => TerminationReason::SolverConverged,
            Status::Infeasible => {
                TerminationReason::SolverExit("no hyperplane meets the hard constraints".into())
            }
            _ if self.point.steps >= self.rules.max_steps => TerminationReason::MaxItersReached,
            _ => return TerminationStatus::NotTerminated,
        })
    }
}
