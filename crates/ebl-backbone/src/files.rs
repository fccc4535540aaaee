use std::path::{Path, PathBuf};

use crate::Error;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// Where a backbone's `config.json` and `model.safetensors` are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Files {
    pub(crate) config: PathBuf,
    pub(crate) weights: PathBuf,
}

impl Files {
    /// The two files in a folder.
    pub fn in_folder(folder: &Path) -> Self {
        Self { config: folder.join(CONFIG), weights: folder.join(WEIGHTS) }
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}
