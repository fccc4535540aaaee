//! Scenes.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use ebl::io::scene::{Dataset, Describer, Entry, KnowledgeFile, Options, SceneModel};
use ebl::progress::{Observer, Stage, UNOBSERVED};
use ebl::report::scene::Overlay;
use ebl::scene::{Constraints, FeatureKind, Mask, Method, Trainer};
use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray2, PyArray3, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::notes;
use crate::pictures::Picture;
use crate::regions::{self, Regions};
use crate::work::{observed, quickly, warn};

const OVERLAY_SIDE: u32 = 640;

/// The labels, and each scene's or nothing.
type Lists = (Vec<String>, Option<Vec<(String, Vec<String>)>>);

#[derive(FromPyObject)]
enum Knowledge {
    File(PathBuf),
    Lists(Lists),
}

impl Knowledge {
    fn read(self) -> Result<KnowledgeFile, ebl::io::scene::Error> {
        match self {
            Self::File(path) => KnowledgeFile::read(&path),
            Self::Lists((labels, scenes)) => KnowledgeFile::new(labels, scenes),
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    knowledge: Option<Knowledge>,
    method: String,
    constraints: String,
    backbone: Option<String>,
    cache: Option<PathBuf>,
}

impl Settings {
    fn trainer(&self) -> Result<(Method, Trainer)> {
        let method = [Method::Auto, Method::Ml, Method::Mul, Method::Mulsc]
            .into_iter()
            .find(|known| known.to_string() == self.method);
        let method = method.with_context(|| {
            format!("the method must be 'auto', 'ml', 'mul' or 'mulsc', not {:?}", self.method)
        })?;
        let constraints = match self.constraints.as_str() {
            "numerator" => Constraints::Numerator,
            "everywhere" => Constraints::Everywhere,
            other => {
                anyhow::bail!("the constraints must be 'numerator' or 'everywhere', not {other:?}")
            }
        };
        Ok((method, Trainer::new().method(method).constraints(constraints)))
    }

    fn fit(
        self,
        reporter: &Bound<PyAny>,
        read: impl for<'a> FnOnce(Option<KnowledgeFile>, Options<'a>) -> Result<Dataset<'a>> + Send,
    ) -> PyResult<Labeller> {
        let (saved, warnings) = observed(reporter, |observer| {
            let ((method, trainer), options) = (
                self.trainer()?,
                self.cache.iter().fold(Options::new().observer(observer), Options::cache),
            );
            let data = read(
                self.knowledge.map(Knowledge::read).transpose()?,
                self.backbone.iter().fold(options, Options::backbone),
            )?;
            Ok((data.fit(&trainer)?, data.warnings(method)))
        })?;
        warn(reporter, warnings).map(|()| Labeller::of(saved))
    }
}

/// A photo, its scene, and any mask and tags. In a mask, what is below 0 is not labelled.
type Photo<'py> = (Picture, String, Option<PyReadonlyArray2<'py, i32>>, Option<Vec<usize>>);
/// A thing's label, its area, its centre and its box.
type Thing = (usize, u64, [f64; 2], [u32; 4]);
/// The overlay as SVG, each label's probabilities, and the things.
type Details<'py> = (String, Bound<'py, PyArray3<f32>>, Vec<Thing>);
/// The scenes' probabilities, the pixels' labels and confidences, the labels' shares, and any details; `None` for a blank.
type Answer<'py> = Option<(
    Vec<f64>,
    Bound<'py, PyArray2<i32>>,
    Bound<'py, PyArray2<f32>>,
    Vec<f64>,
    Option<Details<'py>>,
)>;

/// A model, and its backbone once that is loaded.
#[pyclass(frozen, module = "ebl._native")]
pub(crate) struct Labeller(SceneModel, OnceLock<Describer>);

impl Labeller {
    fn of(saved: SceneModel) -> Self {
        Self(saved, OnceLock::new())
    }

    fn describer(&self, backbone: Option<&str>, observer: Observer) -> Result<&Describer> {
        if let Some(describer) = self.1.get() {
            return Ok(describer);
        }
        let opened = self
            .0
            .backbone
            .as_ref()
            .map(|id| Describer::reopen(id, backbone, observer))
            .transpose()?;
        Ok(self.1.get_or_init(|| opened.unwrap_or_default()))
    }
}

#[pymethods]
impl Labeller {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        quickly(|| Ok(Self::of(SceneModel::from_bytes(bytes)?)))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        quickly(|| Ok((self.0.to_bytes()?,)))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<(Self, Option<String>)> {
        notes::load(&path).map(|(model, notes)| (Self::of(model), notes))
    }

    fn save(&self, path: PathBuf, notes: Option<String>) -> PyResult<()> {
        notes::save(&path, &self.0, notes)
    }

    #[staticmethod]
    fn labels_in(knowledge: Knowledge) -> PyResult<Vec<String>> {
        quickly(|| Ok(knowledge.read()?.knowledge().labels().to_vec()))
    }

    #[staticmethod]
    fn fit_folder(
        folder: PathBuf,
        masks: Option<PathBuf>,
        tags: Option<PathBuf>,
        settings: Settings,
        reporter: &Bound<PyAny>,
    ) -> PyResult<Self> {
        settings.fit(reporter, |knowledge, options| {
            Ok(Dataset::read(
                &folder,
                knowledge,
                &tags.iter().fold(masks.iter().fold(options, Options::masks), Options::tags),
            )?)
        })
    }

