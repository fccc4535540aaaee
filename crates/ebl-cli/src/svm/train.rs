//! `ebl svm train`.

use std::path::{Path, PathBuf};

use ebl::io::Output;
use ebl::io::table::{Classifier, Options, read_dataset};
use ebl::svm::{Kernel, Svm};

use crate::console::Console;
use crate::failure::Result;
use crate::values::{class_weight, finite, not_negative, positive, signed, size};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum KernelName {
    /// x·x′
    Linear,
    /// (gamma x·x′ + coef0)^degree
    Poly,
    /// exp(−gamma ‖x − x′‖²)
    Rbf,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// CSV, a spreadsheet, ARFF or LIBSVM text
    file: PathBuf,
    #[command(flatten)]
    flags: super::file::FileFlags,
    /// The column with the label: its name, its number from 1, or last [default: the first, unless that is in doubt; in ARFF the last]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns that get a feature for each value, though they hold numbers or nearly all values differ
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Columns to learn as numbers, though they seem only to number the rows
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    numeric: Vec<String>,
    /// A file with the same rows and features: 1 where a feature matters
    #[arg(long, value_name = "FILE")]
    explanations: Option<PathBuf>,
    /// The kernel
    #[arg(long, value_enum, default_value = "rbf")]
    kernel: KernelName,
    /// The degree of poly
    #[arg(long, short, value_name = "D", default_value_t = 3)]
    degree: u32,
    /// The gamma of rbf and poly [default: cross-validated for rbf; 1 / mean ‖x‖² for poly]
    #[arg(long, short, value_name = "G", value_parser = finite)]
    gamma: Option<f64>,
    /// The coef0 of poly
    #[arg(long, short = 'r', value_name = "R", default_value_t = 0.0, value_parser = signed)]
    coef0: f64,
    /// The price of a margin error; inf for a hard margin [default: cross-validated]
    #[arg(long, short, value_name = "C", value_parser = positive)]
    cost: Option<f64>,
    /// The price of disagreeing with an explanation; 0 ignores them [default: cross-validated]
    #[arg(long, value_name = "Q", value_parser = not_negative)]
    confidence: Option<f64>,
    /// Multiply C for one class; may be repeated
    #[arg(long, value_name = "LABEL=W", value_parser = class_weight, allow_hyphen_values = true)]
    weight: Vec<(String, f64)>,
    /// Give each feature the same variance; the model does so to all that it predicts [default: cross-validated, except for LIBSVM text or with --gamma]
    #[arg(long, alias = "standardize")]
    standardise: bool,
    /// Take the features as they are
    #[arg(long, alias = "no-standardize", conflicts_with = "standardise")]
    no_standardise: bool,
    /// Calibrate probabilities, at about five times the training time
    #[arg(long)]
    probability: bool,
    /// Memory for kernel values, such as 500M or 2G; a bare number is megabytes
    #[arg(long, short, value_name = "SIZE", default_value = "1G", value_parser = size)]
    memory: usize,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    Output::MODEL.check(&arguments.out, arguments.explanations.iter().chain([&arguments.file]))?;
    let bar = console.observer();
    let options =
        arguments.target.iter().fold(arguments.flags.options().observer(&bar), Options::target);
    let options = arguments.explanations.iter().fold(options, Options::explanations);
    let options = options
        .ignore(&arguments.ignore)
        .categorical(&arguments.categorical)
        .numeric(&arguments.numeric);
    let data = read_dataset(&arguments.file, &options)?;
    let kernel = match arguments.kernel {
        KernelName::Linear => Kernel::linear(),
        KernelName::Poly => Kernel::polynomial(arguments.degree).coef0(arguments.coef0),
        KernelName::Rbf => Kernel::rbf(1.0),
    };
    let mut svm = Svm::new(kernel.gamma(arguments.gamma.unwrap_or(1.0)))
        .choose_gamma(arguments.gamma.is_none() && arguments.kernel != KernelName::Linear)
        .probabilities(arguments.probability)
        .memory(arguments.memory)
        .seed(seed);
    if arguments.standardise || arguments.no_standardise {
        svm = svm.standardise(arguments.standardise);
    }
    svm = arguments.cost.into_iter().fold(svm, Svm::cost);
    svm = arguments.confidence.into_iter().fold(svm, Svm::confidence);
    for (label, weight) in &arguments.weight {
        svm = svm.class_weight(
            data.class(label).map_err(|error| error.with_settings(&["weight"]))?,
            *weight,
        );
    }
    data.notes().iter().for_each(|note| console.note(note));
    console.warn(data.warnings(&svm));
    let classifier = data.fit(&svm)?;
    console.warn(classifier.warnings());
    save(&classifier, &arguments.out, console)?;
    // A fold of a few rows may have no hard margin, though the model is sound.
    if let Some(found) = (!console.is_quiet())
        .then(|| data.cross_validate(&svm, &classifier).ok().flatten())
        .flatten()
    {
        let (error, baseline) = (100.0 * found.error, 100.0 * found.baseline);
        console.note(format_args!("  cross-validated error: {error:.1} % on {} rows; always answering the commonest class gives {baseline:.1} %", found.samples));
    }
    Ok(())
}

pub(super) fn save(classifier: &Classifier, path: &Path, console: &Console) -> Result<()> {
    ebl::io::save_model(path, classifier)?;
    console.note(format_args!("saved {}", path.display()));
    classifier
        .properties()
        .into_iter()
        .for_each(|(name, value)| console.note(format_args!("  {name}: {value}")));
    Ok(())
}
