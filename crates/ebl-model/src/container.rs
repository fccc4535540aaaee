use serde::{Deserializer, Serializer, de, ser};

use crate::reader::Entries;
use crate::{Error, Reader, Writer, format1, header};

/// A model that is saved as named metadata and named arrays.
pub trait Persist: Sized {
    /// The job that it is for, such as `"glyph"`.
    const KIND: &'static str;

    /// Adds all that its answers depend on.
    fn write(&self, writer: &mut Writer);

    /// Reads it back, and checks every shape and range that prediction relies on.
    fn read(reader: &Reader) -> Result<Self, Error>;
}

/// The bytes of a model's file.
pub fn to_bytes<M: Persist>(model: &M) -> Result<Vec<u8>, Error> {
    encode(M::KIND, |writer| model.write(writer))
}

/// The model in the bytes of a file, of any released format.
pub fn from_bytes<M: Persist>(bytes: &[u8]) -> Result<M, Error> {
    decode(bytes, M::KIND, M::read)
}

/// As [`to_bytes`], for whatever `write` adds.
pub fn encode(kind: &str, write: impl FnOnce(&mut Writer)) -> Result<Vec<u8>, Error> {
    let mut writer = Writer::default();
    writer.value("kind", kind);
    write(&mut writer);
    writer.finish().map(header::seal).map_err(Error::Unwritable)
}

/// As [`from_bytes`], for whatever `read` makes of a file of this kind.
pub fn decode<M>(
    bytes: &[u8],
    kind: &'static str,
    read: impl FnOnce(&Reader) -> Result<M, Error>,
) -> Result<M, Error> {
    let check =
        |found: String| if found == kind { Ok(()) } else { Err(Error::OtherKind(found, kind)) };
    match header::open(bytes)? {
        (1, body) => {
            check(format1::kind(body)?)?;
            read_migrated(format1::migrate(body)?, read)
        }
        (_, body) => {
            let entries = Entries::parse(body)?;
            check(entries.reader().value("kind")?)?;
            read(&entries.reader())
        }
    }
}

fn read_migrated<M>(
    writer: Writer,
    read: impl FnOnce(&Reader) -> Result<M, Error>,
) -> Result<M, Error> {
    read(&Entries::parse(&writer.finish().map_err(Error::Malformed)?)?.reader())
}

/// The format version and the kind of a file whose checksum holds.
pub fn inspect(bytes: &[u8]) -> Result<(u32, String), Error> {
    match header::open(bytes)? {
        (1, body) => Ok((1, format1::kind(body)?)),
        (version, body) => Ok((version, Entries::parse(body)?.reader().value("kind")?)),
    }
}

/// A model whose serde form was its image in format 1. What programs stored in that form still
/// deserialises; what they store now is the bytes of a file, in an empty shell of that form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SerdeForm {
    /// `ebl_glyph::Recogniser`.
    Recogniser,
    /// `ebl_scene::Model`.
    Labeller,
    /// `ebl_io::scene::SceneModel`.
    SceneModel,
}

impl SerdeForm {
    /// The model's `Serialize`.
    pub fn serialize<S: Serializer>(
        self,
        model: &impl Persist,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let bytes = to_bytes(model).map_err(ser::Error::custom)?;
        match self {
            Self::Recogniser => format1::wrap::<format1::Recogniser, S>(bytes, serializer),
            Self::Labeller => format1::wrap::<format1::Labeller, S>(bytes, serializer),
            Self::SceneModel => format1::wrap::<format1::SceneModel, S>(bytes, serializer),
        }
    }

    /// The model's `Deserialize`.
    pub fn deserialize<'de, M: Persist, D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<M, D::Error> {
        let content = match self {
            Self::Recogniser => format1::unwrap::<format1::Recogniser, D>(deserializer),
            Self::Labeller => format1::unwrap::<format1::Labeller, D>(deserializer),
            Self::SceneModel => format1::unwrap::<format1::SceneModel, D>(deserializer),
        };
        match content? {
            format1::Content::File(bytes) => from_bytes(&bytes),
            format1::Content::Migrated(writer) => read_migrated(writer, M::read),
        }
        .map_err(de::Error::custom)
    }
}
