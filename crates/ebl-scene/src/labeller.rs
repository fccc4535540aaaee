use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::model::{Engine, Parts};
use crate::scaler::Scaler;
use crate::{Error, Example, Knowledge, Model, auto, paper};

/// How a model is trained.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Self-training under the knowledge and each scene's label shares. It needs no mask.
    #[default]
    Auto,
    /// The paper's model from the examples with region labels alone.
    Ml,
    /// The paper's model from all examples, without the knowledge.
    Mul,
    /// The paper's model from all examples and the knowledge (its equation 7).
    Mulsc,
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Ml => "ml",
            Self::Mul => "mul",
            Self::Mulsc => "mulsc",
        })
    }
}

/// Trains a [`Model`]. Nothing is random, and the result does not depend on the number of threads.
#[derive(Debug, Clone)]
pub struct Labeller<'a> {
    knowledge: &'a Knowledge,
    method: Method,
}

impl<'a> Labeller<'a> {
    /// Uses [`Method::Auto`].
    pub fn new(knowledge: &'a Knowledge) -> Self {
        Self { knowledge, method: Method::Auto }
    }

    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Trains on examples of at least two scenes, and of every scene in the knowledge.
    pub fn fit(&self, examples: &[Example]) -> Result<Model, Error> {
        self.fit_observed(examples, |_, _| {})
    }

    /// Like [`fit`](Self::fit), and tells `observer` how many steps are done, of about how many.
    pub fn fit_observed(
        &self,
        examples: &[Example],
        mut observer: impl FnMut(usize, usize),
    ) -> Result<Model, Error> {
        let Self { knowledge, method } = *self;
        Example::check_all(examples, knowledge)?;
        let features: Vec<_> =
            examples.iter().map(|example| &example.description.features).collect();
        let scaler = Scaler::fit(&features);
        let engine = match method {
            Method::Auto => Engine::Auto(auto::fit(knowledge, &scaler, examples, &mut observer)?),
            _ => Engine::Paper(paper::fit(method, knowledge, &scaler, examples, &mut observer)?),
        };
        Parts { method, source: examples[0].description.source, scaler, engine }.try_into()
    }
}
