//! Ways to make a method worse on purpose, to measure what its parts are worth.

use crate::model::Engine;
use crate::{Knowledge, Model};

/// A model of [`Method::Auto`](crate::Method::Auto) that labels each region alone.
pub fn without_edges(mut model: Model) -> Model {
    if let Engine::Auto(auto) = &mut model.engine {
        auto.field.edge_weight = 0.0;
    }
    model
}

/// The same scenes and labels, with every label allowed in every scene.
pub fn without_constraints(knowledge: &Knowledge) -> Result<Knowledge, ebl_crf::Error> {
    let labels = knowledge.labels();
    Knowledge::with_labels(labels, knowledge.scenes().iter().map(|scene| (scene, labels)))
}
