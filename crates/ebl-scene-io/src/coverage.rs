//! What of the annotations does not serve the photos.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ebl_files::about;
use ebl_files::names::{quoted, stem};
use ebl_files::own_work::is_uncorrected;

use crate::annotations::{Annotation, Annotations, is_void, label_named};
use crate::{Error, TaggedPhoto, Warning};

impl Annotations {
    /// What of these annotations does not serve the photos as their author may think.
    pub(crate) fn warnings(&self, photos: &[TaggedPhoto]) -> Vec<Warning> {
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
            about(passed_over, Warning::MasksBesideOutlines),
            about(uncorrected, Warning::UncorrectedMasks),
            about(BTreeSet::from_iter(strays.map(|stray| stray.0.clone())), Warning::UnknownPhotos),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// A warning of the labels that these photos' outlines have and `labels` lacks. If it lacks them all, that is an error.
pub(crate) fn unknown_labels(
    photos: &[TaggedPhoto],
    labels: &[String],
) -> Result<Option<Warning>, Error> {
    let mut used = BTreeMap::new();
    for photo in photos {
        match &photo.annotation {
            Some(Annotation::Drawn(path, drawing)) => {
                used.extend(drawing.labels().map(|label| (label, path)))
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
        None => Ok(about(names, Warning::UnknownLabels)),
    }
}
