//! `ebl svm`.

mod file;
mod predict;
mod train;

use std::path::PathBuf;

use ebl::io::Output;
use ebl::io::table::{evaluate_with, export, import};

use crate::console::Console;
use crate::failure::Result;
use crate::output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train on CSV, a spreadsheet, ARFF or LIBSVM text; what is left out is chosen by cross-validation
    #[command(
        after_help = "Examples:\n  ebl svm train plants.csv --target species --out plants.ebl\n  \
        ebl svm train mnist.txt -c 10 -g 0.02 --out mnist.ebl"
    )]
    Train(train::Arguments),
    /// Measure the error on labelled rows
    #[command(after_help = "Example:\n  ebl svm eval plants.ebl held-out.csv --json")]
    Eval {
        /// A model from `ebl svm train`
        model: PathBuf,
        /// CSV, a spreadsheet, ARFF or LIBSVM text, with labels
        file: PathBuf,
        #[command(flatten)]
        flags: file::FileFlags,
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
        Command::Eval { model, file, flags, json } => {
            let evaluation = evaluate_with(&ebl::io::load_model(&model)?, file, &flags.options())?;
            console.warn(evaluation.warnings.clone());
            output::scores(&evaluation, &evaluation.scores, json)
        }
        Command::Predict(arguments) => predict::run(&arguments, console),
        Command::Import { file, out } => {
            Output::MODEL.check(&out, [&file])?;
            train::save(&import(&file)?, &out, console)
        }
        Command::Export { model, out } => {
            Output::LIBSVM_MODEL.check(&out, [&model])?;
            export(&ebl::io::load_model(&model)?, &out)?;
            console.note(format_args!("saved {}", out.display()));
            Ok(())
        }
    }
}
