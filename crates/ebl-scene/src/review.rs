use std::collections::{BTreeMap, BTreeSet};

use crate::{Error, Example, Knowledge};

/// What a user should hear about a training set before trusting its model.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Labels in masks that their scenes do not allow. Those regions count as unlabelled.
    pub conflicts: Vec<Conflict>,
    /// The allowed labels that no region has, which are learnt from the scenes alone.
    pub unseen: Vec<usize>,
    /// Groups of unseen labels that exactly the same scenes allow, which cannot be told apart.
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
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        homes.iter().for_each(|(&label, scenes)| groups.entry(scenes).or_default().push(label));
        let conflict = |((scene, label), regions)| Conflict { scene, label, regions };
        Ok(Self {
            conflicts: conflicts.into_iter().map(conflict).collect(),
            unseen: homes.keys().copied().collect(),
            twins: groups.into_values().filter(|group| group.len() > 1).collect(),
        })
    }
}
