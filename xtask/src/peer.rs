//! The peer for pixels: ilastik's recipe, in scikit-image and scikit-learn.

use std::path::Path;

use xshell::{Shell, cmd};

/// Its mean intersection over union on a set in %, and its seconds a megapixel. `None` if this Python lacks those libraries.
pub(crate) fn ilastik(python: &Path, set: &Path, masks: &str) -> Option<[f64; 2]> {
    let (shell, script) = (Shell::new().ok()?, crate::in_project("xtask/peers/ilastik.py"));
    let printed = cmd!(shell, "{python} -B {script} {set} {masks}")
        .env("OMP_NUM_THREADS", "1")
        .ignore_stderr()
        .read()
        .ok()?;
    printed
        .split_whitespace()
        .map(|figure| figure.parse().ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}
