use std::env;
use std::path::{Path, PathBuf};

use hf_hub::Cache;
use hf_hub::api::Progress;
use hf_hub::api::sync::{ApiBuilder, ApiError};

use crate::Error;
use crate::config::Config;

const CONFIG: &str = "config.json";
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
        if env::var("HF_HUB_OFFLINE")
            .is_ok_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
        {
            let cause = "it is not in the cache, and HF_HUB_OFFLINE is set".to_owned();
            return Err(Error::Download { name: name.to_owned(), cause });
        }
        let mut builder =
            ApiBuilder::from_env().with_cache_dir(cache().path().clone()).with_progress(false);
        if let Ok(token) = env::var("HF_TOKEN") {
            builder = builder.with_token(Some(token));
        }
        let explain = |file| move |error| explain(name, file, error);
        let repository = builder.build().map_err(explain(CONFIG))?.model(name.to_owned());
        let config = repository.get(CONFIG).map_err(explain(CONFIG))?;
        // Another architecture is refused before its weights are downloaded.
        Config::read(&config)?;
        let progress = Bytes { done: 0, total: 0, report: progress };
        let weights =
            repository.download_with_progress(WEIGHTS, progress).map_err(explain(WEIGHTS))?;
        Ok(Self { config, weights })
    }
}

fn cache() -> Cache {
    env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |folder| Cache::new(folder.into()))
}

fn explain(name: &str, file: &'static str, error: ApiError) -> Error {
    let name = name.to_owned();
    if let ApiError::RequestError(request) = &error
        && let ureq::Error::Status(status @ (401 | 403 | 404), _) = **request
    {
        return Error::UnknownName { name, file, status };
    }
    Error::Download { name, cause: error.to_string() }
}

struct Bytes<F> {
    done: u64,
    total: u64,
    report: F,
}

impl<F: FnMut(u64, u64)> Progress for Bytes<F> {
    fn init(&mut self, size: usize, _: &str) {
        (self.done, self.total) = (0, size as u64);
    }

    fn update(&mut self, size: usize) {
        self.done += size as u64;
        (self.report)(self.done, self.total);
    }

    fn finish(&mut self) {}
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}
