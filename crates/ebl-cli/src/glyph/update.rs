//! `ebl glyph update`.

use std::path::PathBuf;

use ebl::glyph::{Recogniser, Trainer};
use ebl::io::Output;
use ebl::io::glyph::{Dataset, read_corrections, read_dataset};

use super::sources::Sources;
use crate::console::Console;
use crate::failure::Result;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("news").args(["data", "prototypes", "corrections"]).required(true).multiple(true))]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train` or `update`
    #[arg(index = 1)]
    model: PathBuf,
    /// A folder with one folder of further images for each class, old or new
    #[arg(index = 2)]
    data: Option<PathBuf>,
    #[command(flatten)]
    sources: Sources,
    /// A file that a review page saved; may be given more than once
    #[arg(long, value_name = "FILE")]
    corrections: Vec<PathBuf>,
    /// The new model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    let Arguments { model, data, sources, corrections, out } = arguments;
    Output::MODEL
        .check(out, [model].into_iter().chain(data).chain(sources.paths()).chain(corrections))?;
    let (old, bar): (Recogniser, _) = (ebl::io::load_model(model)?, console.observer());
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
