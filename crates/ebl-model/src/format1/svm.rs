use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;

use super::Frozen;
use crate::Writer;

#[derive(Deserialize)]
pub(super) struct TableModel {
    schema: Schema,
    model: Model,
}

#[derive(Deserialize)]
struct Schema {
    classes: Vec<String>,
    layout: Layout,
}

#[derive(Deserialize)]
struct Layout {
    first: u32,
    width: u64,
    target: usize,
    names: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Model {
    kernel: Kernel,
    classes: usize,
    cost: f64,
    confidence: f64,
    scaling: Option<Scaling>,
    support: Vec<Row>,
    machines: Vec<Machine>,
    slope: Option<f64>,
    status: Status,
    gap: f64,
}

#[derive(Deserialize)]
struct Kernel {
    terms: Vec<(f64, Form)>,
}

#[derive(Deserialize)]
enum Form {
    Linear,
    Polynomial { degree: u32, gamma: f64, coef0: f64 },
    Rbf { gamma: f64 },
    Component(Vec<Vec<u32>>),
}

#[derive(Deserialize)]
struct Scaling {
    means: BTreeMap<u32, f64>,
    factors: BTreeMap<u32, f64>,
}

#[derive(Deserialize)]
struct Row {
    entries: Vec<(u32, f32)>,
}

#[derive(Deserialize)]
struct Machine {
    terms: Vec<(u32, f64)>,
    bias: f64,
}

#[derive(Clone, Copy, Deserialize)]
enum Status {
    Converged,
    StepLimit,
    Infeasible,
}

impl Frozen for TableModel {
    fn migrate(&self, writer: &mut Writer) {
        let Layout { first, width, target, names } = &self.schema.layout;
        writer.value("class_names", &self.schema.classes);
        writer.value(
            "columns",
            &json!({ "first_index": first, "features": width, "target": target, "header": names }),
        );
        self.model.migrate(writer);
    }
}

impl Frozen for Model {
    fn migrate(&self, writer: &mut Writer) {
        let (mut terms, mut sets) = (Vec::new(), Vec::new());
        for (weight, form) in &self.kernel.terms {
            terms.push(match form {
                Form::Linear => json!({ "weight": weight, "function": "linear" }),
                Form::Polynomial { degree, gamma, coef0 } => {
                    json!({ "weight": weight, "function": "polynomial", "degree": degree, "gamma": gamma, "coef0": coef0 })
                }
                Form::Rbf { gamma } => json!({ "weight": weight, "function": "rbf", "gamma": gamma }),
                Form::Component(own) => {
                    sets.extend(own);
                    json!({ "weight": weight, "function": "component", "sets": own.len() })
                }
            });
        }
        writer.value("kernel", &terms);
        writer.indices(
            "kernel.sets.values",
            sets.iter().copied().flatten().map(|&feature| feature as usize),
        );
        writer.indices("kernel.sets.lengths", sets.iter().map(|set| set.len()));
        writer.value("algorithm", "one-against-one");
        writer.value("classes", &self.classes);
        writer.value("status", ["converged", "step-limit", "infeasible"][self.status as usize]);
        for (name, number) in
            [("cost", self.cost), ("confidence", self.confidence), ("gap", self.gap)]
        {
            writer.number(name, number);
        }
        writer.value("probabilities", self.slope.map_or("none", |_| "shared-sigmoid"));
        self.slope.inspect(|&slope| writer.number("slope", slope));
        writer.value("scaling", self.scaling.as_ref().map_or("none", |_| "standardised"));
        if let Some(Scaling { means, factors }) = &self.scaling {
            for (name, map) in [("scaling.means", means), ("scaling.factors", factors)] {
                writer.sparse(name, [&Vec::from_iter(map.clone())[..]].into_iter());
            }
        }
        writer.sparse("support", self.support.iter().map(|row| &row.entries[..]));
        writer.sparse("coefficients", self.machines.iter().map(|machine| &machine.terms[..]));
        writer.array(
            "biases",
            &[self.machines.len()],
            &Vec::from_iter(self.machines.iter().map(|machine| machine.bias)),
        );
    }
}
