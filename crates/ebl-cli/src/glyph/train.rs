//! `ebl glyph train`.

use std::path::PathBuf;

use ebl::glyph::{Explainer, Method, Trainer};
use ebl::io::Output;
use ebl::io::glyph::{Dataset, Options, read_dataset};

use super::sources::Sources;
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::output;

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
    /// A folder with a folder of images, or one image, for each class; or an IDX file
    #[arg(required_unless_present = "prototypes")]
    data: Option<PathBuf>,
    /// The IDX file of labels that goes with DATA
    #[arg(long, value_name = "FILE", requires = "data")]
    labels: Option<PathBuf>,
    /// Swap each image's rows and columns, as EMNIST's files need
    #[arg(long)]
    transpose: bool,
    #[command(flatten)]
    sources: Sources,
    /// Images without labels to learn from as well: folders, images or IDX files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    unlabelled: Vec<PathBuf>,
    /// Also write a page that shows what was taken from them, on which it can be corrected
    #[arg(long, value_name = "PAGE.html", requires = "unlabelled")]
    review: Option<PathBuf>,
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

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    let method = match arguments.method {
        MethodName::Auto => Method::Auto,
        MethodName::Svm => Method::Svm,
        MethodName::FeatureKernel => Method::FeatureKernel,
        MethodName::EaSvm => Method::EaSvm,
    };
    let is_explained = matches!(method, Method::FeatureKernel | Method::EaSvm);
    if is_explained && arguments.sources.prototypes.is_empty() {
        return Err(Failure::WrongCall(format!("--method {method} needs --prototypes")));
    }
    let explainer = match arguments.explainer {
        Some(_) if !is_explained => {
            return Err(Failure::WrongCall(
                "--explainer needs --method feature-kernel or ea-svm".to_owned(),
            ));
        }
        Some(ExplainerName::Hough) => Explainer::Hough,
        _ => Explainer::Elastic,
    };
    if method != Method::Auto && !arguments.unlabelled.is_empty() {
        return Err(Failure::WrongCall("--unlabelled needs --method auto".to_owned()));
    }
    let inputs = || {
        arguments
            .sources
            .paths()
            .chain(&arguments.data)
            .chain(&arguments.labels)
            .chain(&arguments.unlabelled)
    };
    let review = arguments.review.iter().map(|page| (Output::PAGE, page));
    Output::check_all([(Output::MODEL, &arguments.out)].into_iter().chain(review), inputs())?;
    let bar = console.observer();
    let options = arguments
        .sources
        .options()?
        .observer(&bar)
        .transpose(arguments.transpose)
        .unlabelled(&arguments.unlabelled);
    let options = arguments.labels.iter().fold(options, Options::labels);
    let options = arguments.per_class.into_iter().fold(options, Options::per_class);
    let data = match &arguments.data {
        Some(data) => read_dataset(data, &options)?,
        None => Dataset::without_samples(&options)?,
    };
    console.warn(data.warnings(method));
    let training = data.train(&Trainer::new().method(method).explainer(explainer).seed(seed))?;
    let recogniser = &training.recogniser;
    ebl::io::save_model(&arguments.out, recogniser)?;
    training.summary().inspect(|summary| console.note(summary));
    if let Some(path) = &arguments.review {
        output::save_page(path, &training.review_page()?)?;
    }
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
