use crate::error::{check_index, check_length};
use crate::{Description, Error, Knowledge};

/// A training image: its regions, its scene, and those of its region labels that are known.
#[derive(Debug, Clone, PartialEq)]
pub struct Example<'a> {
    pub(crate) description: &'a Description,
    pub(crate) scene: usize,
    pub(crate) labels: Vec<Option<usize>>,
}

impl<'a> Example<'a> {
    /// An example that gives only its scene.
    pub fn new(description: &'a Description, scene: usize) -> Self {
        Self { description, scene, labels: vec![None; description.count()] }
    }

    /// Adds a label, or `None`, for each region, as [`Description::labels`] takes them from a mask.
    /// A label that the scene does not allow counts as `None`.
    pub fn with_labels(self, labels: Vec<Option<usize>>) -> Result<Self, Error> {
        check_length("region labels", self.description.count(), labels.len())?;
        Ok(Self { labels, ..self })
    }

    /// The scene.
    pub fn scene(&self) -> usize {
        self.scene
    }

    /// The example with only its scene.
    pub fn without_labels(&self) -> Self {
        Self::new(self.description, self.scene)
    }

    pub(crate) fn allowed_labels(&self, knowledge: &Knowledge) -> Vec<Option<usize>> {
        self.labels
            .iter()
            .map(|label| label.filter(|&label| knowledge.allows(self.scene, label)))
            .collect()
    }

    /// A training set has one kind of features, at least two scenes, and an example of each.
    pub(crate) fn check_all(examples: &[Self], knowledge: &Knowledge) -> Result<(), Error> {
        if let [only] = knowledge.scenes() {
            return Err(Error::OneScene(only.clone()));
        }
        let mut seen = vec![false; knowledge.scenes().len()];
        for Self { description, scene, labels } in examples {
            let first = examples[0].description;
            description.check(first.source, first.features.nrows())?;
            check_index("scene", *scene, seen.len())?;
            labels
                .iter()
                .flatten()
                .try_for_each(|&label| check_index("label", label, knowledge.labels().len()))?;
            seen[*scene] = true;
        }
        match seen.iter().position(|seen| !seen) {
            Some(scene) => Err(Error::NoExample(knowledge.scenes()[scene].clone())),
            None => Ok(()),
        }
    }
}
