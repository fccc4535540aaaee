//! `ebl glyph predict`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ebl_glyph::Recogniser;
use ebl_io::glyph::Images;

use super::{for_each_prediction, probability};
use crate::console::Console;
use crate::output::Csv;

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
    #[arg(long, value_name = "P", value_parser = probability)]
    reject: Option<f64>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let recogniser: Recogniser = ebl_io::load_model(&arguments.model)?;
    let top = arguments.top.get().min(recogniser.classes().len());
    let further =
        (2..=top).flat_map(|rank| [format!("label_{rank}"), format!("probability_{rank}")]);
    let mut csv =
        Csv::new(["file", "label", "probability"].map(String::from).into_iter().chain(further))?;
    let mut failures = 0;
    let mut fail = |error: ebl_io::Error| {
        console.error(error);
        failures += 1;
    };
    let images = Images::unlabelled(&arguments.paths, &mut fail);
    for_each_prediction(
        &recogniser,
        &images,
        &Vec::from_iter(0..images.len()),
        console,
        |index, prediction| {
            let Ok(prediction) = prediction.map_err(&mut fail) else { return Ok(()) };
            let mut cells = vec![images.name(index).display().to_string()];
            if let Some(prediction) = prediction {
                let is_sure =
                    prediction.probabilities[prediction.class] >= arguments.reject.unwrap_or(0.0);
                for class in prediction.ranking().into_iter().take(top) {
                    let label =
                        if is_sure { recogniser.classes()[class].clone() } else { String::new() };
                    cells.extend([label, format!("{:.4}", prediction.probabilities[class])]);
                }
            }
            cells.resize(1 + 2 * top, String::new());
            csv.row(cells)
        },
    )?;
    csv.flush()?;
    ensure!(failures == 0, "{failures} of the files could not be read");
    Ok(())
}
