//! `ebl scene train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ebl_io::scene::{BackboneId, Describer, KnowledgeFile, SceneModel, TaggedPhoto};
use ebl_scene::{
    Conflict, Description, Detail, Example, Knowledge, Labeller, Method, Review, Status,
};

use super::photos::{self, Cache};
use crate::console::{Console, WrongCall, listed};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder with one folder of photos for each scene, or JSON Lines of regions
    data: PathBuf,
    /// TOML with each label's colour or index, and the labels that each scene allows
    #[arg(long, value_name = "FILE")]
    knowledge: PathBuf,
    /// A folder with <photo's stem>.png for any of the photos; a few scribbles are a valid mask
    #[arg(long, value_name = "DIR")]
    masks: Option<PathBuf>,
    /// How to train
    #[arg(long, default_value = "auto", value_parser = methods())]
    method: Method,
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

struct Image {
    scene: String,
    description: Description,
    labels: Vec<Option<usize>>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    ebl_io::check_writable(&arguments.out)?;
    let file = KnowledgeFile::read(&arguments.knowledge)?;
    let (images, backbone) = match ebl_io::scene::is_region_file(&arguments.data) {
        true => (read_regions(arguments, &file)?, None),
        false => read_photos(arguments, &file, console)?,
    };
    let knowledge = file.for_scenes(images.iter().map(|image| image.scene.as_str()))?;
    let mut examples = Vec::new();
    for Image { scene, description, labels } in &images {
        let scene = knowledge.scenes().partition_point(|other| other < scene);
        examples.push(Example::new(description, scene).with_labels(labels.clone())?);
    }
    let data = || arguments.data.display().to_string();
    advise(
        &knowledge,
        &Review::new(&knowledge, &examples).with_context(data)?,
        arguments.method,
        console,
    );

    let labeller = Labeller::new(&knowledge).method(arguments.method);
    let model = labeller
        .fit_observed(&examples, |done, total| console.progress("training", done, total))
        .with_context(data)?;
    let ending = match model.status() {
        None => "",
        Some(Status::Converged) => "; it converged",
        Some(_) => "; it stopped before it converged",
    };
    ebl_io::save_model(&arguments.out, &SceneModel::new(model, file.palette().clone(), backbone))?;
    console.note(format_args!(
        "trained {} on {} images of {} scenes, {} of them with labelled regions{ending}\nsaved {}",
        arguments.method,
        images.len(),
        knowledge.scenes().len(),
        images.iter().filter(|image| image.labels.iter().any(Option::is_some)).count(),
        arguments.out.display()
    ));
    Ok(())
}

fn read_regions(arguments: &Arguments, file: &KnowledgeFile) -> Result<Vec<Image>> {
    if arguments.masks.is_some() || arguments.backbone.is_some() {
        return Err(WrongCall(photos::NOT_FOR_REGIONS.into()).into());
    }
    let records = ebl_io::scene::read_regions(&arguments.data, file.knowledge().labels(), true)?;
    let image = |record: ebl_io::scene::RegionRecord| Image {
        scene: record.scene.unwrap_or_default(),
        description: record.description,
        labels: record.labels,
    };
    Ok(records.into_iter().map(image).collect())
}

fn read_photos(
    arguments: &Arguments,
    file: &KnowledgeFile,
    console: &Console,
) -> Result<(Vec<Image>, Option<BackboneId>)> {
    let tagged = ebl_io::scene::tagged_photos(&arguments.data, arguments.masks.as_deref())?;
    // A misspelt scene is reported before the slow part.
    file.for_scenes(tagged.iter().map(|photo| photo.scene.as_str()))?;
    let describer = match &arguments.backbone {
        Some(name) => {
            arguments.cache.attach(Describer::with_backbone(name, photos::download_bar(console))?)
        }
        None => Describer::default(),
    };
    let read = |tagged: &TaggedPhoto| -> Result<_> {
        let (photo, description) = describer.read(&tagged.path, Detail::Coarse)?;
        let labels = match ebl_io::scene::read_mask(tagged, photo.dimensions(), file.palette())? {
            Some(mask) => description.labels(&mask)?,
            None => vec![None; description.count()],
        };
        Ok((Image { scene: tagged.scene.clone(), description, labels }, photos::is_blank(&photo)))
    };
    let (mut images, mut blanks) = (Vec::new(), Vec::new());
    photos::for_each(&tagged, "reading photos", console, read, |tagged, result| {
        let (image, is_blank) = result?;
        images.push(image);
        blanks.extend(is_blank.then(|| tagged.path.display()));
        Ok(())
    })?;
    if !blanks.is_empty() {
        console.warn(format_args!("these photos are blank: {}", listed(blanks)));
    }
    photos::warn_of_cache(&describer, console);
    Ok((images, describer.backbone().cloned()))
}

fn advise(knowledge: &Knowledge, review: &Review, method: Method, console: &Console) {
    let names = |labels: &[usize]| {
        listed(labels.iter().map(|&label| format!("{:?}", knowledge.labels()[label])))
    };
    if !review.conflicts.is_empty() {
        let case = |conflict: &Conflict| {
            format!(
                "{} in {:?} ({})",
                names(&[conflict.label]),
                knowledge.scenes()[conflict.scene],
                conflict.regions
            )
        };
        console.warn(format_args!(
            "regions with a label that their scene does not allow count as unlabelled: {}",
            listed(review.conflicts.iter().map(case))
        ));
    }
    let uses_tags = matches!(method, Method::Auto | Method::Mulsc);
    if !review.unseen.is_empty() {
        let fate = if uses_tags {
            "are learnt from the scene tags alone"
        } else {
            "cannot be learnt by this method"
        };
        console.warn(format_args!(
            "no mask shows these labels, so they {fate}: {}",
            names(&review.unseen)
        ));
    }
    for twins in review.twins.iter().filter(|_| uses_tags) {
        console.warn(format_args!(
            "{} are allowed in exactly the same scenes, so tags cannot tell them apart; one scribble on {} settles it",
            names(twins),
            if twins.len() == 2 { "either" } else { "each" }
        ));
    }
}
