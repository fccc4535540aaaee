/// One unknown of a problem.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Variable {
    pub(crate) gain: f64,
    pub(crate) lower: f64,
    pub(crate) upper: f64,
    /// Whether it is one of the variables that sum to zero.
    pub(crate) paired: bool,
}

impl Variable {
    /// αy for a sample, with 0 ≤ α ≤ `cost`. An infinite cost asks for a hard margin. A cost of 0
    /// leaves the sample out, yet the solution still gives its output: a fold needs no new matrix.
    pub fn margin(positive: bool, cost: f64) -> Self {
        let (gain, lower, upper) = if positive { (1.0, 0.0, cost) } else { (-1.0, -cost, 0.0) };
        Self { gain, lower, upper, paired: true }
    }

    /// β for an explanation, with |β| ≤ `confidence`, which may be infinite.
    pub fn explanation(confidence: f64) -> Self {
        Self { gain: 0.0, lower: -confidence, upper: confidence, paired: false }
    }

    /// A non-negative weight, with its entry of p.
    pub fn weight(gain: f64) -> Self {
        Self { gain, lower: 0.0, upper: f64::INFINITY, paired: false }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.gain.is_finite() && self.lower <= 0.0 && self.upper >= 0.0
    }

    /// How fast the objective falls if this variable moves alone; `pull` is minus its derivative.
    pub(crate) fn violation(&self, value: f64, pull: f64) -> f64 {
        let is_free_to_follow = if pull > 0.0 { value < self.upper } else { value > self.lower };
        if is_free_to_follow { pull.abs() } else { 0.0 }
    }
}
