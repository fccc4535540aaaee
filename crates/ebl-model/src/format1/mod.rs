//! Format 1: the postcard image of a kind and of the structs that were released with it.
//!
//! These are frozen copies of those structs, and of the constants that their answers depended on.
//! Each writes itself under the names of format 2, whose readers then check it. Never change them.

mod glyph;
mod scene;
mod svm;

use serde::de::DeserializeOwned;

use self::glyph::Recogniser;
use self::scene::SceneModel;
use crate::{Error, Writer};

pub(crate) trait Frozen: DeserializeOwned {
    fn migrate(&self, writer: &mut Writer);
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
        "svm" => through::<svm::TableModel>(image, &mut writer)?,
        _ => return Err(Error::malformed(format_args!("format 1 has no kind {kind:?}"))),
    }
    Ok(writer)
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
