//! `ebl scene predict`.

use std::path::PathBuf;

use anyhow::Result;
use ebl::io::scene::{Answer, Options, predict};

use crate::console::Console;
use crate::output::Csv;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl scene train`
    model: PathBuf,
    /// Photos, folders of photos, or JSON Lines of regions
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for each photo's mask <stem>.png, or each region file's <stem>.labels.jsonl
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also draw each mask over its photo, with a legend, as <stem>.overlay.svg
    #[arg(long)]
    overlay: bool,
    /// Where the model's backbone is, if not where it was in training
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (model, bar) = (ebl::io::load_model(&arguments.model)?, console.observer());
    let options = Options::new().observer(&bar).overlay(arguments.overlay);
    let options = arguments.backbone.iter().fold(options, Options::backbone);
    let (warnings, answers) = predict(&model, &arguments.paths, &arguments.out, &options)?;
    console.warn(warnings);
    let row = |Answer { name, prediction, warnings, .. }| {
        console.warn(warnings);
        match prediction {
            Some(found) => {
                vec![name, found.scene_name().to_owned(), format!("{:.4}", found.probability())]
            }
            None => vec![name, String::new(), String::new()],
        }
    };
    Csv::new(console, ["file", "scene", "probability"])?.rows(answers.map(|answer| answer.map(row)))
}
