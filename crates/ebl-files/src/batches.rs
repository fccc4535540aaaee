//! Work on many files, a few at a time, so that memory is bounded and a failure is seen soon.

use std::ops::Range;

use ebl_progress::{Cancelled, Observer, Stage};

/// The results of `work` on each run of `size` steps in turn. If it is cancelled, that error is the last.
pub fn in_batches<T, E: From<Cancelled>>(
    total: usize,
    size: usize,
    work: impl Fn(Range<usize>) -> Result<Vec<Result<T, E>>, Cancelled>,
) -> impl Iterator<Item = Result<T, E>> {
    let batch = move |is_over: &mut bool, start: usize| {
        let results = (!*is_over).then(|| work(start..total.min(start + size)))?;
        *is_over = results.is_err();
        Some(results.unwrap_or_else(|cancelled| vec![Err(cancelled.into())]))
    };
    (0..total).step_by(size).scan(false, batch).flatten()
}

/// The result of `work` for each step, in order. A batch is worked on in parallel.
pub fn in_parallel<T: Send, E: Send + From<Cancelled>>(
    observer: Observer,
    stage: &'static str,
    total: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> impl Iterator<Item = Result<T, E>> {
    let stage = Stage::new(observer, stage, total);
    in_batches(total, 16 * rayon::current_num_threads(), move |steps| {
        stage.map(steps, |step| Ok(work(step)))
    })
}
