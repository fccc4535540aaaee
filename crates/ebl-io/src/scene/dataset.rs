use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use ebl_progress::Observer;
use ebl_scene::{
    Description, Detail, Example, Knowledge, Method, Model, Review, Trainer, is_blank,
};

use super::annotations::{Annotation, Annotations, label_named, unknown_labels};
use super::tags::Tags;
use super::{BackboneId, KnowledgeFile, Options, Palette, SceneModel};
use super::{is_region_file, photos, read_labelled_mask, read_regions};
use crate::batches::in_parallel;
use crate::folders::Unread;
use crate::{Error, Warning};

struct Image {
    scene: String,
    description: Description,
    labels: Vec<Option<usize>>,
    tags: Option<Vec<usize>>,
}

/// Training holds about this many regions. Of more, each photo keeps a sample of at least the next number.
const REGIONS: usize = 180_000;
const FEWEST_REGIONS: usize = 16;
/// So many photos with a mask keep all their regions even then.
const WHOLE_MASKS: usize = 40;

/// Described images with their scenes and any region labels, ready to be learnt.
pub struct Dataset<'a> {
    path: PathBuf,
    images: Vec<Image>,
    knowledge: Knowledge,
    palette: Palette,
    backbone: Option<BackboneId>,
    warnings: Vec<Warning>,
    observer: Observer<'a>,
}

/// Reads a folder of photos, one with a folder of them for each scene, or JSON Lines of regions;
/// with its knowledge file, and any masks and tags.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    knowledge: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    read(data.as_ref(), Some(KnowledgeFile::read(knowledge.as_ref())?), options)
}

/// The same without a knowledge file: the labels are those that the outlines, the label map or the tags name.
pub fn read_annotated<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    read(data.as_ref(), None, options)
}

fn read<'a>(
    path: &Path,
    file: Option<KnowledgeFile>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    is_region_file(path).then(|| options.check_for_regions()).transpose()?;
    let (masks, tags) =
        (options.annotations()?, options.tags.as_deref().map(Tags::read).transpose()?);
    let file = match file {
        Some(file) => file,
        None => {
            if let Some(Annotation::Picture(mask, _)) = masks
                .iter()
                .filter(|masks| masks.legend.is_empty())
                .flat_map(|masks| masks.found.values())
                .flatten()
                .min_by_key(|found| found.path())
            {
                return Err(Error::invalid(mask, "nothing says which label each of its values is")
                    .with_hint("give --knowledge, or put a labelmap.txt beside it".to_owned()));
            }
            let mut legend = masks.as_ref().map(|masks| masks.legend.clone()).unwrap_or_default();
            let drawn = Vec::from_iter(legend.keys().cloned());
            legend.extend(
                tags.iter()
                    .flat_map(Tags::labels)
                    .filter(|tag| label_named(&drawn, tag).is_none())
                    .map(|tag| (tag, None)),
            );
            KnowledgeFile::of_legend(path, legend)?
        }
    };
    let mut dataset = Dataset {
        path: path.to_owned(),
        images: Vec::new(),
        knowledge: file.knowledge().clone(),
        palette: file.palette().clone(),
        backbone: None,
        warnings: Vec::new(),
        observer: options.watcher(),
    };
    if is_region_file(path) {
        for record in read_regions(path, file.knowledge().labels(), true)? {
            let scene = record.scene.unwrap_or_default();
            dataset.images.push(Image {
                scene,
                description: record.description,
                labels: record.labels,
                tags: None,
            });
        }
    } else {
        dataset.add_photos(&file, masks.as_ref(), tags.as_ref(), options)?;
    }
    dataset.knowledge = file.for_scenes(dataset.images.iter().map(|image| image.scene.as_str()))?;
    if !file.lists_scenes() && dataset.knowledge.scenes().len() > 1 {
        dataset.knowledge = dataset.narrowed_by_tags()?;
    }
    dataset.review()?;
    Ok(dataset)
}

