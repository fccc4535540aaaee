//! `ebl svm predict`.

use std::path::PathBuf;

use ebl::io::table::{Classifier, Options, Prediction};

use crate::console::Console;
use crate::failure::Result;
use crate::output::Csv;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl svm train` or `import`
    model: PathBuf,
    /// CSV, a spreadsheet, ARFF or LIBSVM text, with or without labels
    file: PathBuf,
    #[command(flatten)]
    flags: super::file::FileFlags,
    /// Print this column of the file, such as an identifier, in place of the row's number
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Add the decision value for each pair of classes A/B, which is above 0 for A
    #[arg(long)]
    decisions: bool,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let classifier: Classifier = ebl::io::load_model(&arguments.model)?;
    let options = arguments.id.iter().fold(arguments.flags.options(), Options::id);
    let table = classifier.schema().read_with(&arguments.file, &options)?;
    console.warn(table.warnings());
    let (pairs, decisions) =
        if arguments.decisions { classifier.decisions(&table) } else { Default::default() };
    let header = [table.carried().map_or("row", |column| column.0), "label"]
        .into_iter()
        .chain(classifier.model().has_probabilities().then_some("probability"));
    let row = |(row, prediction): (usize, Prediction)| {
        let name = table
            .carried()
            .map_or_else(|| table.numbers()[row].to_string(), |column| column.1[row].clone());
        let probability = prediction.probability().map(|value| format!("{value:.4}"));
        let values = decisions.get(row).into_iter().flatten().map(|value| format!("{value:.6}"));
        [name, prediction.class_name().to_owned()].into_iter().chain(probability).chain(values)
    };
    let header =
        Vec::from_iter(header.map(String::from).chain(pairs.iter().map(|pair| pair.join("/"))));
    let (mut csv, mut next) = (Csv::new(console, &header)?, 1);
    for (answer, &number) in classifier.predict(&table).into_iter().enumerate().zip(table.numbers())
    {
        // An empty row gets a line too, so that the answers can be pasted beside their rows.
        for empty in next..number {
            let name = if arguments.id.is_some() { String::new() } else { empty.to_string() };
            csv.row([name].into_iter().chain(vec![String::new(); header.len() - 1]))?;
        }
        csv.row(row(answer))?;
        next = number + 1;
    }
    csv.finish()
}
