//! The paper's experiment: figures 2 and 3 of Quattoni, Collins and Darrell.

use anyhow::Result;
use ebl::crf::{Constraints, Evidence, HiddenCrf, Knowledge, Regions};
use ebl::report::Figure;
use ebl::scene::{Description, Trainer};
use ebl::synth::{Image, Setting, World};
use rayon::prelude::*;

use super::spreads;
use super::verdicts::Errors;
use crate::reproduce::{Finding, Options};
use crate::table::{Cell, Table};

const NAMES: [&str; 8] =
    ["ML", "MUL", "MULSC", "MUL, masked", "MUL, cold", "MULSC, cold", "auto", "Bayes limit"];
const TRAINING: usize = 20;
const TEST: usize = 80;

/// The errors of each of [`NAMES`] in one world, in %.
struct Run {
    scenes: [f64; NAMES.len()],
    regions: [f64; NAMES.len()],
    figures: Vec<Figure>,
}

pub(crate) fn synthetic(_: &Options) -> Result<Vec<Finding>> {
    // Fewer seeds, even in a quick run, would leave the verdicts to chance.
    let seeds = 30;
    let mut runs: Vec<Run> = (0..seeds).into_par_iter().map(run).collect::<Result<_>>()?;
    let scenes = spreads(&runs.iter().map(|run| run.scenes).collect::<Vec<_>>());
    let regions = spreads(&runs.iter().map(|run| run.regions).collect::<Vec<_>>());
    let table = |title: &str, ours: [_; NAMES.len()], paper: [&str; 3]| {
        let mut table = Table::new([title].into_iter().chain(NAMES));
        table.row("measured", ours.map(Cell::Spread));
        table.row("the paper", paper.into_iter().chain([""; 5]));
        table
    };
    let method = format!(
        "The paper's 4 scenes and 13 labels, with {TRAINING} training and {TEST} test images a scene, over {seeds} seeds. \
         One training image a scene has region labels. ML learns from those alone, MUL from the scene tags too, and MULSC \
         also from the labels that each scene allows. Both start from ML's weights, or if cold from zero. MUL masked \
         applies the allowed labels only in prediction. The paper gives no dimensions or variances; ours were chosen to land near its figures, so the order \
         of the models is the finding."
    );
    let finding = Finding::new("Semantic constraints on synthetic scenes", method)
        .figures(std::mem::take(&mut runs[0].figures))
        .table(table("scene error, %", scenes, ["25", "3", "4"]))
        .table(table("region error given the scene, %", regions, ["17", "15", "9"]));
    let errors = Errors {
        scenes: [scenes[0], scenes[1], scenes[2]],
        regions: [regions[0], regions[1], regions[2]],
        ceiling: f64::min(6.0, scenes[0].mean / 3.0),
    };
    let [_, _, mulsc, masked, _, _, auto, limit] = regions.map(|spread| spread.mean);
    Ok(vec![
        errors
            .judge(finding, "synthetic scenes")
            .claim("MULSC's region error is at most 11 %", format!("{mulsc:.1} %"), mulsc <= 11.0)
            .claim(
                "Training under the constraints beats applying them afterwards",
                format!("{mulsc:.1} % against {masked:.1} %"),
                mulsc < masked,
            )
            .claim(
                "auto's region error is at most 6 %",
                format!("{auto:.1} %, where the limit is {limit:.1} %"),
                auto <= 6.0,
            ),
    ])
}

/// A scene, and the region labels given the true scene.
type Answer = (usize, Vec<usize>);