impl Dataset<'_> {
    fn add_photos(
        &mut self,
        file: &KnowledgeFile,
        masks: Option<&Annotations>,
        tags: Option<&Tags>,
        options: &Options,
    ) -> Result<(), Error> {
        let (mut unread, names) = (Unread::default(), file.knowledge().labels());
        let (mut tagged, is_flat) = photos::list(&self.path, masks, &mut unread)?;
        if let ([only], true) = (file.knowledge().scenes(), is_flat && file.lists_scenes()) {
            tagged.iter_mut().for_each(|photo| photo.scene.clone_from(only));
        }
        self.warnings.extend(unread.warnings());
        self.warnings.extend(unknown_labels(&tagged, names)?);
        // A misspelt scene or tag is reported before the slow part.
        let flat = "the photos are in no folders, so they are one scene: leave out [scenes], or sort them into a folder for each";
        file.for_scenes(tagged.iter().map(|photo| photo.scene.as_str()))
            .map_err(|error| if is_flat { error.with_hint(flat.to_owned()) } else { error })?;
        let tags = tags.map(|tags| tags.of(&tagged, names, &mut self.warnings)).transpose()?;
        let (describer, most) =
            (options.describer(None)?, (REGIONS / tagged.len()).max(FEWEST_REGIONS));
        let masked =
            Vec::from_iter((0..tagged.len()).filter(|&index| tagged[index].mask.is_some()));
        let whole =
            Vec::from_iter(masked.iter().step_by(masked.len().div_ceil(WHOLE_MASKS).max(1)));
        let read = |index: usize| {
            let (tagged, tags) =
                (&tagged[index], tags.as_ref().and_then(|tags| tags[index].clone()));
            let (fault, (photo, mut description)) = (
                |error| Error::task(&tagged.path, error),
                describer.read(&tagged.path, Detail::Coarse)?,
            );
            let mut labels =
                match read_labelled_mask(tagged, photo.dimensions(), file.palette(), names)? {
                    Some(mask) => description.labels(&mask).map_err(fault)?,
                    None => vec![None; description.count()],
                };
            if description.count() > most && !whole.contains(&&index) {
                (description, labels) = description.thinned(&labels, most).map_err(fault)?;
            }
            let mut hasher = DefaultHasher::new();
            photo.hash(&mut hasher);
            let content = (!is_blank(&photo)).then(|| hasher.finish());
            Ok((Image { scene: tagged.scene.clone(), description, labels, tags }, content))
        };
        let contents: Vec<_>;
        (self.images, contents) = in_parallel(self.observer, "reading photos", tagged.len(), read)
            .collect::<Result<_, _>>()?;
        let (mut firsts, mut blanks, mut shared) = (HashMap::new(), Vec::new(), Vec::new());
        for (photo, content) in tagged.iter().zip(contents) {
            match content.map(|content| *firsts.entry(content).or_insert(photo)) {
                Some(first) if first.scene != photo.scene => {
                    shared.push([first.path.clone(), photo.path.clone()])
                }
                Some(_) => {}
                None => blanks.push(photo.path.clone()),
            }
        }
        self.warnings.extend(Warning::about(blanks, Warning::BlankPhotos));
        self.warnings.extend(Warning::about(shared, Warning::SharedImages));
        self.warnings.extend(describer.warning());
        self.backbone = describer.backbone().cloned();
        Ok(())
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
            let example = Example::new(&image.description, self.knowledge.scene(&image.scene)?);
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
        let Ok(Review { conflicts, unseen, unlearnable, twins, .. }) = self.review() else {
            return warnings;
        };
        let (scenes, labels) = (self.knowledge.scenes(), self.knowledge.labels());
        let names =
            |indices: &[usize]| Vec::from_iter(indices.iter().map(|&label| labels[label].clone()));
        let cases = conflicts
            .iter()
            .map(|case| (labels[case.label].clone(), scenes[case.scene].clone(), case.regions));
        warnings.extend(Warning::about(cases, Warning::ForbiddenLabels));
        let forbidden = |image: &Image| {
            let scene = self.knowledge.scene(&image.scene).unwrap_or_default();
            Vec::from_iter(
                image
                    .tags
                    .iter()
                    .flatten()
                    .filter(|&&tag| !self.knowledge.allows(scene, tag))
                    .map(|&tag| labels[tag].clone()),
            )
        };
        warnings.extend(Warning::about(
            BTreeSet::from_iter(self.images.iter().flat_map(forbidden)),
            Warning::ForbiddenTags,
        ));
        warnings.extend(Warning::about(names(&unlearnable), Warning::Untaught));
        if matches!(method, Method::Auto | Method::Mulsc) {
            warnings.extend(Warning::about(names(&unseen), Warning::LearntFromTags));
            warnings.extend(twins.iter().map(|group| Warning::TwinLabels(names(group))));
        } else {
            warnings.extend(Warning::about(names(&unseen), Warning::NotLearnt));
        }
        warnings
    }

    /// Trains a model.
    pub fn fit(&self, trainer: &Trainer) -> Result<SceneModel, Error> {
        let model = trainer.fit_with(&self.knowledge, &self.examples(), self.observer);
        Ok(self.complete(model.map_err(|error| Error::task(&self.path, error))?))
    }

    /// Adds this data's palette and backbone to a model that was trained on some of its examples.
    pub fn complete(&self, model: Model) -> SceneModel {
        SceneModel::new(model, self.palette.clone(), self.backbone.clone())
    }
}
