//! Running the library without the GIL, under Python's progress bar and its Ctrl-C.

use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ebl::progress::Observer;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(50);

/// Does short work. An error of the library becomes a `ValueError`, and a panic a `RuntimeError`.
pub(crate) fn quickly<T>(work: impl FnOnce() -> anyhow::Result<T>) -> PyResult<T> {
    let ended = catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| PyRuntimeError::new_err("a fault in ebl ended the work"))?;
    ended.map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The same for long work. `reporter` is an `ebl._work.Reporter`.
///
/// Python takes signals on its main thread alone, so the calling thread waits for them while others
/// work. Those are new for each call, since a forked process would inherit a pool without threads.
pub(crate) fn observed<T: Send>(
    reporter: &Bound<PyAny>,
    work: impl FnOnce(Observer) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let threads: usize = reporter.getattr("threads")?.extract()?;
    let pool = quickly(|| Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?))?;
    let (progress, is_cancelled) = (Mutex::new(None), AtomicBool::new(false));
    let latest = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let observer = |stage: &str, done: usize, total: usize| {
        *latest() = Some((stage.to_owned(), done, total));
        if is_cancelled.load(Relaxed) { Break(()) } else { Continue(()) }
    };
    let bar = reporter.clone().unbind();
    let poll = |python: Python| {
        let news = latest().take();
        python.check_signals().and_then(|()| {
            news.map_or(Ok(()), |news| bar.call_method1(python, "show", news).map(drop))
        })
    };
    reporter.py().detach(|| {
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(quickly(|| work(&observer))));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(poll).inspect_err(|_| is_cancelled.store(true, Relaxed))?
                    }
                    Err(lost) => return Err(PyRuntimeError::new_err(lost.to_string())),
                }
            }
        })
    })
}

/// Gives each of the library's warnings to Python.
pub(crate) fn warn(
    reporter: &Bound<PyAny>,
    warnings: impl IntoIterator<Item: ebl::io::Advice>,
) -> PyResult<()> {
    warnings
        .into_iter()
        .try_for_each(|warning| reporter.call_method1("warn", (warning.to_string(),)).map(drop))
}
