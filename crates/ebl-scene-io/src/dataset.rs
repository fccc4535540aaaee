use std::collections::BTreeSet;
use std::path::PathBuf;

use ebl_files::about;
use ebl_image::{Raster, Scale};
use ebl_progress::Observer;
use ebl_scene::{Description, Example, Knowledge, Mask, Method, Model, Patches, Review, Trainer};

use crate::{BackboneId, Error, KnowledgeFile, Options, Palette, SceneModel, Warning};

/// Forbidden labels on fewer than one in this many of a mask's labelled regions are strays.
const STRAY: usize = 8;

pub(crate) struct Image {
    pub(crate) name: PathBuf,
    pub(crate) scene: String,
    pub(crate) description: Description,
    pub(crate) labels: Vec<Option<usize>>,
    pub(crate) tags: Option<Vec<usize>>,
    /// Only where the labels need more than regions.
    pub(crate) pixels: Option<(Raster, Option<Mask>, Option<Patches>)>,
}

/// Described images with their scenes and any region labels, ready to be learnt.
pub struct Dataset<'a> {
    path: PathBuf,
    pub(crate) images: Vec<Image>,
    knowledge: Knowledge,
    palette: Palette,
    pub(crate) backbone: Option<BackboneId>,
    pub(crate) scale: Option<Scale>,
    pub(crate) warnings: Vec<Warning>,
    observer: Observer<'a>,
}

impl<'a> Dataset<'a> {
    pub(crate) fn empty(path: PathBuf, file: &KnowledgeFile, options: &Options<'a>) -> Self {
        let (knowledge, palette) = (file.knowledge().clone(), file.palette().clone());
        Self {
            path,
            images: Vec::new(),
            knowledge,
            palette,
            backbone: None,
            scale: None,
            warnings: Vec::new(),
            observer: options.observing(),
        }
    }

    /// With the knowledge of the scenes that its images have, if they can be learnt.
    pub(crate) fn finished(mut self, file: &KnowledgeFile) -> Result<Self, Error> {
        self.knowledge = file.for_scenes(self.images.iter().map(|image| image.scene.as_str()))?;
        if !file.lists_scenes() && self.knowledge.scenes().len() > 1 {
            self.knowledge = self.narrowed_by_tags()?;
        }
        self.images.iter().try_for_each(|image| self.check_allowed(image, file))?;
        self.review().map(|_| self)
    }

    /// Refuses a tag or a label that the image's scene forbids. Only a stray of another scene's label is left out.
    fn check_allowed(&self, image: &Image, file: &KnowledgeFile) -> Result<(), Error> {
        let (knowledge, labelled) = (&self.knowledge, || image.labels.iter().flatten());
        let Some(scene) = knowledge.scene(&image.scene) else { return Ok(()) };
        let forbidden =
            Vec::from_iter(labelled().filter(|&&label| !knowledge.allows(scene, label)));
        let regions = |label: &&usize| forbidden.iter().filter(|other| *other == label).count();
        let is_homeless = |label: &&usize| {
            (0..knowledge.scenes().len()).all(|scene| !knowledge.allows(scene, **label))
        };
        let shown = match STRAY * forbidden.len() < labelled().count() {
            true => forbidden.iter().copied().find(is_homeless),
            false => forbidden.iter().copied().max_by_key(regions),
        };
        let is_common = |tag: &usize| {
            let tags = || {
                self.images
                    .iter()
                    .filter(|other| other.scene == image.scene)
                    .filter_map(|other| other.tags.as_ref())
            };
            2 * tags().filter(|tags| tags.contains(tag)).count() > tags().count()
        };
        let tagged =
            image.tags.iter().flatten().find(|tag| {
                !knowledge.allows(scene, **tag) && (is_homeless(tag) || is_common(tag))
            });
        match shown.or(tagged).map(|&label| &knowledge.labels()[label]) {
            Some(label) => {
                let cause = format!(
                    "the scene {:?} does not allow {label:?}, which {} has",
                    image.scene,
                    image.name.display()
                );
                Err(file.fault_of(&image.scene, cause).with_hint(format!(
                    "add {label:?} to this scene's list, or correct the mask or the tags"
                )))
            }
            None => Ok(()),
        }
    }

