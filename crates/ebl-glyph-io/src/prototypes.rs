//! Finding and reading each class's prototypes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ebl_files::folders::{ending, entries, is_image};
use ebl_files::limits;
use ebl_files::names::{composed, spelt_out};
use ebl_files::text::read_text;
use ebl_glyph::{Point, Prototype, trace};
use ebl_image::read_image;
use rayon::prelude::*;
use serde::Deserialize;

use crate::{Error, font, svg};

/// The height of a drawing's canvas and of a font's line, so that their sizes can be compared.
pub(crate) const CANVAS: f32 = 100.0;
/// A folder with this many drawings beyond the classes in use, and more than those, is a whole character set.
const CHARACTER_SET: usize = 100;

/// Reads the prototypes of `classes`, or of every class, from a font, a folder of fonts, or a folder that holds
/// `<class>.svg`, `<class>.json` (hanzi-writer), `<code point>.svg` (KanjiVG), an image such as
/// `<class>.png`, or several of these in `<class>/`.
///
/// A class that a folder lacks is left out of the result; one that a font lacks is an error.
pub fn read_prototypes(
    path: &Path,
    classes: Option<&[String]>,
) -> Result<BTreeMap<String, Vec<Prototype>>, Error> {
    Ok(Drawings::read(&[path.to_owned()], classes)?.prototypes)
}

/// The prototypes that were asked for, and what else their folder holds.
#[derive(Default)]
pub(crate) struct Drawings {
    pub prototypes: BTreeMap<String, Vec<Prototype>>,
    /// The files and folders of the other classes that have a drawing.
    unused: Vec<PathBuf>,
    /// Files that are named after a class, and are of no kind that is read.
    pub passed_over: Vec<PathBuf>,
}

impl Drawings {
    pub(crate) fn read(paths: &[PathBuf], classes: Option<&[String]>) -> Result<Self, Error> {
        let (mut drawings, mut fonts, mut lacking) = (Self::default(), Vec::new(), Vec::new());
        for path in paths {
            let files = if path.is_file() { vec![path.clone()] } else { entries(path)? };
            let has_drawings = || files.iter().any(|file| file.is_dir() || is_drawing(file));
            if path.is_file() || (files.iter().any(|file| is_font(file)) && !has_drawings()) {
                fonts.extend(files.into_iter().filter(|file| file == path || is_font(file)));
            } else {
                drawings.add_folder(files, classes)?;
            }
        }
        for font in &fonts {
            let hint = "give a folder of drawings; or, with a font, name the characters";
            let classes = classes.ok_or_else(|| {
                Error::invalid(font, "this is not a folder")
                    .with_hint(hint)
                    .with_settings(&["classes"])
            })?;
            for (class, traced) in classes.iter().zip(font::read(font, classes)?) {
                match traced {
                    Ok(ways) => ways.into_iter().for_each(|way| drawings.add(class.clone(), way)),
                    Err(cause) => lacking.push((class, Error::invalid(font, cause))),
                }
            }
        }
        let unfound =
            lacking.into_iter().find(|(class, _)| !drawings.prototypes.contains_key(*class));
        unfound.map_or(Ok(drawings), |(_, error)| Err(error))
    }

    /// With the other classes of its folders too, unless those are a whole character set.
    pub(crate) fn with_the_rest(mut self) -> Result<Self, Error> {
        let unused = std::mem::take(&mut self.unused);
        if unused.len() < CHARACTER_SET.max(self.prototypes.len()) {
            self.add_folder(unused, None)?;
        }
        Ok(self)
    }

    fn add(&mut self, class: String, prototype: Prototype) {
        self.prototypes.entry(class).or_default().push(prototype);
    }

    fn add_folder(&mut self, held: Vec<PathBuf>, classes: Option<&[String]>) -> Result<(), Error> {
        let wanted = classes.map(BTreeSet::from_iter);
        let is_wanted = |name: &String| wanted.as_ref().is_none_or(|wanted| wanted.contains(name));
        let mut files: Vec<(String, PathBuf)> = Vec::new();
        for entry in held {
            let name = class_of(&entry, is_wanted)?;
            if is_wanted(&name) {
                let own = if entry.is_dir() { entries(&entry)? } else { vec![entry] };
                let (read, others): (Vec<_>, Vec<_>) =
                    own.into_iter().partition(|file| is_drawing(file));
                files.extend(read.into_iter().map(|file| (name.clone(), file)));
                self.passed_over.extend(others);
            } else if entry.is_dir() || is_drawing(&entry) {
                self.unused.push(entry);
            }
        }
        let read: Vec<_> = files.par_iter().map(|(_, file)| read_drawing(file)).collect();
        for ((name, _), prototype) in files.into_iter().zip(read) {
            self.add(name, prototype?);
        }
        Ok(())
    }
}

/// The class that a file or a folder is named after. Only a file that is wanted is looked into.
fn class_of(entry: &Path, is_wanted: impl Fn(&String) -> bool) -> Result<String, Error> {
    let stem = composed(
        if entry.is_dir() { entry.file_name() } else { entry.file_stem() }.unwrap_or_default(),
    );
    Ok(match code_point(&stem).filter(|character| ending(entry) == "svg" && is_wanted(character)) {
        Some(character) if read_text(entry, limits::DOCUMENT_BYTES)?.contains("kvg:") => character,
        _ => spelt_out(&stem),
    })
}

fn is_font(path: &Path) -> bool {
    ["ttf", "otf", "ttc"].contains(&ending(path).as_str())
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
    let (strokes, is_filled) = if ending(path) == "svg" {
        svg::strokes(path, &text)?
    } else {
        (medians(path, &text)?, false)
    };
    let prototype = Prototype::new(strokes).map_err(|error| Error::invalid(path, error))?;
    Ok(if is_filled { prototype.filled() } else { prototype })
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
