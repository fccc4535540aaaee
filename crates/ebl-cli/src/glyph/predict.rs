//! `ebl glyph predict`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ebl::glyph::{Prediction, Recogniser};
use ebl::io::glyph::Images;

use crate::console::Console;
use crate::output::Csv;
use crate::values::fraction;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// Images, folders of images, or IDX files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give the K likeliest labels, in the further columns label_2,probability_2,…
    #[arg(long, value_name = "K", default_value = "1")]
    top: NonZeroUsize,
    /// Leave the labels empty if the best probability is below P
    #[arg(long, value_name = "P", value_parser = fraction)]
    reject: Option<f64>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let recogniser: Recogniser = ebl::io::load_model(&arguments.model)?;
    let top = arguments.top.get().min(recogniser.classes().len());
    let further =
        (2..=top).flat_map(|rank| [format!("label_{rank}"), format!("probability_{rank}")]);
    let header = ["file", "label", "probability"].map(String::from).into_iter().chain(further);
    let row = |(file, prediction): (&Path, Option<Prediction>)| {
        let mut cells = vec![file.display().to_string()];
        if let Some(prediction) = prediction {
            let is_rejected = prediction.is_rejected(arguments.reject.unwrap_or(0.0));
            for (label, probability) in prediction.top(top) {
                cells.extend([
                    if is_rejected { "" } else { label }.to_owned(),
                    format!("{probability:.4}"),
                ]);
            }
        }
        cells.resize(1 + 2 * top, String::new());
        cells
    };
    let (mut failures, bar) = (Vec::new(), console.observer());
    let images = Images::unlabelled(&arguments.paths, |error| failures.push(Err(error)));
    let answers = failures.into_iter().chain(images.predict(&recogniser, &bar));
    Csv::new(console, header)?.rows(answers.map(|answer| answer.map(row)))
}
