//! The work that the app serves.

use std::fs::{File, TryLockError};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use ebl::glyph::{Recogniser, Trainer};
use ebl::io::glyph::{Images, labelling};
use ebl::io::scene::painting;
use ebl::io::{ModelFile, make_folder};
use ebl::model::Persist;
use ebl::page::Cutter;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;

/// What is labelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Those of pages, or images of one each.
    Glyphs,
    /// Those of any images.
    Pixels,
}

/// What to label, and where the work is kept.
#[derive(Debug, Clone)]
pub struct Settings {
    /// Images, PDFs and folders. No other file is served.
    pub paths: Vec<PathBuf>,
    /// A model to start from.
    pub model: Option<PathBuf>,
    /// The folder for the work.
    pub folder: PathBuf,
    /// If neither this, the model nor the folder says, the first screen asks.
    pub task: Option<Task>,
    /// How pages are cut.
    pub cutter: Cutter,
    /// The seed of all random choices.
    pub seed: u64,
}

enum Work {
    Glyphs(Box<labelling::Workspace>),
    Pixels(Box<painting::Workspace>),
}

pub(crate) struct Session {
    settings: Settings,
    work: OnceLock<Work>,
    /// The folder's lock, which is also held while the task is chosen.
    lock: Mutex<Option<File>>,
    /// The stage of any long work, the steps done, and their total.
    progress: Mutex<Option<(String, usize, usize)>>,
}

fn locked_folder(folder: &Path) -> Result<File, Error> {
    make_folder(folder)?;
    let file = File::options().create(true).append(true).open(folder.join(".lock"))?;
    // Not every network's file system has locks.
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Busy(folder.to_owned())),
        _ => Ok(file),
    }
}

impl Session {
    pub(crate) fn open(settings: Settings) -> Result<Self, Error> {
        settings
            .paths
            .iter()
            .try_for_each(|path| path.metadata().map(drop).map_err(<ebl::io::Error>::io(path)))?;
        let kind = settings.model.as_deref().map(ModelFile::open).transpose()?;
        let of_model = kind
            .map(|file| if file.kind() == Recogniser::KIND { Task::Glyphs } else { Task::Pixels });
        let begun = [(labelling::CORRECTIONS, Task::Glyphs), (painting::KNOWLEDGE, Task::Pixels)]
            .into_iter()
            .find(|own| settings.folder.join(own.0).exists());
        let (task, session) = (
            settings.task.or(of_model).or(begun.map(|own| own.1)),
            Self { settings, work: OnceLock::new(), lock: None.into(), progress: None.into() },
        );
        task.map(|task| session.begin(task)).transpose()?;
        Ok(session)
    }

    /// Does nothing if another tab has chosen already.
    pub(crate) fn begin(&self, task: Task) -> Result<(), Error> {
        let (Settings { paths, model, folder, cutter, seed, .. }, mut lock) =
            (&self.settings, self.lock.lock().unwrap_or_else(PoisonError::into_inner));
        if self.work.get().is_some() {
            return Ok(());
        }
        let (held, model) = (locked_folder(folder)?, model.as_deref());
        let work = match task {
            Task::Glyphs => {
                let images = Images::all_pages(paths)?;
                let model = model.map(ebl::io::load_model).transpose()?;
                Work::Glyphs(
                    labelling::Workspace::open(
                        images,
                        *cutter,
                        model,
                        Trainer::new().seed(*seed),
                        folder,
                    )?
                    .into(),
                )
            }
            Task::Pixels => Work::Pixels(
                painting::Workspace::open(
                    paths,
                    model.map(ebl::io::load_model).transpose()?,
                    folder,
                )?
                .into(),
            ),
        };
        self.work.get_or_init(|| work);
        *lock = Some(held);
        Ok(())
    }

    pub(crate) fn glyphs(&self) -> Result<&labelling::Workspace, Error> {
        if let Some(Work::Glyphs(work)) = self.work.get() {
            Ok(work)
        } else {
            Err(Error::Refused("this app does not label glyphs"))
        }
    }

    pub(crate) fn pixels(&self) -> Result<&painting::Workspace, Error> {
        if let Some(Work::Pixels(work)) = self.work.get() {
            Ok(work)
        } else {
            Err(Error::Refused("this app does not label pixels"))
        }
    }

    /// What a browser needs to start.
    pub(crate) fn about(&self) -> Value {
        let (task, names, warnings) = match self.work.get() {
            Some(Work::Glyphs(work)) => (Some(Task::Glyphs), work.names(), work.warnings()),
            Some(Work::Pixels(work)) => (Some(Task::Pixels), work.names(), work.warnings()),
            None => (
                None,
                self.settings.paths.iter().map(|path| path.display().to_string()).collect(),
                Vec::new(),
            ),
        };
        json!({ "task": task, "names": names, "warnings": warnings, "folder": self.settings.folder.display().to_string() })
    }

    /// What it asks for again and again.
    pub(crate) fn status(&self) -> Value {
        let version = self.work.get().map_or(0, |work| match work {
            Work::Glyphs(work) => work.version(),
            Work::Pixels(work) => work.version(),
        });
        json!({ "version": version, "progress": *self.progress.lock().unwrap_or_else(PoisonError::into_inner) })
    }

    /// Does some work whose progress shows in the status, and ends it once it `is_needless`.
    pub(crate) fn observed<T>(
        &self,
        is_needless: impl Fn() -> bool + Sync,
        work: impl FnOnce(ebl::progress::Observer) -> T,
    ) -> T {
        let show =
            |progress| *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
        let result = work(&|stage, done, total| {
            show(Some((stage.to_owned(), done, total)));
            if is_needless() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        show(None);
        result
    }

    pub(crate) fn export(&self) -> Result<Value, Error> {
        let export = |observer: ebl::progress::Observer| match self.work.get() {
            Some(Work::Glyphs(work)) => Ok(work.export(observer)?),
            _ => Ok::<_, Error>(self.pixels()?.export(observer)?),
        };
        let (folder, warnings) = self.observed(|| false, export)?;
        let files = folder
            .read_dir()?
            .map(|entry| Ok(entry?.file_name().display().to_string()))
            .collect::<Result<std::collections::BTreeSet<_>, Error>>()?;
        Ok(
            json!({ "folder": std::path::absolute(folder)?.display().to_string(), "files": files, "warnings": warnings }),
        )
    }
}
