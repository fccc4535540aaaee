//! Masks and outlines as annotation tools save them, found for each photo by the stem of its name.

mod coco;
mod cvat;
mod drawing;
mod labelme;
mod outlines;
mod voc;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use self::coco::CocoWriter;
pub(super) use self::drawing::Drawing;
pub(super) use self::labelme::to_labelme;
pub(super) use self::outlines::{Outline, outlines};
pub(crate) use self::voc::is_label_map;
use super::TaggedPhoto;
use super::photos::stem;
use crate::folders::{ending, files_under, is_image};
use crate::names::{composed, folded, quoted};
use crate::own_work::{is_set_aside, is_uncorrected};
use crate::text::read_text;
use crate::xml::check_depth;
use crate::{Error, Warning, limits};

/// The labels that the files name, with any colours.
pub(super) type Legend = BTreeMap<String, Option<[u8; 3]>>;

/// What is known of one photo's pixels, and the file that it is in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Annotation {
    /// A PNG with the values of the knowledge file, or those of a label map.
    Picture(PathBuf, Option<Arc<voc::LabelMap>>),
    Drawn(PathBuf, Arc<Drawing>),
}

impl Annotation {
    pub(super) fn path(&self) -> &Path {
        let (Self::Picture(path, _) | Self::Drawn(path, _)) = self;
        path
    }
}

#[derive(Debug, Default)]
pub(super) struct Annotations {
    pub path: PathBuf,
    /// By the photo's stem. More than one is a fault, if that photo is read.
    pub found: HashMap<String, Vec<Annotation>>,
    pub legend: Legend,
    /// Images that are no PNG, and so no masks.
    pub others: Vec<PathBuf>,
}

