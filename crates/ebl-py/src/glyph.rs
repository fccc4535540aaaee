//! Glyphs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ebl::glyph::{self, Entry, Method, Point, Prototype, Trainer};
use ebl::io::glyph::{Dataset, Images, Options, adapt_to_pages, explain, read_pages};
use ebl::page::{Cutter, Order};
use pyo3::prelude::*;

use crate::notes;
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
type Answer = Option<(Vec<f64>, Option<f64>, bool)>;
/// The box and the answer of each entry.
type Line = Vec<([u32; 4], Answer)>;

fn answer(prediction: Option<glyph::Prediction>) -> Answer {
    prediction.map(|found| (found.probabilities.clone(), found.known, found.is_foreign()))
}

#[pyclass(frozen, module = "ebl._native")]
pub(crate) struct Recogniser(glyph::Recogniser);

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

    /// For each line of one page, each entry's box and answer; and the transcript.
    fn read(
        &self,
        page: Pictures,
        grid: bool,
        order: &str,
        adapt: bool,
        region: Option<[u32; 4]>,
        reporter: &Bound<PyAny>,
    ) -> PyResult<(Vec<Line>, [String; 2])> {
        let (text, warning, lines) = observed(reporter, |observer| {
            let orders = [
                ("left-to-right", Order::LeftToRight),
                ("right-to-left", Order::RightToLeft),
                ("top-to-bottom", Order::TopToBottom),
            ];
            let order = orders
                .iter()
                .find(|known| known.0 == order)
                .with_context(|| {
                    format!("the order must be one of {:?}", orders.map(|known| known.0))
                })?
                .1;
            let (images, cutter): (Images, _) =
                (page.images()?, Cutter::new().grid(grid).order(order));
            let cutter =
                region.map_or(cutter, |[x, y, width, height]| cutter.region(x, y, width, height));
            let adapted = adapt
                .then(|| adapt_to_pages(&Trainer::new(), &self.0, &images, cutter, observer))
                .transpose()?;
            let recogniser = adapted.as_ref().map_or(&self.0, |adapted| &adapted.recogniser);
            let page = read_pages(recogniser, &images, cutter, observer)
                .next()
                .context("there is no page")??;
            Ok((
                [page.transcript(false), page.text(false)].map(|lines| lines.join("\n")),
                page.warning(),
                page.lines,
            ))
        })?;
        let entry = |Entry { mark, prediction, .. }| {
            (
                [mark.bounds.x, mark.bounds.y, mark.bounds.width, mark.bounds.height],
                answer(prediction),
            )
        };
        warn(reporter, warning)?;
        Ok((lines.into_iter().map(|line| line.into_iter().map(entry).collect()).collect(), text))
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
