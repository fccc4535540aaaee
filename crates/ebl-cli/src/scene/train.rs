//! `ebl scene train`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ebl::io::Output;
use ebl::io::scene::{Dataset, KnowledgeFile, Options};
use ebl::scene::{Constraints, Method, Status, Trainer};

use super::cache::Cache;
use crate::console::Console;
use crate::failure::{Failure, Result};

#[derive(Clone, Copy, clap::ValueEnum)]
enum ConstraintsName {
    /// As the paper prints its equation 7
    Numerator,
    /// In the denominator too, which labels photos far better
    Everywhere,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder of photos, one with a folder for each scene, or JSON Lines of regions
    data: PathBuf,
    /// TOML with each label's colour or index, and the labels that each scene allows [default: the labels of the annotations and tags]
    #[arg(long, value_name = "FILE", required_unless_present_any = ["masks", "tags"])]
    knowledge: Option<PathBuf>,
    /// A folder with <photo's stem>.png or LabelMe's .json for any of the photos, a Pascal VOC folder,
    /// COCO JSON or CVAT XML; a few scribbles are a valid mask
    #[arg(long, value_name = "DIR|FILE")]
    masks: Option<PathBuf>,
    /// CSV with the columns photo and tags: the labels that each photo shows, separated by ;
    #[arg(long, value_name = "FILE")]
    tags: Option<PathBuf>,
    /// How to train
    #[arg(long, default_value = "auto", value_parser = methods())]
    method: Method,
    /// Where the allowed labels enter the likelihood of mulsc [default: numerator]
    #[arg(long, value_enum, value_name = "WHERE")]
    constraints: Option<ConstraintsName>,
    /// Take features from a DINOv2 network: a name such as facebook/dinov2-small, or a folder
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
    #[command(flatten)]
    cache: Cache,
    /// Where to save the model
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    let values = [
        PossibleValue::new("auto").help("The most accurate; needs no mask"),
        PossibleValue::new("ml").help("The paper's model from the photos with masks"),
        PossibleValue::new("mul").help("The paper's model from all photos"),
        PossibleValue::new("mulsc").help("The paper's model from all photos and the knowledge"),
    ];
    PossibleValuesParser::new(values).map(|name| {
        [Method::Ml, Method::Mul, Method::Mulsc]
            .into_iter()
            .find(|method| method.to_string() == name)
            .unwrap_or_default()
    })
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    if arguments.constraints.is_some() && arguments.method != Method::Mulsc {
        return Err(Failure::WrongCall("--constraints needs --method mulsc".to_owned()));
    }
    let inputs = [&arguments.data]
        .into_iter()
        .chain(&arguments.knowledge)
        .chain(&arguments.masks)
        .chain(&arguments.tags)
        .cloned();
    Output::MODEL
        .check(&arguments.out, inputs.chain(arguments.backbone.as_ref().map(PathBuf::from)))?;
    let (method, bar) = (arguments.method, console.observer());
    let options = arguments.masks.iter().fold(Options::new().observer(&bar), Options::masks);
    let options = arguments.backbone.iter().fold(options, Options::backbone);
    let options = arguments.cache.added_to(options);
    let options = arguments.tags.iter().fold(options, Options::tags);
    let knowledge = arguments.knowledge.as_deref().map(KnowledgeFile::read).transpose()?;
    let data = Dataset::read(&arguments.data, knowledge, &options)?;
    console.warn(data.warnings(method));
    let constraints = match arguments.constraints {
        Some(ConstraintsName::Everywhere) => Constraints::Everywhere,
        _ => Constraints::Numerator,
    };
    let saved = data.fit(&Trainer::new().method(method).constraints(constraints))?;
    ebl::io::save_model(&arguments.out, &saved)?;
    let ((images, labelled), scenes) = (data.counts(), data.knowledge().scenes().len());
    let scenes = if scenes > 1 { format!(" of {scenes} scenes") } else { String::new() };
    let ending = match saved.model.status() {
        None => "",
        Some(Status::Converged) => "; it converged",
        Some(_) => "; it stopped before it converged",
    };
    console.note(format_args!(
        "trained {method} on {images} images{scenes}, {labelled} of them with labelled regions{ending}\nsaved {}",
        arguments.out.display()
    ));
    Ok(())
}
