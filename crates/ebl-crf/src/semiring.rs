//! The three arithmetics in which one routine of belief propagation runs.

pub(crate) trait Semiring: Copy + PartialOrd {
    const ZERO: Self;
    const ONE: Self;
    fn exp(log: f64) -> Self;
    fn ln(self) -> f64;
    /// The value as a plain number.
    fn get(self) -> f64;
    fn add(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn inverse(self) -> Self;

    fn sum(values: &[Self]) -> Self {
        values.iter().fold(Self::ZERO, |sum, &value| sum.add(value))
    }
}

/// Sum-product on plain numbers: fast, and safe while the potentials are moderate.
impl Semiring for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    fn exp(log: f64) -> Self {
        log.exp()
    }
    fn ln(self) -> f64 {
        self.ln()
    }
    fn get(self) -> f64 {
        self
    }
    fn add(self, other: Self) -> Self {
        self + other
    }
    fn mul(self, other: Self) -> Self {
        self * other
    }
    fn inverse(self) -> Self {
        self.recip()
    }
}

/// A number held as its logarithm, which cannot overflow. With `MAX`, adding takes the larger.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Log<const MAX: bool>(f64);

pub(crate) type LogSum = Log<false>;
pub(crate) type LogMax = Log<true>;

impl<const MAX: bool> Semiring for Log<MAX> {
    const ZERO: Self = Self(f64::NEG_INFINITY);
    const ONE: Self = Self(0.0);
    fn exp(log: f64) -> Self {
        Self(log)
    }
    fn ln(self) -> f64 {
        self.0
    }
    fn get(self) -> f64 {
        self.0.exp()
    }
    fn add(self, other: Self) -> Self {
        let (low, high) = if self < other { (self.0, other.0) } else { (other.0, self.0) };
        if MAX || low == f64::NEG_INFINITY {
            return Self(high);
        }
        Self(high + (low - high).exp().ln_1p())
    }
    fn mul(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
    fn inverse(self) -> Self {
        Self(-self.0)
    }
}

/// The first of the largest values, and its index.
pub(crate) fn largest<T: Copy + PartialOrd>(values: &[T]) -> (usize, T) {
    let pick = |best: (usize, T), (index, &value): (usize, &T)| {
        if value > best.1 { (index, value) } else { best }
    };
    values.iter().enumerate().fold((0, values[0]), pick)
}

/// Adds each value's share of their sum to `totals`, and gives that sum as the largest value
/// and a factor.
///
/// Divides by the maximum first: beside a huge logarithm, the sum's own would be rounded away.
pub(crate) fn add_shares<S: Semiring>(totals: &mut [f64], values: &[S]) -> (S, f64) {
    let top = largest(values).1;
    let scaled = |value: &S| value.mul(top.inverse()).get();
    let sum: f64 = values.iter().map(scaled).sum();
    let share = sum.recip();
    for (total, value) in totals.iter_mut().zip(values) {
        *total += scaled(value) * share;
    }
    (top, sum)
}

/// Each scene's probability from its log partition function, and the logarithm of their sum.
pub(crate) fn scene_shares(log_partitions: impl Iterator<Item = f64>) -> (Vec<f64>, f64) {
    let masses: Vec<_> = log_partitions.map(LogSum::exp).collect();
    let mut shares = vec![0.0; masses.len()];
    let (top, sum) = add_shares(&mut shares, &masses);
    (shares, top.ln() + sum.ln())
}
