//! What the solver promises, on problems with an explicit feature space.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT};
use ebl_qp::{Error, Matrix, Solution, Solver, Status, Variable};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const WIDTH: usize = 4;
type Point = [f64; WIDTH];

/// Samples of alternating labels, and what each one's explanation leaves out: x − v.
#[derive(Debug, Clone)]
struct Data {
    points: Vec<Point>,
    left_out: Vec<Point>,
}

fn dot(a: &Point, b: &Point) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn label(index: usize) -> f64 {
    if index.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// Eighths, so that the single-precision matrix is exact.
fn data(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Data> {
    let sample = (prop::array::uniform4(-16..16), prop::array::uniform4(prop::bool::weighted(0.3)));
    prop::collection::vec(sample, sizes).prop_map(|samples| {
        let points: Vec<Point> =
            samples.iter().map(|(x, _)| x.map(|x| f64::from(x) / 8.0)).collect();
        let masked = |(x, (_, out)): (&Point, &(_, [bool; 4]))| {
            std::array::from_fn(|k| x[k] * f64::from(out[k]))
        };
        Data { left_out: points.iter().zip(&samples).map(masked).collect(), points }
    })
}

impl Data {
    fn vectors(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().chain(&self.left_out)
    }

    fn problem(&self, cost: f64, confidence: f64) -> (Matrix, Vec<Variable>) {
        let products = self.vectors().flat_map(|a| self.vectors().map(|b| dot(a, b) as f32));
        let margins =
            (0..self.points.len()).map(|index| Variable::margin(label(index) > 0.0, cost));
        let variables: Vec<_> = margins
            .chain(self.left_out.iter().map(|_| Variable::explanation(confidence)))
            .collect();
        (Matrix::new(variables.len(), products.collect()).unwrap(), variables)
    }

    fn solve(&self, cost: f64, confidence: f64) -> Solution {
        let (mut matrix, variables) = self.problem(cost, confidence);
        Solver::new().tolerance(1e-6).solve(&mut matrix, &variables).unwrap()
    }

    fn normal(&self, solution: &Solution) -> Point {
        std::array::from_fn(|k| {
            self.vectors().zip(solution.coefficients()).map(|(x, z)| x[k] * z).sum()
        })
    }

    /// w by an interior-point solver on the primal, over (w, b, ξ, δ).
    fn primal_normal(&self, cost: f64, confidence: f64) -> Point {
        let n = self.points.len();
        let size = WIDTH + 1 + 2 * n;
        let row = |w: Point, b: f64, slack: usize| {
            let mut row = [&w[..], &[b], &vec![0.0; 2 * n]].concat();
            row[WIDTH + 1 + slack] = -1.0;
            row
        };
        let (mut rows, mut limits) = (Vec::new(), Vec::new());
        for (i, (x, out)) in self.points.iter().zip(&self.left_out).enumerate() {
            rows.extend([row(x.map(|x| -label(i) * x), -label(i), i), row([0.0; WIDTH], 0.0, i)]);
            rows.extend([row(*out, 0.0, n + i), row(out.map(|x| -x), 0.0, n + i)]);
            limits.extend([-1.0, 0.0, 0.0, 0.0]);
        }
        let diagonal: Vec<_> = (0..WIDTH).collect();
        let quadratic =
            CscMatrix::new_from_triplets(size, size, diagonal.clone(), diagonal, vec![1.0; WIDTH]);
        let linear = [vec![0.0; WIDTH + 1], vec![cost; n], vec![confidence; n]].concat();
        let settings = DefaultSettings { verbose: false, ..DefaultSettings::default() };
        let cones = [NonnegativeConeT(4 * n)];
        let mut solver = DefaultSolver::new(
            &quadratic,
            &linear,
            &CscMatrix::from(&rows),
            &limits,
            &cones,
            settings,
        )
        .unwrap();
        solver.solve();
        std::array::from_fn(|k| solver.solution.x[k])
    }
}

fn close(a: Point, b: Point) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-3)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn solution_meets_the_kkt_conditions(data in data(2..260), cost in 0.01..5.0, confidence in 0.0..2.0) {
        let solution = data.solve(cost, confidence);
        prop_assert_eq!(solution.status(), Status::Converged);
        prop_assert!(solution.gap() <= 1e-6);
        let (w, (margins, betas)) = (data.normal(&solution), solution.coefficients().split_at(data.points.len()));
        prop_assert!(margins.iter().sum::<f64>().abs() < 1e-9);
        for (i, (z, beta)) in margins.iter().zip(betas).enumerate() {
            let (alpha, margin) = (z * label(i), label(i) * (dot(&w, &data.points[i]) + solution.bias()));
            prop_assert!((0.0..=cost).contains(&alpha) && beta.abs() <= confidence);
            prop_assert!((alpha == cost || margin > 1.0 - 1e-5) && (alpha == 0.0 || margin < 1.0 + 1e-5));
            let drift = dot(&w, &data.left_out[i]);
            prop_assert!(drift.abs() < 1e-5 || *beta == -confidence * drift.signum());
        }
    }

    /// Sun, Wang and DeJong, "Explanation-Augmented SVM": the soft constraints.
    #[test]
    fn dual_matches_clarabel_on_the_primal(data in data(2..30), cost in 0.05..10.0, confidence in 0.01..3.0) {
        prop_assert!(close(data.normal(&data.solve(cost, confidence)), data.primal_normal(cost, confidence)));
    }

    #[test]
    fn coordinate_descent_finds_what_the_matrix_does(data in data(2..120), cost in 0.05..5.0, confidence in 0.0..2.0) {
        let sparse = |x: &Point| Vec::from_iter((0..).zip(x.map(|x| x as f32)).filter(|entry| entry.1 != 0.0));
        let vectors = Vec::from_iter(data.vectors().map(sparse));
        let vectors = Vec::from_iter(vectors.iter().map(Vec::as_slice));
        let fast = Solver::new().tolerance(1e-5).solve_linear(&vectors, &data.problem(cost, confidence).1, ebl_qp::UNOBSERVED).unwrap();
        prop_assert_eq!(fast.status(), Status::Converged);
        prop_assert!(close(data.normal(&fast), data.normal(&data.solve(cost, confidence))));
    }

    /// Sun, Wang and DeJong, "Explanation-Augmented SVM": Q = 0 ignores them.
    #[test]
    fn zero_confidence_or_a_whole_explanation_gives_the_plain_svm(data in data(2..40), cost in 0.05..10.0) {
        let plain = Data { left_out: Vec::new(), ..data.clone() };
        let whole = Data { left_out: vec![[0.0; WIDTH]; data.points.len()], ..data.clone() };
        let expected = plain.normal(&plain.solve(cost, 0.0));
        prop_assert!(close(data.normal(&data.solve(cost, 0.0)), expected));
        prop_assert!(close(whole.normal(&whole.solve(cost, 5.0)), expected));
    }

    /// Sun, Wang and DeJong, "Explanation-Augmented SVM": the hard constraints.
    #[test]
    fn large_confidence_makes_w_parallel_to_the_explanations(data in data(2..20), hard: bool) {
        let w = data.normal(&data.solve(1.0, if hard { f64::INFINITY } else { 1e4 }));
        prop_assert!(data.left_out.iter().all(|out| dot(&w, out).abs() < 1e-5));
    }

    #[test]
    fn a_warm_start_reaches_the_same_solution(data in data(2..40), before in 0.0..5.0, cost in 0.05..5.0) {
        let (mut matrix, variables) = data.problem(cost, 0.5);
        let warm = Solver::new().tolerance(1e-6).solve_with(&mut matrix, &variables, Some(data.solve(before, before)), ebl_qp::UNOBSERVED).unwrap();
        prop_assert!(close(data.normal(&warm), data.normal(&data.solve(cost, 0.5))));
    }
}

