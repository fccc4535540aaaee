use std::path::PathBuf;

use ebl_files::limits;
use ebl_progress::{Observer, UNOBSERVED};

use crate::annotations::Annotations;
use crate::{BackboneId, Describer, Error};

/// A format for outlines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Polygons {
    /// `<stem>.json` for each photo.
    LabelMe,
    /// `annotations.json` for all.
    Coco,
}

/// What goes with a folder of photos, in training, evaluation or prediction.
#[derive(Clone, Default)]
pub struct Options<'a> {
    pub(crate) masks: Option<PathBuf>,
    pub(crate) tags: Option<PathBuf>,
    pub(crate) backbone: Option<String>,
    cache: Option<PathBuf>,
    cache_limit: Option<u64>,
    pub(crate) true_scene: bool,
    pub(crate) overlay: bool,
    pub(crate) png_overlay: bool,
    pub(crate) confidence: bool,
    pub(crate) objects: bool,
    pub(crate) probabilities: bool,
    pub(crate) reject: Option<f64>,
    pub(crate) polygons: Option<Polygons>,
    observer: Option<Observer<'a>>,
}

impl<'a> Options<'a> {
    /// None set.
    pub fn new() -> Self {
        Self::default()
    }

    /// A folder with `<stem>.png` or LabelMe's `<stem>.json` for any of the photos, a Pascal VOC
    /// folder with its label map, or a file of COCO JSON or CVAT XML.
    pub fn masks(self, masks: impl Into<PathBuf>) -> Self {
        Self { masks: Some(masks.into()), ..self }
    }

    /// In training, CSV with the columns `photo` and `tags`: the labels that each photo shows, separated by `;`.
    pub fn tags(self, tags: impl Into<PathBuf>) -> Self {
        Self { tags: Some(tags.into()), ..self }
    }

    /// The name or the folder of a DINOv2 network to train with; for a trained model, where its own is now.
    pub fn backbone(self, backbone: impl Into<String>) -> Self {
        Self { backbone: Some(backbone.into()), ..self }
    }

    /// A folder in which a backbone's features are kept between runs.
    pub fn cache(self, cache: impl Into<PathBuf>) -> Self {
        Self { cache: Some(cache.into()), ..self }
    }

    /// The most bytes in that folder; 4 GiB at first. The features that were used longest ago make room.
    pub fn cache_limit(self, bytes: u64) -> Self {
        Self { cache_limit: Some(bytes), ..self }
    }

    /// In evaluation, whether to label each photo given its true scene.
    pub fn true_scene(self, true_scene: bool) -> Self {
        Self { true_scene, ..self }
    }

    /// In prediction, whether also to draw each mask over its photo.
    pub fn overlay(self, overlay: bool) -> Self {
        Self { overlay, ..self }
    }

    /// The same as `<stem>.overlay.png`, where [`overlay`](Self::overlay) writes SVG.
    pub fn png_overlay(self, png_overlay: bool) -> Self {
        Self { png_overlay, ..self }
    }

    /// In prediction, whether also to write each pixel's confidence, as `<stem>.confidence.png`.
    pub fn confidence(self, confidence: bool) -> Self {
        Self { confidence, ..self }
    }

    /// In prediction, whether each answer lists its connected things.
    pub fn objects(self, objects: bool) -> Self {
        Self { objects, ..self }
    }

    /// In prediction, whether also to write each label's probability, as `<stem>.<label>.probability.png`.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// In prediction, leaves a pixel unlabelled if its confidence is below this.
    pub fn reject(self, reject: f64) -> Self {
        Self { reject: Some(reject), ..self }
    }

    /// In prediction, also writes the masks as outlines.
    pub fn polygons(self, polygons: Polygons) -> Self {
        Self { polygons: Some(polygons), ..self }
    }

    /// Is told how far all long work is, the training of a data set included, and may cancel it.
    pub fn observer(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub(crate) fn observing(&self) -> Observer<'a> {
        self.observer.unwrap_or(UNOBSERVED)
    }

    pub(crate) fn annotations(&self) -> Result<Option<Annotations>, Error> {
        self.masks.as_deref().map(Annotations::read).transpose()
    }

    pub(crate) fn check_for_regions(&self) -> Result<(), Error> {
        let message = "tags, masks and a backbone are for photos; JSON Lines hold their own labels and features";
        if self.masks.is_some() || self.tags.is_some() || self.backbone.is_some() {
            Err(Error::misuse(message).with_settings(&["tags", "masks", "backbone"]))
        } else {
            Ok(())
        }
    }

    /// Describes photos for a model that was trained with this backbone, or with none.
    pub(crate) fn describer_for(&self, trained: Option<&BackboneId>) -> Result<Describer, Error> {
        if trained.is_none() && self.backbone.is_some() {
            return Err(Error::misuse("the model was trained without a backbone: give none")
                .with_settings(&["backbone"]));
        }
        self.describer(trained)
    }

    pub(crate) fn describer(&self, trained: Option<&BackboneId>) -> Result<Describer, Error> {
        let observer = self.observing();
        let opened = match (trained, self.backbone.as_deref()) {
            (Some(id), instead) => Describer::reopen(id, instead, observer),
            (None, Some(name)) => Describer::open(name, observer),
            (None, None) => Ok(Describer::default()),
        };
        let describer = opened.map_err(|error| Error::of(error).with_settings(&["backbone"]))?;
        Ok(self.cache.iter().fold(describer, |describer, folder| {
            describer.cached_within(folder, self.cache_limit.unwrap_or(limits::CACHE_BYTES))
        }))
    }
}
