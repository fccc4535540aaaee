use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;

use ebl_scene::{Description, Detail, Patches};
use image::RgbImage;

use super::cache::FeatureCache;
use super::network::{Download, Network};
use super::{BackboneError, BackboneId, read_photo};
use crate::{Error, Warning};

/// Reads photos and describes their regions: by colour and texture, which is the default, or by a
/// backbone. Threads may share it.
#[derive(Default)]
pub struct Describer {
    backbone: Option<(Network, BackboneId)>,
    cache: Option<FeatureCache>,
    cache_failure: OnceLock<Error>,
}

impl Describer {
    /// Uses the backbone in a folder, or the one of that name on the Hugging Face hub. If it must
    /// be downloaded, the observer is told the bytes.
    pub fn open(
        name: &str,
        mut observer: impl FnMut(&str, usize, usize) -> ControlFlow<()>,
    ) -> Result<Self, BackboneError> {
        let network = Network::open(name, Some(&mut observer))?;
        // A folder must be found again from anywhere.
        let folder = Path::new(name).canonicalize().ok().filter(|path| path.is_dir());
        let name = folder.map_or_else(|| name.to_owned(), |folder| folder.display().to_string());
        let id = BackboneId {
            name,
            checksum: network.checksum().to_owned(),
            patches: Patches::RECOMMENDED,
            normalisation: network.normalisation(),
        };
        Ok(Self { backbone: Some((network, id)), ..Self::default() })
    }

    /// Uses the backbone that a model was trained with, and refuses other weights. It is taken from
    /// `instead` if that is given, and only then may it be downloaded.
    pub fn reopen(
        id: &BackboneId,
        instead: Option<&str>,
        mut observer: impl FnMut(&str, usize, usize) -> ControlFlow<()>,
    ) -> Result<Self, BackboneError> {
        let download: Download = if instead.is_some() { Some(&mut observer) } else { None };
        let name = instead.unwrap_or(&id.name);
        let network = Network::open(name, download)
            .map(|found| found.with_normalisation(id.normalisation))?;
        if network.checksum() != id.checksum {
            return Err(BackboneError::new(format!(
                "{name:?} has other weights than the model was trained with\n  \
                 give --backbone a copy of {:?} whose model.safetensors has the SHA-256 {}, or train again",
                id.name, id.checksum
            )));
        }
        Ok(Self { backbone: Some((network, id.clone())), ..Self::default() })
    }

    /// Keeps a backbone's features in a folder, where they are found again by the photo's pixels.
    pub fn cached_in(self, folder: &Path) -> Self {
        self.cached_within(folder, crate::limits::CACHE_BYTES)
    }

    pub(super) fn cached_within(self, folder: &Path, limit: u64) -> Self {
        Self { cache: self.backbone().map(|id| FeatureCache::new(folder, id, limit)), ..self }
    }

    /// The backbone in use, if any.
    pub fn backbone(&self) -> Option<&BackboneId> {
        self.backbone.as_ref().map(|(_, id)| id)
    }

    /// The first failure to store features in the cache. It costs only time, so it stops nothing.
    pub fn cache_failure(&self) -> Option<&Error> {
        self.cache_failure.get()
    }

    /// The upright photo and its regions. The detail matters only with a backbone.
    pub fn read(&self, path: &Path, detail: Detail) -> Result<(RgbImage, Description), Error> {
        let photo = read_photo(path)?;
        self.describe(path, &photo, detail).map(|description| (photo, description))
    }

    pub(super) fn describe(
        &self,
        name: &Path,
        photo: &RgbImage,
        detail: Detail,
    ) -> Result<Description, Error> {
        match self.patches(photo).map_err(|error| Error::invalid(name, error))? {
            Some(patches) => Description::of_patches(photo, &patches, detail),
            None => Description::of_photo(photo),
        }
        .map_err(|error| Error::invalid(name, error))
    }

    /// The upright photo, and what `work` makes of it and its patches.
    pub(super) fn read_as<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&RgbImage, Option<&Patches>) -> Result<T, ebl_scene::Error>,
    ) -> Result<(RgbImage, T), Error> {
        let photo = read_photo(path)?;
        let patches = self.patches(&photo).map_err(|error| Error::invalid(path, error))?;
        let made = work(&photo, patches.as_ref()).map_err(|error| Error::invalid(path, error))?;
        Ok((photo, made))
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        self.cache_failure().map(|failure| Warning::NotCached(failure.to_string()))
    }

    /// The backbone's features of a photo, if there is a backbone.
    pub fn patches(&self, photo: &RgbImage) -> Result<Option<Patches>, BackboneError> {
        let Some((network, id)) = &self.backbone else { return Ok(None) };
        if let Some(patches) = self.cache.as_ref().and_then(|cache| cache.get(photo)) {
            return Ok(Some(patches));
        }
        let patches = network.patches(photo, id.patches)?;
        if let Some(Err(error)) = self.cache.as_ref().map(|cache| cache.put(photo, &patches)) {
            self.cache_failure.get_or_init(|| error);
        }
        Ok(Some(patches))
    }
}
