//! The SVM.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ebl::io::table::{self, Schema};
use ebl::kernel::Form;
use ebl::progress::{Observer, Stage};
use ebl::svm::{Kernel, Row, Samples, Svm, Vectors};
use numpy::{PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::notes;
use crate::work::{observed, quickly, warn};

/// Rows predicted between two looks at Ctrl-C.
const BATCH: usize = 2048;

/// Dense rows, SciPy's compressed ones, or the text of a CSV file.
#[derive(FromPyObject)]
enum Rows<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
    Sparse(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, f64>),
    Text(String),
}

/// The same without the GIL.
enum Slices<'a> {
    Single(&'a [f32], usize),
    Double(&'a [f64], usize),
    Sparse(&'a [i64], &'a [i64], &'a [f64]),
    Text(&'a str),
}

impl Rows<'_> {
    fn slices(&self) -> PyResult<Slices<'_>> {
        Ok(match self {
            Self::Single(rows) => Slices::Single(rows.as_slice()?, rows.shape()[1]),
            Self::Double(rows) => Slices::Double(rows.as_slice()?, rows.shape()[1]),
            Self::Sparse(starts, indices, values) => {
                Slices::Sparse(starts.as_slice()?, indices.as_slice()?, values.as_slice()?)
            }
            Self::Text(text) => Slices::Text(text),
        })
    }
}

impl Slices<'_> {
    fn vectors(&self, schema: &Schema) -> Result<(Vectors, Vec<table::Warning>)> {
        let first = schema.first_index().unwrap_or(1);
        let rows: Result<Vec<_>, _> = match *self {
            Self::Single(values, width) => values
                .par_chunks(width)
                .map(|row| {
                    Row::sparse((first..).zip(row.iter().copied()).filter(|entry| entry.1 != 0.0))
                })
                .collect(),
            Self::Double(values, width) => values
                .par_chunks(width)
                .map(|row| Row::precise(&Vec::from_iter((first..).zip(row.iter().copied()))))
                .collect(),
            Self::Sparse(starts, indices, values) => {
                let row = |ends: &[i64]| {
                    Vec::from_iter(
                        (ends[0] as usize..ends[1] as usize)
                            .map(|at| (first + indices[at] as u32, values[at])),
                    )
                };
                starts.par_windows(2).map(|ends| Row::precise(&row(ends))).collect()
            }
            Self::Text(text) => {
                return Ok(schema
                    .parse(text)
                    .map(|table| (table.vectors().clone(), table.warnings()))?);
            }
        };
        Ok((rows?.into_iter().collect(), Vec::new()))
    }
}

/// `None` leaves a number to cross-validation.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    kernel: String,
    degree: u32,
    gamma: Option<f64>,
    coef0: f64,
    cost: Option<f64>,
    confidence: Option<f64>,
    weights: Vec<f64>,
    probability: bool,
    standardise: bool,
    memory: usize,
    seed: u64,
}

impl Settings {
    fn svm(&self) -> Result<Svm> {
        let kernel = match self.kernel.as_str() {
            "linear" => Kernel::linear(),
            "poly" => Kernel::polynomial(self.degree).coef0(self.coef0),
            "rbf" => Kernel::rbf(1.0),
            other => bail!("the kernel must be 'linear', 'poly' or 'rbf', not {other:?}"),
        };
        let svm = Svm::new(kernel.gamma(self.gamma.unwrap_or(1.0)))
            .choose_gamma(self.gamma.is_none() && self.kernel != "linear");
        let svm = svm
            .standardise(self.standardise)
            .probabilities(self.probability)
            .memory(self.memory)
            .seed(self.seed);
        let svm = self
            .confidence
            .into_iter()
            .fold(self.cost.into_iter().fold(svm, Svm::cost), Svm::confidence);
        Ok(self
            .weights
            .iter()
            .enumerate()
            .fold(svm, |svm, (class, &weight)| svm.class_weight(class, weight)))
    }
}

