//! A model's folder in the Hugging Face cache, which other programs share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ebl_progress::{Observer, UNOBSERVED};

use crate::config::Config;
use crate::files::{CONFIG, PREPROCESSOR, WEIGHTS};
use crate::hub::Hub;
use crate::tensors::Tensors;
use crate::{Error, Files, environment};

/// One commit of a model.
struct Snapshot<'a> {
    hub: Hub<'a>,
    repository: PathBuf,
    commit: String,
}

impl Files {
    /// The files of a model that is in the Hugging Face cache already.
    pub fn cached(name: &str) -> Option<Self> {
        Snapshot::cached(name).map(|snapshot| snapshot.files())
    }

    /// The files of every commit of a model that is in that cache.
    pub fn cached_commits(name: &str) -> Vec<Self> {
        let commits = environment::caches()
            .map(|cache| fs::read_dir(repository(&cache, name).join("snapshots")));
        commits
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
            .map(|commit| Self::in_folder(&commit.path()))
            .collect()
    }

    /// The files of a model on the Hugging Face hub, downloaded unless they are in its cache.
    ///
    /// The variables of `huggingface_hub`, such as `HF_HOME` and `HF_TOKEN`, and those for proxies
    /// have their usual meanings. The observer is told the bytes of the weights.
    pub fn download(name: &str, observer: Observer) -> Result<Self, Error> {
        let is_word = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if !name.split_once('/').is_some_and(|(owner, model)| is_word(owner) && is_word(model)) {
            return Err(Error::BadName(name.to_owned()));
        }
        if let Some(snapshot) = Snapshot::cached(name) {
            // Whoever filled the cache may have left this file out. Without a network, what is there must do.
            let _ = snapshot.add_preprocessor();
            return Ok(snapshot.files());
        }
        let (hub, [cache, _]) = (Hub(name), environment::caches());
        let snapshot =
            Snapshot { commit: hub.commit()?, repository: repository(&cache, name), hub };
        snapshot.add(CONFIG, UNOBSERVED)?;
        // Another architecture is refused before its weights are downloaded.
        Config::read(&snapshot.files().config)?;
        snapshot.add_preprocessor()?;
        snapshot.add(WEIGHTS, observer)?;
        snapshot
            .save(&snapshot.repository.join("refs").join("main"), snapshot.commit.as_bytes())?;
        Ok(snapshot.files())
    }
}

fn repository(cache: &Path, name: &str) -> PathBuf {
    cache.join(format!("models--{}", name.replace('/', "--")))
}

impl<'a> Snapshot<'a> {
    fn cached(name: &'a str) -> Option<Self> {
        environment::caches().iter().find_map(|cache| {
            let repository = repository(cache, name);
            let commit =
                fs::read_to_string(repository.join("refs").join("main")).ok()?.trim().to_owned();
            let snapshot = Self { hub: Hub(name), repository, commit };
            [CONFIG, WEIGHTS]
                .iter()
                .all(|file| snapshot.folder().join(file).is_file())
                .then_some(snapshot)
        })
    }

    fn folder(&self) -> PathBuf {
        self.repository.join("snapshots").join(&self.commit)
    }

    fn files(&self) -> Files {
        Files::in_folder(&self.folder())
    }

    /// A model need not have this file, and the cache has a place for noting that.
    fn add_preprocessor(&self) -> Result<(), Error> {
        let absent = self.repository.join(".no_exist").join(&self.commit).join(PREPROCESSOR);
        if absent.exists() || self.folder().join(PREPROCESSOR).exists() {
            return Ok(());
        }
        match self.add(PREPROCESSOR, UNOBSERVED) {
            Err(Error::UnknownName { status: 404, .. }) => self.save(&absent, &[]),
            result => result,
        }
    }

    /// A server need not say how long a file is, but each of these shows whether it is whole.
    fn add(&self, file: &'static str, observer: Observer) -> Result<(), Error> {
        let bytes = self.hub.get(&self.commit, file, observer)?;
        let is_whole = match file {
            WEIGHTS => Tensors::parse(&bytes).is_ok(),
            _ => serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok(),
        };
        if !is_whole {
            return Err(self
                .hub
                .failure(format!("what came for {file} is cut short, or is something else")));
        }
        self.save(&self.folder().join(file), &bytes)
    }

    /// The file appears whole or not at all.
    fn save(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let folder = path.parent().unwrap_or(path);
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut part = tempfile::Builder::new()
                .prefix("ebl-")
                .suffix(".incomplete")
                .make_in(folder, |path| File::create_new(path))?;
            part.write_all(bytes)?;
            part.as_file().sync_all()?;
            Ok(part.persist(path).map(drop)?)
        };
        write()
            .map_err(|error| self.hub.failure(format!("{error} (saving to {})", folder.display())))
    }
}
