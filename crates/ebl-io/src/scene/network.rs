//! A backbone, or in a build without the feature `backbone` its absence.

use std::error::Error;
use std::ops::ControlFlow;

/// Why a backbone cannot be used. The message says what to do.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct BackboneError(Box<dyn Error + Send + Sync>);

impl BackboneError {
    pub(super) fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

/// The observer of a download. `None` forbids a download.
pub(super) type Download<'a> = Option<&'a mut dyn FnMut(&str, usize, usize) -> ControlFlow<()>>;

#[cfg(not(feature = "backbone"))]
pub(super) use absent::Network;
#[cfg(feature = "backbone")]
pub(super) use present::Network;

#[cfg(feature = "backbone")]
mod present {
    use std::path::Path;

    use ebl_backbone::{Backbone, Files};
    use ebl_scene::Patches;
    use image::RgbImage;

    use super::{BackboneError, Download};

    pub(crate) struct Network(Backbone);

    impl Network {
        pub(crate) fn open(name: &str, download: Download) -> Result<Self, BackboneError> {
            let files = match download {
                _ if Path::new(name).is_dir() => Files::in_folder(Path::new(name)),
                Some(observer) => Files::download(name, observer).map_err(BackboneError::new)?,
                None => Files::cached(name).ok_or_else(|| {
                    BackboneError::new(format!(
                        "the model's backbone {name:?} is neither a folder nor in the Hugging Face cache\n  \
                         give its folder with --backbone, or its name to download it"
                    ))
                })?,
            };
            Backbone::load(&files).map(Self).map_err(BackboneError::new)
        }

        pub(crate) fn checksum(&self) -> &str {
            self.0.checksum()
        }

        pub(crate) fn normalisation(&self) -> [[f32; 3]; 2] {
            self.0.normalisation()
        }

        pub(crate) fn with_normalisation(self, normalisation: [[f32; 3]; 2]) -> Self {
            Self(self.0.with_normalisation(normalisation))
        }

        pub(crate) fn patches(
            &self,
            photo: &RgbImage,
            count: usize,
        ) -> Result<Patches, BackboneError> {
            let found = self.0.features(photo, count).map_err(BackboneError::new)?;
            Patches::new(found.columns, found.rows, found.patches, found.whole)
                .map_err(BackboneError::new)
        }
    }
}

#[cfg(not(feature = "backbone"))]
mod absent {
    use ebl_scene::Patches;
    use image::RgbImage;

    use super::{BackboneError, Download};

    pub(crate) enum Network {}

    impl Network {
        pub(crate) fn open(name: &str, _: Download) -> Result<Self, BackboneError> {
            Err(BackboneError::new(format!(
                "{name:?} cannot be used: ebl was built without the feature \"backbone\""
            )))
        }

        pub(crate) fn checksum(&self) -> &str {
            match *self {}
        }

        pub(crate) fn normalisation(&self) -> [[f32; 3]; 2] {
            match *self {}
        }

        pub(crate) fn with_normalisation(self, _: [[f32; 3]; 2]) -> Self {
            self
        }

        pub(crate) fn patches(&self, _: &RgbImage, _: usize) -> Result<Patches, BackboneError> {
            match *self {}
        }
    }
}
