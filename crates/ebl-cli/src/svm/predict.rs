//! `ebl svm predict`.

use std::path::PathBuf;

use ebl::io::table::{Classifier, Prediction};

use crate::console::Console;
use crate::failure::Result;
use crate::output::Csv;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl svm train` or `import`
    model: PathBuf,
    /// LIBSVM text, CSV or ARFF, with or without labels
    file: PathBuf,
    /// Print this column of the file, such as an identifier, in place of the row's number
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Add the decision value for each pair of classes A/B, which is above 0 for A
    #[arg(long)]
    decisions: bool,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let classifier: Classifier = ebl::io::load_model(&arguments.model)?;
    let table = match &arguments.id {
        Some(column) => classifier.schema().read_carrying(&arguments.file, column)?,
        None => classifier.schema().read(&arguments.file)?,
    };
    console.warn(table.warnings());
    let (pairs, decisions) =
        if arguments.decisions { classifier.decisions(&table) } else { Default::default() };
    let header = [table.carried().map_or("row", |column| column.0), "label"]
        .into_iter()
        .chain(classifier.model().has_probabilities().then_some("probability"));
    let row = |(row, prediction): (usize, Prediction)| {
        let name =
            table.carried().map_or_else(|| (row + 1).to_string(), |column| column.1[row].clone());
        let probability = prediction.probability().map(|value| format!("{value:.4}"));
        let values = decisions.get(row).into_iter().flatten().map(|value| format!("{value:.6}"));
        [name, prediction.class_name().to_owned()].into_iter().chain(probability).chain(values)
    };
    let header = header.map(String::from).chain(pairs.iter().map(|pair| pair.join("/")));
    let mut csv = Csv::new(console, header)?;
    classifier
        .predict(&table)
        .into_iter()
        .enumerate()
        .try_for_each(|answer| csv.row(row(answer)))?;
    csv.finish()
}
