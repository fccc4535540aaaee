use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use ebl_files::folders::{ending, entries};
use ebl_files::{Error, load_model, write_atomically};
use ebl_scene::Patches;
use image::RgbImage;
use sha2::{Digest, Sha256};

use crate::model::{BackboneId, IMAGENET};

/// A folder of backbone features, each file named by a hash of the pixels and the weights.
#[derive(Debug)]
pub(crate) struct FeatureCache {
    folder: PathBuf,
    backbone: Sha256,
    limit: u64,
    /// Listed when the first features are stored.
    held: Mutex<Option<Held>>,
}

/// The bytes in the folder, and the files that were there at first, with the time of their last use, the oldest last.
#[derive(Debug)]
struct Held {
    bytes: u64,
    files: Vec<(SystemTime, PathBuf, u64)>,
}

impl Held {
    fn of(folder: &Path) -> Result<Self, Error> {
        let is_ours = |path: &PathBuf| {
            ending(path) == "features" && path.file_stem().is_some_and(|hash| hash.len() == 64)
        };
        let dated = |path: PathBuf| {
            path.metadata().ok().and_then(|file| Some((file.modified().ok()?, path, file.len())))
        };
        let mut files =
            Vec::from_iter(entries(folder)?.into_iter().filter(is_ours).filter_map(dated));
        files.sort_by(|a, b| b.cmp(a));
        Ok(Self { bytes: files.iter().map(|file| file.2).sum(), files })
    }

    /// Counts a new file in, if older ones can make room. What this run has used stays, or each
    /// pass over a large set would remove just what the next one needs.
    fn admits(&mut self, size: u64, limit: u64) -> bool {
        while self.bytes + size > limit {
            let Some((used, path, size)) = self.files.pop() else { return false };
            if path.metadata().and_then(|file| file.modified()).is_ok_and(|now| now == used)
                && std::fs::remove_file(path).is_ok()
            {
                self.bytes -= size;
            }
        }
        self.bytes += size;
        true
    }
}

impl FeatureCache {
    /// The features of one backbone in a folder, which is made when the first are stored.
    pub(crate) fn new(folder: &Path, backbone: &BackboneId, limit: u64) -> Self {
        let mut hash =
            Sha256::new_with_prefix(format!("{} {}", backbone.checksum, backbone.patches));
        if backbone.normalisation != IMAGENET {
            hash.update(format!("{:?}", backbone.normalisation));
        }
        Self { folder: folder.to_owned(), backbone: hash, limit, held: Mutex::default() }
    }

    /// The photo's features, unless their file is missing or damaged.
    pub(crate) fn get(&self, photo: &RgbImage) -> Option<Patches> {
        let path = self.path(photo);
        // A cache that cannot be written to still serves.
        let _ = File::options()
            .append(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        load_model(&path).ok()
    }

    /// Stores the photo's features, if there is room.
    pub(crate) fn put(&self, photo: &RgbImage, patches: &Patches) -> Result<(), Error> {
        std::fs::create_dir_all(&self.folder).map_err(Error::io(&self.folder))?;
        let path = self.path(photo);
        let bytes = ebl_model::to_bytes(patches).map_err(|error| Error::invalid(&path, error))?;
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let has_room = match &mut *held {
            Some(held) => held,
            None => held.insert(Held::of(&self.folder)?),
        }
        .admits(bytes.len() as u64, self.limit);
        drop(held);
        if has_room { write_atomically(&path, &bytes) } else { Ok(()) }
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
