//! The solver under an argmin executor of the caller's own.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use ebl_qp::argmin::core::observers::{Observe, ObserverMode};
use ebl_qp::argmin::core::{Error, Executor, KV, State, TerminationReason};
use ebl_qp::{Matrix, Solver, Status, Variable};

const SIZE: usize = 600;

fn entry(i: usize, j: usize) -> f32 {
    let place = |index: usize| (index as f32 * 0.618).fract();
    (-2000.0 * (place(i) - place(j)).powi(2)).exp()
}

fn sign(index: usize) -> f64 {
    if index.is_multiple_of(3) { 1.0 } else { -1.0 }
}

fn problem() -> (Matrix, Vec<Variable>) {
    let entries = (0..SIZE * SIZE).map(|cell| entry(cell / SIZE, cell % SIZE)).collect();
    let variables = (0..SIZE).map(|index| Variable::margin(sign(index) > 0.0, 1.0)).collect();
    (Matrix::new(SIZE, entries).unwrap(), variables)
}

struct Log(Sender<(f64, f64)>);

impl<I: State<Float = f64>> Observe<I> for Log {
    fn observe_iter(&mut self, state: &I, values: &KV) -> Result<(), Error> {
        Ok(self.0.send((state.get_cost(), values.get("gap").unwrap().get_float().unwrap()))?)
    }
}

#[test]
fn an_observer_sees_the_objective_fall_and_the_gap_close() {
    let ((mut matrix, variables), (sender, seen)) = (problem(), channel());
    let descent = Solver::new().descent(&mut matrix, &variables, None).unwrap();
    let ended =
        Executor::new((), descent).add_observer(Log(sender), ObserverMode::Always).run().unwrap();
    assert_eq!(ended.state.get_termination_reason(), Some(&TerminationReason::SolverConverged));
    let (solution, seen) = (ended.solver.into_solution(), Vec::from_iter(seen.try_iter()));
    assert_eq!(solution, Solver::new().solve(&mut matrix, &variables).unwrap());

    let z = solution.coefficients();
    let half = |i: usize| (0..SIZE).map(|j| 0.5 * z[j] * f64::from(entry(i, j))).sum::<f64>();
    let objective: f64 = (0..SIZE).map(|i| z[i] * (half(i) - sign(i))).sum();
    assert!(seen.len() > 2 && seen.is_sorted_by(|a, b| a.0 >= b.0), "{seen:?}");
    assert!((seen[seen.len() - 1].0 - objective).abs() < 1e-6);
    assert_eq!(seen[seen.len() - 1].1, solution.gap());
}

#[test]
fn a_solve_that_timed_out_says_so_and_can_resume() {
    let (mut matrix, variables) = problem();
    let descent = Solver::new().descent(&mut matrix, &variables, None).unwrap();
    let ended = Executor::new((), descent).timeout(Duration::ZERO).run().unwrap();
    assert_eq!(ended.state.get_termination_reason(), Some(&TerminationReason::Timeout));
    let partial = ended.solver.into_solution();
    assert_eq!(partial.status(), Status::StepLimit);
    assert!(partial.steps() > 0 && partial.coefficients().iter().sum::<f64>().abs() < 1e-9);
    let resumed = Solver::new()
        .solve_with(&mut matrix, &variables, Some(partial), ebl_qp::UNOBSERVED)
        .unwrap();
    assert_eq!(resumed.status(), Status::Converged);
}

#[test]
fn a_solve_that_ran_out_of_steps_is_not_called_converged() {
    let (mut matrix, variables) = problem();
    let descent = Solver::new().max_steps(5).descent(&mut matrix, &variables, None).unwrap();
    let state = Executor::new((), descent).run().unwrap().state;
    assert_eq!(state.get_termination_reason(), Some(&TerminationReason::MaxItersReached));
}