fn on_a_line(xs: &[f64], left_out: &[f64]) -> Data {
    let lift = |xs: &[f64]| xs.iter().map(|&x| [x, 0.0, 0.0, 0.0]).collect();
    Data { points: lift(xs), left_out: lift(left_out) }
}

#[test]
fn hard_forms_say_when_they_are_infeasible() {
    let hard = |data: Data| data.solve(f64::INFINITY, f64::INFINITY).status();
    assert_eq!(hard(on_a_line(&[1.0, -1.0, 2.0], &[])), Status::Converged);
    assert_eq!(hard(on_a_line(&[1.0, 1.0], &[])), Status::Infeasible);
    assert_eq!(hard(on_a_line(&[-1.0, 0.0, 1.0], &[])), Status::Infeasible);
    assert_eq!(hard(on_a_line(&[1.0, -1.0], &[1.0])), Status::Infeasible);
}

#[test]
fn the_step_limit_is_reported_with_the_gap() {
    let (mut matrix, variables) = on_a_line(&[-1.0, 0.0, 1.0, 0.5], &[]).problem(1e6, 0.0);
    let solution = Solver::new().max_steps(3).solve(&mut matrix, &variables).unwrap();
    assert_eq!((solution.status(), solution.steps()), (Status::StepLimit, 3));
    assert!(solution.gap() > 1e-3);
}

#[test]
fn bad_problems_are_errors() {
    let solve = |variables: &[Variable]| {
        Solver::new().solve(&mut Matrix::new(1, vec![1.0]).unwrap(), variables)
    };
    assert_eq!(solve(&[Variable::margin(true, -1.0)]), Err(Error::Variable(0)));
    assert_eq!(solve(&[Variable::explanation(f64::NAN)]), Err(Error::Variable(0)));
    assert!(matches!(solve(&[]), Err(Error::Size { expected: 1, found: 0, .. })));
    assert_eq!(Matrix::new(1, vec![f32::NAN]).unwrap_err(), Error::NotFinite);
}
