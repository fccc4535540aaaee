//! `ebl svm train`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use ebl_io::table::{Classifier, Schema, Table};
use ebl_svm::{Kernel, Status, Svm};

use crate::console::{Console, WrongCall, listed};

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
    /// LIBSVM text or CSV
    file: PathBuf,
    /// The CSV column with the label, by name or number from 1 [default: the first]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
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
    #[arg(long, short = 'r', value_name = "R", default_value_t = 0.0, value_parser = finite)]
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
    /// Give each feature the same variance; the model does so to all that it predicts
    #[arg(long, alias = "standardize")]
    standardise: bool,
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

type Parsed<T> = Result<T, &'static str>;

fn not_negative(text: &str) -> Parsed<f64> {
    text.parse().ok().filter(|value| *value >= 0.0).ok_or("give a number, 0 or above")
}

fn positive(text: &str) -> Parsed<f64> {
    text.parse().ok().filter(|value| *value > 0.0).ok_or("give a number above 0")
}

fn finite(text: &str) -> Parsed<f64> {
    not_negative(text)
        .ok()
        .filter(|value| value.is_finite())
        .ok_or("give a finite number, 0 or above")
}

fn class_weight(text: &str) -> Parsed<(String, f64)> {
    let (label, weight) =
        text.rsplit_once('=').ok_or("give a label and its weight, such as rare=5")?;
    Ok((label.to_owned(), finite(weight).and(positive(weight))?))
}

fn size(text: &str) -> Parsed<usize> {
    let text = if text.parse::<f64>().is_ok() { format!("{text}M") } else { text.to_owned() };
    text.parse::<ByteSize>()
        .map(|size| size.as_u64() as usize)
        .map_err(|_| "give a size such as 500M or 2G")
}

/// A slip of the keys, or a row of totals, makes a class of its own.
fn warn_of_stray_labels(schema: &Schema, counts: &BTreeMap<String, usize>, console: &Console) {
    let mut rows = vec![0; schema.classes().len()];
    for (label, count) in counts {
        schema.class(label).into_iter().for_each(|class| rows[class] += count);
    }
    let lone = schema.classes().iter().zip(&rows).filter(|(_, rows)| **rows == 1);
    let lone: Vec<_> = lone.map(|(label, _)| format!("{label:?}")).collect();
    if !lone.is_empty() && rows.iter().any(|&rows| rows > 2) {
        console.warn(format_args!(
            "only one row has the label {}; if it is a total or a slip, mend the file",
            listed(lone)
        ));
    }
    let mut spellings = BTreeMap::<_, Vec<_>>::new();
    for label in schema.classes() {
        spellings
            .entry(label.trim_end_matches('.').to_lowercase())
            .or_default()
            .push(format!("{label:?}"));
    }
    let alike: Vec<_> = spellings
        .values()
        .filter(|alike| alike.len() > 1)
        .map(|alike| alike.join(" and "))
        .collect();
    if !alike.is_empty() {
        console.warn(format_args!(
            "these labels look alike, but are learnt as different classes: {}",
            listed(alike)
        ));
    }
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    ebl_io::check_writable(&arguments.out)?;
    let table = Table::read(&arguments.file, arguments.target.as_deref())?;
    let mut counts = BTreeMap::<_, usize>::new();
    table.labels()?.iter().for_each(|label| *counts.entry(label.clone()).or_default() += 1);
    let (samples, schema) = table.into_samples(arguments.explanations.as_deref())?;
    warn_of_stray_labels(&schema, &counts, console);
    let kernel = match arguments.kernel {
        KernelName::Linear => Kernel::linear(),
        KernelName::Poly => Kernel::polynomial(arguments.degree).coef0(arguments.coef0),
        KernelName::Rbf => Kernel::rbf(1.0),
    };
    let mut svm = Svm::new(kernel.gamma(arguments.gamma.unwrap_or(1.0)))
        .choose_gamma(arguments.gamma.is_none() && arguments.kernel != KernelName::Linear)
        .standardise(arguments.standardise)
        .probabilities(arguments.probability)
        .memory(arguments.memory)
        .seed(seed);
    svm = arguments.cost.into_iter().fold(svm, Svm::cost);
    svm = arguments.confidence.into_iter().fold(svm, Svm::confidence);
    for (label, weight) in &arguments.weight {
        let Some(class) = schema.class(label) else {
            bail!(WrongCall(format!(
                "--weight: there is no label {label:?}; the labels are {}",
                listed(schema.classes())
            )));
        };
        svm = svm.class_weight(class, *weight);
    }
    let model =
        svm.fit_with_progress(&samples, |stage, done, total| console.progress(stage, done, total))?;
    if model.status() != Status::Converged {
        console.warn(
            "the solver did not converge within its steps; try --standardise or a lower --cost",
        );
    }
    let classifier =
        Classifier::new(schema, model).context("the labels do not match the machine")?;
    ebl_io::save_model(&arguments.out, &classifier)?;
    console.note(format_args!("saved {}", arguments.out.display()));
    super::properties(&classifier)
        .iter()
        .for_each(|(name, value)| console.note(format_args!("  {name}: {value}")));
    Ok(())
}
