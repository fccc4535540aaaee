use std::borrow::Cow;

use ebl_image::{Raster, Scale, Scaled};
use image::RgbImage;

use crate::{Error, Patches};

/// An image as a model sees it: its samples on the model's intensity scale, and a picture of them in 8 bits.
#[derive(Debug, Clone)]
pub struct Photo<'a> {
    pub(crate) samples: Option<Scaled<'a>>,
    pub(crate) raster: &'a Raster,
    picture: Cow<'a, RgbImage>,
    pub(crate) tiled: Option<Patches>,
}

impl<'a> Photo<'a> {
    /// Without a scale, the image goes by its own depth.
    pub fn new(raster: &'a Raster, scale: Option<&Scale>) -> Result<Self, Error> {
        let samples = scale.map(|scale| scale.apply(raster)).transpose()?;
        Ok(Self {
            picture: samples.as_ref().map_or_else(|| raster.picture(), Scaled::picture),
            samples,
            raster,
            tiled: None,
        })
    }

    /// What regions are cut from, and what a backbone sees.
    pub fn picture(&self) -> &RgbImage {
        &self.picture
    }

    /// The image itself.
    pub fn raster(&self) -> &'a Raster {
        self.raster
    }

    /// Adds a backbone's patches at the model's [pitch](crate::Model::patch_pitch), for its pixels.
    pub fn with_tiled(self, patches: Patches) -> Self {
        Self { tiled: Some(patches), ..self }
    }
}
