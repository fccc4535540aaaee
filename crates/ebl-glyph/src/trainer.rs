use std::collections::BTreeSet;
use std::fmt::{self, Display};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::auto::Auto;
use crate::paper::Paper;
use crate::recogniser::{Learnt, Parts};
use crate::{Alignment, Class, Error, Part, Recogniser, frame};

/// A way to learn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// The most accurate: a shortlist by gradients, then a check of each candidate's explanation.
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

/// The settings of a training run.
#[derive(Debug, Clone, Default)]
pub struct Trainer {
    pub(crate) method: Method,
    pub(crate) seed: u64,
    pub(crate) alignment: Option<Alignment>,
    pub(crate) corruption: f64,
    left_out: Vec<Part>,
}

impl Trainer {
    /// The default method, with seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// The method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The seed of the distortions and of the folds.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The alignment that weights the feature kernel's components; centred at first.
    pub fn alignment(self, alignment: Alignment) -> Self {
        Self { alignment: Some(alignment), ..self }
    }

    /// For experiments: makes this share of each of EA-SVM's explanations wrong, from 0 to 1.
    pub fn corrupt_explanations(self, corruption: f64) -> Self {
        Self { corruption, ..self }
    }

    /// For experiments: leaves a part out of the default method.
    pub fn without(mut self, part: Part) -> Self {
        self.left_out.push(part);
        self
    }

    pub(crate) fn uses(&self, part: Part) -> bool {
        !self.left_out.contains(&part)
    }

    /// Trains, on rayon's current thread pool.
    pub fn fit(&self, classes: &[Class]) -> Result<Recogniser, Error> {
        self.fit_with_progress(classes, |_, _, _| {})
    }

    /// Trains, and tells `progress` the stage, the parts of it that are done, and their total.
    pub fn fit_with_progress(
        &self,
        classes: &[Class],
        progress: impl Fn(&str, usize, usize) + Sync,
    ) -> Result<Recogniser, Error> {
        self.check(classes)?;
        let placed = |class: &Class| {
            let prototypes = class.prototypes.iter().map(frame::place).collect::<Result<_, _>>()?;
            Ok(Class { name: class.name.clone(), samples: class.samples.clone(), prototypes })
        };
        let classes: Vec<_> = classes.par_iter().map(placed).collect::<Result<_, Error>>()?;
        let learnt = match self.method {
            Method::Auto => Learnt::Auto(Auto::fit(self, &classes, &progress)?),
            _ => Learnt::Paper(Paper::fit(self, &classes, &progress)?),
        };
        let samples = classes.iter().map(|class| class.samples.len() as u64).sum();
        let (names, prototypes) =
            classes.into_iter().map(|class| (class.name, class.prototypes)).unzip();
        Ok(Recogniser(Parts { method: self.method, names, prototypes, samples, learnt }))
    }

    fn check(&self, classes: &[Class]) -> Result<(), Error> {
        if classes.len() < 2 {
            return Err(Error::TooFewClasses(classes.len()));
        }
        let mut names = BTreeSet::new();
        classes.iter().try_for_each(|class| {
            let name = class.name.clone();
            match (self.method, class.samples.is_empty(), class.prototypes.is_empty()) {
                _ if !names.insert(&class.name) => Err(Error::RepeatedClass(name)),
                (_, true, true) => Err(Error::EmptyClass(name)),
                (Method::Auto, ..) | (_, false, false) | (Method::Svm, false, true) => Ok(()),
                (method, true, _) => Err(Error::NoSample(method, name)),
                (method, _, true) => Err(Error::NoPrototype(method, name)),
            }
        })
    }
}
