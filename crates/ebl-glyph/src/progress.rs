use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

/// Is told a stage of training, the parts of it that are done, and their total.
pub(crate) type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// Runs `work` for each of `0..total` in parallel, and reports as it goes.
pub(crate) fn each<T: Send>(
    stage: &str,
    total: usize,
    progress: Progress,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let done = AtomicUsize::new(0);
    let counted = |index| {
        let result = work(index);
        progress(stage, done.fetch_add(1, Relaxed) + 1, total);
        result
    };
    (0..total).into_par_iter().with_max_len(1).map(counted).collect()
}
