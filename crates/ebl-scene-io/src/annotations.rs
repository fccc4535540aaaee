//! Masks and outlines as annotation tools save them, found for each photo by the stem of its name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ebl_annotations::{Drawing, Legend, read_drawings, voc};
use ebl_files::folders::{ending, files_under, is_image};
use ebl_files::names::{folded, stem};
use ebl_files::own_work::is_set_aside;

use crate::Error;

/// What is known of one photo's pixels, and the file that it is in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Annotation {
    /// A PNG with the values of the knowledge file, or those of a label map.
    Picture(PathBuf, Option<Arc<voc::LabelMap>>),
    Drawn(PathBuf, Arc<Drawing>),
}

impl Annotation {
    pub(crate) fn path(&self) -> &Path {
        let (Self::Picture(path, _) | Self::Drawn(path, _)) = self;
        path
    }
}

#[derive(Debug, Default)]
pub(crate) struct Annotations {
    pub path: PathBuf,
    /// By the photo's stem. More than one is a fault, if that photo is read.
    pub found: HashMap<String, Vec<Annotation>>,
    pub legend: Legend,
    /// Images that are no PNG, and so no masks.
    pub others: Vec<PathBuf>,
}

impl Annotations {
    /// Reads a file, or all that is in or below a folder.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let mut all = Self { path: path.to_owned(), ..Self::default() };
        if std::fs::metadata(path).map_err(Error::io(path))?.is_file() {
            return match all.add_outlines(path)? {
                true => Ok(all),
                false => Err(Error::invalid(
                    path,
                    "this is not LabelMe JSON, COCO JSON or CVAT XML for images",
                )
                .with_hint("for masks, and for Pascal VOC, give their folder")),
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
        all.legend.extend(map.iter().flat_map(|map| map.0.clone()));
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

    /// Whether the file is of a kind that holds outlines.
    fn add_outlines(&mut self, path: &Path) -> Result<bool, Error> {
        let Some(drawings) = read_drawings(path, &mut self.legend)? else {
            return Ok(false);
        };
        for (photo, drawing) in
            drawings.into_iter().filter(|(_, drawing)| drawing.labels().next().is_some())
        {
            drawing.labels().for_each(|label| _ = self.legend.entry(label.clone()).or_default());
            self.found
                .entry(photo)
                .or_default()
                .push(Annotation::Drawn(path.to_owned(), Arc::new(drawing)));
        }
        Ok(true)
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
    ["background", "_background_", "__ignore__", "void", "unlabelled", "unlabeled"]
        .contains(&name.to_lowercase().as_str())
}
