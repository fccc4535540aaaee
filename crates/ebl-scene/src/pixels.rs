//! The last stage of the default method, where regions are too coarse for the labels: each pixel is a region of its own.
//!
//! The scene is named as before, and its list and the tags constrain the pixels as they do regions.

use std::collections::BTreeMap;

use ebl_model::{Reader, Writer};
use ebl_pixel::{Classifier, Effort, Grid, Image, Labels, Request};
use ebl_progress::Observer;
use nalgebra::DMatrix;

use crate::{Description, Error, Example, Knowledge, Mask, Patches, Photo, Prediction, Review};

/// Regions are too coarse if even their best labels would reach a lower mean intersection over union than this.
const COARSE: f64 = 0.6;
/// So many principal components of a backbone's features stand beside a pixel's own.
const COMPONENTS: usize = 24;
/// Among photos with at least so many masks, the regions' log-odds are added to the pixels' with this weight.
const BLENDED_MASKS: usize = 3;
const BLEND: f32 = 0.25;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pixels {
    pub classifier: Classifier,
    /// A row for each component of a backbone's features.
    components: Option<DMatrix<f32>>,
    blend: f32,
}

/// How well regions can stand for some masks.
#[derive(Debug, Clone, Default)]
pub struct Fidelity {
    /// For each label, the pixels that its masks and its regions share, and those that either has.
    overlaps: BTreeMap<usize, [u64; 2]>,
}

impl Fidelity {
    /// Of one photo's regions, with the [labels](Description::labels) that they take from its mask.
    pub fn of(description: &Description, labels: &[Option<usize>], mask: &Mask) -> Self {
        let mut fidelity = Self::default();
        let votes = description
            .pixels
            .iter()
            .flat_map(|(_, segmentation)| crate::painting::votes(segmentation, mask));
        for (votes, own) in votes.zip(labels).filter_map(|(votes, own)| Some((votes, (*own)?))) {
            for (label, count) in votes {
                fidelity.overlaps.entry(label).or_default()[1] += count;
                fidelity.overlaps.entry(own).or_default()[usize::from(own != label)] += count;
            }
        }
        fidelity
    }

    /// Adds another photo's.
    pub fn add(&mut self, other: &Self) {
        for (&label, [shared, either]) in &other.overlaps {
            let own = self.overlaps.entry(label).or_default();
            *own = [own[0] + shared, own[1] + either];
        }
    }

    /// Whether the examples should give their [pixels](Example::with_pixels). With one scene they do: regions owe their
    /// strength to the photos of other scenes.
    pub fn needs_pixels(&self, knowledge: &Knowledge) -> bool {
        let overlap = self
            .overlaps
            .values()
            .map(|[shared, either]| *shared as f64 / *either as f64)
            .sum::<f64>()
            / self.overlaps.len() as f64;
        !self.overlaps.is_empty() && (overlap < COARSE || knowledge.scenes().len() == 1)
    }
}

/// Whether a mask is mostly painted, and its labels lie above one another as sky, houses and road do: knowing a pixel's
/// eighth of the height spares a fifth of the errors in guessing its label.
fn is_layered(mask: &Mask) -> bool {
    let errors = |labels: &[u16]| {
        let mut counts = BTreeMap::<u16, usize>::new();
        for &label in labels.iter().filter(|&&label| label != ebl_pixel::NONE) {
            *counts.entry(label).or_default() += 1;
        }
        counts.values().sum::<usize>() - counts.values().max().unwrap_or(&0)
    };
    let labels = mask.as_raw();
    2 * mask.labels().flatten().count() > labels.len()
        && 5 * labels.chunks(labels.len().div_ceil(8)).map(errors).sum::<usize>()
            < 4 * errors(labels)
}

