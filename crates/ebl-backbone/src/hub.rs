//! Downloads from the Hugging Face hub into its usual cache.
//!
//! The commit is asked for with HEAD, as Python's client does. hf-hub's own client asks with a
//! ranged GET, to which a caching mirror answers without the hub's headers.

use std::env;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use hf_hub::{Cache, Repo};
use ureq::{Agent, AgentBuilder, RedirectAuthHeaders, Response};

use crate::Error;
use crate::files::CONFIG;

const PATIENCE: Duration = Duration::from_secs(300);
const STEP: u64 = 1 << 20;

/// One model's main branch.
pub(crate) struct Hub {
    name: String,
    cache: Cache,
    agent: Agent,
    commit: String,
}

impl Hub {
    pub(crate) fn connect(name: &str, cache: &Cache) -> Result<Self, Error> {
        let agent = AgentBuilder::new()
            .timeout_read(PATIENCE)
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
    pub(crate) fn snapshot(&self) -> PathBuf {
        let model = Repo::model(self.name.clone()).folder_name();
        self.cache.path().join(model).join("snapshots").join(&self.commit)
    }

    /// The file appears whole or not at all.
    pub(crate) fn download(
        &self,
        file: &'static str,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<(), Error> {
        let response = self.request("GET", file)?;
        let total = response.header("content-length").and_then(|text| text.parse().ok());
        let (folder, mut body) = (self.snapshot(), response.into_reader());
        let mut save = || -> io::Result<()> {
            fs::create_dir_all(&folder)?;
            let mut part =
                tempfile::Builder::new().make_in(&folder, |path| File::create_new(path))?;
            let mut done = 0;
            while let size @ 1.. = io::copy(&mut body.by_ref().take(STEP), &mut part)? {
                done += size;
                progress(done, total.unwrap_or(done));
            }
            part.as_file().sync_all()?;
            part.persist(folder.join(file))?;
            Ok(())
        };
        save().map_err(|error| self.failure(format!("{error} (saving to {})", folder.display())))
    }

    /// Records the commit, after which the cache finds the files.
    pub(crate) fn finish(&self) -> Result<(), Error> {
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
