//! A backbone, or in a build without the feature `backbone` its absence.

/// Why a backbone cannot be used. The message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum BackboneError {
    #[cfg(feature = "backbone")]
    #[error(transparent)]
    Network(ebl_backbone::Error),
    #[error(transparent)]
    Patches(ebl_scene::Error),
    #[error(
        "the model's backbone {0:?} is neither a folder nor in the Hugging Face cache\n  give its folder as the backbone, or its name to download it"
    )]
    NotFound(String),
    #[error(
        "{0:?} has other weights than the model was trained with\n  give a copy of {1:?} whose model.safetensors has the SHA-256 {2}, or train again"
    )]
    OtherWeights(String, String, String),
    #[error("{0:?} cannot be used: ebl was built without the feature \"backbone\"")]
    NotBuilt(String),
    #[error("the work was cancelled")]
    Cancelled,
}

#[cfg(not(feature = "backbone"))]
pub(crate) use absent::Network;
#[cfg(feature = "backbone")]
pub(crate) use present::Network;

#[cfg(feature = "backbone")]
mod present {
    use std::path::Path;

    use ebl_backbone::{Backbone, Files};
    use ebl_scene::Patches;
    use image::RgbImage;

    use ebl_progress::Observer;

    use super::BackboneError;

    fn failure(error: ebl_backbone::Error) -> BackboneError {
        match error {
            ebl_backbone::Error::Cancelled => BackboneError::Cancelled,
            other => BackboneError::Network(other),
        }
    }

    pub(crate) struct Network(Backbone);

    impl Network {
        /// Without an observer, nothing is downloaded.
        pub(crate) fn open(name: &str, download: Option<Observer>) -> Result<Self, BackboneError> {
            let files = match download {
                _ if Path::new(name).is_dir() => Files::in_folder(Path::new(name)),
                Some(observer) => Files::download(name, observer).map_err(failure)?,
                None => {
                    Files::cached(name).ok_or_else(|| BackboneError::NotFound(name.to_owned()))?
                }
            };
            Backbone::load(&files).map(Self).map_err(failure)
        }

        /// The cached commit whose weights have this checksum, wherever the main branch has moved since.
        pub(crate) fn cached(name: &str, checksum: &str) -> Option<Self> {
            let mut loaded = Files::cached_commits(name)
                .into_iter()
                .filter_map(|files| Backbone::load(&files).ok());
            loaded.find(|backbone| backbone.checksum() == checksum).map(Self)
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
            let found = self.0.features(photo, count).map_err(failure)?;
            Patches::new(found.columns, found.rows, found.patches, found.whole)
                .map_err(BackboneError::Patches)
        }
    }
}

#[cfg(not(feature = "backbone"))]
mod absent {
    use ebl_scene::Patches;
    use image::RgbImage;

    use ebl_progress::Observer;

    use super::BackboneError;

    pub(crate) enum Network {}

    impl Network {
        pub(crate) fn open(name: &str, _: Option<Observer>) -> Result<Self, BackboneError> {
            Err(BackboneError::NotBuilt(name.to_owned()))
        }

        pub(crate) fn cached(_: &str, _: &str) -> Option<Self> {
            None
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
