//! `ebl glyph predict`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use ebl::glyph::{Prediction, Recogniser};
use ebl::io::Output;
use ebl::io::glyph::{Images, check_detects_outliers};
use ebl::report::glyph::ReviewPage;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::output::{self, Csv};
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
    /// Add the column known, from 0 to 1, and leave the labels empty if it is below 0.5, not only for what is plainly foreign
    #[arg(long)]
    unknown: bool,
    /// Also write a page on which to accept or correct each answer
    #[arg(long, value_name = "PAGE.html")]
    review: Option<PathBuf>,
    /// Swap each image's rows and columns, as EMNIST's files need
    #[arg(long)]
    transpose: bool,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let inputs = arguments.paths.iter().chain([&arguments.model]);
    arguments.review.as_deref().map(|page| Output::PAGE.check(page, inputs)).transpose()?;
    console.outlive_the_reader(arguments.review.is_some());
    let recogniser: Recogniser = ebl::io::load_model(&arguments.model)?;
    arguments.unknown.then(|| check_detects_outliers(&recogniser)).transpose()?;
    let top = arguments.top.get().min(recogniser.classes().len());
    let further =
        (2..=top).flat_map(|rank| [format!("label_{rank}"), format!("probability_{rank}")]);
    let header = ["file", "label", "probability"].map(String::from).into_iter().chain(further);
    let header: Vec<_> = header
        .chain(arguments.unknown.then(|| "known".to_owned()))
        .chain(arguments.suggest.then(|| "suggestion".to_owned()))
        .collect();
    let row = |(file, prediction): (&Path, Option<Prediction>)| {
        let mut cells = vec![file.display().to_string()];
        if let Some(prediction) = prediction {
            let is_rejected = prediction.is_withheld(arguments.unknown)
                || prediction.is_rejected(arguments.reject.unwrap_or(0.0));
            for (rank, (label, probability)) in prediction.top(top).into_iter().enumerate() {
                let is_withheld = is_rejected && (rank == 0 || !arguments.suggest);
                cells.extend([
                    if is_withheld { "" } else { label }.to_owned(),
                    format!("{probability:.4}"),
                ]);
            }
            cells.extend(
                prediction.known.filter(|_| arguments.unknown).map(|known| format!("{known:.4}")),
            );
            cells.extend(arguments.suggest.then(|| prediction.class_name().to_owned()));
        }
        cells.resize(header.len(), String::new());
        cells
    };
    let (mut failures, bar) = (Vec::new(), console.observer());
    let images = Images::unlabelled(&arguments.paths, |error| failures.push(Err(error)))
        .transposed(arguments.transpose);
    console.warn(images.warnings());
    let mut review = arguments.review.as_ref().map(|path| (path, ReviewPage::new(&recogniser)));
    let answers = images.predict(&recogniser, &bar).enumerate().map(|(index, answer)| {
        let (file, prediction) = answer?;

        if let Some(((_, page), prediction)) = review.as_mut().zip(prediction.as_ref()) {
            page.add_glyph(&file.display().to_string(), &images.image(index)?, prediction)
                .map_err(ebl::io::glyph::Error::of)?;
        }
        Ok(row((file, prediction)))
    });
    let printed = Csv::new(console, &header)?.rows(failures.into_iter().chain(answers));
    if let Some((path, page)) = review.filter(|_| !images.is_empty()) {
        output::save_page(path, &page.page().map_err(Failure::of)?)?;
    }
    printed
}
