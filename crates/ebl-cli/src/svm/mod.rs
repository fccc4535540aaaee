//! `ebl svm`.

mod train;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ebl_io::ModelFile;
use ebl_io::table::Classifier;
use ebl_report::Confusion;
use ebl_svm::Status;

use crate::console::{Console, listed};
use crate::info::Properties;
use crate::output::{self, Csv};
use crate::scores;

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
            eval(&ebl_io::load_model(&model)?, &file, json, console)
        }
        Command::Predict { model, file } => predict(&ebl_io::load_model(&model)?, &file),
    }
}

fn eval(classifier: &Classifier, file: &Path, json: bool, console: &Console) -> Result<()> {
    let (schema, table) = (classifier.schema(), classifier.schema().read(file)?);
    let (mut confusion, mut classes, mut unknown) =
        (Confusion::new(schema.classes()), HashMap::new(), BTreeSet::new());
    for (label, prediction) in
        table.labels()?.iter().zip(classifier.model().predict(table.vectors()))
    {
        match *classes.entry(label).or_insert_with(|| schema.class(label)) {
            Some(class) => confusion.add(class, Some(prediction.class), 1),
            None => drop(unknown.insert(label)),
        }
    }
    ensure!(
        confusion.count() > 0,
        "{} has none of the model's labels, which are {}",
        file.display(),
        listed(schema.classes())
    );
    if !unknown.is_empty() {
        console.warn(format_args!(
            "skipping classes that the model does not know: {}",
            listed(unknown)
        ));
    }
    if json {
        return output::print(scores::json(&confusion));
    }
    output::print(format_args!(
        "error {:.2} % on {} rows\n\n{}",
        100.0 * confusion.error(),
        confusion.count(),
        scores::text(&confusion)
    ))
}

fn predict(classifier: &Classifier, file: &Path) -> Result<()> {
    let (model, table) = (classifier.model(), classifier.schema().read(file)?);
    let mut csv = Csv::new(
        ["row", "label"].into_iter().chain(model.has_probabilities().then_some("probability")),
    )?;
    for (row, prediction) in (1_usize..).zip(model.predict(table.vectors())) {
        let probability =
            prediction.probabilities.map(|all| format!("{:.4}", all[prediction.class]));
        csv.row(
            [row.to_string(), classifier.schema().classes()[prediction.class].clone()]
                .into_iter()
                .chain(probability),
        )?;
    }
    csv.flush()
}

fn properties(classifier: &Classifier) -> Properties {
    let (model, classes) = (classifier.model(), classifier.schema().classes());
    let yes_or_no = |is_so| if is_so { "yes" } else { "no" }.to_owned();
    let ending = if model.status() == Status::Converged { "converged" } else { "did not converge" };
    vec![
        ("classes", format!("{} ({})", classes.len(), listed(classes))),
        ("features", classifier.schema().features().to_string()),
        ("kernel", model.kernel().to_string()),
        ("cost", model.cost().to_string()),
        ("confidence", model.confidence().to_string()),
        ("standardised", yes_or_no(model.is_standardised())),
        ("probabilities", yes_or_no(model.has_probabilities())),
        ("support vectors", model.support_vectors().rows().len().to_string()),
        ("solver", format!("{ending}, with a gap of {:.1e}", model.gap())),
    ]
}

pub(crate) fn describe(file: &ModelFile) -> Result<Properties> {
    Ok(properties(&file.decode()?))
}
