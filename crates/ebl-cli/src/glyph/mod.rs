//! `ebl glyph`.

mod eval;
mod explain;
mod predict;
mod train;

use anyhow::Result;
use ebl_glyph::{Prediction, Recogniser};
use ebl_io::ModelFile;
use ebl_io::glyph::Images;
use rayon::prelude::*;

use crate::console::{Console, listed};
use crate::info::Properties;

/// Images held in memory at a time.
const BATCH: usize = 512;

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

pub(crate) fn describe(file: &ModelFile) -> Result<Properties> {
    let recogniser: Recogniser = file.decode()?;
    Ok(vec![
        ("method", recogniser.method().to_string()),
        ("classes", format!("{} ({})", recogniser.classes().len(), listed(recogniser.classes()))),
        ("samples", recogniser.samples().to_string()),
        ("prototypes", recogniser.prototypes().iter().map(Vec::len).sum::<usize>().to_string()),
        ("learnt", recogniser.choices()),
    ])
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("give a number from 0 to 1, such as 0.8")
}

/// Gives `take` each image's index and its prediction, which is `None` for a blank image.
fn for_each_prediction(
    recogniser: &Recogniser,
    images: &Images,
    indices: &[usize],
    console: &Console,
    mut take: impl FnMut(usize, Result<Option<Prediction>, ebl_io::Error>) -> Result<()>,
) -> Result<()> {
    for (batch, chunk) in indices.chunks(BATCH).enumerate() {
        console.progress("recognising", batch * BATCH, indices.len());
        let read: Vec<_> = chunk.par_iter().map(|&index| images.glyph(index)).collect();
        let glyphs: Vec<_> = read.iter().flatten().flatten().cloned().collect();
        let mut predictions = recogniser.predict(&glyphs).into_iter();
        console.progress("recognising", indices.len(), indices.len());
        for (&index, read) in chunk.iter().zip(read) {
            take(index, read.map(|glyph| glyph.and_then(|_| predictions.next())))?;
        }
    }
    Ok(())
}
