//! The one observer of `ebl`'s long work, which is told how far it is and can cancel it.
//!
//! ```
//! use std::ops::ControlFlow::{Break, Continue};
//!
//! use ebl_progress::{Cancelled, Stage};
//!
//! let impatient = |_stage: &str, done, _total| if done < 3 { Continue(()) } else { Break(()) };
//! let squares = |count| Stage::new(&impatient, "squaring", count).map(0..count, |n| Ok(n * n));
//! assert_eq!(squares(2), Ok(vec![0, 1]));
//! assert_eq!(squares(100), Err(Cancelled));
//! ```

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

/// Is told the name of a stage, how many of its steps are done, and their total. Any thread may
/// call it. Once it answers `Break`, the work soon ends with an error.
///
/// It is a plain closure, so `ebl-crf` and `ebl-qp`, which stand alone, take the very same type.
pub type Observer<'a> = &'a (dyn Fn(&str, usize, usize) -> ControlFlow<()> + Sync);

/// The observer that lets everything run to its end.
pub const UNOBSERVED: Observer = &|_, _, _| ControlFlow::Continue(());

/// The observer answered `Break`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

/// A count of the finished steps of one stage, which threads share.
pub struct Stage<'a> {
    observer: Observer<'a>,
    name: &'a str,
    total: usize,
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl<'a> Stage<'a> {
    /// A stage of which nothing is done yet.
    pub fn new(observer: Observer<'a>, name: &'a str, total: usize) -> Self {
        Self { observer, name, total, done: 0.into(), is_cancelled: false.into() }
    }

    /// Counts finished steps, and tells the observer. With no steps, it only asks whether to go on.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        let done = self.done.fetch_add(steps, Relaxed) + steps;
        if self.is_cancelled.load(Relaxed)
            || (self.observer)(self.name, done, self.total).is_break()
        {
            self.is_cancelled.store(true, Relaxed);
            return Err(Cancelled);
        }
        Ok(())
    }

    /// Does `work` for each of the steps in parallel. The results are in order, and an error is
    /// that of the first step that fails, whatever the number of threads.
    pub fn map<T: Send, E: Send + From<Cancelled>>(
        &self,
        steps: Range<usize>,
        work: impl Fn(usize) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        self.advance(0)?;
        let first_failure = AtomicUsize::new(usize::MAX);
        let counted = |step: usize| {
            (step < first_failure.load(Relaxed)).then(|| {
                let result = work(step).and_then(|result| Ok(self.advance(1).map(|()| result)?));
                result.inspect_err(|_| _ = first_failure.fetch_min(step, Relaxed))
            })
        };
        let results: Vec<_> = steps.into_par_iter().with_max_len(1).map(counted).collect();
        results.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_failure_is_reported_though_a_later_one_comes_sooner() {
        let failure = |step: usize| -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            std::thread::sleep(std::time::Duration::from_millis(u64::from(step < 10)));
            if step % 10 == 9 { Err(step.to_string().into()) } else { Ok(()) }
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let error = pool.install(|| Stage::new(UNOBSERVED, "", 80).map(0..80, failure));
        assert_eq!(error.unwrap_err().to_string(), "9");
    }
}
