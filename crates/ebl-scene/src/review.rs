use std::collections::{BTreeMap, BTreeSet};

use crate::{Error, Example, Knowledge};

/// What a user should hear about a training set before trusting its model.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Labels in masks that their scenes do not allow. Those regions count as unlabelled.
    pub conflicts: Vec<Conflict>,
    /// The allowed labels that no region has, which are learnt from the scenes and tags alone.
    pub unseen: Vec<usize>,
    /// Those that nothing teaches: no image may show them, or every image of the only scene may.
    pub unlearnable: Vec<usize>,
    /// Groups of unseen labels that exactly the same images may show, which cannot be told apart.
    pub twins: Vec<Vec<usize>>,
}

/// A label that occurs in a scene which does not allow it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The scene.
    pub scene: usize,
    /// The label.
    pub label: usize,
    /// The number of regions that have it.
    pub regions: usize,
}

impl Review {
    /// Fails if no method could train on these examples.
    pub fn new(knowledge: &Knowledge, examples: &[Example]) -> Result<Self, Error> {
        Example::check_all(examples, knowledge)?;
        let (mut conflicts, mut seen) = (BTreeMap::new(), BTreeSet::new());
        for example in examples {
            for &label in example.labels.iter().flatten() {
                if knowledge.allows(example.scene, label) {
                    seen.insert(label);
                } else {
                    *conflicts.entry((example.scene, label)).or_default() += 1;
                }
            }
        }
        let mut homes = BTreeMap::<usize, Vec<usize>>::new();
        for scene in 0..knowledge.scenes().len() {
            for &label in knowledge.allowed(scene).iter().filter(|label| !seen.contains(label)) {
                homes.entry(label).or_default().push(scene);
            }
        }
        let (mut groups, tags) = (
            BTreeMap::<_, Vec<usize>>::new(),
            Vec::from_iter(examples.iter().map(|example| example.allowed_tags(knowledge))),
        );
        for &label in homes.keys() {
            let may_show = |(example, tags): (&Example, &Option<Vec<usize>>)| {
                tags.as_deref().unwrap_or(knowledge.allowed(example.scene)).contains(&label)
            };
            groups
                .entry(Vec::from_iter(examples.iter().zip(&tags).map(may_show)))
                .or_default()
                .push(label);
        }
        let is_lost = |places: &Vec<bool>| {
            !places.contains(&true) || (knowledge.scenes().len() == 1 && !places.contains(&false))
        };
        let mut unlearnable = Vec::from_iter(
            groups.extract_if(.., |places, _| is_lost(places)).flat_map(|group| group.1),
        );
        unlearnable.sort_unstable();
        let conflict = |((scene, label), regions)| Conflict { scene, label, regions };
        Ok(Self {
            conflicts: conflicts.into_iter().map(conflict).collect(),
            unseen: homes.into_keys().filter(|label| !unlearnable.contains(label)).collect(),
            unlearnable,
            twins: groups.into_values().filter(|group| group.len() > 1).collect(),
        })
    }
}
