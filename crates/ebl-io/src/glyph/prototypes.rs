//! Finding and reading each class's prototypes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ebl_glyph::{Point, Prototype, trace};
use rayon::prelude::*;
use serde::Deserialize;

use super::{font, svg};
use crate::folders::{ending, entries, is_image};
use crate::names::composed;
use crate::text::read_text;
use crate::{Error, limits, read_image};

/// Reads the prototypes of `classes`, or of every class, from a font or from a folder that holds
/// `<class>.svg`, `<class>.json` (hanzi-writer), `<code point>.svg` (KanjiVG), an image such as
/// `<class>.png`, or several of these in `<class>/`.
///
/// A class that a folder lacks is left out of the result; one that a font lacks is an error.
pub fn read_prototypes(
    path: &Path,
    classes: Option<&[String]>,
) -> Result<BTreeMap<String, Vec<Prototype>>, Error> {
    if path.is_file() {
        let hint = "give a folder of drawings; or, with a font, name the characters (--classes)"
            .to_owned();
        let classes =
            classes.ok_or_else(|| Error::invalid(path, "this is not a folder").with_hint(hint))?;
        let prototypes = font::read(path, classes)?.into_iter().map(|prototype| vec![prototype]);
        return Ok(classes.iter().cloned().zip(prototypes).collect());
    }
    let is_wanted = |name: &String| classes.is_none_or(|classes| classes.contains(name));
    let mut files: Vec<(String, PathBuf)> = Vec::new();
    for entry in entries(path)? {
        if entry.is_dir() {
            let name = composed(entry.file_name().unwrap_or_default());
            let inside = if is_wanted(&name) { entries(&entry)? } else { Vec::new() };
            files.extend(
                inside.into_iter().filter(|file| is_drawing(file)).map(|file| (name.clone(), file)),
            );
        } else if is_drawing(&entry) {
            let stem = composed(entry.file_stem().unwrap_or_default());
            let name = match code_point(&stem).filter(|_| ending(&entry) == "svg") {
                Some(character)
                    if is_wanted(&character)
                        && read_text(&entry, limits::DOCUMENT_BYTES)?.contains("kvg:") =>
                {
                    character
                }
                _ => stem,
            };
            files.extend(is_wanted(&name).then_some((name, entry)));
        }
    }
    let read: Vec<_> = files.par_iter().map(|(_, file)| read_drawing(file)).collect();
    let mut prototypes = BTreeMap::<_, Vec<_>>::new();
    for ((name, _), prototype) in files.into_iter().zip(read) {
        prototypes.entry(name).or_default().push(prototype?);
    }
    Ok(prototypes)
}

/// npm's copy of the hanzi-writer data has its `package.json` among the characters.
fn is_drawing(path: &Path) -> bool {
    (is_image(path) || ["svg", "json"].contains(&ending(path).as_str()))
        && !path.ends_with("package.json")
}

/// The character of a KanjiVG name, such as `05b8b` or `05b8b-Kaisho`.
fn code_point(stem: &str) -> Option<String> {
    let digits = stem.split('-').next().filter(|digits| digits.len() == 5)?;
    Some(composed(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?.to_string()))
}

fn read_drawing(path: &Path) -> Result<Prototype, Error> {
    if is_image(path) {
        return trace(&read_image(path)?).map_err(|error| Error::invalid(path, error));
    }
    let text = read_text(path, limits::DOCUMENT_BYTES)?;
    let strokes =
        if ending(path) == "svg" { svg::strokes(path, &text)? } else { medians(path, &text)? };
    Prototype::new(strokes).map_err(|error| Error::invalid(path, error))
}

/// The centre lines of a hanzi-writer file, in which y runs upwards.
fn medians(path: &Path, text: &str) -> Result<Vec<Vec<Point>>, Error> {
    #[derive(Deserialize)]
    struct Character {
        medians: Vec<Vec<Point>>,
    }
    let Character { medians } = serde_json::from_str(text)
        .map_err(|error| Error::invalid(path, format!("this is not hanzi-writer JSON: {error}")))?;
    Ok(medians
        .into_iter()
        .map(|stroke| stroke.into_iter().map(|[x, y]| [x, -y]).collect())
        .collect())
}
