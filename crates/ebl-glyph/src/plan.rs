//! What a training run is to do.

use std::fmt::{self, Display};

use crate::{Alignment, Explainer};

/// A way to learn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The most accurate: a linear classifier on a learnt embedding, and the prototypes' explanations where
    /// it is in doubt.
    /// Each class needs samples, prototypes or both.
    #[default]
    Auto,
    /// The paper's baseline, a cubic SVM on pixels. It needs samples, and ignores prototypes.
    Svm,
    /// The paper's kernel of stroke-level features. It needs samples and prototypes.
    FeatureKernel,
    /// The paper's explanation-augmented SVM. It needs samples and prototypes.
    EaSvm,
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Svm => "svm",
            Self::FeatureKernel => "feature-kernel",
            Self::EaSvm => "ea-svm",
        })
    }
}

/// A part of the default method, which an [experiment](crate::experiment) may leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Samples drawn from distorted prototypes.  A class without real samples keeps them.
    RenderedSamples,
    /// Distorted copies of the samples of a class without a prototype.
    DistortedSamples,
    /// The network's embedding.
    Embedding,
    /// The directions of the edges.
    Gradients,
    /// The prototypes' explanations, so that the linear classifier decides alone.
    Explanation,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    pub method: Method,
    pub seed: u64,
    pub explainer: Explainer,
    pub alignment: Option<Alignment>,
    /// The share of each of EA-SVM's explanations that is made wrong.
    pub corruption: f64,
    pub left_out: Vec<Part>,
}

impl Plan {
    pub(crate) fn uses(&self, part: Part) -> bool {
        !self.left_out.contains(&part)
    }
}
