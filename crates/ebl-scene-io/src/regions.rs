//! JSON Lines of ready-made regions, one image a line.

use std::collections::BTreeMap;
use std::path::Path;

use ebl_files::folders::ending;
use ebl_files::limits;
use ebl_files::names::{composed, did_you_mean};
use ebl_files::text::read_text;
use ebl_scene::{Description, FeatureKind, Knowledge, Model, Prediction};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::Error;

type Others = BTreeMap<String, IgnoredAny>;

#[derive(Deserialize)]
struct Line {
    id: Option<Value>,
    scene: Option<Value>,
    regions: Vec<Region>,
    #[serde(flatten)]
    others: Others,
}

#[derive(Deserialize)]
struct Region {
    features: Vec<f32>,
    position: [f32; 2],
    label: Option<Value>,
    #[serde(flatten)]
    others: Others,
}

/// One image of a region file.
#[derive(Debug, Clone)]

pub(crate) struct RegionRecord {
    /// Its `id`, or else its place among the images, counted from 1.
    pub id: String,
    /// Its scene, if given.
    pub scene: Option<String>,
    /// Its regions.
    pub description: Description,
    /// Each region's label, if given, as an index into the labels passed to [`read_regions`].
    pub labels: Vec<Option<usize>>,
}

/// Whether a file's name marks it as JSON Lines.
pub(crate) fn is_region_file(path: &Path) -> bool {
    ["jsonl", "ndjson", "json"].contains(&ending(path).as_str())
}

/// Whether the model takes JSON Lines, as `path` must then be.
pub(crate) fn takes_regions(model: &Model, path: &Path) -> Result<bool, Error> {
    let (source, wanted) = (model.feature_kind(), model.feature_kind() == FeatureKind::Regions);
    if wanted != is_region_file(path) {
        let what = if wanted { "a .jsonl file" } else { "photos" };
        return Err(Error::invalid(
            path,
            format!("the model was trained on {source}; give it {what}"),
        ));
    }
    Ok(wanted)
}

/// Reads lines like `{"id": "a", "scene": "farm", "regions": [{"features": [0.3, 1.2],
/// "position": [0.5, 0.1], "label": "sky"}]}`. `id` and `label` may be left out, and so may `scene`
/// unless `tagged`.
pub(crate) fn read_regions(
    path: &Path,
    labels: &[String],
    tagged: bool,
) -> Result<Vec<RegionRecord>, Error> {
    let text = read_text(path, limits::DATA_BYTES)?;
    let mut records: Vec<RegionRecord> = Vec::new();
    for (text, number) in text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let record =
            parse(path, text, records.len() + 1, labels).map_err(|error| error.at_line(number))?;
        let fault = |message: String| Err(Error::invalid(path, message).at_line(number));
        let [found, expected] =
            [&record, records.first().unwrap_or(&record)].map(|r| r.description.dimension());
        if found != expected {
            return fault(format!(
                "these regions have {found} features, and those above have {expected}"
            ));
        }
        if tagged && record.scene.is_none() {
            return fault("the image has no \"scene\"".to_owned());
        }
        records.push(record);
    }
    if records.is_empty() {
        Err(Error::invalid(path, "the file holds no images"))
    } else {
        Ok(records)
    }
}

fn parse(path: &Path, text: &str, place: usize, known: &[String]) -> Result<RegionRecord, Error> {
    let line: Line = serde_json::from_str(text).map_err(|error| {
        let hint = r#"each line is one image: {"scene": "farm", "regions": [{"features": [0.3, 1.2], "position": [0.5, 0.1]}]}"#;
        Error::invalid(path, error.to_string().replace("at line 1 column", "at column")).with_hint(hint)
    })?;
    // Other keys are the user's own, unless one is an optional key misspelt.
    for key in line
        .regions
        .iter()
        .map(|region| &region.others)
        .chain([&line.others])
        .flat_map(Others::keys)
    {
        let plain = key.trim().to_lowercase();
        if ["id", "scene", "label", "labels"].contains(&plain.as_str()) {
            let hint = r#"an image may have "id" and "scene", and each of its regions a "label""#;
            return Err(Error::invalid(path, format!("the key {key:?} is misspelt or misplaced"))
                .with_hint(hint));
        }
    }
    let number = |label: String| {
        known.iter().position(|name| *name == label).ok_or_else(|| {
            Error::invalid(
                path,
                format!("the label {label:?} is not under [labels] in the knowledge"),
            )
            .with_hint(did_you_mean(&label, known.iter().map(String::as_str)))
        })
    };
    let labels = line.regions.iter().map(|region| name(&region.label).map(number).transpose());
    let (features, positions): (Vec<_>, Vec<_>) =
        line.regions.iter().map(|region| (&region.features, region.position)).unzip();
    Ok(RegionRecord {
        id: name(&line.id).unwrap_or(place.to_string()),
        scene: name(&line.scene),
        labels: labels.collect::<Result<_, _>>()?,
        description: Description::of_regions(&features, &positions)
            .map_err(|error| Error::invalid(path, error))?,
    })
}

/// A number is a name too, and an empty string is none.
fn name(value: &Option<Value>) -> Option<String> {
    let value = value.as_ref()?;
    Some(value.as_str().map_or_else(|| value.to_string(), |text| composed(text.trim())))
        .filter(|name| !name.is_empty())
}

pub(crate) fn label_lines<'a>(
    knowledge: &Knowledge,
    images: impl IntoIterator<Item = (&'a str, &'a Prediction)>,
) -> String {
    let line = |(id, prediction): (&str, &Prediction)| {
        let labels: Vec<_> =
            prediction.labels().iter().map(|&label| knowledge.labels().get(label)).collect();
        let scene = knowledge.scenes().get(prediction.scene());
        format!(
            "{}\n",
            json!({ "id": id, "scene": scene, "probability": prediction.probability(), "labels": labels })
        )
    };
    images.into_iter().map(line).collect()
}
