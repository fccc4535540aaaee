//! `ebl._native`: arrays in, arrays out. `python/ebl` gives it scikit-learn's manners.

mod glyph;
mod notes;
mod pages;
mod pictures;
mod regions;
mod scene;
mod svm;
mod work;

use std::path::PathBuf;

use pyo3::prelude::*;

/// The command that made a model file.
#[pyfunction]
fn kind(path: PathBuf) -> PyResult<String> {
    work::quickly(|| Ok(ebl::io::ModelFile::open(&path)?.kind().to_owned()))
}

/// A name as the library compares it.
#[pyfunction]
fn class_name(typed: &str) -> String {
    ebl::io::composed(typed)
}

#[pymodule]
#[pyo3(name = "_native")]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(kind, module)?)?;
    module.add_function(wrap_pyfunction!(pictures::read_mask, module)?)?;
    module.add_function(wrap_pyfunction!(class_name, module)?)?;
    module.add_function(wrap_pyfunction!(pages::cut, module)?)?;
    module.add_class::<pages::Pages>()?;
    module.add_class::<svm::Machine>()?;
    module.add_class::<glyph::Recogniser>()?;
    module.add_class::<scene::Labeller>()
}
