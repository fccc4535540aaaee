//! `ebl info`.

use std::path::Path;

use ebl::io::{ModelFile, glyph, scene, table};
use ebl::metrics::printable;

use crate::failure::{Failure, Result};
use crate::output::print;

pub(crate) fn run(path: &Path) -> Result<()> {
    let file = ModelFile::open(path)?;
    let properties = match file.kind() {
        "glyph" => glyph::properties(&file.decode()?),
        "scene" => file.decode::<scene::SceneModel>()?.properties(),
        "svm" => file.decode::<table::Classifier>()?.properties(),
        ebl::model::SAMPLES => vec![(
            "content",
            "images that a model was trained on, which it shows as examples".to_owned(),
        )],
        other => {
            return Err(Failure::Failed(format!(
                "{}: a model of the kind {other:?} needs a newer ebl",
                path.display()
            )));
        }
    };
    print(format_args!("kind: {}\nformat version: {}", file.kind(), file.version()))?;
    properties
        .iter()
        .try_for_each(|(name, value)| print(format_args!("{name}: {}", printable(value))))
}
