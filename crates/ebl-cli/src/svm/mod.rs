//! `ebl svm`.

mod predict;
mod train;

use std::path::PathBuf;

use ebl::io::table::{evaluate, export, import};

use crate::console::Console;
use crate::failure::Result;
use crate::output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train on LIBSVM text, CSV or ARFF; what is left out is chosen by cross-validation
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
        /// LIBSVM text, CSV or ARFF, with labels
        file: PathBuf,
        /// Print the figures as JSON
        #[arg(long)]
        json: bool,
    },
    /// Label rows, as CSV: row,label and, if trained with --probability, probability
    #[command(after_help = "Example:\n  ebl svm predict plants.ebl new.csv > labels.csv")]
    Predict(predict::Arguments),
    /// Make a model of a C-SVC that LIBSVM's svm-train saved
    #[command(after_help = "Example:\n  ebl svm import heart_scale.model --out heart.ebl")]
    Import {
        /// A model from svm-train
        #[arg(value_name = "LIBSVM_MODEL")]
        file: PathBuf,
        /// The model file to write
        #[arg(long, value_name = "MODEL")]
        out: PathBuf,
    },
    /// Write a model for LIBSVM's svm-predict
    #[command(after_help = "Example:\n  ebl svm export heart.ebl --out heart_scale.model")]
    Export {
        /// A model from `ebl svm train`
        model: PathBuf,
        /// The file to write
        #[arg(long, value_name = "LIBSVM_MODEL")]
        out: PathBuf,
    },
}

pub(crate) fn run(command: Command, seed: u64, console: &Console) -> Result<()> {
    match command {
        Command::Train(arguments) => train::run(&arguments, seed, console),
        Command::Eval { model, file, json } => {
            let evaluation = evaluate(&ebl::io::load_model(&model)?, file)?;
            console.warn(evaluation.warnings.clone());
            output::scores(&evaluation, &evaluation.scores, json)
        }
        Command::Predict(arguments) => predict::run(&arguments, console),
        Command::Import { file, out } => {
            ebl::io::check_output(&out, [&file])?;
            train::save(&import(&file)?, &out, console)
        }
        Command::Export { model, out } => {
            ebl::io::check_output(&out, [&model])?;
            export(&ebl::io::load_model(&model)?, &out)?;
            console.note(format_args!("saved {}", out.display()));
            Ok(())
        }
    }
}
