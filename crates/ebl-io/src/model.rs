//! The container of every saved model:
//! `"EBLMODEL"`, version (u32), length of the body (u64), CRC-32 of the body (u32), body.
//! Numbers are little-endian. The body is the kind and then the model, both in postcard.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::read_bytes;
use crate::{Cause, Error, limits, write_atomically};

const MAGIC: &[u8] = b"EBLMODEL";
const VERSION: u32 = 1;

/// Something that is saved as a model file.
pub trait Model: Serialize + DeserializeOwned {
    /// The subcommand that makes and uses it, such as `"glyph"`.
    const KIND: &'static str;
}

/// Saves a model atomically.
pub fn save_model<M: Model>(path: &Path, model: &M) -> Result<(), Error> {
    let body =
        postcard::to_stdvec(&(M::KIND, model)).map_err(|error| Error::invalid(path, error))?;
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    let parts =
        [MAGIC, &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &body];
    write_atomically(path, &parts.concat())
}

/// Loads a model of a known kind.
pub fn load_model<M: Model>(path: &Path) -> Result<M, Error> {
    ModelFile::open(path)?.decode()
}

/// A model file whose checksum holds, of a kind that is yet to be looked at.
#[derive(Debug)]
pub struct ModelFile {
    path: PathBuf,
    version: u32,
    kind: String,
    bytes: Vec<u8>,
    model_start: usize,
}

impl ModelFile {
    /// Reads the file and checks its magic number, version, length and checksum.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path, limits::DATA_BYTES)?;
        let (version, body) = checked_body(&bytes).map_err(|cause| Error::new(path, cause))?;
        let (kind, model) =
            postcard::take_from_bytes(body).map_err(|_| Error::new(path, Cause::AlteredModel))?;
        let model_start = bytes.len() - model.len();
        Ok(Self { path: path.to_owned(), version, kind, bytes, model_start })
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
        if self.kind != M::KIND {
            return Err(Error::new(
                &self.path,
                Cause::WrongModel { found: self.kind.clone(), expected: M::KIND },
            ));
        }
        postcard::from_bytes(&self.bytes[self.model_start..])
            .map_err(|error| Error::invalid(&self.path, format!("the model is malformed: {error}")))
    }
}

fn checked_body(bytes: &[u8]) -> Result<(u32, &[u8]), Cause> {
    let cut_short = if MAGIC.starts_with(bytes) { Cause::TruncatedModel } else { Cause::NotAModel };
    let rest = bytes.strip_prefix(MAGIC).ok_or(cut_short)?;
    let (version, rest) = rest.split_first_chunk().ok_or(Cause::TruncatedModel)?;
    let version = match u32::from_le_bytes(*version) {
        0 => return Err(Cause::AlteredModel),
        known @ ..=VERSION => known,
        newer => return Err(Cause::NewerModel(newer)),
    };
    let (length, rest) = rest.split_first_chunk().ok_or(Cause::TruncatedModel)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(Cause::TruncatedModel)?;
    let length = u64::from_le_bytes(*length);
    match crc32fast::hash(body) == u32::from_le_bytes(*checksum) {
        true if body.len() as u64 == length => Ok((version, body)),
        false if (body.len() as u64) < length => Err(Cause::TruncatedModel),
        _ => Err(Cause::AlteredModel),
    }
}
