use std::path::{Path, PathBuf};

use ebl_scene::Patches;
use image::RgbImage;
use sha2::{Digest, Sha256};

use super::model::{BackboneId, IMAGENET};
use crate::{Error, load_model, save_model};

impl crate::Model for Patches {
    const KIND: &'static str = "cached features";
}

/// A folder of backbone features, each file named by a hash of the pixels and the weights.
#[derive(Debug, Clone)]
pub(super) struct FeatureCache {
    folder: PathBuf,
    backbone: Sha256,
}

impl FeatureCache {
    /// The features of one backbone in a folder, which is made when the first are stored.
    pub(super) fn new(folder: &Path, backbone: &BackboneId) -> Self {
        let mut hash =
            Sha256::new_with_prefix(format!("{} {}", backbone.checksum, backbone.patches));
        if backbone.normalisation != IMAGENET {
            hash.update(format!("{:?}", backbone.normalisation));
        }
        Self { folder: folder.to_owned(), backbone: hash }
    }

    /// The photo's features, unless their file is missing or damaged.
    pub(super) fn get(&self, photo: &RgbImage) -> Option<Patches> {
        load_model(&self.path(photo)).ok()
    }

    /// Stores the photo's features.
    pub(super) fn put(&self, photo: &RgbImage, patches: &Patches) -> Result<(), Error> {
        std::fs::create_dir_all(&self.folder).map_err(Error::io(&self.folder))?;
        save_model(&self.path(photo), patches)
    }

    fn path(&self, photo: &RgbImage) -> PathBuf {
        let hash = self
            .backbone
            .clone()
            .chain_update(photo.width().to_le_bytes())
            .chain_update(photo.as_raw());
        self.folder.join(format!("{:x}.features", hash.finalize()))
    }
}
