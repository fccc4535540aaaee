use std::path::{Path, PathBuf};

use ebl_progress::{Cancelled, Observer, UNOBSERVED};

use super::{BackboneId, Describer};
use crate::Error;

/// What goes with a folder of photos, in training, evaluation or prediction.
#[derive(Clone, Default)]
pub struct Options<'a> {
    pub(super) masks: Option<PathBuf>,
    pub(super) backbone: Option<String>,
    pub(super) cache: Option<PathBuf>,
    pub(super) true_scene: bool,
    pub(super) overlay: bool,
    observer: Option<Observer<'a>>,
}

impl<'a> Options<'a> {
    /// None set.
    pub fn new() -> Self {
        Self::default()
    }

    /// A folder with `<stem>.png` for any of the photos.
    pub fn masks(self, masks: impl Into<PathBuf>) -> Self {
        Self { masks: Some(masks.into()), ..self }
    }

    /// The name or the folder of a DINOv2 network to train with; for a trained model, where its own is now.
    pub fn backbone(self, backbone: impl Into<String>) -> Self {
        Self { backbone: Some(backbone.into()), ..self }
    }

    /// A folder in which a backbone's features are kept between runs.
    pub fn cache(self, cache: impl Into<PathBuf>) -> Self {
        Self { cache: Some(cache.into()), ..self }
    }

    /// In evaluation, whether to label each photo given its true scene.
    pub fn true_scene(self, true_scene: bool) -> Self {
        Self { true_scene, ..self }
    }

    /// In prediction, whether also to draw each mask over its photo.
    pub fn overlay(self, overlay: bool) -> Self {
        Self { overlay, ..self }
    }

    /// Is told how far all long work is, the training of a data set included, and may cancel it.
    pub fn observer(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub(super) fn watcher(&self) -> Observer<'a> {
        self.observer.unwrap_or(UNOBSERVED)
    }

    pub(super) fn check_for_regions(&self) -> Result<(), Error> {
        let message =
            "--masks and --backbone are for photos; JSON Lines hold their own labels and features";
        if self.masks.is_some() || self.backbone.is_some() {
            Err(Error::misuse(message))
        } else {
            Ok(())
        }
    }

    /// Describes photos for a model that was trained with this backbone, or with none.
    pub(super) fn describer_for(&self, trained: Option<&BackboneId>) -> Result<Describer, Error> {
        if trained.is_none() && self.backbone.is_some() {
            return Err(Error::misuse(
                "the model was trained without a backbone: leave out --backbone",
            ));
        }
        self.describer(trained)
    }

    pub(super) fn describer(&self, trained: Option<&BackboneId>) -> Result<Describer, Error> {
        let mut is_cancelled = false;
        let observer = |stage: &str, done, total| {
            let flow = self.watcher()(stage, done, total);
            is_cancelled |= flow.is_break();
            flow
        };
        let opened = match (trained, self.backbone.as_deref()) {
            (Some(id), instead) => Describer::reopen(id, instead, observer),
            (None, Some(name)) => Describer::open(name, observer),
            (None, None) => Ok(Describer::default()),
        };
        let describer = opened.map_err(|error| {
            if is_cancelled { Cancelled.into() } else { Error::task(Path::new(""), error) }
        })?;
        Ok(self.cache.iter().fold(describer, |describer, folder| describer.cached_in(folder)))
    }
}
