//! What the released API offered, forwarded to what replaces it.
#![allow(deprecated)]

use std::ops::ControlFlow;

use crate::{Error, Example, HiddenCrf, Model};

/// What an observer is told after each pass over the examples.
#[deprecated(since = "0.1.1", note = "use `HiddenCrf::fit_with`")]
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The number of passes so far.
    pub passes: usize,
    /// The value that is being minimised.
    pub objective: f64,
}

impl HiddenCrf<'_> {
    /// Trains on the examples, and calls `observer` after each pass over them.
    #[deprecated(since = "0.1.1", note = "use `fit_with`, whose observer can cancel")]
    pub fn fit_observed(
        &self,
        examples: &[Example],
        mut observer: impl FnMut(Progress),
    ) -> Result<Model, Error> {
        self.train(examples, |passes, objective| {
            observer(Progress { passes, objective });
            ControlFlow::Continue(())
        })
    }
}
