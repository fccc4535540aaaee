use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ebl_glyph::Glyph;
use image::{DynamicImage, GrayImage};

use super::idx;
use crate::{Error, class_folders, images_under, read_image};

/// A list of images, each of which is decoded when it is asked for.
#[derive(Debug, Clone, Default)]
pub struct Images {
    sources: Vec<Source>,
    classes: Vec<(String, Vec<usize>)>,
}

#[derive(Debug, Clone)]
enum Source {
    File(PathBuf),
    Idx { name: PathBuf, image: GrayImage },
}

impl Images {
    /// A folder with one folder of images for each class; or an IDX file of images, with `labels`.
    pub fn labelled(path: &Path, labels: Option<&Path>) -> Result<Self, Error> {
        let mut images = Self::default();
        if let Some(file) = labels {
            let (_, labels) = idx::read::<1>(file, "labels")?;
            images.add_idx(path)?;
            if labels.len() != images.len() {
                let message = format!(
                    "there are {} labels for the {} images of {}",
                    labels.len(),
                    images.len(),
                    path.display()
                );
                return Err(Error::invalid(file, message));
            }
            let members =
                |class: &u8| (0..labels.len()).filter(|&index| labels[index] == *class).collect();
            images.classes = BTreeSet::from_iter(&labels)
                .into_iter()
                .map(|class| (class.to_string(), members(class)))
                .collect();
        } else if path.is_file() {
            let hint = "an IDX file of images also needs its file of labels (--labels)".to_owned();
            return Err(Error::invalid(path, "this is a file, not a folder of class folders")
                .with_hint(hint));
        } else {
            for folder in class_folders(path)? {
                images
                    .classes
                    .push((folder.name, (images.len()..).take(folder.images.len()).collect()));
                images.sources.extend(folder.images.into_iter().map(Source::File));
            }
        }
        Ok(images)
    }

    /// Images, all those under folders, and those in IDX files that are named like MNIST's.
    /// A path that cannot be listed is reported to `failed`, and the others are still taken.
    pub fn unlabelled(paths: &[PathBuf], mut failed: impl FnMut(Error)) -> Self {
        let mut images = Self::default();
        for path in paths {
            let name = path.to_string_lossy().to_lowercase();
            if ["ubyte", ".idx", ".idx3", ".gz"].iter().any(|ending| name.ends_with(ending))
                && path.is_file()
            {
                images.add_idx(path)
            } else {
                images_under(path)
                    .map(|files| images.sources.extend(files.into_iter().map(Source::File)))
            }
            .unwrap_or_else(&mut failed);
        }
        images
    }

    fn add_idx(&mut self, path: &Path) -> Result<(), Error> {
        let ([_, height, width], bytes) = idx::read(path, "images")?;
        crate::picture::check_pixels(path, width, height)?;
        for (index, pixels) in bytes.chunks(width as usize * height as usize).enumerate() {
            let image =
                GrayImage::from_raw(width, height, pixels.to_vec()).expect("the size was checked");
            self.sources
                .push(Source::Idx { name: format!("{}#{index}", path.display()).into(), image });
        }
        Ok(())
    }

    /// Only the images at these indices, each named once, and without their classes.
    pub(super) fn select(self, indices: impl Iterator<Item = usize>) -> Self {
        let mut all: Vec<_> = self.sources.into_iter().map(Some).collect();
        Self {
            sources: indices.filter_map(|index| all[index].take()).collect(),
            classes: Vec::new(),
        }
    }

    /// The number of images.
    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// Each class's name and the indices of its images, in order.
    pub fn classes(&self) -> &[(String, Vec<usize>)] {
        &self.classes
    }

    /// An image's path, or `path#index` in an IDX file. Like the methods below, it panics past [`len`](Self::len).
    pub fn name(&self, index: usize) -> &Path {
        match &self.sources[index] {
            Source::File(name) | Source::Idx { name, .. } => name,
        }
    }

    /// Decodes an image.
    pub fn image(&self, index: usize) -> Result<DynamicImage, Error> {
        match &self.sources[index] {
            Source::File(path) => read_image(path),
            Source::Idx { image, .. } => Ok(image.clone().into()),
        }
    }

    /// Decodes an image and finds its glyph; `None` if it is blank.
    pub fn glyph(&self, index: usize) -> Result<Option<Glyph>, Error> {
        Ok(Glyph::new(&self.image(index)?))
    }
}
