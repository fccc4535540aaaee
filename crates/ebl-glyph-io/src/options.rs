use std::path::PathBuf;
use std::sync::Arc;

use ebl_files::names::composed;
use ebl_glyph::Prototype;
use ebl_progress::{Observer, UNOBSERVED};

use crate::Images;

/// What goes with a folder of glyphs, in training or in evaluation.
#[derive(Clone, Default)]
pub struct Options<'a> {
    pub(crate) labels: Option<PathBuf>,
    pub(crate) prototypes: Vec<PathBuf>,
    pub(crate) drawn: Vec<(String, Prototype)>,
    pub(crate) unlabelled: Vec<PathBuf>,
    pub(crate) unlabelled_images: Option<Arc<Images>>,
    pub(crate) classes: Option<Vec<String>>,
    pub(crate) per_class: Option<usize>,
    pub(crate) transpose: bool,
    pub(crate) reject: Option<f64>,
    pub(crate) unknown: bool,
    observer: Option<Observer<'a>>,
}

impl<'a> Options<'a> {
    /// None set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The IDX file of labels that goes with an IDX file of images.
    pub fn labels(self, labels: impl Into<PathBuf>) -> Self {
        Self { labels: Some(labels.into()), ..self }
    }

    /// A folder of drawings named after their classes, or a font.
    pub fn prototypes(self, prototypes: impl Into<PathBuf>) -> Self {
        Self { prototypes: vec![prototypes.into()], ..self }
    }

    /// One more such folder or font, whose drawings are further ways to write the classes.
    pub fn more_prototypes(mut self, prototypes: impl Into<PathBuf>) -> Self {
        self.prototypes.push(prototypes.into());
        self
    }

    /// Images, folders of them or IDX files to learn from, though they have no labels.
    pub fn unlabelled(self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self { unlabelled: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// The same for images that are listed already, or are in memory.
    pub fn unlabelled_images(self, images: Images) -> Self {
        Self { unlabelled_images: Some(images.into()), ..self }
    }

    /// One more way to write a class, from memory.
    pub fn drawing(mut self, class: &str, prototype: Prototype) -> Self {
        self.drawn.push((composed(class), prototype));
        self
    }

    /// The classes to learn, in place of the data's, or of every prototype's.
    pub fn classes(self, classes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self {
            classes: Some(classes.into_iter().map(|name| composed(name.as_ref())).collect()),
            ..self
        }
    }

    /// Learns from only the first so many samples of each class.
    pub fn per_class(self, per_class: usize) -> Self {
        Self { per_class: Some(per_class), ..self }
    }

    /// Whether to swap each image's rows and columns, as EMNIST's files need.
    pub fn transpose(self, transpose: bool) -> Self {
        Self { transpose, ..self }
    }

    /// In evaluation, withholds an answer whose probability is below this.
    pub fn reject(self, reject: f64) -> Self {
        Self { reject: Some(reject), ..self }
    }

    /// In evaluation, whether to withhold the answer for an [outlier](ebl_glyph::Prediction::is_outlier).
    pub fn unknown(self, unknown: bool) -> Self {
        Self { unknown, ..self }
    }

    /// Is told how far all long work is, the training of a data set included, and may cancel it.
    pub fn observer(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub(crate) fn observing(&self) -> Observer<'a> {
        self.observer.unwrap_or(UNOBSERVED)
    }
}
