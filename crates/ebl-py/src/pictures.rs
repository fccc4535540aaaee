//! Images from Python.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ebl::io::glyph::Images;
use image::{DynamicImage, GrayImage, RgbImage, RgbaImage};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A file, or bytes by row, column and channel.
pub(crate) enum Picture {
    File(PathBuf),
    Pixels(DynamicImage),
}

impl<'a, 'py> FromPyObject<'a, 'py> for Picture {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let Ok(array) = object.extract::<PyReadonlyArray3<u8>>() else {
            return object.extract().map(Self::File);
        };
        let ([height, width, channels], bytes) =
            ([0, 1, 2].map(|axis| array.shape()[axis] as u32), array.as_slice()?.to_vec());
        let image = match channels {
            1 => GrayImage::from_raw(width, height, bytes).map(DynamicImage::from),
            3 => RgbImage::from_raw(width, height, bytes).map(DynamicImage::from),
            4 => RgbaImage::from_raw(width, height, bytes).map(DynamicImage::from),
            _ => None,
        };
        image.map(Self::Pixels).ok_or_else(|| {
            PyValueError::new_err(format!("an image has 1, 3 or 4 channels, not {channels}"))
        })
    }
}

impl Picture {
    pub(crate) fn name(&self, index: usize) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Pixels(_) => format!("image {index}").into(),
        }
    }

    pub(crate) fn image(&self) -> Result<DynamicImage, ebl::io::Error> {
        match self {
            Self::File(path) => ebl::io::read_image(path),
            Self::Pixels(image) => Ok(image.clone()),
        }
    }

    pub(crate) fn photo(&self) -> Result<RgbImage, ebl::io::Error> {
        self.image().map(ebl::io::scene::on_white)
    }
}

/// One path to a folder or an IDX file, or a list of images.
#[derive(FromPyObject)]
pub(crate) enum Pictures {
    Path(PathBuf),
    List(Vec<Picture>),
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

    pub(crate) fn labelled(self, labels: Option<&[String]>) -> Result<Images> {
        match (self, labels) {
            (Self::Path(path), None) => Ok(Images::labelled(&path, None)?),
            (pictures, labels) => Ok(pictures
                .images()?
                .with_labels(labels.context("a list of images needs its labels")?)?),
        }
    }
}
