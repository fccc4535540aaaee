/// How a solve ended. A later status is a worse one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// The gap is within the tolerance.
    Converged,
    /// The steps ran out, or an executor stopped early. The solution obeys the constraints, but is not the best.
    StepLimit,
    /// The objective has no lower bound: no hyperplane meets the hard constraints.
    Infeasible,
}

/// The point at which the solver stopped.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    pub(crate) coefficients: Vec<f64>,
    pub(crate) outputs: Vec<f64>,
    pub(crate) bias: f64,
    pub(crate) gap: f64,
    pub(crate) steps: u64,
    pub(crate) status: Status,
}

impl Solution {
    pub(crate) fn zero(size: usize) -> Self {
        let (coefficients, outputs) = (vec![0.0; size], vec![0.0; size]);
        Self { coefficients, outputs, bias: 0.0, gap: 0.0, steps: 0, status: Status::StepLimit }
    }

    /// z: the factor of each variable's vector in w.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// Hz: the dot product of w with each variable's vector.
    pub fn outputs(&self) -> &[f64] {
        &self.outputs
    }

    /// b in the decision w·φ(x) + b.
    pub fn bias(&self) -> f64 {
        self.bias
    }

    /// The optimality gap: the largest violation of the KKT conditions.
    pub fn gap(&self) -> f64 {
        self.gap
    }

    /// The pair steps and single steps taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How the solve ended.
    pub fn status(&self) -> Status {
        self.status
    }
}
