//! What of the annotations does not serve the photos.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ebl_files::about;
use ebl_files::names::{quoted, stem};

use crate::annotations::{Annotation, Annotations, is_void, label_named};
use crate::matching::{Match, without_affix};
use crate::{Error, TaggedPhoto, Warning};

impl Annotations {
    /// What of these annotations does not serve the photos as their author may think.
    pub(crate) fn warnings(&self, photos: &[TaggedPhoto], matches: &[Match]) -> Vec<Warning> {
        let paths = |kind: for<'a> fn(&Match<'a>) -> Option<&'a Annotation>| {
            BTreeSet::from_iter(
                matches.iter().filter_map(kind).map(|found| found.path().to_owned()),
            )
        };
        let (passed_over, uncorrected) =
            (paths(|found| found.passed_over), paths(|found| found.uncorrected));
        let stems = HashSet::<_>::from_iter(photos.iter().map(|photo| stem(&photo.path)));
        let bare = HashSet::<_>::from_iter(
            photos.iter().filter(|photo| photo.mask.is_none()).map(|photo| stem(&photo.path)),
        );
        let is_stray = |stem: &String, found: &Annotation| match found {
            _ if stems.contains(without_affix(stem).unwrap_or(stem))
                || stems.contains(stem)
                || found.is_uncorrected() =>
            {
                false
            }
            Annotation::Drawn(_, drawing) => !bare.is_empty() && drawing.labels().next().is_some(),
            Annotation::Picture(..) => bare.contains(
                stem.trim_end_matches(char::is_alphabetic).trim_end_matches(['_', '-', '.', ' ']),
            ),
        };
        let strays = self.found.iter().filter(|(stem, found)| is_stray(stem, &found[0]));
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
