//! Format 1: the postcard image of a kind and of the structs that were released with it.
//!
//! These are frozen copies of those structs, and of the constants that their answers depended on.
//! Each writes itself under the names of format 2, whose readers then check it. Never change them.

mod glyph;
mod scene;
mod svm;

use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize, Serializer};

pub(crate) use self::glyph::Recogniser;
pub(crate) use self::scene::{Labeller, SceneModel};
use crate::{Error, Writer};

pub(crate) trait Frozen: DeserializeOwned {
    fn migrate(&self, writer: &mut Writer);
}

/// A frozen struct with a variant that format 1 never wrote, which holds a later file.
pub(crate) trait Shell: Frozen + Serialize {
    fn around(file: Vec<u8>) -> Self;
    fn file(&mut self) -> Option<&mut Vec<u8>>;
}

pub(crate) enum Content {
    File(Vec<u8>),
    Migrated(Writer),
}

fn split(body: &[u8]) -> Result<(String, &[u8]), Error> {
    postcard::take_from_bytes(body).map_err(|_| Error::Altered)
}

pub(crate) fn kind(body: &[u8]) -> Result<String, Error> {
    Ok(split(body)?.0)
}

pub(crate) fn migrate(body: &[u8]) -> Result<Writer, Error> {
    fn through<F: Frozen>(image: &[u8], writer: &mut Writer) -> Result<(), Error> {
        postcard::from_bytes::<F>(image)
            .map(|frozen| frozen.migrate(writer))
            .map_err(Error::malformed)
    }
    let ((kind, image), mut writer) = (split(body)?, Writer::default());
    match kind.as_str() {
        "glyph" => through::<Recogniser>(image, &mut writer)?,
        "scene" => through::<SceneModel>(image, &mut writer)?,
        "svm" => through::<svm::Classifier>(image, &mut writer)?,
        _ => writer.array("postcard", &[image.len()], image),
    }
    Ok(writer)
}

pub(crate) fn wrap<F: Shell, S: Serializer>(
    file: Vec<u8>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    F::around(file).serialize(serializer)
}

pub(crate) fn unwrap<'de, F: Shell, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Content, D::Error> {
    let (mut frozen, mut writer) = (F::deserialize(deserializer)?, Writer::default());
    if let Some(file) = frozen.file() {
        return Ok(Content::File(std::mem::take(file)));
    }
    frozen.migrate(&mut writer);
    Ok(Content::Migrated(writer))
}

/// Adds rows that must be of one length, as a matrix.
fn matrix<'a>(writer: &mut Writer, name: &str, rows: impl Iterator<Item = &'a Vec<f32>>) {
    let rows: Vec<&[f32]> = rows.map(Vec::as_slice).collect();
    let width = rows.first().map_or(0, |row| row.len());
    if rows.iter().any(|row| row.len() != width) {
        writer.fail(format_args!("{name}: its rows differ in length"));
    }
    writer.array(name, &[rows.len(), width], &rows.concat());
}
