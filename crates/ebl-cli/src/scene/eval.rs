//! `ebl scene eval`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ebl_io::scene::{SceneModel, TaggedPhoto};
use ebl_report::Confusion;
use ebl_scene::{Description, Model};
use serde_json::json;

use super::photos::{self, Cache};
use super::report::{self, Gallery};
use crate::console::{Console, WrongCall, listed};
use crate::{output, scores};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl scene train`
    model: PathBuf,
    /// A folder with one folder of photos for each scene, or JSON Lines of regions
    data: PathBuf,
    /// A folder with the true masks; without it, only the photos' scenes are scored
    #[arg(long, value_name = "DIR")]
    masks: Option<PathBuf>,
    /// Label the pixels given each photo's true scene, not the predicted one
    #[arg(long)]
    true_scene: bool,
    /// Print JSON, with rates as fractions
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusions and the worst photos
    #[arg(long, value_name = "PAGE.html")]
    report: Option<PathBuf>,
    /// Where the model's backbone is, if not where it was in training
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
    #[command(flatten)]
    cache: Cache,
}

/// Pixels or regions, counted by their true label and their answer.
type Counts = BTreeMap<(usize, Option<usize>), u64>;

pub(super) struct Tally {
    pub scenes: Confusion,
    pub labels: Confusion,
    /// What `labels` counts.
    pub unit: &'static str,
}

impl Tally {
    fn add(&mut self, truth: usize, scene: Option<usize>, counts: &Counts) {
        self.scenes.add(truth, scene, 1);
        counts.iter().for_each(|(&(truth, answer), &count)| self.labels.add(truth, answer, count));
    }

    /// The share that is right and the mean recall, if anything was labelled.
    fn accuracies(&self) -> Option<(f64, f64)> {
        let recalls = self.labels.recalls();
        let mean = recalls.iter().map(|class| class.2).sum::<f64>() / recalls.len() as f64;
        (!recalls.is_empty()).then(|| (1.0 - self.labels.error(), mean))
    }
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    arguments.report.as_deref().map(ebl_io::check_writable).transpose()?;
    let saved: SceneModel = ebl_io::load_model(&arguments.model)?;
    let knowledge = saved.model.knowledge();
    let mut tally = Tally {
        scenes: Confusion::new(knowledge.scenes()),
        labels: Confusion::new(knowledge.labels()),
        unit: "pixels",
    };
    let mut gallery = Gallery::default();
    if photos::takes_regions(&saved, &arguments.data)? {
        score_regions(arguments, &saved.model, &mut tally, console)?;
    } else {
        score_photos(arguments, &saved, &mut tally, &mut gallery, console)?;
    }

    let Tally { scenes, labels, unit } = &tally;
    let mut summary =
        format!("scene error {:.1} % on {} images", 100.0 * scenes.error(), scenes.count());
    if let Some((right, recall)) = tally.accuracies() {
        let given = if arguments.true_scene { " given the true scene" } else { "" };
        summary += &format!(
            "; {:.1} % of labelled {unit} right{given}; mean recall {:.1} %",
            100.0 * right,
            100.0 * recall
        );
    }
    if let Some(path) = &arguments.report {
        report::write(path, &summary, &tally, gallery, &saved)?;
    }
    if arguments.json {
        return output::print(json!({
            "count": scenes.count(),
            "scene_error": scenes.error(),
            "pixel_accuracy": tally.accuracies().map(|pair| pair.0),
            "class_accuracy": tally.accuracies().map(|pair| pair.1),
            "true_scene": arguments.true_scene,
            "scenes": scores::json(scenes),
            "labels": scores::json(labels),
        }));
    }
    output::print(format_args!("{summary}\n\nScenes\n{}", scores::text(scenes)))?;
    if labels.count() > 0 {
        output::print(format_args!("\nLabels, in {unit}\n{}", scores::text(labels)))?;
    }
    Ok(())
}

/// Pairs each item with its scene's number, and drops those whose scene the model does not know.
fn known<T>(
    items: Vec<T>,
    scene: impl Fn(&T) -> &str,
    model: &Model,
    console: &Console,
) -> Result<Vec<(T, usize)>> {
    let (scenes, mut kept, mut unknown) = (model.knowledge().scenes(), Vec::new(), BTreeSet::new());
    for item in items {
        match scenes.iter().position(|name| name == scene(&item)) {
            Some(number) => kept.push((item, number)),
            None => unknown.extend([scene(&item).to_owned()]),
        }
    }
    ensure!(
        !kept.is_empty(),
        "the model knows none of the scenes {}; it knows {}",
        listed(&unknown),
        listed(scenes)
    );
    if !unknown.is_empty() {
        console.warn(format_args!(
            "skipping scenes that the model does not know: {}",
            listed(unknown)
        ));
    }
    Ok(kept)
}

/// The predicted scene, and the labels given that scene or else the `given` one.
fn answer(
    model: &Model,
    description: &Description,
    given: Option<usize>,
) -> Result<(usize, Vec<usize>)> {
    let prediction = model.predict(description)?;
    let labels = match given.filter(|&scene| scene != prediction.scene()) {
        Some(scene) => model.predict_in(description, scene)?.labels().to_vec(),
        None => prediction.labels().to_vec(),
    };
    Ok((prediction.scene(), labels))
}

fn score_regions(
    arguments: &Arguments,
    model: &Model,
    tally: &mut Tally,
    console: &Console,
) -> Result<()> {
    if arguments.masks.is_some() || arguments.backbone.is_some() {
        return Err(WrongCall(photos::NOT_FOR_REGIONS.into()).into());
    }
    tally.unit = "regions";
    let records = ebl_io::scene::read_regions(&arguments.data, model.knowledge().labels(), true)?;
    for (record, truth) in
        known(records, |record| record.scene.as_deref().unwrap_or_default(), model, console)?
    {
        let (scene, labels) =
            answer(model, &record.description, arguments.true_scene.then_some(truth))
                .with_context(|| arguments.data.display().to_string())?;
        let mut counts = Counts::new();
        for (truth, label) in record.labels.iter().zip(labels) {
            truth.inspect(|&truth| *counts.entry((truth, Some(label))).or_default() += 1);
        }
        tally.add(truth, Some(scene), &counts);
    }
    Ok(())
}

fn score_photos(
    arguments: &Arguments,
    saved: &SceneModel,
    tally: &mut Tally,
    gallery: &mut Gallery,
    console: &Console,
) -> Result<()> {
    let tagged = ebl_io::scene::tagged_photos(&arguments.data, arguments.masks.as_deref())?;
    let tagged = known(tagged, |photo| &photo.scene, &saved.model, console)?;
    let describer =
        arguments.cache.attach(photos::describer(saved, arguments.backbone.as_deref(), console)?);
    let score = |(tagged, truth): &(TaggedPhoto, usize)| -> Result<_> {
        let (photo, description) = describer.read(&tagged.path, saved.model.detail())?;
        let (scene, labels) =
            answer(&saved.model, &description, arguments.true_scene.then_some(*truth))?;
        let counts = match ebl_io::scene::read_mask(tagged, photo.dimensions(), &saved.palette)? {
            Some(mask) => mask.compare(&description.mask(&photo, &labels)?)?,
            None => Counts::new(),
        };
        Ok((scene, counts, description, labels))
    };
    photos::for_each(&tagged, "labelling", console, score, |(tagged, truth), result| {
        let (scene, counts, description, labels) = result?;
        tally.add(*truth, Some(scene), &counts);
        let wrong: u64 = counts
            .iter()
            .filter(|((truth, answer), _)| Some(*truth) != *answer)
            .map(|cell| cell.1)
            .sum();
        let wrong =
            (!counts.is_empty()).then(|| wrong as f64 / counts.values().sum::<u64>() as f64);
        gallery.offer(report::Case {
            photo: tagged.clone(),
            scene,
            is_misnamed: scene != *truth,
            wrong,
            description,
            labels,
        });
        Ok(())
    })?;
    photos::warn_of_cache(&describer, console);
    Ok(())
}
