//! `ebl glyph eval`.

use std::path::PathBuf;

use ebl::io::Output;
use ebl::io::glyph::{Options, evaluate};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::output;
use crate::values::fraction;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// A folder with one folder of images for each class, or an IDX file
    data: PathBuf,
    /// The IDX file of labels that goes with DATA
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Swap each image's rows and columns, as EMNIST's files need
    #[arg(long)]
    transpose: bool,
    /// Leave an image unlabelled if its probability is below P; it counts as an error
    #[arg(long, value_name = "P", value_parser = fraction)]
    reject: Option<f64>,
    /// Leave an image unlabelled if it is like none of the classes; it counts as an error
    #[arg(long)]
    unknown: bool,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusion matrix and the worst mistakes
    #[arg(long, value_name = "PAGE.html")]
    report: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let inputs = [&arguments.model, &arguments.data].into_iter().chain(&arguments.labels);
    arguments.report.as_deref().map(|page| Output::PAGE.check(page, inputs)).transpose()?;
    let bar = console.observer();
    let options = Options::new()
        .observer(&bar)
        .transpose(arguments.transpose)
        .unknown(arguments.unknown)
        .reject(arguments.reject.unwrap_or(0.0));
    let options = arguments.labels.iter().fold(options, Options::labels);
    let evaluation = evaluate(&ebl::io::load_model(&arguments.model)?, &arguments.data, &options)?;
    console.warn(evaluation.warnings.clone());
    if let Some(path) = &arguments.report {
        output::save_page(path, &evaluation.page()?)?;
    }
    let mut scores = serde_json::to_value(&evaluation.scores).map_err(Failure::of)?;
    scores["foreign"] = evaluation.foreign.into();
    if let Some(outliers) = evaluation.outliers {
        scores["unknown"] = serde_json::to_value(outliers).map_err(Failure::of)?;
    }
    output::scores(&evaluation, scores, arguments.json)
}
