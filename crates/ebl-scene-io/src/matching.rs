//! Which annotation belongs to which photo: by the stem of its name, and by its folders where stems clash.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ebl_files::names::{composed, stem};

use crate::Error;
use crate::annotations::{Annotation, Annotations};

/// A word before or after a photo's stem that starts with one of these names its mask, as in `a_mask.png`.
const AFFIXES: [&str; 8] =
    ["mask", "label", "seg", "gt", "annot", "truth", "groundtruth", "before"];
const JOINS: [char; 4] = ['_', '-', '.', ' '];

/// The stem of the photo whose mask has this stem, if it has an affix.
pub(crate) fn without_affix(stem: &str) -> Option<&str> {
    let is_affix = |word: &str| AFFIXES.iter().any(|affix| word.to_lowercase().starts_with(affix));
    let suffix = stem.match_indices(JOINS).map(|(at, _)| at).rfind(|&at| is_affix(&stem[at + 1..]));
    suffix
        .map(|at| &stem[..at])
        .or_else(|| stem.split_once(JOINS).filter(|parts| is_affix(parts.0)).map(|parts| parts.1))
}

/// How many folders a photo and an annotation have in common, counted from their names up.
fn nearness(photo: &Path, annotation: &Annotation) -> usize {
    let other = match annotation {
        Annotation::Picture(path, _) => composed(path),
        Annotation::Drawn(_, drawing) => composed(&drawing.photo),
    };
    let own = composed(std::path::absolute(photo).unwrap_or_default());
    own.rsplit(['/', '\\'])
        .zip(other.rsplit(['/', '\\']))
        .skip(1)
        .take_while(|(a, b)| a == b)
        .count()
}

/// What was found for one photo.
#[derive(Default)]
pub(crate) struct Match<'a> {
    pub truth: Option<&'a Annotation>,
    /// A painted mask that its outlines went before.
    pub passed_over: Option<&'a Annotation>,
    /// A model's own answer, if there is nothing else.
    pub uncorrected: Option<&'a Annotation>,
}

impl Annotations {
    /// For each photo, its outlines or else its mask. A model's own uncorrected answer is neither.
    pub(crate) fn matched(&self, photos: &[&PathBuf]) -> Result<Vec<Match<'_>>, Error> {
        let (mut namesakes, mut affixed) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        photos.iter().for_each(|&photo| namesakes.entry(stem(photo)).or_default().push(photo));
        for (stem, found) in self.found.iter().filter(|found| !namesakes.contains_key(found.0)) {
            without_affix(stem)
                .into_iter()
                .for_each(|bare| affixed.entry(bare).or_default().extend(found));
        }
        let matched = |photo: &&PathBuf| {
            let (stem, real) = (stem(photo), photo.canonicalize().ok());
            let mut affixed = affixed.get(stem.as_str()).cloned().unwrap_or_default();
            affixed.sort_by_key(|found| found.path());
            let named = Vec::from_iter(
                self.found
                    .get(&stem)
                    .into_iter()
                    .flatten()
                    .filter(|found| found.path().canonicalize().ok() != real),
            );
            let exact = choose(photo, &namesakes[&stem], named)?;
            if exact.truth.is_some() {
                return Ok(exact);
            }
            choose(photo, &namesakes[&stem], affixed).map(|found| Match {
                uncorrected: found.uncorrected.or(exact.uncorrected),
                ..found
            })
        };
        photos.iter().map(matched).collect()
    }
}

fn choose<'a>(
    photo: &Path,
    namesakes: &[&PathBuf],
    mut all: Vec<&'a Annotation>,
) -> Result<Match<'a>, Error> {
    all.retain(|found| {
        namesakes.iter().all(|other| nearness(other, found) <= nearness(photo, found))
    });
    // A file that lists two photos of this stem means the nearer one, though it may have no outlines.
    let is_outdone = |found: &Annotation| {
        all.iter().any(|other| {
            other.path() == found.path() && nearness(photo, other) > nearness(photo, found)
        })
    };
    let (uncorrected, own): (Vec<&Annotation>, Vec<_>) =
        all.iter().filter(|found| !is_outdone(found)).partition(|found| found.is_uncorrected());
    let is_drawn = |found: &&Annotation| matches!(found, Annotation::Drawn(_, drawing) if drawing.labels().next().is_some());
    let nearest = |kind: &dyn Fn(&&Annotation) -> bool| {
        let most = own.iter().copied().filter(kind).map(|found| nearness(photo, found)).max();
        Vec::from_iter(
            own.iter().copied().filter(kind).filter(|found| Some(nearness(photo, found)) == most),
        )
    };
    let (drawn, pictures) =
        (nearest(&is_drawn), nearest(&|found| matches!(found, Annotation::Picture(..))));
    let found = if drawn.is_empty() { &pictures } else { &drawn };
    if let Some(error) =
        if found.is_empty() { &own } else { found }.iter().find_map(|found| found.fault())
    {
        return Err(error);
    }
    let Some(&truth) = found.first() else {
        return Ok(Match { uncorrected: uncorrected.first().copied(), ..Match::default() });
    };
    let listed_twice =
        own.iter().find(|other| other.path() == truth.path() && !std::ptr::eq(**other, truth));
    if let Some(second) = found.get(1).or(listed_twice) {
        let cause =
            format!("{} is a mask for the same photo, {}", truth.path().display(), photo.display());
        return Err(Error::invalid(second.path(), cause)
            .with_hint("keep one, or name the folders alike for photos and masks"));
    }
    if let Some(other) = namesakes
        .iter()
        .find(|other| **other != photo && nearness(other, truth) == nearness(photo, truth))
    {
        return Err(same_stem(photo, other));
    }
    Ok(Match {
        truth: Some(truth),
        passed_over: pictures.first().copied().filter(|_| !drawn.is_empty()),
        uncorrected: None,
    })
}

pub(crate) fn same_stem(photo: &Path, other: &Path) -> Error {
    let message =
        format!("{} has the same stem, so one mask would stand for both", other.display());
    Error::invalid(photo, message).with_hint("rename one of them")
}
