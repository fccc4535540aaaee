//! Standard error: progress, notes, warnings and errors.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use ebl::io::Advice;
use ebl::metrics::printable;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::failure::with_flags;

pub(crate) struct Console {
    quiet: bool,
    bar: ProgressBar,
    outlives_reader: AtomicBool,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
            .expect("the template is valid");
        Self {
            quiet,
            outlives_reader: false.into(),
            bar: ProgressBar::with_draw_target(None, target).with_style(style),
        }
    }

    /// Shows how far a stage is, on a terminal. The bar goes when the stage is done.
    pub(crate) fn observer(&self) -> impl Fn(&str, usize, usize) -> ControlFlow<()> + Sync {
        |stage, done, total| {
            if done >= total {
                self.bar.finish_and_clear();
            } else {
                if self.bar.is_finished() {
                    self.bar.reset();
                }
                self.bar.set_length(total as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(stage.to_owned());
            }
            ControlFlow::Continue(())
        }
    }

    /// Whether the work goes on when standard output is closed, as it must if files are still to be written.
    pub(crate) fn outlive_the_reader(&self, outlives: bool) {
        self.outlives_reader.store(outlives, Relaxed);
    }

    fn unless_closed<T>(&self, result: io::Result<T>, instead: T) -> io::Result<T> {
        match result {
            Err(error)
                if error.kind() == io::ErrorKind::BrokenPipe
                    && self.outlives_reader.load(Relaxed) =>
            {
                Ok(instead)
            }
            result => result,
        }
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// Says what was done or chosen, unless `--quiet` is given.
    pub(crate) fn note(&self, text: impl Display) {
        if !self.quiet {
            self.say(text);
        }
    }

    pub(crate) fn warn(&self, warnings: impl IntoIterator<Item: Advice>) {
        warnings
            .into_iter()
            .for_each(|warning| self.say(format_args!("warning: {}", with_flags(&warning))));
    }

    pub(crate) fn error(&self, text: impl Display) {
        self.say(format_args!("error: {text}"));
    }

    fn say(&self, text: impl Display) {
        // With standard error closed there is nowhere left to complain.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{}", printable(&text.to_string())));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Standard output, with the bar out of the way.
impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(self.bar.suspend(|| io::stdout().write(bytes)), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(io::stdout().flush(), ())
    }
}
