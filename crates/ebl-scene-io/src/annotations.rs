//! Masks and outlines as annotation tools save them, found for each photo by the stem of its name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ebl_annotations::{Drawing, Legend, read_drawings, voc};
use ebl_files::folders::{ending, files_under, is_image};
use ebl_files::names::{folded, stem, stem_of};
use ebl_files::own_work::is_uncorrected;

use crate::Error;

/// What is known of one photo's pixels, and the file that it is in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Annotation {
    /// A PNG or a TIFF with the values of the knowledge file, or those of a label map.
    Picture(PathBuf, Option<Arc<voc::LabelMap>>),
    Drawn(PathBuf, Arc<Drawing>),
}

impl Annotation {
    pub(crate) fn path(&self) -> &Path {
        let (Self::Picture(path, _) | Self::Drawn(path, _)) = self;
        path
    }

    /// Whether it is a model's own answer, which nobody has changed.
    pub(crate) fn is_uncorrected(&self) -> bool {
        match self {
            Self::Picture(path, _) => is_uncorrected(path),
            Self::Drawn(_, drawing) => drawing.is_uncorrected,
        }
    }

    /// The error of outlines that cannot serve as a mask.
    pub(crate) fn fault(&self) -> Option<Error> {
        let Self::Drawn(path, drawing) = self else { return None };
        Some(
            Error::invalid(path, drawing.fault.as_ref()?)
                .with_hint("outline such things or delete them, or give masks"),
        )
    }
}

#[derive(Debug, Default)]
pub(crate) struct Annotations {
    pub path: PathBuf,
    /// By their stems.
    pub found: HashMap<String, Vec<Annotation>>,
    pub legend: Legend,
    /// Images that are no PNG or TIFF, and so no masks.
    pub others: Vec<PathBuf>,
}

impl Annotations {
    /// Reads a file, or all that is in or below a folder.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let mut all = Self { path: path.to_owned(), ..Self::default() };
        if std::fs::metadata(path).map_err(Error::io(path))?.is_file() {
            return match all.add_outlines(path)? {
                true => all.unless_all_faulty(),
                false => Err(Error::invalid(
                    path,
                    "this is not LabelMe JSON, COCO JSON or CVAT XML for images",
                )
                .with_hint("for masks, and for Pascal VOC, give their folder")),
            };
        }
        let mut files = files_under(path)?;
        files.retain(|file| !voc::is_beside_the_classes(file.strip_prefix(path).unwrap_or(file)));
        let maps = files
            .iter()
            .filter(|file| voc::is_label_map(file))
            .map(|file| Ok((file.clone(), Arc::new(voc::LabelMap::read(file)?))));
        let maps: Vec<_> = maps.collect::<Result<_, Error>>()?;
        all.legend.extend(maps.iter().flat_map(|map| map.1.0.clone()));
        for file in files {
            match ending(&file).as_str() {
                "png" | "tif" | "tiff" => {
                    let map = nearest_map(&file, &maps)?;
                    all.found.entry(stem(&file)).or_default().push(Annotation::Picture(file, map));
                }
                _ if is_image(&file) => all.others.push(file),
                _ => _ = all.add_outlines(&file)?,
            }
        }
        all.unless_all_faulty()
    }

    fn unless_all_faulty(self) -> Result<Self, Error> {
        let is_blank = |found: &&Annotation| matches!(found, Annotation::Drawn(_, drawing) if drawing.labels().next().is_none());
        let all = || self.found.values().flatten();
        let faulty = all().filter(|found| found.fault().is_some()).min_by_key(|found| found.path());
        match faulty.and_then(Annotation::fault).filter(|_| all().all(|found| is_blank(&found))) {
            Some(error) => Err(error),
            None => Ok(self),
        }
    }

    /// Whether the file is of a kind that holds outlines.
    fn add_outlines(&mut self, path: &Path) -> Result<bool, Error> {
        let Some(drawings) = read_drawings(path, &mut self.legend)? else {
            return Ok(false);
        };
        for drawing in drawings {
            drawing.labels().for_each(|label| _ = self.legend.entry(label.clone()).or_default());
            self.found
                .entry(stem_of(&drawing.photo))
                .or_default()
                .push(Annotation::Drawn(path.to_owned(), Arc::new(drawing)));
        }
        Ok(true)
    }
}

/// The label map that shares most of its path with a mask.
fn nearest_map(
    mask: &Path,
    maps: &[(PathBuf, Arc<voc::LabelMap>)],
) -> Result<Option<Arc<voc::LabelMap>>, Error> {
    let nearness = |map: &Path| {
        let shared = map.iter().zip(mask).take_while(|(a, b)| a == b).count();
        (shared, map.parent().is_some_and(|folder| mask.starts_with(folder)))
    };
    let Some((path, map)) = maps.iter().rev().max_by_key(|map| nearness(&map.0)) else {
        return Ok(None);
    };
    match maps.iter().find(|other| {
        nearness(&other.0) == nearness(path) && other.0.parent() != path.parent() && other.1 != *map
    }) {
        Some((other, _)) => {
            let cause = format!("its label map could be {} or {}", path.display(), other.display());
            Err(Error::invalid(mask, cause).with_hint("put its own beside it"))
        }
        None => Ok(Some(map.clone())),
    }
}

/// The label of this name, or the only one that differs from it in letter case alone.
pub(crate) fn label_named(labels: &[String], name: &str) -> Option<usize> {
    let mut alike = (0..labels.len()).filter(|&label| folded(&labels[label]) == folded(name));
    labels
        .iter()
        .position(|label| label == name)
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

/// The names by which tools mark what nobody has labelled.
pub(crate) fn is_void(name: &str) -> bool {
    [
        "background",
        "_background_",
        "__ignore__",
        "ignore",
        "ignored",
        "void",
        "unlabelled",
        "unlabeled",
    ]
    .contains(&name.to_lowercase().as_str())
}
