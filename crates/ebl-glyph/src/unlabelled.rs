//! Learning from glyphs that nobody has labelled.

use ebl_progress::Observer;
use rayon::prelude::*;

use crate::auto::{Auto, MAX_UNLABELLED, Round, self_trained};
use crate::recogniser::Engine;
use crate::trainer::placed;
use crate::{Class, Error, Glyph, Method, Recogniser, Trainer};

/// A model that has learnt from unlabelled glyphs, and what it took them for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SelfTrained {
    /// The model.
    pub recogniser: Recogniser,
    /// For each of its classes, the indices of the glyphs that it learnt as that class.
    pub taken: Vec<Vec<usize>>,
}

impl Trainer {
    /// Of more unlabelled glyphs than this, an even choice is looked at.
    pub const MAX_UNLABELLED: usize = MAX_UNLABELLED;

    /// Trains on the classes, and on those unlabelled glyphs of which it grows sure. They may hold any
    /// number of each class, and marks of none. The method must be [`Method::Auto`].
    pub fn fit_unlabelled(
        &self,
        classes: &[Class],
        unlabelled: &[Glyph],
        observer: Observer,
    ) -> Result<SelfTrained, Error> {
        if self.0.method != Method::Auto {
            return Err(Error::NeedsAuto(self.0.method));
        }
        let first = self.trained(classes, !unlabelled.is_empty(), observer)?;
        let classes: Vec<_> = classes.par_iter().map(placed).collect::<Result<_, Error>>()?;
        let refit = |_: &Auto, taken: &[Vec<Glyph>], is_rough| {
            Auto::fit(&self.0, &classes, taken, is_rough, observer)
        };
        first.self_trained(unlabelled, Round::TRAINING, refit, observer)
    }

    /// The same for a trained model, which is [updated](Self::update) with the glyphs of which it
    /// grows sure, such as those of one writer's page.
    pub fn adapt(
        &self,
        model: &Recogniser,
        unlabelled: &[Glyph],
        observer: Observer,
    ) -> Result<SelfTrained, Error> {
        let refit = |first: &Auto, taken: &[Vec<Glyph>], _| {
            first.updated(&self.0, &model.prototypes, taken, &[], observer)
        };
        model.self_trained(unlabelled, Round::ADAPTING, refit, observer)
    }
}

impl Recogniser {
    fn self_trained(
        &self,
        unlabelled_set: &[Glyph],
        rounds: &[Round],
        refit: impl Fn(&Auto, &[Vec<Glyph>], bool) -> Result<Auto, Error>,
        observer: Observer,
    ) -> Result<SelfTrained, Error> {
        let Engine::Auto(first) = &self.engine else {
            return Err(Error::NeedsAuto(self.method));
        };
        if unlabelled_set.is_empty() {
            return Ok(SelfTrained {
                recogniser: self.clone(),
                taken: vec![Vec::new(); self.names.len()],
            });
        }
        let unlabelled_set: Vec<_> =
            unlabelled_set.par_iter().map(|glyph| self.seen(glyph).certain()).collect();
        let refit = |taken: &[Vec<Glyph>], is_rough| refit(first, taken, is_rough);
        let (auto, taken) =
            self_trained(first, &self.prototypes, (&unlabelled_set, rounds), refit, observer)?;
        let (names, prototypes) = (self.names.clone(), self.prototypes.clone());
        Ok(SelfTrained {
            recogniser: Self { engine: Engine::Auto(auto), names, prototypes, ..*self },
            taken,
        })
    }
}
