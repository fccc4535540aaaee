//! Models as files. `ebl-model` has the format.

use std::path::{Path, PathBuf};

use ebl_model::{Persist, SAMPLES};

use crate::text::read_bytes;
use crate::{Cause, Error, Output, limits};

/// Saves a model whole or not at all, and any [samples](Persist::write_samples) beside it as `<path>.samples`.
/// It replaces no file of another kind.
pub fn save_model<M: Persist>(path: &Path, model: &M) -> Result<(), Error> {
    let (bytes, beside) = (ebl_model::to_bytes(model).map_err(unsound(path))?, samples_of(path));
    let samples = ebl_model::samples_to_bytes(model, &bytes).map_err(unsound(path))?;
    samples.as_ref().map(|_| Output::MODEL.check(&beside, None::<&Path>)).transpose()?;
    Output::MODEL.write(path, &bytes)?;
    match samples {
        Some(samples) => Output::MODEL.write(&beside, &samples),
        None if ModelFile::open(&beside).is_ok_and(|old| old.kind == SAMPLES) => {
            std::fs::remove_file(&beside).map_err(Error::io(&beside))
        }
        None => Ok(()),
    }
}

fn samples_of(model: &Path) -> PathBuf {
    model.with_added_extension("samples")
}

/// Loads a model of a known kind, and the samples that were saved beside it if they are still there.
pub fn load_model<M: Persist>(path: &Path) -> Result<M, Error> {
    decoded(path, &read_bytes(path, limits::DATA_BYTES)?)
}

fn decoded<M: Persist>(path: &Path, bytes: &[u8]) -> Result<M, Error> {
    let mut model = ebl_model::from_bytes(bytes).map_err(unsound(path))?;
    if let Ok(samples) = read_bytes(&samples_of(path), limits::DATA_BYTES) {
        // No answer depends on them, so another model's are passed over.
        let _ = ebl_model::add_samples(&mut model, bytes, &samples);
    }
    Ok(model)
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
        decoded(&self.path, &self.bytes)
    }
}

fn unsound(path: &Path) -> impl Fn(ebl_model::Error) -> Error {
    |error| Error::new(path, Cause::Model(error))
}
