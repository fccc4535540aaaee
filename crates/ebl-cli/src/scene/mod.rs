//! `ebl scene`.

mod cache;
mod eval;
mod knowledge;
mod predict;
mod suggest;
mod train;

use crate::console::Console;
use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn from photos, and from any of: masks or outlines, tags, and what each scene may hold
    #[command(
        after_help = "Examples:\n  ebl scene train photos/ --knowledge knowledge.toml --masks masks/ --out scenes.ebl\n  \
        ebl scene train photos/ --masks coco.json --tags tags.csv --backbone facebook/dinov2-small --out scenes.ebl"
    )]
    Train(train::Arguments),
    /// Measure the errors in scenes and in pixels
    #[command(
        after_help = "Example:\n  ebl scene eval scenes.ebl test/ --masks masks/ --report mistakes.html"
    )]
    Eval(eval::Arguments),
    /// Name scenes, as CSV: file,scene,probability, and write a mask for each photo
    #[command(
        after_help = "Example:\n  ebl scene predict scenes.ebl holiday/ --out labelled/ --overlay"
    )]
    Predict(predict::Arguments),
    /// Name the photos most worth painting next, as CSV: file,reason
    #[command(
        after_help = "Example:\n  ebl scene suggest scenes.ebl photos/ --masks masks/ --count 5"
    )]
    Suggest(suggest::Arguments),
    /// Write a knowledge file from captions
    #[command(
        after_help = "Example:\n  ebl scene knowledge captions.csv --labels sky,car,tree --synonyms car=taxi,van --out knowledge.toml"
    )]
    Knowledge(knowledge::Arguments),
}

pub(crate) fn run(command: Command, console: &Console) -> Result<()> {
    match command {
        Command::Train(arguments) => train::run(&arguments, console),
        Command::Eval(arguments) => eval::run(&arguments, console),
        Command::Predict(arguments) => predict::run(&arguments, console),
        Command::Suggest(arguments) => suggest::run(&arguments, console),
        Command::Knowledge(arguments) => knowledge::run(&arguments, console),
    }
}
