//! Models as files. `ebl-model` has the format.

use std::path::{Path, PathBuf};

use ebl_model::{Reader, Writer};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::read_bytes;
use crate::{Error, limits, write_atomically};

/// Something that is saved as a model file. Unless it names its own entries, its serde form is
/// saved as one array.
pub trait Model: Serialize + DeserializeOwned {
    /// The subcommand that makes and uses it, such as `"glyph"`.
    const KIND: &'static str;

    /// Adds all that the model's answers depend on.
    fn write_entries(&self, writer: &mut Writer) {
        match postcard::to_stdvec(self) {
            Ok(bytes) => writer.array("postcard", &[bytes.len()], &bytes),
            Err(error) => writer.fail(error),
        }
    }

    /// Reads that back.
    fn read_entries(reader: &Reader) -> Result<Self, ebl_model::Error> {
        let bytes = reader.array("postcard", &reader.shape::<1>("postcard")?)?;
        postcard::from_bytes(&bytes).map_err(|error| reader.fault("postcard", error))
    }
}

/// Makes a [`Model`] of a type that is [`ebl_model::Persist`].
macro_rules! persisted {
    ($type:ty) => {
        impl crate::Model for $type {
            const KIND: &'static str = <Self as ebl_model::Persist>::KIND;

            fn write_entries(&self, writer: &mut ebl_model::Writer) {
                ebl_model::Persist::write(self, writer);
            }

            fn read_entries(reader: &ebl_model::Reader) -> Result<Self, ebl_model::Error> {
                ebl_model::Persist::read(reader)
            }
        }
    };
}
pub(crate) use persisted;

/// Saves a model atomically.
pub fn save_model<M: Model>(path: &Path, model: &M) -> Result<(), Error> {
    write_atomically(path, &encoded(path, model)?)
}

pub(crate) fn encoded<M: Model>(path: &Path, model: &M) -> Result<Vec<u8>, Error> {
    ebl_model::encode(M::KIND, |writer| model.write_entries(writer))
        .map_err(|error| Error::of_model(path, error))
}

/// Loads a model of a known kind.
pub fn load_model<M: Model>(path: &Path) -> Result<M, Error> {
    decode(path, &read_bytes(path, limits::DATA_BYTES)?)
}

fn decode<M: Model>(path: &Path, bytes: &[u8]) -> Result<M, Error> {
    ebl_model::decode(bytes, M::KIND, M::read_entries).map_err(|error| Error::of_model(path, error))
}

/// A model file whose checksum holds, of a kind that is yet to be looked at.
#[derive(Debug)]
pub struct ModelFile {
    pub(crate) path: PathBuf,
    version: u32,
    kind: String,
    bytes: Vec<u8>,
}

impl ModelFile {
    /// Reads the file and checks its magic number, version, length and checksum.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path, limits::DATA_BYTES)?;
        let (version, kind) =
            ebl_model::inspect(&bytes).map_err(|error| Error::of_model(path, error))?;
        Ok(Self { path: path.to_owned(), version, kind, bytes })
    }

    /// The [`Model::KIND`] of the model inside.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The format version that the file was written in.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The model inside.
    pub fn decode<M: Model>(&self) -> Result<M, Error> {
        decode(&self.path, &self.bytes)
    }
}
