//! What the released API offered, forwarded to what replaces it.

use std::ops::ControlFlow;

use crate::scene::{BackboneError, BackboneId, Describer};

fn observing(
    mut progress: impl FnMut(u64, u64),
) -> impl FnMut(&str, usize, usize) -> ControlFlow<()> {
    move |_, done, total| {
        progress(done as u64, total as u64);
        ControlFlow::Continue(())
    }
}

impl Describer {
    /// Uses the backbone in a folder, or the one of that name on the Hugging Face hub.
    #[deprecated(since = "0.1.1", note = "use `open`, whose observer can cancel")]
    pub fn with_backbone(
        name: &str,
        progress: impl FnMut(u64, u64),
    ) -> Result<Self, BackboneError> {
        Self::open(name, observing(progress))
    }

    /// Uses the backbone that a model was trained with.
    #[deprecated(since = "0.1.1", note = "use `reopen`, whose observer can cancel")]
    pub fn for_model(
        id: &BackboneId,
        instead: Option<&str>,
        progress: impl FnMut(u64, u64),
    ) -> Result<Self, BackboneError> {
        Self::reopen(id, instead, observing(progress))
    }
}
