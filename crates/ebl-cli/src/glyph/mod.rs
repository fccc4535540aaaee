//! `ebl glyph`.

mod cut;
mod discover;
mod eval;
mod explain;
mod layout;
mod predict;
mod read;
mod sources;
mod train;
mod update;

pub(crate) use self::layout::Writing;
use crate::console::Console;
use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn from samples, from prototypes, or from both
    #[command(
        after_help = "Examples:\n  ebl glyph train samples/ --prototypes drawings/ --out symbols.ebl\n  \
        ebl glyph train --prototypes SomeFont.ttf --classes 0,1,2,3,4,5,6,7,8,9 --unlabelled scans/ --out digits.ebl"
    )]
    Train(train::Arguments),
    /// Measure the error on labelled images
    #[command(after_help = "Example:\n  ebl glyph eval symbols.ebl test/ --report mistakes.html")]
    Eval(eval::Arguments),
    /// Label images, as CSV: file,label,probability
    #[command(after_help = "Example:\n  ebl glyph predict symbols.ebl scans/ --top 3 --reject 0.8")]
    Predict(predict::Arguments),
    /// Read photographed pages, tables or PDFs
    #[command(
        after_help = "Examples:\n  ebl glyph read symbols.ebl page.jpg --review review.html\n  ebl glyph read digits.ebl form.jpg --grid --csv\n  ebl glyph read digits.ebl forms.pdf --format table --doubtful check.csv > forms.csv"
    )]
    Read(read::Arguments),
    /// Write the glyphs of pages as images; with a transcript, as a training set
    #[command(
        after_help = "Example:\n  ebl glyph cut sheet.jpg --transcript sheet.txt --out samples/"
    )]
    Cut(cut::Arguments),
    /// Find the symbols of an unknown script, and learn them as numbered classes
    #[command(after_help = "Example:\n  ebl glyph discover cipher/ --out cipher.ebl")]
    Discover(discover::Arguments),
    /// Teach a model corrections, more samples or new prototypes; rename and merge its classes
    #[command(
        after_help = "Example:\n  ebl glyph update symbols.ebl --corrections corrections.json --out better.ebl"
    )]
    Update(update::Arguments),
    /// Write a page that shows why each image got its label
    #[command(after_help = "Example:\n  ebl glyph explain symbols.ebl scan.png --out why.html")]
    Explain(explain::Arguments),
}

pub(crate) fn run(command: Command, seed: u64, console: &Console) -> Result<()> {
    match command {
        Command::Train(arguments) => train::run(&arguments, seed, console),
        Command::Eval(arguments) => eval::run(&arguments, console),
        Command::Predict(arguments) => predict::run(&arguments, console),
        Command::Read(arguments) => read::run(&arguments, seed, console),
        Command::Cut(arguments) => cut::run(&arguments, console),
        Command::Discover(arguments) => discover::run(&arguments, seed, console),
        Command::Update(arguments) => update::run(&arguments, seed, console),
        Command::Explain(arguments) => explain::run(&arguments, console),
    }
}