    #[staticmethod]
    fn fit(photos: Vec<Photo>, settings: Settings, reporter: &Bound<PyAny>) -> PyResult<Self> {
        let entry = |(index, (photo, scene, mask, tags)): (usize, &Photo)| {
            Entry::new(photo.name(index), scene, mask.is_some(), tags.clone())
        };
        let entries = Vec::from_iter(photos.iter().enumerate().map(entry));
        let pixels = Vec::from_iter(
            photos.iter().map(|photo| (&photo.0, photo.2.as_ref().map(PyReadonlyArray2::as_array))),
        );
        let read = |index: usize| {
            let mask = pixels[index].1.map(|mask| {
                Mask::from_fn(mask.ncols() as u32, mask.nrows() as u32, |x, y| {
                    mask[[y as usize, x as usize]].try_into().ok()
                })
            });
            Ok((pixels[index].0.raster()?, mask))
        };
        settings.fit(reporter, |knowledge, options| {
            Ok(Dataset::of_photos(
                &entries,
                read,
                &knowledge.context("a list of photos needs knowledge")?,
                &options,
            )?)
        })
    }

    #[staticmethod]
    fn fit_regions(
        images: Vec<Regions>,
        settings: Settings,
        reporter: &Bound<PyAny>,
    ) -> PyResult<Self> {
        observed(reporter, |observer| {
            let trainer = settings.trainer()?.1;
            regions::fit(
                &images,
                &settings.knowledge.context("regions need knowledge")?.read()?,
                &trainer,
                observer,
            )
            .map(Self::of)
        })
    }

    fn label_regions(
        &self,
        images: Vec<Regions>,
        reporter: &Bound<PyAny>,
    ) -> PyResult<Vec<regions::Answer>> {
        observed(reporter, |observer| regions::predict(&self.0, &images, observer))
    }

    fn label<'py>(
        &self,
        photos: Vec<Picture>,
        backbone: Option<&str>,
        draws: bool,
        reporter: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<Answer<'py>>> {
        let answers = observed(reporter, |observer| {
            let describer = self.describer(backbone, observer)?;
            Stage::new(observer, "labelling", photos.len()).map(0..photos.len(), |index| {
                let raster = photos[index].raster()?;
                let (seen, patches) =
                    describer.photo(&self.0.model, &photos[index].name(index), &raster)?;
                let Some(found) =
                    self.0.model.label_photo(&seen, patches.as_ref(), draws, UNOBSERVED)?
                else {
                    return Ok(None);
                };
                let photo = seen.picture();
                let shape = (photo.height() as usize, photo.width() as usize);
                let labels = Array2::from_shape_vec(
                    shape,
                    found
                        .mask
                        .labels()
                        .map(|label| label.map_or(-1, |label| label as i32))
                        .collect(),
                )?;
                let confidence = Array2::from_shape_vec(
                    shape,
                    found
                        .confidence(photo)?
                        .iter()
                        .map(|&level| f32::from(level) / 255.0)
                        .collect(),
                )?;
                let details = || -> Result<_> {
                    let shares = found
                        .probabilities
                        .iter()
                        .flat_map(|map| map.iter())
                        .map(|&level| f32::from(level) / 255.0);
                    let things = found
                        .mask
                        .objects()
                        .into_iter()
                        .map(|thing| (thing.label, thing.area, thing.centre, thing.bounds));
                    Ok((
                        Overlay::new(photo, &found.mask, &self.0.legend(), OVERLAY_SIDE)?.to_svg(),
                        Array3::from_shape_vec(
                            (found.probabilities.len(), shape.0, shape.1),
                            shares.collect(),
                        )?,
                        Vec::from_iter(things),
                    ))
                };
                let shares = found
                    .mask
                    .shares(self.0.model.knowledge().labels().len())
                    .into_iter()
                    .map(|share| share / raster.coverage().max(f64::MIN_POSITIVE));
                Ok(Some((
                    found.prediction.probabilities().to_vec(),
                    labels,
                    confidence,
                    Vec::from_iter(shares),
                    draws.then(details).transpose()?,
                )))
            })
        })?;
        let python = reporter.py();
        Ok(answers
            .into_iter()
            .map(|answer| {
                answer.map(|(scenes, labels, confidence, shares, details)| {
                    (
                        scenes,
                        labels.into_pyarray(python),
                        confidence.into_pyarray(python),
                        shares,
                        details.map(|(svg, maps, things)| (svg, maps.into_pyarray(python), things)),
                    )
                })
            })
            .collect())
    }

    /// The labels, each scene's, the method, any backbone, and whether it takes ready-made regions.
    fn describe(&self) -> (Lists, String, Option<String>, bool) {
        let (model, knowledge) = (&self.0.model, self.0.model.knowledge());
        let list = |(scene, name): (usize, &String)| {
            (
                name.clone(),
                knowledge
                    .allowed(scene)
                    .iter()
                    .map(|&label| knowledge.labels()[label].clone())
                    .collect(),
            )
        };
        let lists = (
            knowledge.labels().to_vec(),
            Some(knowledge.scenes().iter().enumerate().map(list).collect()),
        );
        (
            lists,
            model.method().to_string(),
            self.0.backbone.as_ref().map(|id| id.name.clone()),
            model.feature_kind() == FeatureKind::Regions,
        )
    }
}
