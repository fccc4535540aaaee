use std::collections::BTreeMap;

use crate::linear::is_linear;
use crate::{Error, Kernel, Samples};

/// The settings of a training run.
#[derive(Debug, Clone)]
pub struct Svm {
    pub(crate) kernel: Kernel,
    pub(crate) chooses_gamma: bool,
    pub(crate) cost: Option<f64>,
    pub(crate) confidence: Option<f64>,
    pub(crate) max_confidence: f64,
    pub(crate) memory: usize,
    pub(crate) class_weights: BTreeMap<usize, f64>,
    pub(crate) probabilities: bool,
    pub(crate) standardise: Option<bool>,
    pub(crate) chooses_scaling: bool,
    pub(crate) seed: u64,
}

impl Svm {
    /// A machine with this kernel, whose C and Q are chosen by cross-validation.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            chooses_gamma: false,
            cost: None,
            confidence: None,
            max_confidence: f64::INFINITY,
            memory: 1 << 30,
            class_weights: BTreeMap::new(),
            probabilities: false,
            standardise: None,
            chooses_scaling: false,
            seed: 0,
        }
    }

    /// C, the price of a margin error. Infinity asks for a hard margin.
    pub fn cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Q, the price of disagreeing with an explanation. It may be 0 or infinite.
    pub fn confidence(self, confidence: f64) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    /// The largest Q that cross-validation may choose.
    pub fn max_confidence(self, max_confidence: f64) -> Self {
        Self { max_confidence, ..self }
    }

    /// Replaces the kernel's γ: by cross-validation for RBF, and by one over the mean ‖x‖² otherwise.
    pub fn choose_gamma(self, chooses_gamma: bool) -> Self {
        Self { chooses_gamma, ..self }
    }

    /// Multiplies C for one class.
    pub fn class_weight(mut self, class: usize, weight: f64) -> Self {
        self.class_weights.insert(class, weight);
        self
    }

    /// Whether to calibrate probabilities on held-out decisions, which takes five more solves.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// Whether to give each feature variance 1, and mean 0 unless it is zero in most samples.
    /// The model does the same to whatever it predicts.
    pub fn standardise(self, standardise: bool) -> Self {
        Self { standardise: Some(standardise), ..self }
    }

    /// Whether cross-validation decides on [standardising](Self::standardise), unless that is set. A γ that
    /// is given is meant for the features as they are, so then it does not.
    pub fn choose_scaling(self, chooses_scaling: bool) -> Self {
        Self { chooses_scaling, ..self }
    }

    /// Bytes of kernel values to keep; 1 GiB at first. It changes the time taken, never the model.
    /// Each thread also holds the columns that it is working on, a few hundred at most.
    pub fn memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// The seed that deals the samples into folds.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn scaling_is_open(&self) -> bool {
        self.standardise.is_none()
            && self.chooses_scaling
            && (self.chooses_gamma || is_linear(&self.kernel))
    }

    /// Whether the machine stays the same when all samples are moved alike.
    pub(crate) fn may_centre(&self, samples: &Samples) -> bool {
        samples.masks.is_none() && (is_linear(&self.kernel) || self.kernel.is_radial())
    }

    /// The features that vary so little beside their size that single precision would blur them for this machine.
    pub fn blurred_features(&self, samples: &Samples) -> Vec<u32> {
        let is_safe =
            self.standardise == Some(true) || self.scaling_is_open() || self.may_centre(samples);
        if is_safe { Vec::new() } else { samples.blurred_features() }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let check = |name, range, value: Option<f64>, holds: fn(f64) -> bool| match value {
            Some(value) if !holds(value) => Err(Error::Parameter { name, range, value }),
            _ => Ok(()),
        };
        check("the cost", "above 0", self.cost, |cost| cost > 0.0)?;
        check("the confidence", "0 or above", self.confidence, |confidence| confidence >= 0.0)?;
        check("the largest confidence", "0 or above", Some(self.max_confidence), |most| {
            most >= 0.0
        })?;
        for &weight in self.class_weights.values() {
            check("a class weight", "finite and above 0", Some(weight), |weight| {
                weight > 0.0 && weight.is_finite()
            })?;
        }
        Ok(self.kernel.check()?)
    }
}
