use ebl_kernel::{Form, Packed};
use ebl_metrics::{Confusion, arg_max};
use rayon::prelude::*;

use crate::linear::are_sparse;
use crate::pairs::pairs;
use crate::probability::couple_as_libsvm;
use crate::scaling::Scaling;
use crate::voting::winner;
use crate::{Error, Kernel, Row, Samples, Status, Vectors, couple};

/// Vectors predicted by one matrix product.
const BATCH: usize = 64;
/// With no more classes than these, deciding every pair for a whole batch is the quicker way.
const FEW_CLASSES: usize = 24;
/// Decisions that a thread holds at a time.
const DECISIONS: usize = 1 << 22;

/// A trained machine.
#[derive(Debug, Clone, PartialEq)]
pub struct Model(pub(crate) Parts);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Parts {
    pub kernel: Kernel,
    pub classes: usize,
    pub cost: f64,
    pub confidence: f64,
    pub scaling: Option<Scaling>,
    /// Whether kernel values are worked out in double precision, since single would change its answers.
    pub is_double: bool,
    pub support: Vectors,
    pub machines: Vec<Machine>,
    pub slope: Option<f64>,
    /// In place of the slope, LIBSVM's A and B for each pair.
    pub sigmoids: Vec<[f64; 2]>,
    pub status: Status,
    pub gap: f64,
}

/// The decision for one pair of classes: Σ factor · k(support vector, x) + bias.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Machine {
    pub terms: Vec<(u32, f64)>,
    pub bias: f64,
}

impl TryFrom<Parts> for Model {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let mut terms = parts.machines.iter().flat_map(|machine| &machine.terms);
        let is_whole = (2..=Samples::MAX_CLASSES).contains(&parts.classes)
            && parts.machines.len() == pairs(parts.classes).count()
            && [0, parts.machines.len()].contains(&parts.sigmoids.len())
            && terms.all(|term| (term.0 as usize) < parts.support.rows().len());
        is_whole.then_some(Self(parts)).ok_or("the machines do not match their classes and vectors")
    }
}

/// How far rounding to single precision could move a decision, in margins.
pub(crate) fn rounding(kernel: &Kernel, support: &Vectors, machines: &[Machine]) -> f64 {
    // The size of the numbers that a value is worked out from.
    let size = |row: &Row| match kernel.terms() {
        [(_, Form::Rbf { gamma })] => 1.0 + gamma * row.squared_norm(),
        _ => kernel.value(row, row).abs(),
    };
    let sizes = Vec::from_iter(support.rows().iter().map(size));
    let of = |machine: &Machine| {
        let terms = machine
            .terms
            .iter()
            .filter_map(|&(vector, factor)| Some(factor * sizes.get(vector as usize)?));
        f64::from(f32::EPSILON) * terms.map(|term| term * term).sum::<f64>().sqrt()
    };
    machines.iter().map(of).fold(0.0, f64::max)
}

/// The answer for one vector.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The most probable class. Without probabilities, the first of those that win most pairs.
    pub class: usize,
    /// Each class's probability, if the model was trained with [`probabilities`](crate::Svm::probabilities).
    pub probabilities: Option<Vec<f64>>,
}

impl Prediction {
    /// The probability of the class, if the model has probabilities.
    pub fn probability(&self) -> Option<f64> {
        Some(self.probabilities.as_ref()?[self.class])
    }
}

impl Model {
    /// A machine that was trained elsewhere, from what [`machines`](Self::machines) and
    /// [`sigmoids`](Self::sigmoids) give; the latter may be empty. Its cost is not known, and reads 0.
    pub fn from_machines(
        kernel: Kernel,
        support: Vectors,
        machines: impl IntoIterator<Item = (f64, Vec<(u32, f64)>)>,
        sigmoids: Vec<[f64; 2]>,
    ) -> Result<Self, Error> {
        kernel.check()?;
        let machines =
            Vec::from_iter(machines.into_iter().map(|(bias, terms)| Machine { terms, bias }));
        let numbers = machines
            .iter()
            .flat_map(|machine| machine.terms.iter().map(|term| term.1).chain([machine.bias]));
        let is_finite = numbers.chain(sigmoids.iter().flatten().copied()).all(f64::is_finite);
        let classes = (2 * machines.len()).isqrt() + 1;
        let parts = Parts {
            is_double: rounding(&kernel, &support, &machines) > 1e-3,
            kernel,
            classes,
            cost: 0.0,
            confidence: 0.0,
            scaling: None,
            support,
            machines,
            slope: None,
            sigmoids,
            status: Status::Converged,
            gap: 0.0,
        };
        parts.try_into().ok().filter(|_| is_finite).ok_or(Error::Malformed)
    }