    /// Without lists of their own, scenes allow what their photos' tags and masks show; or, if a photo has no tags, anything.
    fn narrowed_by_tags(&self) -> Result<Knowledge, Error> {
        let labels = self.knowledge.labels();
        let allowed = |scene: &String| {
            let images = || self.images.iter().filter(|image| image.scene == *scene);
            let shows = |label: usize| {
                images().any(|image| {
                    image.tags.as_ref().is_none_or(|tags| tags.contains(&label))
                        || image.labels.contains(&Some(label))
                })
            };
            (
                scene.clone(),
                Vec::from_iter(
                    (0..labels.len()).filter(|&label| shows(label)).map(|label| &labels[label]),
                ),
            )
        };
        Knowledge::with_labels(labels, self.knowledge.scenes().iter().map(allowed))
            .map_err(|error| Error::invalid(&self.path, error))
    }

    fn review(&self) -> Result<Review, Error> {
        Review::new(&self.knowledge, &self.examples())
            .map_err(|error| Error::task(&self.path, error))
    }

    /// The knowledge of the scenes that occur.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// The images: photos by their scene and then by their name, or regions in the order of their file.
    pub fn examples<'s>(&'s self) -> Vec<Example<'s>> {
        let example = |image: &'s Image| {
            let mut example = Example::new(&image.description, self.knowledge.scene(&image.scene)?);
            if let Some(((raster, mask, patches), scale)) =
                image.pixels.as_ref().zip(self.scale.as_ref())
            {
                example = example
                    .with_pixels(scale.apply(raster).ok()?, mask.as_ref(), patches.as_ref())
                    .ok()?;
            }
            image
                .tags
                .clone()
                .into_iter()
                .fold(example, Example::with_tags)
                .with_labels(image.labels.clone())
                .ok()
        };
        self.images.iter().filter_map(example).collect()
    }

    /// The number of images, and of those that have a labelled region.
    pub fn counts(&self) -> (usize, usize) {
        (
            self.images.len(),
            self.images.iter().filter(|image| image.labels.iter().any(Option::is_some)).count(),
        )
    }

    /// What a user should hear before training by this method.
    pub fn warnings(&self, method: Method) -> Vec<Warning> {
        let mut warnings = self.warnings.clone();
        let Ok(Review { conflicts, mut unseen, mut unlearnable, twins, .. }) = self.review() else {
            return warnings;
        };
        // A thing that is smaller than a region is still learnt by the pixels.
        let masks = || {
            self.images
                .iter()
                .filter_map(|image| image.pixels.as_ref()?.1.as_ref())
                .filter(|_| method == Method::Auto)
        };
        for labels in [&mut unseen, &mut unlearnable] {
            labels.retain(|&label| !masks().any(|mask| mask.shows(label)));
        }
        let (scenes, labels) = (self.knowledge.scenes(), self.knowledge.labels());
        let names =
            |indices: &[usize]| Vec::from_iter(indices.iter().map(|&label| labels[label].clone()));
        let cases = conflicts
            .iter()
            .map(|case| (labels[case.label].clone(), scenes[case.scene].clone(), case.regions));
        warnings.extend(about(cases, Warning::ForbiddenLabels));
        let strays = self.images.iter().flat_map(|image| {
            let scene = self.knowledge.scene(&image.scene).unwrap_or_default();
            image
                .tags
                .iter()
                .flatten()
                .filter(move |&&tag| !self.knowledge.allows(scene, tag))
                .map(|&tag| labels[tag].clone())
        });
        warnings.extend(about(BTreeSet::from_iter(strays), Warning::ForbiddenTags));

        warnings.extend(about(names(&unlearnable), Warning::Untaught));
        if matches!(method, Method::Auto | Method::Mulsc) {
            warnings.extend(about(names(&unseen), Warning::LearntFromTags));
            warnings.extend(twins.iter().map(|group| Warning::TwinLabels(names(group))));
        } else {
            warnings.extend(about(names(&unseen), Warning::NotLearnt));
        }
        warnings
    }

    /// Trains a model.
    pub fn fit(&self, trainer: &Trainer) -> Result<SceneModel, Error> {
        let trainer = self.scale.iter().cloned().fold(trainer.clone(), Trainer::scale);
        let model = trainer.fit_with(&self.knowledge, &self.examples(), self.observer);
        Ok(self.complete(model.map_err(|error| Error::task(&self.path, error))?))
    }

    /// Adds this data's palette and backbone to a model that was trained on some of its examples.
    pub fn complete(&self, model: Model) -> SceneModel {
        SceneModel::new(model, self.palette.clone(), self.backbone.clone())
    }
}
