//! What was found in some photos, as the rows of two tables.

use ebl_scene::Object;

use crate::Answer;

/// The rows of each table, under its header.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measurements {
    /// Each label's share of each photo.
    pub areas: Vec<[String; 3]>,
    /// Each connected thing, with its centre and its size.
    pub objects: Vec<[String; 8]>,
}

impl Default for Measurements {
    fn default() -> Self {
        let (areas, objects) = (
            ["file", "label", "share"],
            ["file", "label", "object", "area", "x", "y", "width", "height"],
        );
        Self { areas: vec![areas.map(String::from)], objects: vec![objects.map(String::from)] }
    }
}

impl Measurements {
    /// Adds the answer of a model that has these labels.
    pub fn add(&mut self, Answer { name, shares, objects, .. }: &Answer, labels: &[String]) {
        let row = |(number, object): (usize, &Object)| {
            let ([x, y], [.., width, height]) = (
                object.centre.map(|at| format!("{at:.1}")),
                object.bounds.map(|side| side.to_string()),
            );
            [
                name.clone(),
                labels[object.label].clone(),
                number.to_string(),
                object.area.to_string(),
                x,
                y,
                width,
                height,
            ]
        };
        self.objects.extend(
            objects.chunk_by(|a, b| a.label == b.label).flat_map(|own| (1..).zip(own)).map(row),
        );
        self.areas.extend(
            labels
                .iter()
                .zip(shares)
                .map(|(label, share)| [name.clone(), label.clone(), format!("{share:.6}")]),
        );
    }
}