    /// Classifies each vector, on rayon's current thread pool.
    pub fn predict(&self, vectors: &Vectors) -> Vec<Prediction> {
        let Parts { classes, machines, slope, .. } = &self.0;
        let couple = if slope.is_some() { couple } else { couple_as_libsvm };
        let machine =
            |[first, second]: [usize; 2]| first * (2 * classes - first - 3) / 2 + second - 1;
        if self.has_probabilities() {
            return self.map_decisions(vectors, |decisions| {
                let probabilities = couple(*classes, &self.calibrated(decisions));
                Prediction { class: arg_max(&probabilities), probabilities: Some(probabilities) }
            });
        }
        if *classes <= FEW_CLASSES || self.0.is_double {
            return self.map_decisions(vectors, |decisions| Prediction {
                class: winner(*classes, |pair| decisions[machine(pair)] > 0.0),
                probabilities: None,
            });
        }
        self.map_blocks(vectors, BATCH, |block, rows| {
            let class = |row: usize| {
                let values: Vec<_> = block.iter().skip(row).step_by(rows).copied().collect();
                winner(*classes, |pair| {
                    let Machine { terms, bias } = &machines[machine(pair)];
                    terms.iter().fold(*bias, |sum, &(vector, factor)| {
                        sum + factor * f64::from(values[vector as usize])
                    }) > 0.0
                })
            };
            (0..rows).map(|row| Prediction { class: class(row), probabilities: None }).collect()
        })
    }

    /// What the samples of each class are taken for. A class is named by its number.
    pub fn evaluate(&self, samples: &Samples) -> Confusion {
        let classes = self.classes().max(samples.members.len());
        let mut confusion = Confusion::new((0..classes).map(|class| class.to_string()));
        let predictions = self.predict(&samples.vectors);
        for (class, members) in samples.members.iter().enumerate() {
            members
                .iter()
                .for_each(|&sample| confusion.add(class, Some(predictions[sample].class), 1));
        }
        confusion
    }

    /// For each vector, w·φ(x) + b for the pairs (0, 1), (0, 2), …, (1, 2), …: above 0 for the first class.
    pub fn decisions(&self, vectors: &Vectors) -> Vec<Vec<f64>> {
        self.map_decisions(vectors, |decisions| decisions)
    }

    /// The [`decisions`](Self::decisions) as calibrated log-odds, ready for [`couple`].
    /// They are unchanged if the model has no probabilities.
    pub fn log_odds(&self, vectors: &Vectors) -> Vec<Vec<f64>> {
        self.map_decisions(vectors, |decisions| self.calibrated(decisions))
    }

    fn calibrated(&self, decisions: Vec<f64>) -> Vec<f64> {
        let log_odds = |(pair, decision): (usize, f64)| match self.0.sigmoids.get(pair) {
            Some([slope, bias]) => -(slope * decision + bias),
            None => self.0.slope.unwrap_or(1.0) * decision,
        };
        decisions.into_iter().enumerate().map(log_odds).collect()
    }

    fn map_decisions<T: Send>(
        &self,
        vectors: &Vectors,
        f: impl Fn(Vec<f64>) -> T + Sync,
    ) -> Vec<T> {
        if self.0.is_double {
            return vectors.rows().par_iter().map(|row| f(self.precise_decisions(row))).collect();
        }
        let size = (DECISIONS / self.0.machines.len()).clamp(1, BATCH);
        self.map_blocks(vectors, size, |block, rows| {
            let mut decisions =
                Vec::from_iter((0..rows).map(|_| Vec::with_capacity(self.0.machines.len())));
            let mut sums = vec![0.0; rows];
            for machine in &self.0.machines {
                sums.fill(machine.bias);
                for &(vector, factor) in &machine.terms {
                    let values = &block[vector as usize * rows..];
                    sums.iter_mut()
                        .zip(values)
                        .for_each(|(sum, value)| *sum += factor * f64::from(*value));
                }
                decisions.iter_mut().zip(&sums).for_each(|(decisions, &sum)| decisions.push(sum));
            }
            decisions.into_iter().map(&f).collect()
        })
    }

