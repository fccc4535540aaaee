use std::fmt::{self, Display};

use crate::numeric::rbf;
use crate::{Error, Row};

/// A kernel function, or a weighted sum of them. Parameters mean what they mean in LIBSVM.
#[derive(Debug, Clone, PartialEq)]
pub struct Kernel {
    pub(crate) terms: Vec<(f64, Form)>,
}

/// One term of a [`Kernel`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the parameters of the kernel's constructor")]
pub enum Form {
    /// [`Kernel::linear`].
    Linear,
    /// [`Kernel::polynomial`].
    Polynomial { degree: u32, gamma: f64, coef0: f64 },
    /// [`Kernel::rbf`].
    Rbf { gamma: f64 },
    /// [`Kernel::component`], with each set in rising order.
    Component(Vec<Vec<u32>>),
}

impl Kernel {
    fn of(form: Form) -> Self {
        Self { terms: vec![(1.0, form)] }
    }

    /// x·x′.
    pub fn linear() -> Self {
        Self::of(Form::Linear)
    }

    /// (γ x·x′ + r)^`degree`, where γ and r are 1 until [`gamma`](Self::gamma) or
    /// [`coef0`](Self::coef0) sets them.
    pub fn polynomial(degree: u32) -> Self {
        Self::of(Form::Polynomial { degree, gamma: 1.0, coef0: 1.0 })
    }

    /// exp(−γ ‖x − x′‖²).
    pub fn rbf(gamma: f64) -> Self {
        Self::of(Form::Rbf { gamma })
    }

    /// The product, over the sets of feature indices, of Σ xᵢx′ᵢ within the set.
    pub fn component(sets: impl IntoIterator<Item = impl IntoIterator<Item = u32>>) -> Self {
        let sorted = |set| std::collections::BTreeSet::from_iter(set).into_iter().collect();
        Self::of(Form::Component(sets.into_iter().map(sorted).collect()))
    }

    /// A weighted sum of kernels. Those of weight 0 are left out.
    pub fn sum(kernels: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let terms = kernels.into_iter().filter(|(weight, _)| *weight != 0.0).flat_map(
            |(weight, kernel)| {
                kernel.terms.into_iter().map(move |(inner, form)| (weight * inner, form))
            },
        );
        Self { terms: terms.collect() }
    }

    /// Each term of the sum, with its weight.
    pub fn terms(&self) -> &[(f64, Form)] {
        &self.terms
    }

    /// Sets γ in the polynomial and RBF terms.
    pub fn gamma(mut self, value: f64) -> Self {
        for (_, form) in &mut self.terms {
            if let Form::Polynomial { gamma, .. } | Form::Rbf { gamma } = form {
                *gamma = value;
            }
        }
        self
    }

    /// Sets r in the polynomial terms.
    pub fn coef0(mut self, value: f64) -> Self {
        for (_, form) in &mut self.terms {
            if let Form::Polynomial { coef0, .. } = form {
                *coef0 = value;
            }
        }
        self
    }

    /// Whether the kernel depends only on the distance between its arguments.
    pub fn is_radial(&self) -> bool {
        self.terms.iter().all(|(_, form)| matches!(form, Form::Rbf { .. }))
    }

    /// Fails for a parameter that is not finite, and for a negative weight or γ. A negative r is taken,
    /// as LIBSVM takes it, though a Gram matrix need then not be positive semi-definite.
    pub fn check(&self) -> Result<(), Error> {
        let check = |name, value: f64| {
            if (0.0..f64::INFINITY).contains(&value) {
                Ok(())
            } else {
                Err(Error::Parameter { name, value })
            }
        };
        self.terms.iter().try_for_each(|(weight, form)| {
            check("a kernel's weight", *weight)?;
            match *form {
                Form::Polynomial { gamma, coef0, .. } => {
                    check("gamma", gamma).and(check("the size of coef0", coef0.abs()))
                }
                Form::Rbf { gamma } => check("gamma", gamma),
                Form::Linear | Form::Component(_) => Ok(()),
            }
        })
    }

    /// One value, in double precision. For many, [`block`](Self::block) is far faster.
    pub fn value(&self, a: &Row, b: &Row) -> f64 {
        let dot = |a: &Row| a.merge(b, |a, b| a * b);
        let term = |(weight, form): &(f64, Form)| {
            weight
                * match form {
                    Form::Linear => dot(a),
                    Form::Polynomial { degree, gamma, coef0 } => {
                        (gamma * dot(a) + coef0).powf((*degree).into())
                    }
                    Form::Rbf { gamma } => rbf(*gamma, a.merge(b, |a, b| (a - b).powi(2))),
                    Form::Component(sets) => sets.iter().map(|set| dot(&a.within(set))).product(),
                }
        };
        self.terms.iter().map(term).sum()
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.terms[..] {
            [(_, Form::Linear)] => write!(f, "linear"),
            [(_, Form::Polynomial { degree, gamma, coef0 })] => {
                write!(f, "polynomial, degree {degree}, gamma {gamma}, coef0 {coef0}")
            }
            [(_, Form::Rbf { gamma })] => write!(f, "RBF, gamma {gamma}"),
            [(_, Form::Component(sets))] => write!(f, "component of {} sets", sets.len()),
            terms => write!(f, "sum of {} kernels", terms.len()),
        }
    }
}
