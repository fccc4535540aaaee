//! Microscope, inspection and aerial images, from one mask or its scribbles.

use std::path::Path;

use anyhow::{Context, Result};
use ebl::io::scene::{Options, SceneModel, evaluate, predict, read_dataset};
use ebl::scene::Trainer;

use crate::peer::ilastik;
use crate::reproduce::Finding;
use crate::table::{Spread, Table};

/// Each set, and what the peer was recorded to reach from the mask and from the scribbles.
const SETS: [(&str, [f64; 2]); 3] =
    [("cracks", [66.9, 51.7]), ("nuclei", [77.2, 77.7]), ("aerial", [47.9, 41.7])];
/// The connected nuclei in the masks of the test images.
const NUCLEI: f64 = 1166.0;

fn trained(set: &Path, masks: &str, options: &Options) -> Result<SceneModel> {
    let options = options.clone().masks(set.join("train").join(masks));
    Ok(read_dataset(set.join("train/images"), set.join("knowledge.toml"), &options)?
        .fit(&Trainer::new())?)
}

fn overlap(model: &SceneModel, set: &Path, options: &Options) -> Result<f64> {
    let scores =
        evaluate(model, set.join("test/images"), &options.clone().masks(set.join("test/masks")))?
            .scores;
    Ok(100.0 * scores.labels.mean_intersection_over_union().context("no pixel is labelled")?)
}

fn nuclei(model: &SceneModel, set: &Path) -> Result<usize> {
    let (out, options, label) = (
        tempfile::tempdir()?,
        Options::new().objects(true),
        model.model.knowledge().label("nucleus"),
    );
    let answers = predict(model, &[set.join("test/images")], out.path(), &options)?.1;
    answers
        .map(|answer| {
            Ok(answer?.objects.iter().filter(|object| Some(object.label) == label).count())
        })
        .sum()
}

pub(crate) fn pixels(options: &crate::reproduce::Options) -> Result<Vec<Finding>> {
    let Some(folder) = options.data.as_ref().map(|data| data.join("pixels")) else {
        return Ok(Vec::new());
    };
    let mut table = Table::new([
        "mean intersection over union, %",
        "ebl",
        "with the backbone",
        "the peer, recorded",
        "the peer, now",
    ]);
    let (mut leads, mut gains, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    let cached = Options::new().cache(crate::in_project("target/features"));
    for (name, recorded) in SETS {
        for (masks, recorded) in ["masks", "scribbles"].into_iter().zip(recorded) {
            let set = folder.join(name);
            let model = trained(&set, masks, &Options::new())?;
            let plain = overlap(&model, &set, &Options::new())?;
            let with_backbone = |backbone: &String| {
                overlap(&trained(&set, masks, &cached.clone().backbone(backbone))?, &set, &cached)
            };
            let deep = options.backbone.as_ref().map(with_backbone).transpose()?;
            let peer =
                options.python.as_ref().and_then(|python| Some(ilastik(python, &set, masks)?[0]));
            let cells = [Some(plain), deep, Some(recorded), peer]
                .map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.1}")));
            table.row(format!("{name}, {masks}"), cells);
            leads.push(plain - recorded);
            gains.extend(deep.map(|deep| deep - plain));
            counts.extend((name == "nuclei").then(|| nuclei(&model, &set)).transpose()?);
        }
    }
    let least = |all: &[f64]| all.iter().copied().fold(f64::MAX, f64::min);
    let (mean, is_near) = (
        Spread::of(leads.clone()).mean,
        counts.iter().all(|&count| (count as f64 / NUCLEI - 1.0).abs() <= 0.15),
    );
    let method = "One training image a set, with its mask or with scribbles on a hundredth of it. The peer is ilastik's recipe, which --python runs.";
    let mut finding = Finding::new("The default method: labels at the scale of pixels", method)
        .table(table)
        .claim(
            "It is nowhere 2 points behind the peer",
            format!("its least lead is {:.1}, and its mean {mean:.1}", least(&leads)),
            least(&leads) >= -2.0,
        )
        .claim(
            "It counts the 1,166 nuclei to within 15 %",
            format!("{} from the mask and {} from scribbles", counts[0], counts[1]),
            is_near,
        );
    if !gains.is_empty() {
        let measured = format!(
            "its least gain is {:.1}, and its mean {:.1}",
            least(&gains),
            Spread::of(gains.clone()).mean
        );
        finding = finding.claim("The backbone loses nowhere", measured, least(&gains) >= 0.0);
    }
    Ok(vec![finding])
}
