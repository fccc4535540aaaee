use argmin::core::Executor;

use crate::descent::{Observer, UNOBSERVED};
use crate::{Columns, Descent, Error, Solution, Variable};

/// Sequential minimal optimisation, with its stopping rules.
#[derive(Debug, Clone)]
pub struct Solver {
    pub(crate) tolerance: f64,
    pub(crate) max_steps: u64,
}

impl Default for Solver {
    fn default() -> Self {
        Self { tolerance: 1e-3, max_steps: 10_000_000 }
    }
}

impl Solver {
    /// Stops at a gap of 0.001 or after ten million steps, as LIBSVM does.
    pub fn new() -> Self {
        Self::default()
    }

    /// The gap at which a solve has converged.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The number of steps after which a solve gives up.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// Solves from z = 0.
    pub fn solve(
        &self,
        matrix: &mut impl Columns,
        variables: &[Variable],
    ) -> Result<Solution, Error> {
        self.solve_with(matrix, variables, None, UNOBSERVED)
    }

    /// Solves from z = 0, or from a solution for the same matrix and other bounds, shrunk to fit the new
    /// ones. Every few rounds, `observer` is told the steps taken and their limit.
    pub fn solve_with(
        &self,
        matrix: &mut impl Columns,
        variables: &[Variable],
        start: Option<Solution>,
        observer: Observer,
    ) -> Result<Solution, Error> {
        let mut descent = self.descent(matrix, variables, start)?;
        descent.observer = Some(observer);
        let ended = Executor::new((), descent)
            .run()
            .map_err(|error| error.downcast().unwrap_or(Error::NotFinite))?;
        Ok(ended.solver.into_solution())
    }

    /// The same solve, for an argmin executor of the caller's own, with its observers and time-outs.
    pub fn descent<'a, C: Columns>(
        &self,
        matrix: &'a mut C,
        variables: &'a [Variable],
        start: Option<Solution>,
    ) -> Result<Descent<'a, C>, Error> {
        let mut start = start.unwrap_or_else(|| Solution::zero(variables.len()));
        self.check(matrix, variables, &start)?;
        let room = |(variable, &z): (&Variable, &f64)| z.clamp(variable.lower, variable.upper) / z;
        // `min` passes over the NaN of 0 / 0.
        let factor = variables.iter().zip(&start.coefficients).map(room).fold(1.0, f64::min);
        for (z, variable) in start.coefficients.iter_mut().zip(variables) {
            *z = (*z * factor).clamp(variable.lower, variable.upper);
        }
        start.outputs.iter_mut().for_each(|output| *output *= factor);
        start.steps = 0;
        Ok(Descent::new(self.clone(), matrix, variables, start))
    }

    fn check(
        &self,
        matrix: &impl Columns,
        variables: &[Variable],
        start: &Solution,
    ) -> Result<(), Error> {
        let expected = matrix.size();
        self.check_problem(expected, variables)?;
        if start.coefficients.len() != expected {
            return Err(Error::Size { expected, found: start.coefficients.len() });
        }
        (0..expected)
            .all(|index| (matrix.diagonal(index) as f32).is_finite())
            .then_some(())
            .ok_or(Error::NotFinite)
    }

    pub(crate) fn check_problem(
        &self,
        expected: usize,
        variables: &[Variable],
    ) -> Result<(), Error> {
        if variables.len() != expected {
            return Err(Error::Size { expected, found: variables.len() });
        }
        if self.tolerance.is_nan() || self.tolerance <= 0.0 {
            return Err(Error::Tolerance(self.tolerance));
        }
        let invalid = variables.iter().position(|variable| !variable.is_valid());
        invalid.map_or(Ok(()), |index| Err(Error::Variable(index)))
    }
}
