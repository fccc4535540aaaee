use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use ebl_progress::Observer;
use ebl_scene::{
    Description, Detail, Example, Knowledge, Method, Model, Review, Trainer, is_blank,
};

use super::{BackboneId, KnowledgeFile, Options, Palette, SceneModel};
use super::{is_region_file, photos, read_mask, read_regions};
use crate::batches::in_parallel;
use crate::folders::Unread;
use crate::{Error, Warning};

struct Image {
    scene: String,
    description: Description,
    labels: Vec<Option<usize>>,
}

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

/// Reads a folder with one folder of photos for each scene, or JSON Lines of regions, with its
/// knowledge file and any masks.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    knowledge: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let (path, file) = (data.as_ref(), KnowledgeFile::read(knowledge.as_ref())?);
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
        options.check_for_regions()?;
        for record in read_regions(path, file.knowledge().labels(), true)? {
            let scene = record.scene.unwrap_or_default();
            dataset.images.push(Image {
                scene,
                description: record.description,
                labels: record.labels,
            });
        }
    } else {
        dataset.add_photos(&file, options)?;
    }
    dataset.knowledge = file.for_scenes(dataset.images.iter().map(|image| image.scene.as_str()))?;
    dataset.review()?;
    Ok(dataset)
}

impl Dataset<'_> {
    fn add_photos(&mut self, file: &KnowledgeFile, options: &Options) -> Result<(), Error> {
        let mut unread = Unread::default();
        let tagged = photos::list(&self.path, options.masks.as_deref(), &mut unread)?;
        self.warnings.extend(unread.warnings());
        // A misspelt scene is reported before the slow part.
        file.for_scenes(tagged.iter().map(|photo| photo.scene.as_str()))?;
        let describer = options.describer(None)?;
        let read = |index: usize| {
            let tagged = &tagged[index];
            let (photo, description) = describer.read(&tagged.path, Detail::Coarse)?;
            let labels = match read_mask(tagged, photo.dimensions(), file.palette())? {
                Some(mask) => {
                    description.labels(&mask).map_err(|error| Error::task(&tagged.path, error))?
                }
                None => vec![None; description.count()],
            };
            let mut hasher = DefaultHasher::new();
            photo.hash(&mut hasher);
            let content = (!is_blank(&photo)).then(|| hasher.finish());
            Ok((Image { scene: tagged.scene.clone(), description, labels }, content))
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
            Example::new(&image.description, self.knowledge.scene(&image.scene)?)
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
        let Ok(Review { conflicts, unseen, twins, .. }) = self.review() else { return warnings };
        let (scenes, labels) = (self.knowledge.scenes(), self.knowledge.labels());
        let names =
            |indices: &[usize]| Vec::from_iter(indices.iter().map(|&label| labels[label].clone()));
        let cases = conflicts
            .iter()
            .map(|case| (labels[case.label].clone(), scenes[case.scene].clone(), case.regions));
        warnings.extend(Warning::about(cases, Warning::ForbiddenLabels));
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
