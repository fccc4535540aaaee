//! Downloads from the Hugging Face hub into its usual cache.
//!
//! The commit is asked for with HEAD, as Python's client does. hf-hub's own client asks with a
//! ranged GET, to which a caching mirror answers without the hub's headers.

use std::env;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use ebl_progress::UNOBSERVED;
use hf_hub::{Cache, Repo};
use ureq::{Agent, AgentBuilder, RedirectAuthHeaders, Response};

use crate::config::Config;
use crate::files::{CONFIG, WEIGHTS};
use crate::{Error, Files};

const TIMEOUT: Duration = Duration::from_secs(300);
const STEP: u64 = 1 << 20;

impl Files {
    /// The files of a model that is in the Hugging Face cache already.
    pub fn cached(name: &str) -> Option<Self> {
        let repository = cache().model(name.to_owned());
        Some(Self { config: repository.get(CONFIG)?, weights: repository.get(WEIGHTS)? })
    }

    /// The files of a model on the Hugging Face hub, downloaded unless they are in its cache.
    ///
    /// `HF_HOME`, `HF_HUB_CACHE`, `HF_ENDPOINT`, `HF_TOKEN` and `HF_HUB_OFFLINE` have their usual
    /// meanings. The observer is told the bytes of the weights.
    pub fn download(
        name: &str,
        observer: impl FnMut(&str, usize, usize) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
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
        hub.download(CONFIG, UNOBSERVED)?;
        // Another architecture is refused before its weights are downloaded.
        Config::read(&files.config)?;
        hub.download(WEIGHTS, observer)?;
        hub.finish()?;
        Ok(files)
    }
}

fn cache() -> Cache {
    env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |folder| Cache::new(folder.into()))
}

/// One model's main branch.
struct Hub {
    name: String,
    cache: Cache,
    agent: Agent,
    commit: String,
}

impl Hub {
    fn connect(name: &str, cache: &Cache) -> Result<Self, Error> {
        let agent = AgentBuilder::new()
            .timeout_read(TIMEOUT)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .build();
        let hub =
            Self { name: name.to_owned(), cache: cache.clone(), agent, commit: String::new() };
        let offline = env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        if ["1", "on", "yes", "true"].contains(&offline.as_str()) {
            return Err(hub.failure("it is not in the cache, and HF_HUB_OFFLINE is set"));
        }
        match hub.request("HEAD", CONFIG)?.header("x-repo-commit") {
            Some(commit)
                if commit.len() >= 40 && commit.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
            {
                Ok(Self { commit: commit.to_owned(), ..hub })
            }
            _ => Err(hub.failure("the server did not name the model's commit")),
        }
    }

    /// The folder that the files go to.
    fn snapshot(&self) -> PathBuf {
        let model = Repo::model(self.name.clone()).folder_name();
        self.cache.path().join(model).join("snapshots").join(&self.commit)
    }

    /// The file appears whole or not at all.
    fn download(
        &self,
        file: &'static str,
        mut observer: impl FnMut(&str, usize, usize) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let response = self.request("GET", file)?;
        let total = response.header("content-length").and_then(|text| text.parse().ok());
        let (folder, mut body) = (self.snapshot(), response.into_reader());
        let mut save = || -> io::Result<Result<(), Error>> {
            fs::create_dir_all(&folder)?;
            let mut part =
                tempfile::Builder::new().make_in(&folder, |path| File::create_new(path))?;
            let mut done = 0;
            while let size @ 1.. = io::copy(&mut body.by_ref().take(STEP), &mut part)? {
                done += size;
                if observer(
                    "downloading the backbone",
                    done as usize,
                    total.unwrap_or(done) as usize,
                )
                .is_break()
                {
                    return Ok(Err(Error::Cancelled));
                }
            }
            part.as_file().sync_all()?;
            part.persist(folder.join(file))?;
            Ok(Ok(()))
        };
        save().map_err(|error| self.failure(format!("{error} (saving to {})", folder.display())))?
    }

    /// Records the commit, after which the cache finds the files.
    fn finish(&self) -> Result<(), Error> {
        self.cache
            .model(self.name.clone())
            .create_ref(&self.commit)
            .map_err(|error| self.failure(error))
    }

    fn request(&self, method: &str, file: &'static str) -> Result<Response, Error> {
        let endpoint = env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        let url = format!("{}/{}/resolve/main/{file}", endpoint.trim_end_matches('/'), self.name);
        let mut request = self.agent.request(method, &url);
        if let Some(token) = env::var("HF_TOKEN").ok().or_else(|| self.cache.token()) {
            request = request.set("authorization", &format!("Bearer {token}"));
        }
        request.call().map_err(|error| match error {
            ureq::Error::Status(status @ (401 | 403 | 404), _) => {
                Error::UnknownName { name: self.name.clone(), file, status }
            }
            other => self.failure(other),
        })
    }

    fn failure(&self, cause: impl Display) -> Error {
        Error::Download { name: self.name.clone(), cause: cause.to_string() }
    }
}