impl Pixels {
    /// `None` unless the masks show every label that the regions learn.
    pub(crate) fn fit(
        knowledge: &Knowledge,
        examples: &[Example],
        effort: Effort,
        observer: Observer,
    ) -> Result<Option<Self>, Error> {
        let given = Vec::from_iter(
            examples.iter().filter_map(|example| Some((example, example.pixels.as_ref()?))),
        );
        let masks = Vec::from_iter(given.iter().filter_map(|(_, pixels)| pixels.mask));
        let is_shown = |label: &usize| masks.iter().any(|mask| mask.shows(*label));
        if masks.is_empty() || !Review::new(knowledge, examples)?.unseen.iter().all(is_shown) {
            return Ok(None);
        }
        let patches = given.iter().map(|(_, pixels)| pixels.patches).collect::<Option<Vec<_>>>();
        // Among photos, a backbone's regions do better than its pixels. Full masks tell photos before any training;
        // beside scribbles, only the classifier does, below.
        if patches.is_some() && masks.iter().all(|mask| is_layered(mask)) {
            return Ok(None);
        }
        let components = patches.map(|patches| Patches::principal_components(&patches, COMPONENTS));

        let examples = Vec::from_iter(given.iter().map(|&(example, pixels)| {
            let backbone = pixels
                .patches
                .zip(components.as_ref())
                .map(|(patches, components)| patches.projected(components));
            ebl_pixel::Example {
                image: Image { samples: pixels.samples.clone(), backbone },
                labels: pixels.mask.map_or(&[], Mask::as_raw),
                allowed: knowledge.allowed(example.scene).to_vec(),
                tags: example.allowed_tags(knowledge),
            }
        }));
        let classifier = Classifier::fit(&examples, knowledge.labels().len(), effort, observer)?;
        let classifier =
            classifier.filter(|classifier| !(classifier.is_placed() && components.is_some()));
        Ok(classifier.map(|classifier| Self {
            blend: if classifier.is_placed() && masks.len() >= BLENDED_MASKS { BLEND } else { 0.0 },
            components: components.filter(|_| classifier.has_backbone()),
            classifier,
        }))
    }

    pub(crate) fn label(
        &self,
        photo: &Photo,
        description: &Description,
        prediction: &Prediction,
        has_probabilities: bool,
        observer: Observer,
    ) -> Result<Labels, Error> {
        let patches = photo.tiled.as_ref().or(description.patches.as_deref());
        let backbone = patches
            .zip(self.components.as_ref())
            .filter(|both| both.0.whole().len() == both.1.ncols());
        let samples = photo.samples.clone().ok_or(Error::Malformed)?;
        let image = Image {
            samples,
            backbone: backbone.map(|(patches, components)| patches.projected(components)),
        };
        if !self.classifier.takes(&image) {
            return Err(Error::Malformed);
        }
        let allowed = prediction.knowledge.allowed(prediction.scene);
        let prior = description.pixels.as_ref().filter(|_| self.blend > 0.0).map(|(_, cut)| {
            let odds = |region: u16, label: usize| {
                self.blend * (prediction.marginals[usize::from(region)][label] as f32 + 1e-3).ln()
            };
            Grid::from_fn(cut.width / 4, cut.height / 4, allowed.len(), |channel, [x, y]| {
                odds(
                    cut.regions[(4 * y + 2).min(cut.height - 1) * cut.width
                        + (4 * x + 2).min(cut.width - 1)],
                    allowed[channel],
                )
            })
        });
        Ok(self.classifier.label(
            &image,
            Request { allowed, prior: prior.as_ref(), has_probabilities },
            observer,
        )?)
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.classifier.write(writer);
        writer.value("blend", &self.blend);
        self.components.iter().for_each(|all| {
            writer.array("components", &[all.ncols(), all.nrows()], all.as_slice())
        });
    }

    pub(crate) fn read(reader: &Reader, knowledge: &Knowledge) -> Result<Self, ebl_model::Error> {
        let components = || {
            let shape @ [features, count] = reader.shape("components")?;
            let values: Vec<f32> = reader.array("components", &shape)?;
            reader.check("components", values.iter().all(|value| value.abs() < 1e9))?;
            Ok::<_, ebl_model::Error>(DMatrix::from_vec(count, features, values))
        };
        let (classifier, blend) = (Classifier::read(reader)?, reader.value("blend")?);
        reader.check(
            "output",
            classifier.labels() == knowledge.labels().len() && (0.0..=100.0).contains(&blend),
        )?;
        Ok(Self {
            classifier,
            components: reader.has("components").then(components).transpose()?,
            blend,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_horizon_is_layered_and_stripes_or_scribbles_are_not() {
        let layered =
            |label: fn(u32, u32) -> Option<usize>| is_layered(&Mask::from_fn(64, 64, label));
        assert!(layered(|_, y| Some((y / 24) as usize)));
        assert!(!layered(|x, _| Some((x / 24) as usize)));
        assert!(!layered(|x, y| (x < 4).then_some((y / 24) as usize)));
    }
}
