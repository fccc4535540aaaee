use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ebl_files::names::{composed, spelt_out, stem};
use ebl_glyph::Glyph;
use ebl_image::folders::{Unread, is_flat};
use ebl_image::{is_animated, later_pages, read_image, read_page};
use image::{DynamicImage, GrayImage};

use crate::{Error, Warning, idx};

/// A list of images, each of which is decoded when it is asked for.
#[derive(Debug, Clone, Default)]
pub struct Images {
    sources: Vec<Origin>,
    classes: Vec<(String, Vec<usize>)>,
    unread: Unread,
    is_transposed: bool,
    /// The indices of those that come from IDX files.
    pub(crate) from_idx: Vec<usize>,
    /// Whether each file is a class.
    pub(crate) is_flat: bool,
}

#[derive(Debug, Clone)]
enum Origin {
    File(PathBuf),
    Page { name: PathBuf, file: PathBuf, start: u64 },
    Held { name: PathBuf, image: DynamicImage },
}

impl Images {
    /// A folder with a folder of images, or one image named after it, for each class; or an IDX file of images, with `labels`.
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
            let hint = "an IDX file of images also needs its file of labels";
            return Err(Error::invalid(path, "this is a file, not a folder of class folders")
                .with_hint(hint)
                .with_settings(&["labels"]));
        } else {
            let mut named = BTreeMap::<_, Vec<_>>::new();
            images.is_flat = is_flat(path)?;
            if images.is_flat {
                for file in images.unread.images_under(path)? {
                    named.entry(spelt_out(&stem(&file))).or_default().push(file);
                }
            } else {
                for folder in images.unread.class_folders(path)? {
                    named.entry(spelt_out(&folder.name)).or_default().extend(folder.images);
                }
            }
            for (name, files) in named {
                let first = images.len();
                images.add_files(files);
                images.classes.push((name, (first..images.len()).collect()));
            }
        }
        Ok(images)
    }

    /// Images, all those under folders, and those in IDX files.
    /// A path that cannot be listed is reported to `failed`, and the others are still taken.
    pub fn unlabelled(paths: &[PathBuf], mut failed: impl FnMut(Error)) -> Self {
        let mut images = Self::default();
        for path in paths {
            if idx::is_idx(path) {
                images.add_idx(path)
            } else {
                images
                    .unread
                    .images_under(path)
                    .map(|files| images.add_files(files))
                    .map_err(Error::from)
            }
            .unwrap_or_else(&mut failed);
        }
        images
    }

    /// Adds an image that is in memory, under a name for messages.
    pub fn push(&mut self, name: impl Into<PathBuf>, image: DynamicImage) {
        self.sources.push(Origin::Held { name: name.into(), image });
    }

    /// Gives each image its class.
    pub fn with_labels(self, labels: &[String]) -> Result<Self, Error> {
        if labels.len() != self.len() {
            return Err(Error::misuse(format!(
                "there are {} labels for {} images",
                labels.len(),
                self.len()
            )));
        }
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        labels
            .iter()
            .enumerate()
            .for_each(|(image, label)| classes.entry(composed(label)).or_default().push(image));
        Ok(Self { classes: classes.into_iter().collect(), ..self })
    }

    /// Whether to swap each image's rows and columns, as EMNIST's files need.
    pub fn transposed(self, is_transposed: bool) -> Self {
        Self { is_transposed, ..self }
    }

    /// What was found and is not read.
    pub fn warnings(&self) -> Vec<Warning> {
        self.unread.warnings()
    }

    fn add_files(&mut self, files: Vec<PathBuf>) {
        for file in files {
            let page = |(start, number)| Origin::Page {
                name: format!("{}#{number}", file.display()).into(),
                file: file.clone(),
                start,
            };
            self.sources.push(Origin::File(file.clone()));
            self.sources.extend(later_pages(&file).into_iter().zip(2_u32..).map(page));
            self.unread.partly.extend(is_animated(&file).then_some(file));
        }
    }

    fn add_idx(&mut self, path: &Path) -> Result<(), Error> {
        let ([_, height, width], bytes) = idx::read(path, "images")?;
        ebl_image::check_pixels(path, width, height)?;
        for (index, pixels) in bytes.chunks(width as usize * height as usize).enumerate() {
            self.from_idx.push(self.sources.len());
            let image = GrayImage::from_raw(width, height, pixels.to_vec())
                .expect("the size was checked")
                .into();
            self.sources
                .push(Origin::Held { name: format!("{}#{index}", path.display()).into(), image });
        }
        Ok(())
    }

    /// Only the images at these indices, each named once, and without their classes.
    pub(crate) fn select(self, indices: impl Iterator<Item = usize>) -> Self {
        let mut all: Vec<_> = self.sources.into_iter().map(Some).collect();
        Self {
            sources: indices.filter_map(|index| all[index].take()).collect(),
            classes: Vec::new(),
            from_idx: Vec::new(),
            ..self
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

    /// An image's path, or `path#index` in an IDX file, or `path#2` for the second page of a TIFF.
    /// Like the methods below, it panics past [`len`](Self::len).
    pub fn name(&self, index: usize) -> &Path {
        match &self.sources[index] {
            Origin::File(name) | Origin::Page { name, .. } | Origin::Held { name, .. } => name,
        }
    }

    /// Decodes an image.
    pub fn image(&self, index: usize) -> Result<DynamicImage, Error> {
        let image = match &self.sources[index] {
            Origin::File(path) => read_image(path)?,
            Origin::Page { file, start, .. } => read_page(file, *start)?,
            Origin::Held { image, .. } => image.clone(),
        };
        Ok(if self.is_transposed { image.rotate90().fliph() } else { image })
    }

    /// Decodes an image and finds its glyph; `None` if it is blank.
    pub fn glyph(&self, index: usize) -> Result<Option<Glyph>, Error> {
        Ok(Glyph::new(&self.image(index)?))
    }
}
