//! Glyphs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ebl::glyph::{self, Method, Point, Prototype, Trainer};
use ebl::io::glyph::{
    Dataset, Options, adapt_to_pages, discover, explain, read_pages, read_tables,
};
use ebl::report::glyph::groups_page;
use pyo3::prelude::*;

use crate::notes;
use crate::pages::{Layout, Pages};
use crate::pictures::Pictures;
use crate::work::{observed, quickly, warn};

/// All that there is to learn from.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Sources {
    images: Option<Pictures>,
    labels: Option<Vec<String>>,
    prototypes: Vec<PathBuf>,
    drawings: Vec<(String, Vec<Vec<Point>>)>,
    classes: Option<Vec<String>>,
    unlabelled: Option<Pictures>,
}

impl Sources {
    fn dataset(self, options: Options) -> Result<Dataset> {
        let mut options = self.prototypes.into_iter().fold(
            self.classes.into_iter().fold(options, Options::classes),
            Options::more_prototypes,
        );
        for (class, strokes) in self.drawings {
            options = options.drawing(&class, Prototype::new(strokes)?);
        }
        let options = self
            .unlabelled
            .map(Pictures::images)
            .transpose()?
            .into_iter()
            .fold(options, Options::unlabelled_images);
        Ok(match self.images {
            Some(images) => {
                Dataset::of_images(&images.labelled(self.labels.as_deref())?, &options)?
            }
            None => Dataset::without_samples(&options)?,
        })
    }
}

/// The probabilities, how well the glyph is known, and whether it is foreign; `None` for a blank.
pub(crate) type Answer = Option<(Vec<f64>, Option<f64>, bool)>;

pub(crate) fn answer(prediction: Option<glyph::Prediction>) -> Answer {
    prediction.map(|found| (found.probabilities.clone(), found.known, found.is_foreign()))
}

#[pyclass(frozen, module = "ebl._native")]
pub(crate) struct Recogniser(pub glyph::Recogniser);

#[pymethods]
impl Recogniser {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        quickly(|| Ok(Self(glyph::Recogniser::from_bytes(bytes)?)))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        quickly(|| Ok((self.0.to_bytes()?,)))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<(Self, Option<String>)> {
        notes::load(&path).map(|(model, notes)| (Self(model), notes))
    }

    fn save(&self, path: PathBuf, notes: Option<String>) -> PyResult<()> {
        notes::save(&path, &self.0, notes)
    }

    /// Also gives the number of unlabelled images that each class took.
    #[staticmethod]
    fn fit(
        sources: Sources,
        method: &str,
        seed: u64,
        reporter: &Bound<PyAny>,
    ) -> PyResult<(Self, Vec<usize>)> {
        let (recogniser, taken, warnings) = observed(reporter, |observer| {
            let known = [Method::Auto, Method::Svm, Method::FeatureKernel, Method::EaSvm]
                .into_iter()
                .find(|known| known.to_string() == method);
            let method = known.with_context(|| {
                format!(
                    "the method must be 'auto', 'svm', 'feature-kernel' or 'ea-svm', not {method:?}"
                )
            })?;
            let data = sources.dataset(Options::new().observer(observer))?;
            let training = data.train(&Trainer::new().method(method).seed(seed))?;
            let taken = training.taken().map(|class| class.1).collect();
            Ok((training.recogniser, taken, data.warnings(method)))
        })?;
        warn(reporter, warnings).map(|()| (Self(recogniser), taken))
    }

    fn update(&self, sources: Sources, seed: u64, reporter: &Bound<PyAny>) -> PyResult<Self> {
        let (recogniser, warnings) = observed(reporter, |observer| {
            let data = sources.dataset(Options::new().observer(observer))?;
            Ok((
                data.update(&Trainer::new().seed(seed), &self.0, &[])?,
                data.update_warnings(&self.0),
            ))
        })?;
        warn(reporter, warnings).map(|()| Self(recogniser))
    }

    fn predict(&self, images: Pictures, reporter: &Bound<PyAny>) -> PyResult<Vec<Answer>> {
        let (answers, warnings) = observed(reporter, |observer| {
            let images = images.images()?;
            let answers =
                images.predict(&self.0, observer).map(|found| found.map(|found| answer(found.1)));
            Ok((answers.collect::<Result<_, _>>()?, images.warnings()))
        })?;
        warn(reporter, warnings).map(|()| answers)
    }

    #[staticmethod]
    fn discover(
        pages: Pictures,
        layout: Layout,
        symbols: Option<usize>,
        seed: u64,
        reporter: &Bound<PyAny>,
    ) -> PyResult<(Self, Vec<usize>, String)> {
        observed(reporter, |observer| {
            let found = discover(
                &Trainer::new().seed(seed),
                &pages.pages()?,
                layout.cutter()?,
                symbols,
                observer,
            )?;
            let (counts, sheet) = (
                found.groups.iter().map(|group| group.count).collect(),
                groups_page(&found)?.to_html(),
            );
            Ok((Self(found.recogniser), counts, sheet))
        })
    }

    fn renamed(&self, renames: Vec<(String, Option<String>)>) -> PyResult<Self> {
        quickly(|| Ok(Self(self.0.renamed(&renames)?)))
    }

    fn read(
        &self,
        pages: Pictures,
        layout: Layout,
        adapt: bool,
        as_tables: bool,
        reporter: &Bound<PyAny>,
    ) -> PyResult<Pages> {
        let (pages, warnings) = observed(reporter, |observer| {
            let (images, cutter) = (pages.pages()?, layout.cutter()?);
            let adapted = adapt
                .then(|| adapt_to_pages(&Trainer::new(), &self.0, &images, cutter, observer))
                .transpose()?;
            let recogniser = adapted.as_ref().map_or(&self.0, |adapted| &adapted.recogniser);
            match as_tables {
                true => Pages::of(read_tables(recogniser, &images, cutter, observer), &images),
                false => Pages::of(read_pages(recogniser, &images, cutter, observer), &images),
            }
        })?;
        warn(reporter, warnings).map(|()| pages)
    }

    fn explain(&self, images: Pictures, reporter: &Bound<PyAny>) -> PyResult<String> {
        observed(reporter, |observer| Ok(explain(&self.0, &images.images()?, observer)?.to_html()))
    }

    fn classes(&self) -> Vec<String> {
        self.0.classes().to_vec()
    }

    fn method(&self) -> String {
        self.0.method().to_string()
    }
}
