//! `ebl info`.

use std::path::Path;

use anyhow::{Result, bail};
use ebl_io::ModelFile;

use crate::{glyph, output, scene, svm};

/// A model's properties: a name and a value for each line.
pub(crate) type Properties = Vec<(&'static str, String)>;

pub(crate) fn run(path: &Path) -> Result<()> {
    let file = ModelFile::open(path)?;
    let own = match file.kind() {
        "scene" => scene::describe(&file)?,
        "glyph" => glyph::describe(&file)?,
        "svm" => svm::describe(&file)?,
        other => bail!("{}: a model of the kind {other:?} needs a newer ebl", path.display()),
    };
    let common = [("kind", file.kind().to_owned()), ("format version", file.version().to_string())];
    common
        .into_iter()
        .chain(own)
        .try_for_each(|(name, value)| output::print(format_args!("{name}: {value}")))
}
