use ebl_files::names::counted;
use ebl_model::{Error, Persist, Reader, Writer};
use ebl_svm::{Model, Status};
use serde::{Deserialize, Serialize};

use crate::layout::Layout;
use crate::{Schema, Table, Warning};

/// A trained SVM with the labels and columns of its training file: what `ebl svm` saves.
#[derive(Debug, Clone, PartialEq)]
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

    /// Classifies each row of a table that the [`schema`](Self::schema) has read.
    pub fn predict(&self, table: &Table) -> Vec<Prediction<'_>> {
        let named = |answer| Prediction { answer, schema: &self.schema };
        self.model.predict(table.vectors()).into_iter().map(named).collect()
    }

    /// The names of the pairs of classes, and each row's decision for each pair: above 0 for its first class.
    pub fn decisions(&self, table: &Table) -> (Vec<[&str; 2]>, Vec<Vec<f64>>) {
        let classes = self.schema.classes();
        let pairs = (0..classes.len()).flat_map(|first| {
            classes[first + 1..]
                .iter()
                .map(move |second| [classes[first].as_str(), second.as_str()])
        });
        (pairs.collect(), self.model.decisions(table.vectors()))
    }

    /// What a user should hear about how training went.
    pub fn warnings(&self) -> Vec<Warning> {
        Vec::from_iter((self.model.status() != Status::Converged).then_some(Warning::NotConverged))
    }

    /// What training chose and how it ended, in words that may change between releases.
    pub fn properties(&self) -> Vec<(&'static str, String)> {
        let (model, schema) = (self.model(), self.schema());
        let yes_or_no = |is_so| if is_so { "yes" } else { "no" }.to_owned();
        let is_summed = model.machines().all(|(_, terms)| matches!(terms, [(_, 1.0)]));
        let ending =
            if model.status() == Status::Converged { "converged" } else { "did not converge" };
        vec![
            ("classes", counted(schema.classes())),
            ("features", schema.features().to_string()),
            ("kernel", model.kernel().to_string()),
            (
                "cost",
                if model.cost() > 0.0 { model.cost().to_string() } else { "not known".to_owned() },
            ),
            ("confidence", model.confidence().to_string()),
            ("standardised", yes_or_no(model.is_standardised())),
            ("probabilities", yes_or_no(model.has_probabilities())),
            (
                if is_summed { "weight vectors" } else { "support vectors" },
                format!(
                    "{}{}",
                    model.support_vectors().rows().len(),
                    if is_summed { "" } else { ", which are rows of the training table" }
                ),
            ),
            ("solver", format!("{ending}, with a gap of {:.1e}", model.gap())),
        ]
    }

    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        ebl_model::to_bytes(self)
    }

    /// The model in the bytes of a file that any release saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ebl_model::from_bytes(bytes)
    }
}

impl TryFrom<(Schema, Model)> for Classifier {
    type Error = &'static str;

    fn try_from((schema, model): (Schema, Model)) -> Result<Self, Self::Error> {
        Self::new(schema, model).ok_or("the labels do not match the machine")
    }
}

#[derive(Serialize, Deserialize)]
struct Columns {
    first_index: u32,
    features: u64,
    target: usize,
    header: Vec<String>,
}

impl Persist for Classifier {
    const KIND: &'static str = Model::KIND;

    fn write(&self, writer: &mut Writer) {
        let Layout { first, width, target, names, encodings, profile } = self.schema.layout.clone();
        profile.inspect(|profile| writer.value("profile", profile));
        writer.value("encodings", &encodings);
        writer.value("class_names", self.schema.classes());
        writer.value(
            "columns",
            &Columns { first_index: first, features: width, target, header: names },
        );
        self.model.write(writer);
    }

    fn read(reader: &Reader) -> Result<Self, Error> {
        let Columns { first_index, features, target, header } = reader.value("columns")?;
        let encodings = reader.value::<Option<_>>("encodings")?.unwrap_or_default();
        let layout = Layout {
            first: first_index,
            width: features,
            target,
            names: header,
            encodings,
            profile: reader.value("profile")?,
        };
        reader.check("columns", layout.is_sound())?;
        let schema = Schema { classes: reader.value("class_names")?, layout };
        (schema, Model::read(reader)?)
            .try_into()
            .map_err(|cause| reader.fault("class_names", cause))
    }
}

/// The answer for one row.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction<'a> {
    answer: ebl_svm::Prediction,
    schema: &'a Schema,
}

impl Prediction<'_> {
    /// The index of the class.
    pub fn class(&self) -> usize {
        self.answer.class
    }

    /// Its label, as the training file first wrote it.
    pub fn class_name(&self) -> &str {
        &self.schema.classes()[self.answer.class]
    }

    /// Its probability, if the model has probabilities.
    pub fn probability(&self) -> Option<f64> {
        self.answer.probability()
    }

    /// The probability of the class of this label, if there is one and the model has probabilities.
    pub fn probability_of(&self, label: &str) -> Option<f64> {
        Some(self.answer.probabilities.as_ref()?[self.schema.class(label)?])
    }
}
