use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Error;

/// The scenes, the region labels, and the labels S(y) that each scene allows.
///
/// Elsewhere, scenes and labels are indices into [`scenes`](Self::scenes) and
/// [`labels`](Self::labels).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Names", into = "Names")]
pub struct Knowledge {
    pub(crate) labels: Arc<[String]>,
    pub(crate) scenes: Arc<[String]>,
    allowed: Arc<[Vec<usize>]>,
}

impl Knowledge {
    /// Takes each scene with the labels that it allows. Labels are numbered as they first appear.
    pub fn new<S, L>(scenes: impl IntoIterator<Item = (S, L)>) -> Result<Self, Error>
    where
        S: Into<String>,
        L: IntoIterator<Item: Into<String>>,
    {
        let scenes: Vec<(S, Vec<String>)> =
            scenes.into_iter().map(|(scene, allowed)| (scene, owned(allowed))).collect();
        let mut seen = HashSet::new();
        let labels = owned(scenes.iter().flat_map(|(_, all)| all).filter(|&l| seen.insert(l)));
        Self::with_labels(labels, scenes)
    }

    /// Like [`new`](Self::new), with the labels numbered in the given order.
    pub fn with_labels<S, L>(
        labels: impl IntoIterator<Item: Into<String>>,
        scenes: impl IntoIterator<Item = (S, L)>,
    ) -> Result<Self, Error>
    where
        S: Into<String>,
        L: IntoIterator<Item: Into<String>>,
    {
        let labels = owned(labels);
        let numbers = numbered("label", &labels)?;
        let (mut names, mut allowed) = (Vec::new(), Vec::new());
        for (scene, list) in scenes {
            let scene: String = scene.into();
            let number = |label: String| match numbers.get(label.as_str()) {
                Some(&number) => Ok(number),
                None => Err(Error::UnknownLabel { scene: scene.clone(), label }),
            };
            let mut list = owned(list).into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
            if list.is_empty() {
                return Err(Error::NothingAllowed(scene));
            }
            list.sort_unstable();
            list.dedup();
            names.push(scene);
            allowed.push(list);
        }
        if numbered("scene", &names)?.is_empty() {
            return Err(Error::Empty("scene"));
        }
        Ok(Self { labels: labels.into(), scenes: names.into(), allowed: allowed.into() })
    }

    /// The names of the region labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The names of the scenes.
    pub fn scenes(&self) -> &[String] {
        &self.scenes
    }

    /// The index of the scene of this name.
    pub fn scene(&self, name: &str) -> Option<usize> {
        self.scenes.iter().position(|scene| scene == name)
    }

    /// The index of the label of this name.
    pub fn label(&self, name: &str) -> Option<usize> {
        self.labels.iter().position(|label| label == name)
    }

    /// The labels that a scene allows, in rising order; none for a scene that does not exist.
    pub fn allowed(&self, scene: usize) -> &[usize] {
        self.allowed.get(scene).map_or(&[], Vec::as_slice)
    }

    /// Whether a scene allows a label.
    pub fn allows(&self, scene: usize, label: usize) -> bool {
        self.allowed(scene).binary_search(&label).is_ok()
    }

    pub(crate) fn check_allows(&self, scene: usize, label: usize) -> Result<(), Error> {
        if self.allows(scene, label) {
            return Ok(());
        }
        let (scene, label) = (self.scenes[scene].clone(), self.labels[label].clone());
        Err(Error::ForbiddenLabel { scene, label })
    }
}

fn owned(names: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

fn numbered<'a>(kind: &'static str, names: &'a [String]) -> Result<HashMap<&'a str, usize>, Error> {
    let mut numbers = HashMap::new();
    for (number, name) in names.iter().enumerate() {
        if numbers.insert(name.as_str(), number).is_some() {
            return Err(Error::Duplicate { kind, name: name.clone() });
        }
    }
    Ok(numbers)
}

/// The saved form, which loads through the constructor and so cannot break its invariants.
#[derive(Serialize, Deserialize)]
struct Names {
    labels: Vec<String>,
    scenes: Vec<(String, Vec<String>)>,
}

impl From<Knowledge> for Names {
    fn from(Knowledge { labels, scenes, allowed }: Knowledge) -> Self {
        let lists = allowed.iter().map(|list| owned(list.iter().map(|&label| &labels[label])));
        Self { scenes: scenes.iter().cloned().zip(lists).collect(), labels: labels.to_vec() }
    }
}

impl TryFrom<Names> for Knowledge {
    type Error = Error;

    fn try_from(names: Names) -> Result<Self, Error> {
        Self::with_labels(names.labels, names.scenes)
    }
}
