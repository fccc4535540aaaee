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
    /// With --reject, empty only the first label, and give it in a last column, suggestion
    #[arg(long, requires = "reject")]
    suggest: bool,
    /// Swap each image's rows and columns, as EMNIST's files need
    #[arg(long)]
    transpose: bool,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let recogniser: Recogniser = ebl::io::load_model(&arguments.model)?;
    let top = arguments.top.get().min(recogniser.classes().len());
    let further =
        (2..=top).flat_map(|rank| [format!("label_{rank}"), format!("probability_{rank}")]);
    let header = ["file", "label", "probability"].map(String::from).into_iter().chain(further);
    let header: Vec<_> = header.chain(arguments.suggest.then(|| "suggestion".to_owned())).collect();
    let row = |(file, prediction): (&Path, Option<Prediction>)| {
        let mut cells = vec![file.display().to_string()];
        if let Some(prediction) = prediction {
            let is_rejected = prediction.is_rejected(arguments.reject.unwrap_or(0.0));
            for (rank, (label, probability)) in prediction.top(top).into_iter().enumerate() {
                let is_withheld = is_rejected && (rank == 0 || !arguments.suggest);
                cells.extend([
                    if is_withheld { "" } else { label }.to_owned(),
                    format!("{probability:.4}"),
                ]);
            }
            cells.extend(arguments.suggest.then(|| prediction.class_name().to_owned()));
        }
        cells.resize(header.len(), String::new());
        cells
    };
    let (mut failures, bar) = (Vec::new(), console.observer());
    let images = Images::unlabelled(&arguments.paths, |error| failures.push(Err(error)))
        .transposed(arguments.transpose);
    console.warn(images.warnings());
    let answers = failures.into_iter().chain(images.predict(&recogniser, &bar));
    Csv::new(console, &header)?.rows(answers.map(|answer| answer.map(row)))
}
