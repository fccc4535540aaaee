//! `ebl scene eval`.

use std::path::PathBuf;

use ebl::io::Output;
use ebl::io::scene::{Options, SceneModel, evaluate};

use super::cache::Cache;
use crate::console::Console;
use crate::failure::Result;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl scene train`
    model: PathBuf,
    /// A folder of photos, one with a folder for each scene, or JSON Lines of regions
    data: PathBuf,
    /// The true masks or outlines, as for train; without them, only the photos' scenes are scored
    #[arg(long, value_name = "DIR|FILE")]
    masks: Option<PathBuf>,
    /// Label the pixels given each photo's true scene, not the predicted one
    #[arg(long)]
    true_scene: bool,
    /// Print JSON, with rates as fractions
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusions and the worst photos
    #[arg(long, value_name = "PAGE.html")]
    report: Option<PathBuf>,
    /// Where the model's backbone is, if not where it was in training
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
    #[command(flatten)]
    cache: Cache,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (model, bar) = (ebl::io::load_model::<SceneModel>(&arguments.model)?, console.observer());
    let backbone = arguments
        .backbone
        .as_ref()
        .or(model.backbone.as_ref().map(|id| &id.name))
        .map(PathBuf::from);
    let inputs =
        [&arguments.model, &arguments.data].into_iter().chain(&arguments.masks).chain(&backbone);
    arguments.report.as_deref().map(|page| Output::PAGE.check(page, inputs)).transpose()?;
    let options = Options::new().observer(&bar).true_scene(arguments.true_scene);
    let options = arguments.masks.iter().fold(options, Options::masks);
    let options = arguments.backbone.iter().fold(options, Options::backbone);
    let options = arguments.cache.added_to(options);
    let evaluation = evaluate(&model, &arguments.data, &options)?;
    console.warn(evaluation.warnings.clone());
    if let Some(path) = &arguments.report {
        output::save_page(path, &evaluation.page()?)?;
    }
    output::scores(&evaluation, &evaluation.scores, arguments.json)
}
