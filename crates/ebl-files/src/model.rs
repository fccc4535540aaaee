//! Models as files. `ebl-model` has the format.

use std::path::{Path, PathBuf};

use ebl_model::Persist;

use crate::text::read_bytes;
use crate::{Cause, Error, limits, write_atomically};

/// Saves a model atomically.
pub fn save_model<M: Persist>(path: &Path, model: &M) -> Result<(), Error> {
    write_atomically(path, &ebl_model::to_bytes(model).map_err(unsound(path))?)
}

/// Loads a model of a known kind.
pub fn load_model<M: Persist>(path: &Path) -> Result<M, Error> {
    ebl_model::from_bytes(&read_bytes(path, limits::DATA_BYTES)?).map_err(unsound(path))
}

/// A model file whose checksum holds, of a kind that is yet to be looked at.
#[derive(Debug)]
pub struct ModelFile {
    path: PathBuf,
    version: u32,
    kind: String,
    bytes: Vec<u8>,
}

impl ModelFile {
    /// Reads the file and checks its magic number, version, length and checksum.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path, limits::DATA_BYTES)?;
        let (version, kind) = ebl_model::inspect(&bytes).map_err(unsound(path))?;
        Ok(Self { path: path.to_owned(), version, kind, bytes })
    }

    /// The [`Persist::KIND`] of the model inside.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The format version that the file was written in.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The model inside.
    pub fn decode<M: Persist>(&self) -> Result<M, Error> {
        ebl_model::from_bytes(&self.bytes).map_err(unsound(&self.path))
    }
}

fn unsound(path: &Path) -> impl Fn(ebl_model::Error) -> Error {
    |error| Error::new(path, Cause::Model(error))
}
