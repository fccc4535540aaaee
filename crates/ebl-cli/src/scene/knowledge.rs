//! `ebl scene knowledge`.

use std::path::PathBuf;

use ebl::io::scene::CaptionKnowledge;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::values::fraction;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// CSV with the columns scene and caption
    captions: PathBuf,
    /// The labels to look for; letter case and English plurals do not matter
    #[arg(long, required = true, value_name = "A,B,…", value_delimiter = ',')]
    labels: Vec<String>,
    /// Other words for a label; give it once for each label that has any
    #[arg(long, alias = "synonym", value_name = "LABEL=A,B,…")]
    synonyms: Vec<String>,
    /// The share of a scene's captions that must mention a label for the scene to allow it
    #[arg(long, value_name = "SHARE", default_value = "0.05", value_parser = fraction)]
    min_share: f64,
    /// Where to save the knowledge file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let names = arguments.labels.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    let mut labels: Vec<(String, Vec<String>)> =
        names.map(|name| (name.to_owned(), Vec::new())).collect();
    for entry in &arguments.synonyms {
        let wrong = || {
            Failure::WrongCall(format!(
                "--synonyms {entry:?} must start with one of --labels and =, as in car=taxi,van"
            ))
        };
        let (name, words) = entry.rsplit_once('=').ok_or_else(wrong)?;
        let label = labels.iter_mut().find(|label| label.0 == name.trim()).ok_or_else(wrong)?;
        label.1.extend(words.split(',').filter(|word| !word.trim().is_empty()).map(str::to_owned));
    }
    let knowledge = CaptionKnowledge::read(&arguments.captions, &labels, arguments.min_share)?;
    knowledge.save(&arguments.out)?;
    console.warn(knowledge.warnings());
    console.note(format_args!(
        "saved {}; read it, and add what captions leave unsaid",
        arguments.out.display()
    ));
    Ok(())
}
