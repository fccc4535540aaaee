use std::path::Path;
use std::sync::OnceLock;

use ebl_image::Raster;
use ebl_progress::Observer;
use ebl_scene::{Description, Detail, Model, Patches, Photo};
use image::RgbImage;

use crate::cache::FeatureCache;
use crate::network::Network;
use crate::{BackboneError, BackboneId, Error, Warning, read_photo};

/// Reads photos and describes their regions: by colour and texture, which is the default, or by a
/// backbone. Threads may share it.
#[derive(Default)]
pub struct Describer {
    backbone: Option<(Network, BackboneId)>,
    cache: Option<FeatureCache>,
    cache_failure: OnceLock<ebl_files::Error>,
}

impl Describer {
    /// Uses the backbone in a folder, or the one of that name on the Hugging Face hub. If it must
    /// be downloaded, the observer is told the bytes.
    pub fn open(name: &str, observer: Observer) -> Result<Self, BackboneError> {
        let network = Network::open(name, Some(observer))?;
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
        observer: Observer,
    ) -> Result<Self, BackboneError> {
        let download = instead.map(|_| observer);
        let name = instead.unwrap_or(&id.name);
        let network = match Network::open(name, download) {
            Ok(found) if found.checksum() == id.checksum => Ok(found),
            other => Network::cached(name, &id.checksum).map_or(other, Ok),
        };
        let network = network.map(|network| network.with_normalisation(id.normalisation))?;
        if network.checksum() != id.checksum {
            return Err(BackboneError::OtherWeights(
                name.to_owned(),
                id.name.clone(),
                id.checksum.clone(),
            ));
        }
        Ok(Self { backbone: Some((network, id.clone())), ..Self::default() })
    }

    /// Keeps up to `limit` bytes of a backbone's features in a folder, where they are found again by the photo's pixels.
    pub fn cached_within(self, folder: &Path, limit: u64) -> Self {
        Self { cache: self.backbone().map(|id| FeatureCache::new(folder, id, limit)), ..self }
    }

    /// The backbone in use, if any.
    pub fn backbone(&self) -> Option<&BackboneId> {
        self.backbone.as_ref().map(|(_, id)| id)
    }

    /// The upright photo and its regions. The detail matters only with a backbone.
    pub fn read(&self, path: &Path, detail: Detail) -> Result<(RgbImage, Description), Error> {
        let photo = read_photo(path)?;
        self.describe(path, &photo, detail).map(|description| (photo, description))
    }

    pub(crate) fn describe(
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

    /// An image as a model sees it, and the patches of the whole if there is a backbone.
    pub fn photo<'a>(
        &self,
        model: &Model,
        name: &Path,
        raster: &'a Raster,
    ) -> Result<(Photo<'a>, Option<Patches>), Error> {
        let (mut photo, fault) =
            (model.photo(raster).map_err(|error| Error::task(name, error))?, |error| {
                Error::invalid(name, error)
            });
        if let Some(((network, _), pitch)) =
            self.backbone.as_ref().zip(model.patch_pitch(raster.size()))
        {
            let tiled =
                Patches::tiled(photo.picture(), pitch, |part, count| network.patches(part, count));
            photo = photo.with_tiled(tiled.map_err(fault)?);
        }
        let patches = self.patches(photo.picture()).map_err(fault)?;
        Ok((photo, patches))
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        self.cache_failure.get().map(|failure| Warning::NotCached(failure.to_string()))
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
