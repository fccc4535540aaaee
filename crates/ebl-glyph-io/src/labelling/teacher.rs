//! The model that has learnt the decisions so far.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ebl_files::{Cause, csv_of, load_model, save_model, write_atomically};
use ebl_glyph::{Recogniser, Trainer};
use ebl_progress::Observer;

use super::CORRECTIONS;
use super::reader::Sources;
use crate::corrections::{is_group, updated};
use crate::{Correction, Corrections, Error};

pub(super) const GROUPS: &str = "groups.ebl";
const RENAMES: &str = "renames.csv";
/// So many earlier models are kept, so that an undo learns little again.
const KEPT: usize = 6;

type Renames = Vec<(String, Option<String>)>;

struct Taught {
    renames: Renames,
    corrections: Vec<Correction>,
    model: Arc<Recogniser>,
}

pub(super) struct Teacher {
    /// The user's model, or the groups once they are known.
    start: Option<Arc<Recogniser>>,
    trainer: Trainer,
    folder: PathBuf,
    earlier: Vec<Taught>,
}

/// Each group that has a named glyph gets the name that most of those have.
fn renames(corrections: &[Correction]) -> Renames {
    let mut votes = BTreeMap::<_, BTreeMap<_, usize>>::new();
    for correction in corrections.iter().filter(|correction| !correction.drawn) {
        if let Some((group, class)) =
            correction.was.as_ref().filter(|was| is_group(was)).zip(correction.class())
        {
            *votes.entry(group).or_default().entry(class).or_default() += 1;
        }
    }
    votes
        .into_iter()
        .map(|(group, votes)| {
            (group.clone(), votes.into_iter().max_by_key(|vote| vote.1).map(|vote| vote.0))
        })
        .collect()
}

pub(super) fn save_renames(folder: &Path, corrections: &[Correction]) -> Result<(), Error> {
    // A name that a spreadsheet would run, or that means no glyph, is spelt as code points.
    let spelt =
        |name: String| ebl_files::names::folder_name(&name, ebl_files::inert(&name) != name);
    let rows = renames(corrections)
        .into_iter()
        .map(|(group, name)| [group, spelt(name.unwrap_or_default())]);
    let rows = Vec::from_iter([["group", "name"].map(String::from)].into_iter().chain(rows));
    if folder.join(GROUPS).exists() {
        write_atomically(&folder.join(RENAMES), csv_of(&rows).as_bytes())?;
    }
    Ok(())
}

impl Teacher {
    pub(super) fn new(model: Option<Recogniser>, trainer: Trainer, folder: &Path) -> Self {
        Self { start: model.map(Arc::new), trainer, folder: folder.to_owned(), earlier: Vec::new() }
    }

    fn start(&mut self, sources: &Sources, observer: Observer) -> Result<Arc<Recogniser>, Error> {
        let file = self.folder.join(GROUPS);
        if self.start.is_none() && !file.exists() {
            let groups = sources.discovered(&self.trainer, observer)?;
            let marked = Vec::from_iter(
                groups.classes().iter().map(|number| (number.clone(), Some(format!("#{number}")))),
            );
            save_model(&file, &groups.renamed(&marked).map_err(Error::of)?)?;
        }
        let start = self.start.take().map_or_else(|| load_model(&file).map(Arc::new), Ok)?;
        Ok(self.start.insert(start).clone())
    }

    /// It goes on from an earlier model where it can. One that cannot learn is given as it is, with the reason.
    pub(super) fn taught(
        &mut self,
        sources: &Sources,
        corrections: &[Correction],
        observer: Observer,
    ) -> Result<(Arc<Recogniser>, Option<Error>), Error> {
        let (start, renames) = (self.start(sources, observer)?, renames(corrections));
        let usable = self.earlier.iter().filter(|earlier| {
            earlier.renames == renames && corrections.starts_with(&earlier.corrections)
        });
        let model = match usable.max_by_key(|earlier| earlier.corrections.len()) {
            Some(same) if same.corrections.len() == corrections.len() => {
                return Ok((same.model.clone(), None));
            }
            Some(earlier) => {
                self.updated(&earlier.model, &corrections[earlier.corrections.len()..], observer)
            }
            None => self.afresh(&start, corrections, observer),
        };
        match model.map(Arc::new) {
            Ok(model) => {
                self.earlier.push(Taught {
                    renames,
                    corrections: corrections.to_vec(),
                    model: model.clone(),
                });
                self.earlier.drain(..self.earlier.len().saturating_sub(KEPT));
                Ok((model, None))
            }
            Err(error) if matches!(error.cause(), Cause::Task(_)) => Ok((start, Some(error))),
            Err(error) => Err(error),
        }
    }

    /// The very model that an update of the first one by the files gives.
    pub(super) fn exact(
        &mut self,
        sources: &Sources,
        corrections: &[Correction],
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        let start = self.start(sources, observer)?;
        self.afresh(&start, corrections, observer)
    }

    fn afresh(
        &self,
        start: &Recogniser,
        corrections: &[Correction],
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        let mut renames = renames(corrections);
        renames.retain(|(group, _)| start.class(group).is_some());
        match (renames.is_empty(), corrections.is_empty()) {
            (true, true) => Ok(start.clone()),
            (true, false) => self.updated(start, corrections, observer),
            (false, _) => {
                self.updated(&start.renamed(&renames).map_err(Error::of)?, corrections, observer)
            }
        }
    }

    fn updated(
        &self,
        model: &Recogniser,
        corrections: &[Correction],
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        updated(
            &self.trainer,
            model,
            &[],
            &[Corrections::of(&self.folder.join(CORRECTIONS), corrections)?],
            observer,
        )
    }
}
