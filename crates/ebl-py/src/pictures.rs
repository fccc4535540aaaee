//! Images from Python.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ebl::image::{Raster, SampleType, Stack, from_samples};
use ebl::io::glyph::Images;
use image::DynamicImage;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

/// A file, or an array's shape and samples and the type that it had.
pub(crate) enum Picture {
    File(PathBuf),
    Array(Vec<usize>, Vec<f32>, SampleType),
}

impl<'a, 'py> FromPyObject<'a, 'py> for Picture {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let Ok((array, kind)) = object.extract::<(PyReadonlyArrayDyn<f32>, String)>() else {
            return object.extract().map(Self::File);
        };
        let kind = match kind.as_str() {
            "uint8" => SampleType::Byte,
            name if name.starts_with("float") => SampleType::Float,
            _ => SampleType::Whole,
        };
        Ok(Self::Array(array.shape().to_vec(), array.as_slice()?.to_vec(), kind))
    }
}

impl Picture {
    pub(crate) fn name(&self, index: usize) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Array(..) => format!("image {index}").into(),
        }
    }

    pub(crate) fn image(&self) -> Result<DynamicImage, ebl::io::Error> {
        match self {
            Self::File(path) => ebl::io::read_image(path),
            Self::Array(shape, samples, kind) => from_samples(shape, samples, *kind)
                .map_err(|error| ebl::io::Error::misuse(error.to_string())),
        }
    }

    pub(crate) fn raster(&self) -> Result<Raster, ebl::io::Error> {
        match self {
            Self::File(path) => match Stack::open(path)? {
                stack if stack.slices() > 1 => Err(ebl::io::Error::invalid(
                    path,
                    format!("it is a stack of {} slices", stack.slices()),
                )
                .with_hint("give each as an array")),
                stack => stack.read(0),
            },
            Self::Array(shape, samples, kind) => Raster::of_samples(shape, samples, *kind)
                .map_err(|error| ebl::io::Error::misuse(error.to_string())),
        }
    }
}

/// One path to a folder or an IDX file, or a list of images.
pub(crate) enum Pictures {
    Path(PathBuf),
    List(Vec<Picture>),
}

impl<'a, 'py> FromPyObject<'a, 'py> for Pictures {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        object.extract().map(Self::Path).or_else(|_| object.extract().map(Self::List))
    }
}

impl Pictures {
    pub(crate) fn images(self) -> Result<Images> {
        let (mut images, mut failure) = (Images::default(), None);
        match self {
            Self::Path(path) => images = Images::unlabelled(&[path], |error| failure = Some(error)),
            Self::List(all) => all.iter().enumerate().try_for_each(|(index, picture)| {
                picture.image().map(|image| images.push(picture.name(index), image))
            })?,
        }
        failure.map_or(Ok(images), |error| Err(error.into()))
    }

    /// The same with every page of each file.
    pub(crate) fn pages(self) -> Result<Images> {
        let (mut pages, mut failure) = (Images::default(), None);
        let all = match self {
            Self::Path(path) => vec![Picture::File(path)],
            Self::List(all) => all,
        };
        for (index, picture) in all.iter().enumerate() {
            match picture {
                Picture::File(path) => pages.add_pages(path, |error| failure = Some(error)),
                Picture::Array(..) => pages.push(picture.name(index), picture.image()?),
            }
        }
        failure.map_or(Ok(pages), |error| Err(error.into()))
    }

    pub(crate) fn labelled(self, labels: Option<&[String]>) -> Result<Images> {
        match (self, labels) {
            (Self::Path(path), None) => Ok(Images::labelled(&path, None)?),
            (pictures, labels) => Ok(pictures
                .images()?
                .with_labels(labels.context("a list of images needs its labels")?)?),
        }
    }
}

/// The grey levels or palette indices of a mask's file, upright.
#[pyfunction]
pub(crate) fn read_mask(python: Python, path: PathBuf) -> PyResult<Bound<PyArray2<u16>>> {
    crate::work::quickly(|| {
        let mask = ebl::image::read_indices(&path)?;
        let mask = mask.with_context(|| {
            format!("{}: a mask holds indices, and this holds colours", path.display())
        })?;
        Ok(Array2::from_shape_vec(
            (mask.height() as usize, mask.width() as usize),
            mask.into_raw(),
        )?
        .into_pyarray(python))
    })
}
