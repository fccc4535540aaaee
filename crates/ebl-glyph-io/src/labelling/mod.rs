//! Labelling glyphs while the model learns. All that is decided lies in a folder, in files that the other workflows read.
//!
//! | file | |
//! |---|---|
//! | `corrections.json` | every decision |
//! | `groups.ebl`, `renames.csv` | without a model to start from: the discovered groups, and the names that they were given |
//! | `layout.json` | how the pages are read |

mod corrected;
mod export;
mod journal;
mod reader;
mod teacher;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ebl_files::limits;
use ebl_files::text::read_text;
use ebl_glyph::{Recogniser, Trainer};
use ebl_page::Cutter;
use ebl_progress::{Observer, UNOBSERVED};
use ebl_report::Page;
use ebl_report::glyph::{Example, Sheet, examples};
use serde::{Deserialize, Serialize};

pub use self::journal::Edit;
use self::journal::Journal;
use self::reader::{Reader, Sources};
use self::teacher::Teacher;
use crate::corrections::decoded;
use crate::{Correction, Error, Images};

/// The file of the decisions, which also shows that a folder holds such work.
pub const CORRECTIONS: &str = "corrections.json";
const LAYOUT: &str = "layout.json";

/// How the pages are read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// As lines of writing.
    #[default]
    Lines,
    /// As a table of numbers or words.
    Table,
    /// As a grid with one glyph in a cell.
    Grid,
}

/// A sheet, as the model reads it now.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// Its photo has no address.
    pub sheet: Sheet,
    /// The model's classes.
    pub classes: Vec<Example>,
    /// Why the model could not learn the corrections, what was left out, and which images could not be read.
    pub warnings: Vec<String>,
}

/// Some pages or images of glyphs, the decisions about them, and the model that learns from those. Threads may share it, and a
/// decision never waits for a reading.
pub struct Workspace {
    folder: PathBuf,
    sources: Sources,
    journal: Mutex<Journal>,
    layout: Mutex<Layout>,
    /// Both slow parts, which take turns.
    learner: Mutex<(Teacher, Reader)>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workspace {
    /// Goes on with any work in `folder`. Without a model, the glyphs are first sorted into groups.
    pub fn open(
        images: Images,
        cutter: Cutter,
        model: Option<Recogniser>,
        trainer: Trainer,
        folder: &Path,
    ) -> Result<Self, Error> {
        let (sources, file) = (Sources::of(images.outside(folder), cutter)?, folder.join(LAYOUT));
        let saved = || {
            serde_json::from_str(&read_text(&file, limits::DOCUMENT_BYTES)?)
                .map_err(|error| Error::invalid(&file, error))
        };
        let layout = if file.exists() { saved()? } else { Layout::default() };
        let mut journal = Journal::open(folder.join(CORRECTIONS))?;
        if model.is_none()
            && !journal.current()?.is_empty()
            && !folder.join(teacher::GROUPS).exists()
        {
            return Err(Error::invalid(folder, "the work in this folder began with a model")
                .with_hint("give that model again")
                .with_settings(&["model"]));
        }
        Ok(Self {
            journal: journal.into(),
            layout: layout.into(),
            learner: (Teacher::new(model, trainer, folder), Reader::default()).into(),
            folder: folder.to_owned(),
            sources,
        })
    }

    /// The name of each sheet: a page, or many images of one glyph each.
    pub fn names(&self) -> Vec<String> {
        (0..self.sources.sheets()).map(|sheet| self.sources.name(sheet)).collect()
    }

    /// Which files are passed over.
    pub fn warnings(&self) -> Vec<String> {
        self.sources.images.warnings().iter().map(ToString::to_string).collect()
    }

    /// A number that grows with each change.
    pub fn version(&self) -> u64 {
        locked(&self.journal).version
    }

    /// All the decisions, the latest last.
    pub fn corrections(&self) -> Result<Vec<Correction>, Error> {
        Ok(locked(&self.journal).current()?.to_vec())
    }

    /// Makes a change, which is on the disk when this returns. Gives the new version.
    pub fn decide(&self, edit: Edit) -> Result<u64, Error> {
        let mut journal = locked(&self.journal);
        journal.apply(edit)?;
        teacher::save_renames(&self.folder, journal.current()?)?;
        Ok(journal.version)
    }

    /// How the pages are read now.
    pub fn layout(&self) -> Layout {
        *locked(&self.layout)
    }

    /// Changes that.
    pub fn set_layout(&self, layout: Layout) -> Result<(), Error> {
        let mut own = locked(&self.layout);
        ebl_files::write_atomically(
            &self.folder.join(LAYOUT),
            serde_json::json!(layout).to_string().as_bytes(),
        )?;
        *own = layout;
        locked(&self.journal).version += 1;
        Ok(())
    }

    /// Teaches the model what has been decided, and reads a sheet with it. The reading keeps to the boxes of the decisions.
    pub fn read(&self, sheet: usize, observer: Observer) -> Result<Reading, Error> {
        let (teacher, reader) = &mut *locked(&self.learner);
        let corrections = self.corrections()?;
        let (model, refusal) = teacher.taught(&self.sources, &corrections, observer)?;
        let (sheet, warnings) =
            reader.read(&self.sources, sheet, self.layout(), &model, &corrections, observer)?;
        let warnings = refusal.iter().map(Error::to_string).chain(warnings).collect();
        Ok(Reading { sheet, classes: examples(&model).map_err(Error::of)?, warnings })
    }

    /// A sheet's photo, as JPEG.
    pub fn photo(&self, sheet: usize) -> Result<Vec<u8>, Error> {
        Sheet::picture(&self.sources.photo(sheet)?).map_err(Error::of)
    }

    /// Why the model reads the glyph in a data URL as it does.
    pub fn explain(&self, image: &str) -> Result<Page, Error> {
        let (mut images, corrections) = (Images::default(), self.corrections()?);
        images.push("this glyph", decoded(image).map_err(Error::misuse)?);
        let (model, _) = locked(&self.learner).0.taught(&self.sources, &corrections, UNOBSERVED)?;
        crate::explain(&model, &images, UNOBSERVED)
    }
}
