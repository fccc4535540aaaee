//! The decisions, which are the same in memory and on the disk.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::Deserialize;

use crate::{Correction, Error};

/// One action of a person. A correction takes the place of any that has its page and box.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// The page and the box of each correction that is taken back.
    pub remove: Vec<(String, [u32; 4])>,
    /// The new corrections.
    pub add: Vec<Correction>,
}

pub(super) struct Journal {
    file: PathBuf,
    corrections: Vec<Correction>,
    /// When the file was changed, and its size, as it was last read or written.
    stamp: Option<(SystemTime, u64)>,
    pub version: u64,
}

impl Journal {
    pub(super) fn open(file: PathBuf) -> Result<Self, Error> {
        if !file.exists() {
            Correction::write_all(&file, &[])?;
        }
        let mut journal = Self { file, corrections: Vec::new(), stamp: None, version: 0 };
        journal.current()?;
        Ok(journal)
    }

    fn stamp(&self) -> Option<(SystemTime, u64)> {
        let file = self.file.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    }

    /// Read again if somebody else has changed the file.
    pub(super) fn current(&mut self) -> Result<&[Correction], Error> {
        let stamp = self.stamp();
        if stamp.is_some() && stamp != self.stamp {
            (self.corrections, self.stamp) = (Correction::read_all(&self.file)?, stamp);
            self.version += 1;
        }
        Ok(&self.corrections)
    }

    pub(super) fn apply(&mut self, Edit { remove, add }: Edit) -> Result<(), Error> {
        add.iter()
            .try_for_each(|correction| correction.checked().map(drop))
            .map_err(|cause| Error::misuse(format!("the correction is refused: {cause}")))?;
        let place = |correction: &Correction| correction.page.clone().zip(correction.bounds);
        let gone = HashSet::<_>::from_iter(remove.into_iter().chain(add.iter().filter_map(place)));
        let kept = self
            .current()?
            .iter()
            .filter(|old| place(old).map_or(!add.contains(old), |place| !gone.contains(&place)));
        let all = Vec::from_iter(kept.chain(&add).cloned());
        Correction::write_all(&self.file, &all)?;
        (self.corrections, self.stamp) = (all, self.stamp());
        self.version += 1;
        Ok(())
    }
}
