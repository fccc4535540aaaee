//! How a network wants its pixels standardised.

use std::path::Path;

use serde::Deserialize;

use crate::{Error, files};

/// ImageNet's mean and deviation of each channel, with which DINOv2 was trained.
const IMAGENET: [[f32; 3]; 2] = [[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]];

#[derive(Deserialize)]
#[serde(untagged)]
enum Channels {
    Alike(f32),
    Each([f32; 3]),
}

#[derive(Deserialize)]
struct Preprocessor {
    do_rescale: Option<bool>,
    rescale_factor: Option<f64>,
    do_normalize: Option<bool>,
    image_mean: Option<Channels>,
    image_std: Option<Channels>,
}

/// The mean and the deviation of each channel on a scale up to 1, by `preprocessor_config.json` if there is one.
pub(crate) fn normalisation(path: &Path) -> Result<[[f32; 3]; 2], Error> {
    if !path.exists() {
        return Ok(IMAGENET);
    }
    let damaged = |cause: String| Error::Damaged { path: path.to_owned(), cause };
    let given = Preprocessor::deserialize(files::read_json(path)?)
        .map_err(|error| damaged(error.to_string()))?;
    let each = |channels, usual| match channels {
        Some(Channels::Alike(value)) => [value; 3],
        Some(Channels::Each(values)) => values,
        None => usual,
    };
    let [mean, deviation] = match given.do_normalize {
        Some(false) => [[0.0; 3], [1.0; 3]],
        _ => [each(given.image_mean, IMAGENET[0]), each(given.image_std, IMAGENET[1])],
    };
    let top = if given.do_rescale == Some(false) {
        255.0
    } else {
        given.rescale_factor.map_or(1.0, |factor| (255.0 * factor) as f32)
    };
    let [mean, deviation] = [mean, deviation].map(|channels| channels.map(|value| value / top));
    let is_sound = mean.iter().all(|mean| mean.abs() <= 1e3)
        && deviation.iter().all(|deviation| (1e-6..=1e3).contains(deviation));
    is_sound
        .then_some([mean, deviation])
        .ok_or_else(|| damaged("its mean or its deviation is out of range".to_owned()))
}
