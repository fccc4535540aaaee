//! `ebl scene predict`.

use std::path::PathBuf;

use ebl::io::Output;
use ebl::io::scene::{Answer, Measurements, Options, Polygons, SceneModel, predict};

use crate::console::Console;
use crate::failure::Result;
use crate::output::{self, Csv};
use crate::values::fraction;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Picture {
    Svg,
    Png,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Outlines {
    /// <stem>.json for each photo
    Labelme,
    /// annotations.json for all
    Coco,
}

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
    /// Also draw each mask over its photo, with a legend, as <stem>.overlay.svg; or --overlay=png
    #[arg(long, value_enum, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "svg")]
    overlay: Option<Picture>,
    /// Also write each label's share of each photo, as CSV: file,label,share
    #[arg(long, value_name = "FILE")]
    areas: Option<PathBuf>,
    /// Also list each connected thing, with round ones that touch told apart, as CSV: file,label,object,area,x,y,width,height, where x and y are its centre
    #[arg(long, value_name = "FILE")]
    objects: Option<PathBuf>,
    /// Also write each label's probability, from black for 0 to white for 1, as <stem>.<label>.probability.png
    #[arg(long)]
    probabilities: bool,
    /// Also write each pixel's confidence, from black for 0 to white for 1, as <stem>.confidence.png
    #[arg(long)]
    confidence: bool,
    /// Leave a pixel unlabelled if its confidence is below P
    #[arg(long, value_name = "P", value_parser = fraction)]
    reject: Option<f64>,
    /// Also write the masks as outlines to correct, which train and eval take as --masks
    #[arg(long, value_enum, value_name = "FORMAT")]
    polygons: Option<Outlines>,
    /// Where the model's backbone is, if not where it was in training
    #[arg(long, value_name = "NAME|DIR")]
    backbone: Option<String>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (saved, bar): (SceneModel, _) =
        (ebl::io::load_model(&arguments.model)?, console.observer());
    let [svg, png] = [Picture::Svg, Picture::Png].map(|format| arguments.overlay == Some(format));
    let options = Options::new()
        .observer(&bar)
        .overlay(svg)
        .png_overlay(png)
        .confidence(arguments.confidence)
        .probabilities(arguments.probabilities)
        .objects(arguments.objects.is_some());
    let options = arguments.backbone.iter().fold(options, Options::backbone);
    let options = arguments.reject.into_iter().fold(options, Options::reject);
    let options = match arguments.polygons {
        Some(Outlines::Labelme) => options.polygons(Polygons::LabelMe),
        Some(Outlines::Coco) => options.polygons(Polygons::Coco),
        None => options,
    };
    let inputs = arguments.paths.iter().chain([&arguments.model]);
    let (warnings, answers) = predict(&saved, &arguments.paths, &arguments.out, &options)?;
    let tables = [(Output::AREAS, &arguments.areas), (Output::OBJECTS, &arguments.objects)];
    Output::check_all(
        tables.into_iter().filter_map(|(kind, file)| Some((kind, file.as_ref()?))),
        inputs,
    )?;
    console.outlive_the_reader(true);
    console.warn(warnings);
    let (knowledge, mut measurements) = (saved.model.knowledge(), Measurements::default());
    let has_scenes = knowledge.scenes().len() > 1;
    let row = |answer: Answer| {
        measurements.add(&answer, knowledge.labels());
        let Answer { name, prediction, warnings, output, .. } = answer;
        console.warn(warnings);
        match prediction {
            _ if !has_scenes => vec![name, output.display().to_string()],
            Some(found) => {
                vec![name, found.scene_name().to_owned(), format!("{:.4}", found.probability())]
            }
            None => vec![name, String::new(), String::new()],
        }
    };
    let (header, mut row): (&[_], _) =
        (if has_scenes { &["file", "scene", "probability"] } else { &["file", "mask"] }, row);
    let printed = Csv::new(console, header)?.rows(answers.map(|answer| answer.map(&mut row)));

    let Measurements { areas, objects, .. } = measurements;
    let is_any_read = areas.len() > 1;
    if let Some(file) = arguments.areas.as_ref().filter(|_| is_any_read) {
        output::save_table(Output::AREAS, file, &areas)?;
    }
    if let Some(file) = arguments.objects.as_ref().filter(|_| is_any_read) {
        output::save_table(Output::OBJECTS, file, &objects)?;
    }
    printed
}
