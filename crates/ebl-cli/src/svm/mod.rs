//! `ebl svm`.

mod train;

use std::path::PathBuf;

use anyhow::Result;
use ebl::io::table::{Classifier, Prediction, evaluate};

use crate::console::Console;
use crate::output::{self, Csv};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train on LIBSVM text or CSV; what is left out is chosen by cross-validation
    #[command(
        after_help = "Examples:\n  ebl svm train plants.csv --target species --standardise --out plants.ebl\n  \
        ebl svm train mnist.txt -c 10 -g 0.02 --out mnist.ebl"
    )]
    Train(train::Arguments),
    /// Measure the error on labelled rows
    #[command(after_help = "Example:\n  ebl svm eval plants.ebl held-out.csv --json")]
    Eval {
        /// A model from `ebl svm train`
        model: PathBuf,
        /// LIBSVM text or CSV, with labels
        file: PathBuf,
        /// Print the figures as JSON
        #[arg(long)]
        json: bool,
    },
    /// Label rows, as CSV: row,label and, if trained with --probability, probability
    #[command(after_help = "Example:\n  ebl svm predict plants.ebl new.csv > labels.csv")]
    Predict {
        /// A model from `ebl svm train`
        model: PathBuf,
        /// LIBSVM text or CSV, with or without labels
        file: PathBuf,
    },
}

pub(crate) fn run(command: Command, seed: u64, console: &Console) -> Result<()> {
    match command {
        Command::Train(arguments) => train::run(&arguments, seed, console),
        Command::Eval { model, file, json } => {
            let evaluation = evaluate(&ebl::io::load_model(&model)?, file)?;
            console.warn(&evaluation.warnings);
            output::scores(&evaluation, &evaluation.scores, json)
        }
        Command::Predict { model, file } => {
            let classifier: Classifier = ebl::io::load_model(&model)?;
            let table = classifier.schema().read(&file)?;
            console.warn(table.warnings());
            let predictions = classifier.predict(&table);
            let last = classifier.model().has_probabilities().then_some("probability");
            let row = |(row, prediction): (usize, Prediction)| {
                let probability = prediction.probability().map(|value| format!("{value:.4}"));
                Ok([row.to_string(), prediction.class_name().to_owned()]
                    .into_iter()
                    .chain(probability)
                    .collect())
            };
            Csv::new(console, ["row", "label"].into_iter().chain(last))?
                .rows((1..).zip(predictions).map(row))
        }
    }
}
