use std::env;
use std::path::{Path, PathBuf};

use hf_hub::Cache;

use crate::Error;
use crate::config::Config;
use crate::hub::Hub;

pub(crate) const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";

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

    /// The files of a model that is in the Hugging Face cache already.
    pub fn cached(name: &str) -> Option<Self> {
        let repository = cache().model(name.to_owned());
        Some(Self { config: repository.get(CONFIG)?, weights: repository.get(WEIGHTS)? })
    }

    /// The files of a model on the Hugging Face hub, downloaded unless they are in its cache.
    ///
    /// `HF_HOME`, `HF_HUB_CACHE`, `HF_ENDPOINT`, `HF_TOKEN` and `HF_HUB_OFFLINE` have their usual
    /// meanings. `progress` is told how many bytes of the weights have come, and of how many.
    pub fn fetch(name: &str, progress: impl FnMut(u64, u64)) -> Result<Self, Error> {
        let is_word = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if !name.split_once('/').is_some_and(|(owner, model)| is_word(owner) && is_word(model)) {
            return Err(Error::BadName(name.to_owned()));
        }
        if let Some(files) = Self::cached(name) {
            return Ok(files);
        }
        let hub = Hub::connect(name, &cache())?;
        let files = Self::in_folder(&hub.snapshot());
        hub.download(CONFIG, |_, _| {})?;
        // Another architecture is refused before its weights are downloaded.
        Config::read(&files.config)?;
        hub.download(WEIGHTS, progress)?;
        hub.finish()?;
        Ok(files)
    }
}

fn cache() -> Cache {
    env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |folder| Cache::new(folder.into()))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}
