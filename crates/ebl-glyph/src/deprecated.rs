//! What the released API offered, forwarded to what replaces it.

use std::ops::ControlFlow;

use crate::{Class, Error, Glyph, Part, Recogniser, Trainer, experiment};

impl Trainer {
    /// Trains, and tells `progress` the stage, the parts of it that are done, and their total.
    #[deprecated(since = "0.1.1", note = "use `fit_with`, whose observer can cancel")]
    pub fn fit_with_progress(
        &self,
        classes: &[Class],
        progress: impl Fn(&str, usize, usize) + Sync,
    ) -> Result<Recogniser, Error> {
        self.fit_with(classes, &|stage, done, total| {
            progress(stage, done, total);
            ControlFlow::Continue(())
        })
    }

    /// Makes this share of each of EA-SVM's explanations wrong.
    #[deprecated(since = "0.1.1", note = "use `experiment::corrupt_explanations`")]
    pub fn corrupt_explanations(self, corruption: f64) -> Self {
        experiment::corrupt_explanations(self, corruption)
    }

    /// Leaves a part out of the default method.
    #[deprecated(since = "0.1.1", note = "use `experiment::without`")]
    pub fn without(self, part: Part) -> Self {
        experiment::without(self, part)
    }
}

impl Glyph {
    /// The glyph with its pixels in the order that `seed` picks.
    #[deprecated(since = "0.1.1", note = "use `experiment::permuted`")]
    pub fn permuted(&self, seed: u64) -> Self {
        experiment::permuted(self, seed)
    }
}
