//! Standard error: progress, notes, warnings and errors.

use std::fmt::{self, Display};
use std::io::Write;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A mistake in the arguments that only shows after parsing them. It gives exit status 2.
#[derive(Debug)]
pub(crate) struct WrongCall(pub String);

impl Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

pub(crate) struct Console {
    quiet: bool,
    bar: ProgressBar,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
            .expect("the template is valid");
        Self { quiet, bar: ProgressBar::with_draw_target(None, target).with_style(style) }
    }

    /// Shows how far a stage is, on a terminal. The bar goes when the stage is done.
    pub(crate) fn progress(&self, stage: &str, done: usize, total: usize) {
        if done >= total {
            return self.bar.finish_and_clear();
        }
        if self.bar.is_finished() {
            self.bar.reset();
        }
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(stage.to_owned());
    }

    /// Says what was done or chosen, unless `--quiet` is given.
    pub(crate) fn note(&self, text: impl Display) {
        if !self.quiet {
            self.say(text);
        }
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.say(format_args!("warning: {text}"));
    }

    pub(crate) fn error(&self, text: impl Display) {
        self.say(format_args!("error: {text}"));
    }

    fn say(&self, text: impl Display) {
        // With standard error closed there is nowhere left to complain.
        let _ = self.bar.suspend(|| writeln!(std::io::stderr(), "{text}"));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Names for a message: the first few, and how many more there are.
pub(crate) fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    let shown = names[..names.len().min(SHOWN)].join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
