//! `ebl glyph update`.

use std::path::PathBuf;

use ebl::glyph::{Recogniser, Trainer};
use ebl::io::glyph::{Dataset, new_name, read_corrections, read_dataset, read_renames};
use ebl::io::{Output, composed};

use super::sources::Sources;
use crate::console::Console;
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("news").args(["data", "prototypes", "corrections", "rename", "renames"]).required(true).multiple(true))]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train` or `update`
    #[arg(index = 1)]
    model: PathBuf,
    /// A folder with one folder of further images for each class, old or new
    #[arg(index = 2)]
    data: Option<PathBuf>,
    #[command(flatten)]
    sources: Sources,
    /// A file that ebl label or a review page saved; may be given more than once
    #[arg(long, value_name = "FILE")]
    corrections: Vec<PathBuf>,
    /// Rename a class, before anything is learnt; classes with one name are merged, and the name ? says that it is no glyph
    #[arg(long, value_name = "OLD=NEW", value_parser = rename, allow_hyphen_values = true)]
    rename: Vec<(String, Option<String>)>,
    /// The same from CSV with an old and a new name in each row
    #[arg(long, value_name = "FILE")]
    renames: Option<PathBuf>,
    /// The new model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

fn rename(text: &str) -> std::result::Result<(String, Option<String>), &'static str> {
    // The old name may be the sign itself.
    let sign = text
        .char_indices()
        .skip(1)
        .find(|letter| letter.1 == '=')
        .map(|letter| letter.0)
        .filter(|sign| sign + 1 < text.len());
    sign.map(|sign| (composed(&text[..sign]), new_name(&text[sign + 1..])))
        .ok_or("give the old and the new name, such as 7=e")
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    let Arguments { model, data, sources, corrections, rename, renames, out } = arguments;
    Output::MODEL.check(
        out,
        [model].into_iter().chain(data).chain(sources.paths()).chain(corrections).chain(renames),
    )?;
    let (mut old, bar): (Recogniser, _) = (ebl::io::load_model(model)?, console.observer());
    let renames = [
        renames.as_deref().map(|file| read_renames(file, &old)).transpose()?.unwrap_or_default(),
        rename.clone(),
    ]
    .concat();
    if !renames.is_empty() {
        let before = old.classes().len();
        old = old.renamed(&renames).map_err(Failure::of)?;
        console.note(format_args!(
            "renamed {} of the {before} classes, which leaves {}",
            renames.len(),
            old.classes().len()
        ));
    }
    let corrections = corrections
        .iter()
        .map(|file| read_corrections(file))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let options = sources.options()?.observer(&bar);
    let data = match data {
        Some(data) => read_dataset(data, &options)?,
        None if sources.prototypes.is_empty() => Dataset::empty(&options),
        None => Dataset::without_samples(&options)?,
    };
    console.warn(data.update_warnings(&old));
    let new = data.update(&Trainer::new().seed(seed), &old, &corrections)?;
    ebl::io::save_model(out, &new)?;
    let prototypes = |model: &Recogniser| model.prototypes().iter().map(Vec::len).sum::<usize>();
    let added = &new.classes()[old.classes().len()..];
    console.note(format_args!(
        "saved {}: {} more samples, {} more prototypes, {} marks that are no glyph, and {}",
        out.display(),
        new.samples() - old.samples(),
        prototypes(&new) - prototypes(&old),
        corrections.iter().map(|file| file.outliers.len()).sum::<usize>(),
        if added.is_empty() {
            "no new class".to_owned()
        } else {
            format!("the new classes {}", added.join(", "))
        }
    ));
    Ok(())
}
