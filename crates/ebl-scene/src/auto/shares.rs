//! How much of an image each label is expected to cover, before its regions are looked at.
//!
//! A sky is large and a pole is small in any scene, so the masks of all scenes tell each label's size.

use crate::{Example, Knowledge};

/// The share of a label that nothing teaches. Any more would be taken from the labels that masks show.
const UNTAUGHT: f32 = 1e-4;
/// The usual size of all labels counts as so many masks of each.
const PRIOR_MASKS: f32 = 0.5;
/// Trust grows from none to full between these shares of the area.
const TELLING: [f32; 2] = [0.15, 0.45];

pub(super) struct Shares {
    /// Each label's usual share of the masks that show it.
    sizes: Vec<f32>,
    /// The usual share of a label that an image shows though its tags leave it out.
    untagged: f32,
    /// Whether some mask shows each label.
    seen: Vec<bool>,
}

impl Shares {
    pub(super) fn of(knowledge: &Knowledge, examples: &[Example]) -> Self {
        let labels = knowledge.labels().len();
        let (mut shown, mut places, mut untagged) =
            (vec![Vec::new(); labels], vec![0; labels], [0.0, 1e-9]);
        for example in examples {
            let (mut areas, tags) = (vec![0.0; labels], example.allowed_tags(knowledge));
            let allowed = knowledge.allowed(example.scene);
            tags.as_deref().unwrap_or(allowed).iter().for_each(|&label| places[label] += 1);
            for (label, area) in
                example.allowed_labels(knowledge).into_iter().zip(&example.description.areas)
            {
                label.inspect(|&label| areas[label] += area);
            }
            let painted: f32 = areas.iter().sum();
            for &label in allowed.iter().filter(|_| painted > 0.0) {
                shown[label].extend((areas[label] > 0.0).then(|| areas[label] / painted));
                if tags.as_ref().is_some_and(|tags| !tags.contains(&label)) {
                    untagged = [untagged[0] + areas[label] / painted, untagged[1] + 1.0];
                }
            }
        }
        let all = shown.concat();
        let usual =
            (all.iter().map(|share| share.ln()).sum::<f32>() / all.len().max(1) as f32).exp();
        // Among several scenes, a label that all allow is taught by what they have in common.
        let is_one_scene = knowledge.scenes().len() == 1;
        let size = |(shares, &places): (&Vec<f32>, &usize)| match shares.is_empty() {
            true if is_one_scene && !all.is_empty() && places == examples.len() => UNTAUGHT,
            true => usual,
            false => {
                (shares.iter().sum::<f32>() + PRIOR_MASKS * usual)
                    / (shares.len() as f32 + PRIOR_MASKS)
            }
        };
        Self {
            sizes: shown.iter().zip(&places).map(size).collect(),
            untagged: untagged[0] / untagged[1],
            seen: shown.iter().map(|shares| !shares.is_empty()).collect(),
        }
    }

    /// From 0 to 1, how far self-training may shape the labels. That is by how much of a usual image's
    /// area each image's list rules out, and by how much of it is of labels that no mask shows. Where
    /// the lists say little, self-training only hands small labels to large ones.
    pub(super) fn trust(&self, knowledge: &Knowledge, examples: &[Example]) -> f32 {
        let (mut areas, mut allowing) = (vec![0.0; self.sizes.len()], vec![0.0; self.sizes.len()]);
        for example in examples {
            let (allowed, each) =
                (knowledge.allowed(example.scene), (examples.len() as f32).recip());
            allowed
                .iter()
                .zip(self.expected(knowledge, example))
                .for_each(|(&label, share)| areas[label] += each * share);
            example
                .allowed_tags(knowledge)
                .as_deref()
                .unwrap_or(allowed)
                .iter()
                .for_each(|&label| allowing[label] += each);
        }
        let ruled_out: f32 =
            areas.iter().zip(allowing).map(|(area, allowing)| area * (1.0 - allowing)).sum();
        let unseen: f32 =
            areas.iter().zip(&self.seen).filter(|label| !label.1).map(|label| label.0).sum();
        ((ruled_out + unseen - TELLING[0]) / (TELLING[1] - TELLING[0])).clamp(0.0, 1.0)
    }

    /// The share of each label that the example's scene allows.
    pub(super) fn expected(&self, knowledge: &Knowledge, example: &Example) -> Vec<f32> {
        let tags = example.allowed_tags(knowledge);
        let size = |label: &usize| match tags.as_ref().is_none_or(|tags| tags.contains(label)) {
            true => self.sizes[*label],
            false => self.sizes[*label].min(self.untagged),
        };
        normalised(knowledge.allowed(example.scene).iter().map(size).collect())
    }
}

pub(super) fn normalised(values: Vec<f32>) -> Vec<f32> {
    let sum: f32 = values.iter().sum();
    values.into_iter().map(|value| value / sum).collect()
}
