use ebl_image::Scaled;

use crate::error::{check_index, check_length};
use crate::{Description, Error, Knowledge, Mask, Patches};

/// A training image: its regions, its scene, and those of its region labels that are known.
#[derive(Debug, Clone, PartialEq)]
pub struct Example<'a> {
    pub(crate) description: &'a Description,
    pub(crate) scene: usize,
    pub(crate) labels: Vec<Option<usize>>,
    pub(crate) tags: Option<Vec<usize>>,
    pub(crate) pixels: Option<Pixels<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pixels<'a> {
    pub samples: Scaled<'a>,
    pub mask: Option<&'a Mask>,
    pub patches: Option<&'a Patches>,
}

impl<'a> Example<'a> {
    /// An example that gives only its scene.
    pub fn new(description: &'a Description, scene: usize) -> Self {
        Self {
            description,
            scene,
            labels: vec![None; description.count()],
            tags: None,
            pixels: None,
        }
    }

    /// Adds a label, or `None`, for each region, as [`Description::labels`] takes them from a mask.
    /// A label that the scene does not allow counts as `None`.
    pub fn with_labels(self, labels: Vec<Option<usize>>) -> Result<Self, Error> {
        check_length("region labels", self.description.count(), labels.len())?;
        Ok(Self { labels, ..self })
    }

    /// Adds the labels that this image shows, to which its regions are then held. Those that its
    /// scene does not allow are passed over, and so is a list of nothing else.
    pub fn with_tags(self, tags: impl IntoIterator<Item = usize>) -> Self {
        Self { tags: Some(tags.into_iter().collect()), ..self }
    }

    /// Adds the image itself, and its mask and a backbone's patches if it has them. Given masks so, [`Method::Auto`](crate::Method::Auto) labels
    /// pixels and not only regions. Every example must be on the [trainer's scale](crate::Trainer::scale).
    pub fn with_pixels(
        self,
        samples: Scaled<'a>,
        mask: Option<&'a Mask>,
        patches: Option<&'a Patches>,
    ) -> Result<Self, Error> {
        mask.map(|mask| mask.check_size(samples.raster().size())).transpose()?;
        patches
            .map(|patches| {
                check_length("features", self.description.dimension(), patches.whole().len())
            })
            .transpose()?;
        Ok(Self { pixels: Some(Pixels { samples, mask, patches }), ..self })
    }

    /// The scene.
    pub fn scene(&self) -> usize {
        self.scene
    }

    /// The example with only its scene and any tags.
    pub fn without_labels(&self) -> Self {
        let pixels = self.pixels.clone().map(|pixels| Pixels { mask: None, ..pixels });
        Self { tags: self.tags.clone(), pixels, ..Self::new(self.description, self.scene) }
    }

    /// The example without tags.
    pub fn without_tags(self) -> Self {
        Self { tags: None, ..self }
    }

    pub(crate) fn has_labels(&self) -> bool {
        self.labels.iter().any(Option::is_some)
    }

    pub(crate) fn allowed_tags(&self, knowledge: &Knowledge) -> Option<Vec<usize>> {
        let tags = self.tags.as_ref()?;
        let allowed =
            knowledge.allowed(self.scene).iter().copied().filter(|label| tags.contains(label));
        Some(Vec::from_iter(allowed)).filter(|tags| !tags.is_empty())
    }

    pub(crate) fn allowed_labels(&self, knowledge: &Knowledge) -> Vec<Option<usize>> {
        self.labels
            .iter()
            .map(|label| label.filter(|&label| knowledge.allows(self.scene, label)))
            .collect()
    }

    /// A training set has one kind of features, an example of each scene, and something that tells labels apart.
    pub(crate) fn check_all(examples: &[Self], knowledge: &Knowledge) -> Result<(), Error> {
        let is_telling = |example: &Self| example.tags.is_some() || example.has_labels();
        if let [only] = knowledge.scenes()
            && !examples.iter().any(is_telling)
        {
            return Err(Error::OneScene(only.clone()));
        }
        let mut seen = vec![false; knowledge.scenes().len()];
        for Self { description, scene, labels, tags, .. } in examples {
            let first = examples[0].description;
            description.check(first.source, first.features.nrows())?;
            check_index("scene", *scene, seen.len())?;
            labels
                .iter()
                .flatten()
                .chain(tags.iter().flatten())
                .try_for_each(|&label| check_index("label", label, knowledge.labels().len()))?;
            seen[*scene] = true;
        }
        match seen.iter().position(|seen| !seen) {
            Some(scene) => Err(Error::NoExample(knowledge.scenes()[scene].clone())),
            None => Ok(()),
        }
    }
}
