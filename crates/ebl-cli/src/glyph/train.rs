//! `ebl glyph train`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ebl::glyph::{Explainer, Method, Trainer};
use ebl::io::glyph::{Dataset, Options, read_dataset};

use crate::console::{Console, WrongCall};

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodName {
    /// The most accurate; needs samples, prototypes or both
    Auto,
    /// The paper's baseline: a cubic SVM on pixels
    Svm,
    /// The paper's kernel of stroke-level features
    FeatureKernel,
    /// The paper's explanation-augmented SVM
    EaSvm,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExplainerName {
    /// Bend the prototype onto the ink
    Elastic,
    /// The paper's: match it to straight strokes from the Hough transform
    Hough,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder with one folder of images for each class, or an IDX file
    #[arg(required_unless_present = "prototypes")]
    data: Option<PathBuf>,
    /// The IDX file of labels that goes with DATA
    #[arg(long, value_name = "FILE", requires = "data")]
    labels: Option<PathBuf>,
    /// Swap each image's rows and columns, as EMNIST's files need
    #[arg(long)]
    transpose: bool,
    /// A folder of drawings named after their classes (SVG, image, hanzi-writer, KanjiVG), or a font
    #[arg(long, value_name = "PATH")]
    prototypes: Option<PathBuf>,
    /// The classes to learn; write \, for a comma in a name [default: DATA's, or else every prototype]
    #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
    classes: Option<String>,
    /// How to learn
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,
    /// How feature-kernel and ea-svm explain their samples [default: elastic]
    #[arg(long, value_enum, value_name = "NAME")]
    explainer: Option<ExplainerName>,
    /// Use only the first N samples of each class
    #[arg(long, value_name = "N", requires = "data")]
    per_class: Option<usize>,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub(super) fn split_names(list: &str) -> Vec<String> {
    // No argument can hold a zero byte.
    let list = list.replace("\\,", "\0");
    list.split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(|name| name.replace('\0', ","))
        .collect()
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    let method = match arguments.method {
        MethodName::Auto => Method::Auto,
        MethodName::Svm => Method::Svm,
        MethodName::FeatureKernel => Method::FeatureKernel,
        MethodName::EaSvm => Method::EaSvm,
    };
    let is_explained = matches!(method, Method::FeatureKernel | Method::EaSvm);
    if is_explained && arguments.prototypes.is_none() {
        bail!(WrongCall(format!("--method {method} needs --prototypes")));
    }
    let explainer = match arguments.explainer {
        Some(_) if !is_explained => {
            bail!(WrongCall("--explainer needs --method feature-kernel or ea-svm".to_owned()))
        }
        Some(ExplainerName::Hough) => Explainer::Hough,
        _ => Explainer::Elastic,
    };
    let inputs = [&arguments.data, &arguments.labels, &arguments.prototypes];
    ebl::io::check_output(&arguments.out, inputs.into_iter().flatten())?;
    let bar = console.observer();
    let options = arguments
        .labels
        .iter()
        .fold(Options::new().observer(&bar).transpose(arguments.transpose), Options::labels);
    let options = arguments.prototypes.iter().fold(options, Options::prototypes);
    let options =
        arguments.classes.as_deref().map(split_names).into_iter().fold(options, Options::classes);
    let options = arguments.per_class.into_iter().fold(options, Options::per_class);
    let data = match &arguments.data {
        Some(data) => read_dataset(data, &options)?,
        None => Dataset::without_samples(&options)?,
    };
    console.warn(data.warnings(method));
    let recogniser = data.fit(&Trainer::new().method(method).explainer(explainer).seed(seed))?;
    ebl::io::save_model(&arguments.out, &recogniser)?;
    console.note(format_args!(
        "saved {}: {method}, {} classes, {} samples, {} prototypes; {}",
        arguments.out.display(),
        recogniser.classes().len(),
        recogniser.samples(),
        recogniser.prototypes().iter().map(Vec::len).sum::<usize>(),
        recogniser.choices()
    ));
    Ok(())
}