impl Annotations {
    /// Reads a file, or all that is in or below a folder.
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let mut all = Self { path: path.to_owned(), ..Self::default() };
        if std::fs::metadata(path).map_err(Error::io(path))?.is_file() {
            return match all.add_outlines(path)? {
                true => Ok(all),
                false => Err(Error::invalid(
                    path,
                    "this is not LabelMe JSON, COCO JSON or CVAT XML for images",
                )
                .with_hint("for masks, and for Pascal VOC, give their folder".to_owned())),
            };
        }
        let mut files = files_under(path)?;
        files.retain(|file| {
            !is_set_aside(file)
                && !voc::is_beside_the_classes(file.strip_prefix(path).unwrap_or(file))
        });
        let map = files
            .iter()
            .find(|file| voc::is_label_map(file))
            .map(|file| voc::LabelMap::read(file))
            .transpose()?
            .map(Arc::new);
        all.legend.extend(map.iter().flat_map(|map| map.legend()));
        for file in files {
            match ending(&file).as_str() {
                "png" => all
                    .found
                    .entry(stem(&file))
                    .or_default()
                    .push(Annotation::Picture(file, map.clone())),
                _ if is_image(&file) => all.others.push(file),
                _ => _ = all.add_outlines(&file)?,
            }
        }
        Ok(all)
    }

    /// What of these annotations does not serve the photos as their author may think.
    pub(super) fn warnings(&self, photos: &[TaggedPhoto]) -> Vec<Warning> {
        let (mut passed_over, mut uncorrected) = (Vec::new(), Vec::new());
        for photo in photos {
            let is_mask = |found: &&Annotation| matches!(found, Annotation::Picture(path, _) if path.canonicalize().ok() != photo.path.canonicalize().ok());
            for mask in self.found.get(&stem(&photo.path)).into_iter().flatten().filter(is_mask) {
                match (Some(mask) == photo.annotation.as_ref(), is_uncorrected(mask.path())) {
                    (true, true) => uncorrected.push(mask.path().to_owned()),
                    (false, false) => passed_over.push(mask.path().to_owned()),
                    _ => {}
                }
            }
        }
        let stems = HashSet::<_>::from_iter(photos.iter().map(|photo| stem(&photo.path)));
        let has_bare_photos = photos.iter().any(|photo| photo.mask.is_none());
        let strays = self.found.iter().filter(|(stem, found)| {
            has_bare_photos && !stems.contains(*stem) && matches!(found[0], Annotation::Drawn(..))
        });
        [
            Warning::about(passed_over, Warning::MasksBesideOutlines),
            Warning::about(uncorrected, Warning::UncorrectedMasks),
            Warning::about(
                BTreeSet::from_iter(strays.map(|stray| stray.0.clone())),
                Warning::UnknownPhotos,
            ),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Whether the file is of a kind that holds outlines.
    fn add_outlines(&mut self, path: &Path) -> Result<bool, Error> {
        let text = || read_text(path, limits::DATA_BYTES);
        let drawings = match ending(path).as_str() {
            "xml" => match text()? {
                text if text.contains("<annotations") => check_depth(path, &text, "CVAT XML")
                    .map(|()| cvat::read(&text, &mut self.legend))?,
                _ => Ok(None),
            },
            "json" => read_json(&stem(path), &text()?, &mut self.legend),
            _ => return Ok(false),
        };
        let Some(drawings) = drawings.map_err(|cause| Error::invalid(path, cause))? else {
            return Ok(false);
        };
        for (photo, drawing) in
            drawings.into_iter().filter(|(_, drawing)| !drawing.shapes.is_empty())
        {
            drawing
                .shapes
                .iter()
                .for_each(|(label, _)| _ = self.legend.entry(label.clone()).or_default());
            self.found
                .entry(photo)
                .or_default()
                .push(Annotation::Drawn(path.to_owned(), Arc::new(drawing)));
        }
        Ok(true)
    }
}

/// Each photo's stem and its drawing; `None` for a file of another kind.
type Drawings = Result<Option<Vec<(String, Drawing)>>, String>;

fn read_json(stem: &str, text: &str, legend: &mut Legend) -> Drawings {
    // A key is looked for before the file is parsed, so that a damaged file is reported as one of its kind.
    if text.contains("\"shapes\"") {
        labelme::read(text).map(|drawing| Some(vec![(stem.to_owned(), drawing)]))
    } else if text.contains("\"annotations\"") && text.contains("\"images\"") {
        coco::read(text, legend).map(Some)
    } else {
        Ok(None)
    }
}

/// The stem of a path that another system may have written.
pub(super) fn stem_of(name: &str) -> String {
    stem(Path::new(name.rsplit(['/', '\\']).next().unwrap_or(name)))
}

fn tidy(label: &str) -> String {
    composed(label.trim())
}

/// The label of this name, or the only one that differs from it in letter case alone.
pub(super) fn label_named(labels: &[String], name: &str) -> Option<usize> {
    let mut alike = (0..labels.len()).filter(|&label| folded(&labels[label]) == folded(name));
    labels
        .iter()
        .position(|label| label == name)
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

/// The names by which tools mark what nobody has labelled.
pub(super) fn is_void(name: &str) -> bool {
    ["background", "_background_", "__ignore__", "void", "unlabelled", "unlabeled"]
        .contains(&name.to_lowercase().as_str())
}

/// A warning of the labels that these photos' outlines have and `labels` lacks. If it lacks them all, that is an error.
pub(super) fn unknown_labels(
    photos: &[TaggedPhoto],
    labels: &[String],
) -> Result<Option<Warning>, Error> {
    let mut used = BTreeMap::new();
    for photo in photos {
        match &photo.annotation {
            Some(Annotation::Drawn(path, drawing)) => {
                used.extend(drawing.shapes.iter().map(|shape| (&shape.0, path)))
            }
            Some(Annotation::Picture(path, Some(map))) => {
                used.extend(map.0.iter().map(|entry| (&entry.0, path)))
            }
            _ => {}
        }
    }
    let (known, unknown): (Vec<_>, Vec<_>) = used
        .into_iter()
        .filter(|(name, _)| !is_void(name))
        .partition(|(name, _)| label_named(labels, name).is_some());
    let names = Vec::from_iter(unknown.iter().map(|used| used.0.clone()));
    match unknown.first().filter(|_| known.is_empty()) {
        Some((_, path)) => Err(Error::invalid(
            path,
            format!(
                "its labels are {}, and none of them is among {}",
                quoted(&names),
                quoted(labels)
            ),
        )),
        None => Ok(Warning::about(names, Warning::UnknownLabels)),
    }
}
