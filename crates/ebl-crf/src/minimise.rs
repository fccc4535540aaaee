//! argmin's L-BFGS on a function that gives its value and gradient together.

use std::cell::{Cell, RefCell};

use argmin::core::{CostFunction, Executor, Gradient, State, TerminationReason};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;

use crate::Error;

/// A pass over the examples costs far more than a long memory does.
const MEMORY: usize = 40;

/// A line search may not go on for ever.
const EVALUATIONS_AN_ITERATION: usize = 20;

/// How training ended. The model holds the best weights found in every case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The objective stopped changing.
    Converged,
    /// The limit on iterations came first.
    IterationLimit,
    /// The line search found no better point.
    Stalled,
}

/// Gives the value and the gradient at a point, or nothing to end the search.
pub(crate) trait Function: FnMut(&[f64]) -> Option<(f64, Vec<f64>)> {}

impl<F: FnMut(&[f64]) -> Option<(f64, Vec<f64>)>> Function for F {}

struct Problem<F> {
    function: RefCell<F>,
    /// argmin asks for the value and the gradient apart, so the last pair is kept.
    last: RefCell<(Vec<f64>, f64, Vec<f64>)>,
    budget: Cell<usize>,
}

impl<F: Function> Problem<F> {
    fn visit(&self, point: &[f64]) -> Result<(), Error> {
        if self.last.borrow().0 != point {
            self.budget.set(self.budget.get().checked_sub(1).ok_or(Error::Overflow)?);
            let (value, gradient) = self.function.borrow_mut()(point).ok_or(Error::Cancelled)?;
            // A NaN would make the line search spin for ever.
            if !(value + gradient.iter().map(|slope| slope * slope).sum::<f64>()).is_finite() {
                return Err(Error::Overflow);
            }
            self.last.replace((point.to_vec(), value, gradient));
        }
        Ok(())
    }
}

impl<F: Function> CostFunction for Problem<F> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, point: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        self.visit(point)?;
        Ok(self.last.borrow().1)
    }
}

impl<F: Function> Gradient for Problem<F> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, point: &Vec<f64>) -> Result<Vec<f64>, argmin::core::Error> {
        self.visit(point)?;
        Ok(self.last.borrow().2.clone())
    }
}

/// Stops when an iteration gains less than `tolerance`, or after `iterations`.
pub(crate) fn minimise(
    function: impl Function,
    start: Vec<f64>,
    iterations: usize,
    tolerance: f64,
) -> Result<(Vec<f64>, Status), Error> {
    let budget = Cell::new(iterations.saturating_add(1).saturating_mul(EVALUATIONS_AN_ITERATION));
    let problem = Problem { function: RefCell::new(function), last: RefCell::default(), budget };
    let mut state = LBFGS::new(MoreThuenteLineSearch::new(), MEMORY)
        .with_tolerance_cost(tolerance)
        .and_then(|solver| {
            Executor::new(problem, solver)
                .configure(|state| state.param(start).max_iters(iterations as u64))
                .run()
        })
        .map_err(|_| Error::Overflow)?
        .state;
    let status = match state.get_termination_reason() {
        Some(TerminationReason::SolverConverged) => Status::Converged,
        Some(TerminationReason::MaxItersReached) => Status::IterationLimit,
        _ => Status::Stalled,
    };
    Ok((state.take_best_param().ok_or(Error::Overflow)?, status))
}
