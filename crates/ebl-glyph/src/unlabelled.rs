//! Learning from glyphs that nobody has labelled.

use ebl_progress::Observer;
use rayon::prelude::*;

use crate::auto::MAX_UNLABELLED;
use crate::recogniser::Engine;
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
        self.adapt(&self.fit_with(classes, observer)?, unlabelled, observer)
    }

    /// The same for a trained model, which is [updated](Self::update) with the glyphs of which it
    /// grows sure, such as those of one writer's page.
    pub fn adapt(
        &self,
        model: &Recogniser,
        unlabelled: &[Glyph],
        observer: Observer,
    ) -> Result<SelfTrained, Error> {
        let mut model = self.renewed(model, observer)?.into_owned();
        let Engine::Auto(first) = &model.engine else { return Err(Error::NeedsAuto(model.method)) };
        if unlabelled.is_empty() {
            return Ok(SelfTrained {
                taken: vec![Vec::new(); model.names.len()],
                recogniser: model,
            });
        }
        let glyphs: Vec<_> =
            unlabelled.par_iter().map(|glyph| model.seen(glyph).certain()).collect();
        let (auto, taken) = first.self_trained(&glyphs, &model.prototypes, &self.0, observer)?;
        for (class, taken) in taken.iter().enumerate() {
            taken.iter().take(1).for_each(|&index| model.examples.add(class, &glyphs[index]));
        }
        Ok(SelfTrained {
            recogniser: Recogniser { engine: Engine::Auto(auto.into()), ..model },
            taken,
        })
    }
}
