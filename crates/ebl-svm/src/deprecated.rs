//! What the released API offered, forwarded to what replaces it.

use std::ops::ControlFlow;

use crate::{Error, Model, Samples, Svm};

impl Svm {
    /// Trains, and tells `progress` the stage, the parts of it that are done, and their total.
    #[deprecated(since = "0.1.1", note = "use `fit_with`, whose observer can cancel")]
    pub fn fit_with_progress(
        &self,
        samples: &Samples,
        progress: impl Fn(&str, usize, usize) + Sync,
    ) -> Result<Model, Error> {
        self.fit_with(samples, &|stage, done, total| {
            progress(stage, done, total);
            ControlFlow::Continue(())
        })
    }
}