fn run(seed: u64) -> Result<Run> {
    let mut world = Setting::paper().world(seed)?;
    let (knowledge, scenes) = (knowledge(&world)?, world.allowed().len());
    let mut draw = |each: usize| {
        (0..each * scenes).map(|index| world.sample(index % scenes)).collect::<Result<Vec<_>, _>>()
    };
    let (training, test) = (draw(TRAINING)?, draw(TEST)?);
    let labels = |index: usize| {
        training[index]
            .regions
            .iter()
            .map(|region| (index < scenes).then_some(region.label))
            .collect()
    };

    let descriptions: Vec<_> = training.iter().map(description).collect::<Result<_>>()?;
    let (mut examples, mut described) = (Vec::new(), Vec::new());
    for (index, image) in training.iter().enumerate() {
        examples
            .push(ebl::crf::Example::new(regions(image)?, image.scene).with_labels(labels(index))?);
        described.push(
            ebl::scene::Example::new(&descriptions[index], image.scene)
                .with_labels(labels(index))?,
        );
    }
    let free = HiddenCrf::new(&knowledge).constraints(Constraints::Ignored);
    let (bound, ml) = (HiddenCrf::new(&knowledge), free.fit(&examples[..scenes])?);
    let [mul, mulsc] = [&free, &bound].map(|crf| crf.clone().start_from(&ml).fit(&examples));
    let (mul, mulsc) = (mul?, mulsc?);
    let crfs =
        [ml, mul.clone(), mulsc, mul.constrained(), free.fit(&examples)?, bound.fit(&examples)?];
    let auto = Trainer::new().fit(&knowledge, &described)?;

    let mut run =
        Run { scenes: [0.0; NAMES.len()], regions: [0.0; NAMES.len()], figures: Vec::new() };
    for image in &test {
        let (regions, description) = (regions(image)?, description(image)?);
        let mut answers: Vec<Answer> = Vec::new();
        for crf in &crfs {
            answers.push((
                crf.predict(&regions)?.scene,
                crf.predict_given(&regions, &Evidence::default().scene(image.scene))?.labels,
            ));
        }
        answers.push((
            auto.predict(&description)?.scene(),
            auto.predict_in(&description, image.scene)?.labels().to_vec(),
        ));
        answers.push((
            world.best_scene(&image.regions)?,
            world.best_labels(&image.regions, image.scene)?,
        ));
        for (model, (scene, labels)) in answers.iter().enumerate() {
            let wrong = image
                .regions
                .iter()
                .zip(labels)
                .filter(|(region, label)| region.label != **label)
                .count();
            run.scenes[model] += 100.0 * f64::from(*scene != image.scene) / test.len() as f64;
            run.regions[model] += 100.0 * wrong as f64 / (labels.len() * test.len()) as f64;
        }
        if run.figures.is_empty() {
            run.figures = figures(image, &regions, &answers);
        }
    }
    Ok(run)
}

fn knowledge(world: &World) -> Result<Knowledge> {
    let lists = world
        .allowed()
        .iter()
        .enumerate()
        .map(|(scene, labels)| (scene.to_string(), labels.iter().map(usize::to_string)));
    Ok(Knowledge::with_labels((0..world.labels()).map(|label| label.to_string()), lists)?)
}

fn positions(image: &Image) -> Vec<[f32; 2]> {
    image.regions.iter().map(|region| region.position).collect()
}

/// φ is the appearance, the position at about unit variance, and a one.
fn regions(image: &Image) -> Result<Regions> {
    let phi = |region: &ebl::synth::Region| {
        [&region.appearance[..], &region.position.map(|at| (at - 0.5) / 0.33), &[1.0]].concat()
    };
    Ok(Regions::new(&image.regions.iter().map(phi).collect::<Vec<_>>(), &positions(image))?)
}

fn description(image: &Image) -> Result<Description> {
    let features: Vec<_> = image.regions.iter().map(|region| &region.appearance).collect();
    Ok(Description::of_regions(&features, &positions(image))?)
}

fn figures(image: &Image, regions: &Regions, answers: &[Answer]) -> Vec<Figure> {
    let edges: Vec<_> = regions.graph().edges().collect();
    let draw = |labels: &[usize], caption: &str| {
        let discs: Vec<_> = image
            .regions
            .iter()
            .zip(labels)
            .map(|(region, &label)| (region.position, region.label, label))
            .collect();
        ebl::report::scene::tree(&discs, &edges, caption)
    };
    let truth: Vec<_> = image.regions.iter().map(|region| region.label).collect();
    let mut figures = vec![draw(&truth, "The first test image: its tree and its true labels")];
    figures.extend([0, 2].map(|model| {
        draw(&answers[model].1, &format!("{}'s labels; a wrong one is ringed", NAMES[model]))
    }));
    figures
}
