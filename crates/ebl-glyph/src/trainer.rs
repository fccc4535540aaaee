use std::collections::BTreeSet;

use ebl_progress::{Observer, UNOBSERVED};
use rayon::prelude::*;

use crate::auto::Auto;
use crate::doubt::Support;
use crate::examples::Examples;
use crate::frame::{self, Frame};
use crate::miscuts::Miscuts;
use crate::paper::Paper;
use crate::plan::Plan;
use crate::prototypes::{Prototypes, excess_misfit};
use crate::recogniser::Engine;
use crate::sizes::Sizes;
use crate::{Alignment, Class, Error, Explainer, Glyph, Method, Recogniser};

/// The settings of a training run.
#[derive(Debug, Clone, Default)]
pub struct Trainer(pub(crate) Plan);

impl Trainer {
    /// The default method, with seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// The method.
    pub fn method(self, method: Method) -> Self {
        Self(Plan { method, ..self.0 })
    }

    /// The method that it trains by.
    pub fn chosen_method(&self) -> Method {
        self.0.method
    }

    /// The seed of the distortions and of the folds.
    pub fn seed(self, seed: u64) -> Self {
        Self(Plan { seed, ..self.0 })
    }

    /// The alignment that weights the feature kernel's components; centred at first.
    pub fn alignment(self, alignment: Alignment) -> Self {
        Self(Plan { alignment: Some(alignment), ..self.0 })
    }

    /// How the paper's methods explain their training samples; elastically at first.
    pub fn explainer(self, explainer: Explainer) -> Self {
        Self(Plan { explainer, ..self.0 })
    }

    /// Trains, on rayon's current thread pool.
    pub fn fit(&self, classes: &[Class]) -> Result<Recogniser, Error> {
        self.fit_with(classes, UNOBSERVED)
    }

    /// Trains under an observer, which may cancel.
    pub fn fit_with(&self, classes: &[Class], observer: Observer) -> Result<Recogniser, Error> {
        self.check(classes)?;
        if self.0.method == Method::Auto {
            return self.update(&self.untaught(), classes, &[], observer);
        }
        let classes: Vec<_> = classes.par_iter().map(placed).collect::<Result<_, Error>>()?;
        let engine = Engine::Paper(Paper::fit(&self.0, &classes, observer)?.into());
        let samples = classes.iter().map(|class| class.samples.len() as u64).sum();
        let (names, prototypes): (Vec<_>, _) =
            classes.into_iter().map(|class| (class.name, class.prototypes)).unzip();
        Ok(Recogniser {
            method: self.0.method,
            names: names.into(),
            samples,
            frame: Frame::DEFAULT,
            prototypes: Prototypes { classes: prototypes, elasticity: Default::default() },
            engine,
            sizes: Sizes::default(),
            miscuts: Miscuts::default(),
            examples: Examples::default(),
        })
    }

    /// A model of the default method that has no class yet.
    pub(crate) fn untaught(&self) -> Recogniser {
        Recogniser {
            method: Method::Auto,
            names: [].into(),
            samples: 0,
            frame: Frame::DEFAULT,
            prototypes: Prototypes { classes: Vec::new(), elasticity: Default::default() },
            engine: Engine::Auto(Auto::new(&self.0).into()),
            sizes: Sizes::default(),
            miscuts: Miscuts::default(),
            examples: Examples::default(),
        }
    }

    fn check(&self, classes: &[Class]) -> Result<(), Error> {
        if classes.len() < 2 {
            return Err(Error::TooFewClasses(classes.len()));
        }
        let mut names = BTreeSet::new();
        classes.iter().try_for_each(|class| {
            let name = class.name.clone();
            match (self.0.method, class.samples.is_empty(), class.prototypes.is_empty()) {
                _ if !names.insert(&class.name) => Err(Error::RepeatedClass(name)),
                (_, true, true) => Err(Error::EmptyClass(name)),
                (Method::Auto, ..) | (_, false, false) | (Method::Svm, false, true) => Ok(()),
                (method, true, _) => Err(Error::NoSample(method, name)),
                (method, _, true) => Err(Error::NoPrototype(method, name)),
            }
        })
    }
}

/// The class with its prototypes in the frame, and each sample read as they explain it.
pub(crate) fn placed(class: &Class) -> Result<Class, Error> {
    let prototypes: Vec<_> = class.prototypes.iter().map(frame::place).collect::<Result<_, _>>()?;
    let support = |glyph: &Glyph| Support {
        misfit: excess_misfit(&prototypes, &glyph.image, &Default::default()),
        logit: None,
    };
    let samples = class
        .samples
        .iter()
        .map(|glyph| glyph.settled(support).unwrap_or(glyph).certain())
        .collect();
    Ok(Class { name: class.name.clone(), samples, prototypes })
}
