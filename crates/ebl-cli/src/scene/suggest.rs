//! `ebl scene suggest`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use ebl::io::scene::{Options, suggest};

use super::cache::Cache;
use crate::console::Console;
use crate::failure::Result;
use crate::output::Csv;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl scene train`
    model: PathBuf,
    /// Photos, or folders of photos
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The masks or outlines so far, as for train; their photos are not suggested
    #[arg(long, value_name = "DIR|FILE")]
    masks: Option<PathBuf>,
    /// How many photos to name
    #[arg(long, value_name = "N", default_value = "5")]
    count: NonZeroUsize,
    /// Where the model's backbone is, if not where it was in training
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
    #[command(flatten)]
    cache: Cache,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (saved, bar) = (ebl::io::load_model(&arguments.model)?, console.observer());
    let options = arguments
        .masks
        .iter()
        .fold(arguments.cache.added_to(Options::new().observer(&bar)), Options::masks);
    let options = arguments.backbone.iter().fold(options, Options::backbone);
    let found = suggest(&saved, &arguments.paths, arguments.count.get(), &options)?;
    console.warn(found.warnings);
    let mut csv = Csv::new(console, ["file", "reason"])?;
    for (file, reason) in found.photos {
        csv.row([file.display().to_string(), reason])?;
    }
    csv.finish()
}
