use ebl_svm::Model;
use serde::{Deserialize, Serialize};

use super::Schema;

/// A trained SVM with the labels and columns of its training file: what `ebl svm` saves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Schema, Model)")]
pub struct Classifier {
    schema: Schema,
    model: Model,
}

impl Classifier {
    /// `None` if the two do not have the same number of classes.
    pub fn new(schema: Schema, model: Model) -> Option<Self> {
        (schema.classes().len() == model.classes()).then_some(Self { schema, model })
    }

    /// The labels and columns.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The machine.
    pub fn model(&self) -> &Model {
        &self.model
    }
}

impl TryFrom<(Schema, Model)> for Classifier {
    type Error = &'static str;

    fn try_from((schema, model): (Schema, Model)) -> Result<Self, Self::Error> {
        Self::new(schema, model).ok_or("the labels do not match the machine")
    }
}

impl crate::Model for Classifier {
    const KIND: &'static str = "svm";
}
