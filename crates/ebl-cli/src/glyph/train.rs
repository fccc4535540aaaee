//! `ebl glyph train`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use ebl_glyph::{Class, Error, Glyph, Method, Trainer};
use ebl_io::glyph::{Images, class_name, read_prototypes};
use rayon::prelude::*;

use crate::console::{Console, WrongCall, listed};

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

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder with one folder of images for each class, or an IDX file
    #[arg(required_unless_present = "prototypes")]
    data: Option<PathBuf>,
    /// The IDX file of labels that goes with DATA
    #[arg(long, value_name = "FILE", requires = "data")]
    labels: Option<PathBuf>,
    /// A folder of drawings named after their classes (SVG, image, hanzi-writer, KanjiVG), or a font
    #[arg(long, value_name = "PATH")]
    prototypes: Option<PathBuf>,
    /// The classes to learn; write \, for a comma in a name [default: DATA's, or else every prototype]
    #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
    classes: Option<String>,
    /// How to learn
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,
    /// Use only the first N samples of each class
    #[arg(long, value_name = "N", requires = "data")]
    per_class: Option<usize>,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

fn split_names(list: &str) -> Vec<String> {
    // No argument can hold a zero byte.
    let list = list.replace("\\,", "\0");
    list.split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(|name| class_name(&name.replace('\0', ",")))
        .collect()
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    let method = match arguments.method {
        MethodName::Auto => Method::Auto,
        MethodName::Svm => Method::Svm,
        MethodName::FeatureKernel => Method::FeatureKernel,
        MethodName::EaSvm => Method::EaSvm,
    };
    if matches!(method, Method::FeatureKernel | Method::EaSvm) && arguments.prototypes.is_none() {
        bail!(WrongCall(format!("--method {method} needs --prototypes")));
    }
    ebl_io::check_writable(&arguments.out)?;
    let classes = read_classes(arguments, console)?;
    let trainer = Trainer::new().method(method).seed(seed);
    let recogniser = trainer
        .fit_with_progress(&classes, |stage, done, total| console.progress(stage, done, total))
        .map_err(|error| match (&error, &arguments.prototypes) {
            (Error::NoPrototype(_, class) | Error::EmptyClass(class), Some(folder)) => {
                anyhow!(
                    "{error}\n  there is no {}.svg, nor a .json, an image or a folder of that name",
                    folder.join(class).display()
                )
            }
            _ => error.into(),
        })?;
    let undrawn: Vec<_> =
        classes.iter().filter(|class| class.prototypes().is_empty()).map(Class::name).collect();
    if method == Method::Auto && !undrawn.is_empty() {
        console.warn(format_args!(
            "no prototype for {}: learning from samples alone\n  a drawing of each class, or a font (--prototypes), \
             gives far fewer errors from a few samples, and lets `ebl glyph explain` show the strokes",
            listed(undrawn)
        ));
    }
    ebl_io::save_model(&arguments.out, &recogniser)?;
    let prototypes: usize = recogniser.prototypes().iter().map(Vec::len).sum();
    console.note(format_args!(
        "saved {}: {method}, {} classes, {} samples, {prototypes} prototypes; {}",
        arguments.out.display(),
        classes.len(),
        recogniser.samples(),
        recogniser.choices()
    ));
    Ok(())
}

fn read_classes(arguments: &Arguments, console: &Console) -> Result<Vec<Class>> {
    let images = arguments
        .data
        .as_ref()
        .map(|data| Images::labelled(data, arguments.labels.as_deref()))
        .transpose()?;
    let in_data = || {
        images.as_ref().map(|images| images.classes().iter().map(|class| class.0.clone()).collect())
    };
    let names = arguments.classes.as_deref().map(split_names).or_else(in_data);
    let prototypes = match &arguments.prototypes {
        Some(path) => read_prototypes(path, names.as_deref())?,
        None => BTreeMap::new(),
    };
    let class = |name: String| {
        let samples =
            images.as_ref().map(|images| read_samples(images, &name, arguments.per_class, console));
        let drawn = prototypes.get(&name).cloned().unwrap_or_default();
        Ok(Class::new(name)
            .with_samples(samples.transpose()?.unwrap_or_default())
            .with_prototypes(drawn))
    };
    let names = names.unwrap_or_else(|| prototypes.keys().cloned().collect());
    let classes: Vec<Result<_>> = names.into_par_iter().map(class).collect();

    classes.into_iter().collect()
}

fn read_samples(
    images: &Images,
    class: &str,
    most: Option<usize>,
    console: &Console,
) -> Result<Vec<Glyph>> {
    let own = images.classes().iter().filter(|(name, _)| name == class);
    let indices: Vec<_> =
        own.flat_map(|(_, indices)| indices).take(most.unwrap_or(usize::MAX)).collect();
    let mut samples = Vec::new();
    for &index in indices {
        match images.glyph(index)? {
            Some(glyph) => samples.push(glyph),
            None => console
                .warn(format_args!("{} is blank, and is left out", images.name(index).display())),
        }
    }
    Ok(samples)
}