#[derive(IntoPyObject)]
struct Description {
    classes: Vec<String>,
    columns: Vec<String>,
    features: u64,
    is_encoded: bool,
    kernel: &'static str,
    degree: u32,
    gamma: f64,
    coef0: f64,
    cost: f64,
    confidence: f64,
    probability: bool,
    standardise: bool,
}

#[pyclass(frozen, module = "ebl._native")]
pub(crate) struct Machine(table::Classifier);

impl Machine {
    /// A row of numbers for each of the rows.
    fn each<'py>(
        &self,
        rows: Rows,
        reporter: &Bound<'py, PyAny>,
        answer: impl Fn(&Vectors) -> Vec<Vec<f64>> + Sync,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let slices = rows.slices()?;
        let (answers, warnings) = observed(reporter, |observer: Observer| {
            let ((vectors, warnings), mut answers) = (slices.vectors(self.0.schema())?, Vec::new());
            if !matches!(slices, Slices::Text(_)) {
                self.0.schema().check(&vectors)?;
            }
            let stage = Stage::new(observer, "predicting", vectors.rows().len());
            for batch in vectors.rows().chunks(BATCH * rayon::current_num_threads()) {
                answers.extend(answer(&batch.iter().cloned().collect()));
                stage.advance(batch.len())?;
            }
            Ok((answers, warnings))
        })?;
        warn(reporter, warnings)?;
        Ok(PyArray2::from_vec2(reporter.py(), &answers)?)
    }
}

#[pymethods]
impl Machine {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        quickly(|| Ok(Self(table::Classifier::from_bytes(bytes)?)))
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

    /// `header` has the classes, the number of features and any names of those.
    #[staticmethod]
    fn fit(
        rows: Rows,
        labels: Vec<usize>,
        masks: Option<Rows>,
        header: (Vec<String>, u32, Vec<String>),
        settings: Settings,
        reporter: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let (rows, masks) = (rows.slices()?, masks.as_ref().map(Rows::slices).transpose()?);
        let (classifier, warnings) = observed(reporter, |observer| {
            let schema = Schema::numeric(header.0, header.1, &header.2)
                .context("each feature needs a name")?;
            let mut samples = Samples::new(rows.vectors(&schema)?.0, labels)?;
            if let Some(masks) = masks {
                samples = samples.with_explanations(masks.vectors(&schema)?.0)?;
            }
            let svm = settings.svm()?;
            let blurred = schema.lost_digits(&samples, &svm);
            let classifier = table::Classifier::new(schema, svm.fit_with(&samples, observer)?)
                .context("each class needs a name")?;
            let warnings = Vec::from_iter(blurred.into_iter().chain(classifier.warnings()));
            Ok((classifier, warnings))
        })?;
        warn(reporter, warnings).map(|()| Self(classifier))
    }

    /// Each row's class, and then any probabilities.
    fn predict<'py>(
        &self,
        rows: Rows,
        reporter: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let row = |answer: ebl::svm::Prediction| {
            [answer.class as f64]
                .into_iter()
                .chain(answer.probabilities.into_iter().flatten())
                .collect()
        };
        self.each(rows, reporter, |vectors| {
            self.0.model().predict(vectors).into_iter().map(row).collect()
        })
    }

    fn decisions<'py>(
        &self,
        rows: Rows,
        reporter: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.each(rows, reporter, |vectors| self.0.model().decisions(vectors))
    }

    fn describe(&self) -> Description {
        let (schema, model) = (self.0.schema(), self.0.model());
        let (kernel, degree, gamma, coef0) = match model.kernel().terms() {
            [(_, Form::Polynomial { degree, gamma, coef0 })] => ("poly", *degree, *gamma, *coef0),
            [(_, Form::Rbf { gamma })] => ("rbf", 3, *gamma, 0.0),
            _ => ("linear", 3, 1.0, 0.0),
        };
        Description {
            classes: schema.classes().to_vec(),
            columns: schema.columns().into_iter().map(String::from).collect(),
            features: schema.features(),
            is_encoded: schema.first_index().is_none(),
            kernel,
            degree,
            gamma,
            coef0,
            cost: model.cost(),
            confidence: model.confidence(),
            probability: model.has_probabilities(),
            standardise: model.is_standardised(),
        }
    }
}
