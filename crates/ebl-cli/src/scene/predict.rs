//! `ebl scene predict`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ebl_io::scene::{Describer, SceneModel};
use ebl_report::scene::Overlay;
use ebl_scene::{Mask, Model, Prediction, Source};

use super::photos;
use crate::console::{Console, WrongCall};
use crate::output::Csv;

const OVERLAY_SIDE: u32 = 1024;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl scene train`
    model: PathBuf,
    /// Photos, folders of photos, or JSON Lines of regions
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for each photo's mask <stem>.png, or each region file's <stem>.labels.jsonl
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also draw each mask over its photo, with a legend, as <stem>.overlay.svg
    #[arg(long)]
    overlay: bool,
    /// Where the model's backbone is, if not where it was in training
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
}

/// The name of each image in a file, and its prediction; a blank photo has none.
type Answers = Vec<(String, Option<Prediction>)>;

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let saved: SceneModel = ebl_io::load_model(&arguments.model)?;
    let takes_regions = saved.model.source() == Source::Regions;
    if takes_regions && arguments.overlay {
        return Err(WrongCall(
            "--overlay needs photos, and the model takes ready-made regions".into(),
        )
        .into());
    }
    let mut failures = 0;
    let mut fail = |error: anyhow::Error| {
        console.error(format_args!("{error:#}"));
        failures += 1;
    };
    let mut files = Vec::new();
    for path in &arguments.paths {
        photos::takes_regions(&saved, path)?;
        files.extend(
            ebl_io::images_under(path).map_err(|error| fail(error.into())).unwrap_or_default(),
        );
    }
    let jobs = outputs(files, &arguments.out, if takes_regions { "labels.jsonl" } else { "png" })?;
    let describer = photos::describer(&saved, arguments.backbone.as_deref(), console)?;

    let mut csv = Csv::new(["file", "scene", "probability"])?;
    let label = |(file, out): &(PathBuf, PathBuf)| match takes_regions {
        true => label_regions(file, out, &saved.model),
        false => label_photo(file, out, &saved, &describer, arguments.overlay),
    };
    photos::for_each(&jobs, "labelling", console, label, |_, answers| {
        for (name, prediction) in answers.map_err(&mut fail).unwrap_or_default() {
            let Some(prediction) = prediction else {
                console.warn(format_args!("{name} is blank, and gets no scene and no labels"));
                csv.row([&name, "", ""])?;
                continue;
            };
            csv.row([
                &name,
                &saved.model.knowledge().scenes()[prediction.scene()],
                &format!("{:.4}", prediction.probability()),
            ])?;
        }
        Ok(())
    })?;
    csv.flush()?;
    ensure!(failures == 0, "{failures} of the files could not be labelled");
    Ok(())
}

/// Makes the folder, and pairs each file with its output, which must not replace an input.
fn outputs(files: Vec<PathBuf>, folder: &Path, ending: &str) -> Result<Vec<(PathBuf, PathBuf)>> {
    let stems = ebl_io::scene::distinct_stems(&files)?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("{}: the folder cannot be made", folder.display()))?;
    let outputs: Vec<_> =
        stems.iter().map(|stem| folder.join(format!("{stem}.{ending}"))).collect();
    outputs.first().map(|first| ebl_io::check_writable(first)).transpose()?;
    let inputs: HashSet<_> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    if let Some(victim) =
        outputs.iter().find(|out| out.canonicalize().is_ok_and(|out| inputs.contains(&out)))
    {
        bail!(
            "{}: its mask would replace it\n  give --out a folder away from the photos",
            victim.display()
        );
    }
    Ok(files.into_iter().zip(outputs).collect())
}

fn label_photo(
    file: &Path,
    out: &Path,
    saved: &SceneModel,
    describer: &Describer,
    overlay: bool,
) -> Result<Answers> {
    let (photo, description) = describer.read(file, saved.model.detail())?;
    let prediction =
        (!photos::is_blank(&photo)).then(|| saved.model.predict(&description)).transpose()?;
    let mask = match &prediction {
        Some(prediction) => description.mask(&photo, prediction.labels())?,
        None => Mask::from_fn(photo.width(), photo.height(), |_, _| None),
    };
    ebl_io::scene::write_mask(out, &mask, &saved.palette)?;
    if overlay {
        let svg = Overlay::new(&photo, &mask, &super::legend(saved), OVERLAY_SIDE)?.to_svg();
        ebl_io::write_atomically(&out.with_extension("overlay.svg"), svg.as_bytes())?;
    }
    Ok(vec![(file.display().to_string(), prediction)])
}

fn label_regions(file: &Path, out: &Path, model: &Model) -> Result<Answers> {
    let mut answers = Vec::new();
    for record in ebl_io::scene::read_regions(file, model.knowledge().labels(), false)? {
        answers.push((
            record.id,
            model.predict(&record.description).with_context(|| file.display().to_string())?,
        ));
    }
    ebl_io::scene::write_region_labels(
        out,
        model.knowledge(),
        answers.iter().map(|(id, prediction)| (id.as_str(), prediction)),
    )?;
    Ok(answers
        .into_iter()
        .map(|(id, prediction)| (format!("{}#{id}", file.display()), Some(prediction)))
        .collect())
}
