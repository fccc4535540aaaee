use std::ops::ControlFlow;

use crate::minimise::minimise;
use crate::model::Parts;
use crate::objective::{Constraints, Likelihood};
use crate::weights::Layout;
use crate::{Error, Example, Knowledge, Model};

/// Training has converged when an iteration gains less than this many nats an example.
const TOLERANCE: f64 = 1e-6;

/// Is told the name of a stage, how many of its steps are done, and their total. It cancels the work by `Break`.
pub type Observer<'a> = &'a (dyn Fn(&str, usize, usize) -> ControlFlow<()> + Sync);

/// Trains a [`Model`] for the greatest likelihood under a Gaussian prior, by L-BFGS.
///
/// Examples are processed in parallel, and the result does not depend on the number of threads.
#[derive(Debug, Clone)]
pub struct HiddenCrf<'a> {
    knowledge: &'a Knowledge,
    constraints: Constraints,
    sigmas: [f64; 3],
    iterations: usize,
    start: Option<&'a Model>,
}

impl<'a> HiddenCrf<'a> {
    /// The paper's MULSC, with the [`sigmas`](Self::sigmas) 2, 3 and 1, and at most 500 iterations.
    pub fn new(knowledge: &'a Knowledge) -> Self {
        Self {
            knowledge,
            constraints: Constraints::Numerator,
            sigmas: [2.0, 3.0, 1.0],
            iterations: 500,
            start: None,
        }
    }

    /// Sets where the allowed labels enter. Unless they are ignored, they bind predictions too.
    pub fn constraints(self, constraints: Constraints) -> Self {
        Self { constraints, ..self }
    }

    /// Sets the prior's standard deviation for θ(r), for θ(y, r) and for θ(y, r, r′).
    pub fn sigmas(self, appearance: f64, scene: f64, edge: f64) -> Self {
        Self { sigmas: [appearance, scene, edge], ..self }
    }

    /// Sets the most iterations of L-BFGS.
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Starts from a model's weights instead of zero. With hidden labels the start matters.
    pub fn start_from(self, model: &'a Model) -> Self {
        Self { start: Some(model), ..self }
    }

    /// Trains on the examples.
    pub fn fit(&self, examples: &[Example]) -> Result<Model, Error> {
        self.fit_with(examples, &|_, _, _| ControlFlow::Continue(()))
    }

    /// Trains on the examples. After each pass over them, `observer` is told the stage, the passes
    /// made and about how many there may be, and may cancel.
    pub fn fit_with(&self, examples: &[Example], observer: Observer) -> Result<Model, Error> {
        let Self { knowledge, constraints, .. } = *self;
        let total = self.iterations.max(1);
        self.sigmas.iter().try_for_each(|&sigma| Error::check_positive("σ", sigma))?;
        let constrained = constraints != Constraints::Ignored;
        let dimension = Example::check_all(examples, knowledge, constrained)?;
        let layout = Layout::new(knowledge, dimension)?;

        // The search runs on u = θ/σ, where the prior is ½‖u‖² and the blocks are scaled alike.
        let mut sigmas = vec![self.sigmas[0]; layout.appearance().end];
        sigmas.resize(layout.pair(0, 0, 0), self.sigmas[1]);
        sigmas.resize(layout.len(), self.sigmas[2]);
        let to_weights =
            |u: &[f64]| u.iter().zip(&sigmas).map(|(u, sigma)| u * sigma).collect::<Vec<_>>();
        let start = match self.start {
            None => vec![0.0; layout.len()],
            Some(model) => {
                let other = model.knowledge();
                if (other.scenes(), other.labels()) != (knowledge.scenes(), knowledge.labels()) {
                    return Err(Error::OtherKnowledge);
                }
                Error::check_length("features", model.dimension(), dimension)?;
                model.0.weights.iter().zip(&sigmas).map(|(weight, sigma)| weight / sigma).collect()
            }
        };

        let likelihood = Likelihood::new(knowledge, layout, constraints);
        let (mut passes, mut is_cancelled) = (0_usize, false);
        let function = |u: &[f64]| {
            let (mut objective, mut gradient) = likelihood.evaluate(&to_weights(u), examples);
            for ((slope, u), sigma) in gradient.iter_mut().zip(u).zip(&sigmas) {
                objective += 0.5 * u * u;
                *slope = *slope * sigma + u;
            }
            passes += 1;
            is_cancelled |= observer("training", passes.min(total - 1), total).is_break();
            (!is_cancelled).then_some((objective, gradient))
        };
        let ended = minimise(function, start, self.iterations, TOLERANCE * examples.len() as f64);
        // argmin passes off an error in its line search as a search that stalled.
        let (u, status) = if is_cancelled { Err(Error::Cancelled) } else { ended }?;
        observer("training", total, total).continue_value().ok_or(Error::Cancelled)?;
        let weights = to_weights(&u);
        Parts { knowledge: knowledge.clone(), dimension, weights, constrained, status }.try_into()
    }
}
