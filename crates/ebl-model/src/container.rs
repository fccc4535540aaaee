use crate::reader::Entries;
use crate::{Error, Reader, Writer, format1, header};

/// The kind of a file of samples.
pub const SAMPLES: &str = "samples";

/// A model that is saved as named metadata and named arrays.
pub trait Persist: Sized {
    /// The job that it is for, such as `"glyph"`.
    const KIND: &'static str;

    /// Adds all that its answers depend on.
    fn write(&self, writer: &mut Writer);

    /// Reads it back, and checks every shape and range that prediction relies on.
    fn read(reader: &Reader) -> Result<Self, Error>;

    /// Adds the user's own samples that it shows as examples. They are kept apart, so that the model can be given away.
    fn write_samples(&self, _: &mut Writer) {}

    /// Reads those back.
    fn read_samples(&mut self, _: &Reader) -> Result<(), Error> {
        Ok(())
    }
}

/// The bytes of the file of a model's [samples](Persist::write_samples), if it has any. `saved` are the model's own.
pub fn samples_to_bytes<M: Persist>(model: &M, saved: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    let mut writer = Writer::default();
    model.write_samples(&mut writer);
    if writer.is_empty() {
        return Ok(None);
    }
    writer.value("kind", SAMPLES);
    writer.value("model", &crc32fast::hash(saved));
    writer.finish().map(header::seal).map(Some).map_err(Error::Unwritable)
}

/// Gives a model the samples in these bytes, if they were saved with it.
pub fn add_samples<M: Persist>(model: &mut M, saved: &[u8], bytes: &[u8]) -> Result<(), Error> {
    let entries = Entries::parse(header::open(bytes)?.1)?;
    let reader = entries.reader();
    reader.check("model", reader.value::<u32>("model")? == crc32fast::hash(saved))?;
    model.read_samples(&reader)
}

/// The bytes of a model's file.
pub fn to_bytes<M: Persist>(model: &M) -> Result<Vec<u8>, Error> {
    let mut writer = Writer::default();
    writer.value("kind", M::KIND);
    model.write(&mut writer);
    writer.finish().map(header::seal).map_err(Error::Unwritable)
}

/// The model in the bytes of a file, of any released format.
pub fn from_bytes<M: Persist>(bytes: &[u8]) -> Result<M, Error> {
    let check = |found: String| {
        if found == M::KIND { Ok(()) } else { Err(Error::OtherKind(found, M::KIND)) }
    };
    match header::open(bytes)? {
        (1, body) => {
            check(format1::kind(body)?)?;
            let migrated = format1::migrate(body)?.finish().map_err(Error::Malformed)?;
            M::read(&Entries::parse(&migrated)?.reader())
        }
        (_, body) => {
            let entries = Entries::parse(body)?;
            check(entries.reader().value("kind")?)?;
            M::read(&entries.reader())
        }
    }
}

/// The format version and the kind of a file whose checksum holds.
pub fn inspect(bytes: &[u8]) -> Result<(u32, String), Error> {
    match header::open(bytes)? {
        (1, body) => Ok((1, format1::kind(body)?)),
        (version, body) => Ok((version, Entries::parse(body)?.reader().value("kind")?)),
    }
}
