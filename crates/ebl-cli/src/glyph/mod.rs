//! `ebl glyph`.

mod eval;
mod explain;
mod predict;
mod train;

use anyhow::Result;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn from samples, from prototypes, or from both
    #[command(
        after_help = "Examples:\n  ebl glyph train samples/ --prototypes drawings/ --out symbols.ebl\n  \
        ebl glyph train --prototypes SomeFont.ttf --classes 0,1,2,3,4,5,6,7,8,9 --out digits.ebl"
    )]
    Train(train::Arguments),
    /// Measure the error on labelled images
    #[command(after_help = "Example:\n  ebl glyph eval symbols.ebl test/ --report mistakes.html")]
    Eval(eval::Arguments),
    /// Label images, as CSV: file,label,probability
    #[command(after_help = "Example:\n  ebl glyph predict symbols.ebl scans/ --top 3 --reject 0.8")]
    Predict(predict::Arguments),
    /// Write a page that shows why each image got its label
    #[command(after_help = "Example:\n  ebl glyph explain symbols.ebl scan.png --out why.html")]
    Explain(explain::Arguments),
}

pub(crate) fn run(command: Command, seed: u64, console: &Console) -> Result<()> {
    match command {
        Command::Train(arguments) => train::run(&arguments, seed, console),
        Command::Eval(arguments) => eval::run(&arguments, console),
        Command::Predict(arguments) => predict::run(&arguments, console),
        Command::Explain(arguments) => explain::run(&arguments, console),
    }
}
