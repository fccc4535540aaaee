use std::path::{Path, PathBuf};

use crate::Error;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const PREPROCESSOR: &str = "preprocessor_config.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// Where a backbone's `config.json` and `model.safetensors` are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Files {
    pub(crate) config: PathBuf,
    pub(crate) weights: PathBuf,
}

impl Files {
    /// The two files in a folder. A `preprocessor_config.json` beside them is read too.
    pub fn in_folder(folder: &Path) -> Self {
        Self { config: folder.join(CONFIG), weights: folder.join(WEIGHTS) }
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

pub(crate) fn read_json(path: &Path) -> Result<serde_json::Value, Error> {
    let bytes = read(path)?;
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|error| Error::Damaged { path: path.to_owned(), cause: error.to_string() })
}
