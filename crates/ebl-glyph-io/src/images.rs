use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ebl_files::folders::{ending, is_image};
use ebl_files::names::{composed, spelt_out, stem};
use ebl_glyph::Glyph;
use ebl_image::folders::{Unread, is_flat};
use ebl_image::{Pdf, is_animated, later_pages, read_image, read_page};
use ebl_page::{Cutter, Line};
use image::{DynamicImage, GrayImage};

use crate::{Error, Warning, idx};

/// A list of images, each of which is decoded when it is asked for.
#[derive(Debug, Clone, Default)]
pub struct Images {
    sources: Vec<Origin>,
    classes: Vec<(String, Vec<usize>)>,
    unread: Unread,
    is_transposed: bool,
    /// The PDF from which a page was last drawn.
    open: Arc<Mutex<Option<Arc<Pdf>>>>,
    /// The indices of those that come from IDX files.
    pub(crate) from_idx: Vec<usize>,
    /// Whether each file is a class.
    pub(crate) is_flat: bool,
}

#[derive(Debug, Clone)]
enum Origin {
    File(PathBuf),
    Page { name: PathBuf, file: PathBuf, start: u64 },
    Pdf { name: PathBuf, file: PathBuf, page: usize },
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

    /// Images, all those under folders, and those in IDX files and PDFs.
    /// A path that cannot be listed is reported to `failed`, and the others are still taken.
    pub fn unlabelled(paths: &[PathBuf], mut failed: impl FnMut(Error)) -> Self {
        let mut images = Self::default();
        paths.iter().for_each(|path| images.add(path, is_image, &mut failed));
        images
    }

    /// The same, and the PDFs under folders too.
    pub fn pages(paths: &[PathBuf], mut failed: impl FnMut(Error)) -> Self {
        let mut images = Self::default();
        paths.iter().for_each(|path| images.add_pages(path, &mut failed));
        images
    }

    /// The same for a caller that needs them all: it fails at the first that cannot be listed.
    pub fn all_pages(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut failure = None;
        let pages = Self::pages(paths, |error| _ = failure.get_or_insert(error));
        failure.map_or(Ok(pages), Err)
    }

    /// Adds those of one more path.
    pub fn add_pages(&mut self, path: &Path, failed: impl FnMut(Error)) {
        self.add(path, |file| is_image(file) || is_pdf(file), failed);
    }

    fn add(&mut self, path: &Path, is_wanted: fn(&Path) -> bool, mut failed: impl FnMut(Error)) {
        if idx::is_idx(path) {
            return self.add_idx(path).unwrap_or_else(failed);
        }
        for file in self
            .unread
            .wanted_under(path, is_wanted)
            .map_err(|error| failed(error.into()))
            .unwrap_or_default()
        {
            match is_pdf(&file) {
                true => self.add_pdf(&file).unwrap_or_else(&mut failed),
                false => self.add_files(vec![file]),
            }
        }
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

    fn add_pdf(&mut self, file: &Path) -> Result<(), Error> {
        let page = |page: usize| Origin::Pdf {
            name: format!("{}#{}", file.display(), page + 1).into(),
            file: file.to_owned(),
            page,
        };
        let pages = self.pdf(file)?.pages();
        self.sources.extend((0..pages).map(page));
        Ok(())
    }

    fn pdf(&self, file: &Path) -> Result<Arc<Pdf>, Error> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let pdf = match open.take().filter(|pdf| pdf.path() == file) {
            Some(pdf) => pdf,
            None => Pdf::open(file)?.into(),
        };
        Ok(open.insert(pdf).clone())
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

    /// Without the files in or below a folder.
    pub(crate) fn outside(mut self, folder: &Path) -> Self {
        self.unread.leave_out(folder);
        let is_inside = |source: &Origin| match source {
            Origin::File(file) | Origin::Page { file, .. } | Origin::Pdf { file, .. } => {
                ebl_files::folders::is_within(file, folder)
            }
            Origin::Held { .. } => false,
        };
        let outside =
            Vec::from_iter((0..self.len()).filter(|&index| !is_inside(&self.sources[index])));
        self.select(outside.into_iter())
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

    /// An image's path, or `path#index` in an IDX file, or `path#2` for the second page of a TIFF or a PDF.
    /// Like the methods below, it panics past [`len`](Self::len).
    pub fn name(&self, index: usize) -> &Path {
        match &self.sources[index] {
            Origin::File(name)
            | Origin::Page { name, .. }
            | Origin::Pdf { name, .. }
            | Origin::Held { name, .. } => name,
        }
    }

    /// A stem for the files that are made of an image. That of a PDF's page, or of a TIFF's later one, holds its number.
    pub fn stem(&self, index: usize) -> String {
        match &self.sources[index] {
            Origin::Pdf { file, page, .. } => format!("{}-p{}", stem(file), page + 1),
            Origin::Page { name, file, .. } => {
                format!("{}-p{}", stem(file), composed(name).rsplit('#').next().unwrap_or_default())
            }
            _ => stem(self.name(index)),
        }
    }

    /// Fails if two images would give their name to one file.
    pub fn check_stems_differ(&self) -> Result<(), Error> {
        let mut seen = BTreeMap::new();
        (0..self.len()).try_for_each(|index| {
            match seen.insert(self.stem(index).to_lowercase(), index) {
                Some(other) => Err(Error::invalid(
                    self.name(index),
                    format!("its files would replace those of {}", self.name(other).display()),
                )
                .with_hint("give each its own folder")),
                None => Ok(()),
            }
        })
    }

    /// Decodes an image.
    pub fn image(&self, index: usize) -> Result<DynamicImage, Error> {
        let image = match &self.sources[index] {
            Origin::File(path) => read_image(path)?,
            Origin::Page { file, start, .. } => read_page(file, *start)?,
            Origin::Pdf { file, page, .. } => self.pdf(file)?.page(*page)?,
            Origin::Held { image, .. } => image.clone(),
        };
        Ok(if self.is_transposed { image.rotate90().fliph() } else { image })
    }

    /// Decodes an image and finds its lines.
    pub(crate) fn lines(&self, index: usize, cutter: Cutter) -> Result<Vec<Line>, Error> {
        cutter.propose(&self.image(index)?).map_err(|error| Error::task(self.name(index), error))
    }

    /// Decodes an image and finds its glyph; `None` if it is blank.
    pub fn glyph(&self, index: usize) -> Result<Option<Glyph>, Error> {
        Ok(Glyph::new(&self.image(index)?))
    }
}

fn is_pdf(file: &Path) -> bool {
    ending(file) == "pdf"
}
