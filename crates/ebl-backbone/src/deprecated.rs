//! What the released API offered, forwarded to what replaces it.

use std::ops::ControlFlow;

use crate::{Error, Files};

impl Files {
    /// The files of a model on the hub. `progress` is told how many bytes have come, and of how many.
    #[deprecated(since = "0.1.1", note = "use `download`, whose observer can cancel")]
    pub fn fetch(name: &str, mut progress: impl FnMut(u64, u64)) -> Result<Self, Error> {
        Self::download(name, |_, done, total| {
            progress(done as u64, total as u64);
            ControlFlow::Continue(())
        })
    }
}
