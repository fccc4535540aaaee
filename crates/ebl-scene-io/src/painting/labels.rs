//! The knowledge file, in which only the line of a new or renamed label is written.

use std::collections::BTreeMap;
use std::path::Path;

use ebl_files::names::{composed, folded};
use ebl_files::text::read_text;
use ebl_files::{limits, write_atomically};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use toml_writer::ToTomlKey;

use crate::palette::{Values, code, hex};
use crate::{Error, KnowledgeFile, Palette};

/// The file of the labels, which also shows that a folder holds such work.
pub const KNOWLEDGE: &str = "knowledge.toml";
const HEADING: &str = "[labels]";

fn line(name: &str, index: u32, colour: [u8; 3]) -> String {
    format!("{} = {{ index = {index}, colour = \"{}\" }}\n", name.to_toml_key(), hex(code(colour)))
}

pub(super) fn text(folder: &Path) -> Result<String, Error> {
    Ok(read_text(&folder.join(KNOWLEDGE), limits::DOCUMENT_BYTES)?)
}

pub(super) fn write(folder: &Path, text: &str) -> Result<(), Error> {
    Ok(write_atomically(&folder.join(KNOWLEDGE), text.as_bytes())?)
}

/// Writes these labels, unless there is a file. The index 0 is for what is not painted.
pub(super) fn begin(folder: &Path, legend: &[(String, [u8; 3])]) -> Result<(), Error> {
    let lines = String::from_iter(
        (1..).zip(legend).map(|(index, (name, colour))| line(name, index, *colour)),
    );
    if folder.join(KNOWLEDGE).exists() {
        Ok(())
    } else {
        write(folder, &format!("{HEADING}\n{lines}"))
    }
}

pub(super) fn read(folder: &Path) -> Result<Option<KnowledgeFile>, Error> {
    (text(folder)?.trim() != HEADING)
        .then(|| KnowledgeFile::read(&folder.join(KNOWLEDGE)))
        .transpose()
}

/// A name as it is written, unless it is blank or one of the others has it.
fn own_name<'a>(name: &str, mut others: impl Iterator<Item = &'a String>) -> Result<String, Error> {
    let name = composed(name.trim());
    if name.is_empty()
        || name.contains(char::is_control)
        || others.any(|other| folded(other) == folded(&name))
    {
        return Err(Error::misuse(format!(
            "a label needs a name of its own, which {name:?} is not"
        )));
    }
    Ok(name)
}

fn only_by_editor(folder: &Path) -> Error {
    Error::invalid(&folder.join(KNOWLEDGE), "the labels cannot be changed in a file of this form")
        .with_hint("change them there with an editor")
}

/// The file's text with another name for a label, which keeps its value in the masks.
pub(super) fn renamed(folder: &Path, old: &str, new: &str) -> Result<String, Error> {
    #[derive(Deserialize)]
    struct Document {
        labels: BTreeMap<Spanned<String>, IgnoredAny>,
        scenes: Option<IgnoredAny>,
    }
    let mut text = text(folder)?;
    let Ok(Document { labels, scenes: None }) = toml::from_str(&text) else {
        return Err(only_by_editor(folder));
    };
    let (own, others): (Vec<_>, Vec<_>) =
        labels.keys().partition(|name| composed(name.get_ref()) == old);
    let place =
        own.first().ok_or_else(|| Error::misuse(format!("there is no label {old:?}")))?.span();
    text.replace_range(
        place,
        &own_name(new, others.into_iter().map(Spanned::get_ref))?.to_toml_key(),
    );
    Ok(text)
}

/// The file's text with one more label.
pub(super) fn with(folder: &Path, name: &str) -> Result<String, Error> {
    let (known, text) = (read(folder)?, text(folder)?);
    let labels = known.as_ref().map_or(&[][..], |known| known.knowledge().labels());
    let name = own_name(name, labels.iter())?;
    let heading = text.split_inclusive('\n').position(|line| line.trim() == HEADING);
    let Some(heading) = heading.filter(|_| {
        labels.len() < limits::SCENE_NAMES
            && !known.as_ref().is_some_and(KnowledgeFile::lists_scenes)
    }) else {
        return Err(only_by_editor(folder));
    };
    let (codes, colours) = known.as_ref().map_or_else(Default::default, |known| {
        (known.palette().codes(), known.palette().colours())
    });
    // It must also show on black and on white, and beside what is doubtful.
    let taken = colours
        .into_iter()
        .chain([[0; 3], [255; 3], super::view::PINK])
        .map(|colour| ("", 0, Some(colour)));
    let colour =
        Palette::coloured([(name.as_str(), 0, None)].into_iter().chain(taken)).colours()[0];
    let new = match known.as_ref().map(|known| &known.palette().0) {
        Some(Values::Colours(_)) => format!("{} = \"{}\"\n", name.to_toml_key(), hex(code(colour))),
        // The masks hold the lowest free index where they are not painted.
        _ => line(
            &name,
            (0..).filter(|index| !codes.contains(index)).nth(1).unwrap_or_default(),
            colour,
        ),
    };
    let mut lines = Vec::from_iter(text.lines().map(|line| format!("{line}\n")));
    lines.insert(heading + 1, new);
    Ok(lines.concat())
}
