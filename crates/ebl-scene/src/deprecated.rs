//! What the released API offered, forwarded to what replaces it.
#![allow(deprecated)]

use std::ops::ControlFlow;

use crate::{Description, Error, Example, Knowledge, Method, Model, Trainer};

/// Trains a [`Model`].
#[deprecated(since = "0.1.1", note = "use `Trainer`")]
#[derive(Debug, Clone)]
pub struct Labeller<'a> {
    knowledge: &'a Knowledge,
    trainer: Trainer,
}

impl<'a> Labeller<'a> {
    /// Uses [`Method::Auto`].
    pub fn new(knowledge: &'a Knowledge) -> Self {
        Self { knowledge, trainer: Trainer::new() }
    }

    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Self { trainer: self.trainer.method(method), ..self }
    }

    /// Trains on the examples.
    pub fn fit(&self, examples: &[Example]) -> Result<Model, Error> {
        self.trainer.fit(self.knowledge, examples)
    }

    /// Trains, and tells `observer` how many steps are done, of about how many.
    pub fn fit_observed(
        &self,
        examples: &[Example],
        mut observer: impl FnMut(usize, usize),
    ) -> Result<Model, Error> {
        self.trainer.fit_with(self.knowledge, examples, |_, done, total| {
            observer(done, total);
            ControlFlow::Continue(())
        })
    }
}

impl Description {
    /// The same regions with no neighbours.
    #[deprecated(since = "0.1.1", note = "use `experiment::without_edges` on the model")]
    pub fn without_edges(mut self) -> Self {
        self.edges.clear();
        self
    }
}