    fn precise_decisions(&self, row: &Row) -> Vec<f64> {
        let Parts { kernel, scaling, support, machines, .. } = &self.0;
        let scaled = scaling.as_ref().map(|by| by.apply(row));
        let values = Vec::from_iter(
            support
                .rows()
                .iter()
                .map(|vector| kernel.value(vector, scaled.as_ref().unwrap_or(row))),
        );
        let decision = |Machine { terms, bias }: &Machine| {
            terms
                .iter()
                .fold(*bias, |sum, &(vector, factor)| sum + factor * values[vector as usize])
        };
        machines.iter().map(decision).collect()
    }

    /// Gives `f` the kernel's values for each support vector with each row of a batch, and the number of rows.
    fn map_blocks<T: Send>(
        &self,
        vectors: &Vectors,
        size: usize,
        f: impl Fn(&[f32], usize) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let support = Vec::from_iter(self.0.support.rows());
        // Sparse vectors are multiplied through lists of those that have each feature, so the larger side is listed, and once.
        let listed = (are_sparse(self.0.support.rows()) || are_sparse(vectors.rows()))
            .then(|| Packed::new(self.0.support.rows()));
        let batch = |rows: &[Row]| {
            let scaled: Option<Vec<_>> =
                self.0.scaling.as_ref().map(|by| rows.iter().map(|row| by.apply(row)).collect());
            let (rows, kernel) = (scaled.as_deref().unwrap_or(rows), &self.0.kernel);
            let Some(listed) = &listed else {
                return f(&kernel.block(&support, &Packed::new(rows)), rows.len());
            };
            let (turned, mut block) = (
                kernel.block(&Vec::from_iter(rows), listed),
                Vec::with_capacity(support.len() * rows.len()),
            );
            (0..support.len())
                .for_each(|vector| block.extend(turned[vector..].iter().step_by(support.len())));
            f(&block, rows.len())
        };
        vectors.rows().par_chunks(size).flat_map_iter(batch).collect()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.0.classes
    }

    /// The kernel, with the γ that was given or chosen.
    pub fn kernel(&self) -> &Kernel {
        &self.0.kernel
    }

    /// The C that was given or chosen.
    pub fn cost(&self) -> f64 {
        self.0.cost
    }

    /// The Q that was given or chosen.
    pub fn confidence(&self) -> f64 {
        self.0.confidence
    }

    /// Whether predictions come with probabilities.
    pub fn has_probabilities(&self) -> bool {
        self.0.slope.is_some() || !self.0.sigmoids.is_empty()
    }

    /// If it has probabilities, the A and B of each pair: its first class has 1 / (1 + exp(A × decision + B)).
    pub fn sigmoids(&self) -> Vec<[f64; 2]> {
        self.0.slope.map_or_else(
            || self.0.sigmoids.clone(),
            |slope| vec![[-slope, 0.0]; self.0.machines.len()],
        )
    }

    /// Whether the model standardises its input.
    pub fn is_standardised(&self) -> bool {
        self.0.scaling.is_some()
    }

    /// The vectors that the decisions are made of, standardised if the model is. A linear machine
    /// usually has just its weights for each pair.
    pub fn support_vectors(&self) -> &Vectors {
        &self.0.support
    }

    /// For each pair of classes, the bias and the terms: a support vector's index, and its factor.
    pub fn machines(&self) -> impl Iterator<Item = (f64, &[(u32, f64)])> {
        self.0.machines.iter().map(|machine| (machine.bias, &machine.terms[..]))
    }

    /// The worst way in which a pair's solve ended.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// The largest optimality gap of any pair.
    pub fn gap(&self) -> f64 {
        self.0.gap
    }
}
