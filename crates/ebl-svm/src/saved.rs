//! A model under the names of its file.

use std::collections::BTreeMap;

use ebl_kernel::Form;
use ebl_model::{Error, Persist, Reader, Writer};
use serde::{Deserialize, Serialize};

use crate::model::{Machine, Parts};
use crate::scaling::Scaling;
use crate::{Kernel, Model, Row, Status};

const ALGORITHM: &str = "one-against-one";
const SIGMOID: &str = "shared-sigmoid";
const SIGMOIDS: &str = "libsvm-sigmoids";
const STANDARDISED: &str = "standardised";
const STATUSES: [(&str, Status); 3] = [
    ("converged", Status::Converged),
    ("step-limit", Status::StepLimit),
    ("infeasible", Status::Infeasible),
];

/// A term of the kernel. A component's sets are the next so many under `kernel.sets`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "function", rename_all = "lowercase")]
enum Term {
    Linear { weight: f64 },
    Polynomial { weight: f64, degree: u32, gamma: f64, coef0: f64 },
    Rbf { weight: f64, gamma: f64 },
    Component { weight: f64, sets: usize },
}

impl Model {
    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        ebl_model::to_bytes(self)
    }

    /// The model in the bytes of a file that any release saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ebl_model::from_bytes(bytes)
    }
}

impl Persist for Model {
    const KIND: &'static str = "svm";

    fn write(&self, writer: &mut Writer) {
        let Parts {
            kernel,
            classes,
            cost,
            confidence,
            scaling,
            is_double,
            support,
            machines,
            slope,
            sigmoids,
            status,
            gap,
        } = &self.0;
        writer.value("algorithm", ALGORITHM);
        writer.value("classes", classes);
        writer.value(
            "status",
            &STATUSES.iter().find(|known| known.1 == *status).map(|known| known.0),
        );
        write_kernel(kernel, writer);
        for (name, number) in [("cost", cost), ("confidence", confidence), ("gap", gap)] {
            writer.number(name, *number);
        }
        writer.value(
            "probabilities",
            slope.map_or(if sigmoids.is_empty() { "none" } else { SIGMOIDS }, |_| SIGMOID),
        );
        if !sigmoids.is_empty() {
            writer.array("sigmoids", &[sigmoids.len(), 2], sigmoids.as_flattened());
        }
        slope.inspect(|&slope| writer.number("slope", slope));
        writer.value("scaling", scaling.as_ref().map_or("none", |_| STANDARDISED));
        if let Some(Scaling { means, factors }) = scaling {
            for (name, map) in [("scaling.means", means), ("scaling.factors", factors)] {
                writer.sparse(name, [&Vec::from_iter(map.clone())[..]].into_iter());
            }
        }
        writer.sparse("support", support.rows().iter().map(Row::entries));
        if *is_double {
            writer.lists(
                "precise_support",
                support
                    .rows()
                    .iter()
                    .map(|row| Vec::from_iter(row.precise_entries().map(|entry| entry.1))),
            );
        }
        writer.sparse("coefficients", machines.iter().map(|machine| &machine.terms[..]));
        writer.array(
            "biases",
            &[machines.len()],
            &Vec::from_iter(machines.iter().map(|machine| machine.bias)),
        );
    }

    fn read(reader: &Reader) -> Result<Self, Error> {
        reader.expect("algorithm", ALGORITHM)?;
        let is_used = |name, algorithm| reader.choice(name, &[("none", false), (algorithm, true)]);
        let number = |name, range: std::ops::RangeInclusive<f64>| {
            let number = reader.number(name)?;
            reader.check(name, range.contains(&number)).map(|()| number)
        };
        let map = |name| Ok::<_, Error>(BTreeMap::from_iter(reader.sparse::<f64>(name)?.concat()));
        let scaling =
            || Ok(Scaling { means: map("scaling.means")?, factors: map("scaling.factors")? });
        let (rows, is_double) =
            (reader.sparse::<f32>("support")?, reader.has("precise_support.values"));
        let precise = |(row, values): (&Vec<(u32, f32)>, Vec<f64>)| {
            Row::precise(&Vec::from_iter(row.iter().map(|entry| entry.0).zip(values)))
        };
        let support: Result<_, _> = match is_double {
            true => rows.iter().zip(reader.lists("precise_support")?).map(precise).collect(),
            false => rows.into_iter().map(Row::sparse).collect(),
        };
        let coefficients = reader.sparse("coefficients")?;
        let biases = reader.array("biases", &[coefficients.len()])?;
        let probabilities = reader
            .choice("probabilities", &["none", SIGMOID, SIGMOIDS].map(|name| (name, name)))?;
        let sigmoids = (probabilities == SIGMOIDS)
            .then(|| reader.array("sigmoids", &[biases.len(), 2]))
            .transpose()?;
        let parts = Parts {
            sigmoids: sigmoids.unwrap_or_default().as_chunks().0.to_vec(),
            is_double,
            kernel: read_kernel(reader)?,
            classes: reader.value("classes")?,
            cost: number("cost", 0.0..=f64::INFINITY)?,
            confidence: number("confidence", 0.0..=f64::INFINITY)?,
            scaling: is_used("scaling", STANDARDISED)?.then(scaling).transpose()?,
            support: support.map_err(|error| reader.fault("support", error))?,
            machines: coefficients
                .into_iter()
                .zip(biases)
                .map(|(terms, bias)| Machine { terms, bias })
                .collect(),
            slope: (probabilities == SIGMOID).then(|| number("slope", 1e-9..=1e9)).transpose()?,
            status: reader.choice("status", &STATUSES)?,
            gap: number("gap", 0.0..=f64::INFINITY)?,
        };
        parts.try_into().map_err(|cause| reader.fault("coefficients", cause))
    }
}

fn write_kernel(kernel: &Kernel, writer: &mut Writer) {
    let (mut terms, mut sets) = (Vec::new(), Vec::new());
    for &(weight, ref form) in kernel.terms() {
        terms.push(match *form {
            Form::Linear => Term::Linear { weight },
            Form::Polynomial { degree, gamma, coef0 } => {
                Term::Polynomial { weight, degree, gamma, coef0 }
            }
            Form::Rbf { gamma } => Term::Rbf { weight, gamma },
            Form::Component(ref own) => {
                sets.extend(own);
                Term::Component { weight, sets: own.len() }
            }
            _ => return writer.fail("its kernel is newer than this format"),
        });
    }
    writer.value("kernel", &terms);
    writer.indices(
        "kernel.sets.values",
        sets.iter().copied().flatten().map(|&feature| feature as usize),
    );
    writer.indices("kernel.sets.lengths", sets.iter().map(|set| set.len()));
}

fn read_kernel(reader: &Reader) -> Result<Kernel, Error> {
    let features = reader
        .indices("kernel.sets.values")?
        .into_iter()
        .map(u32::try_from)
        .collect::<Result<_, _>>();
    let features = features.map_err(|error| reader.fault("kernel.sets.values", error))?;
    let (mut all, mut terms) =
        (reader.groups("kernel.sets.lengths", features)?.into_iter(), Vec::new());
    for term in reader.value::<Vec<Term>>("kernel")? {
        terms.push(match term {
            Term::Linear { weight } => (weight, Kernel::linear()),
            Term::Polynomial { weight, degree, gamma, coef0 } => {
                (weight, Kernel::polynomial(degree).gamma(gamma).coef0(coef0))
            }
            Term::Rbf { weight, gamma } => (weight, Kernel::rbf(gamma)),
            Term::Component { weight, sets } => {
                reader.check("kernel.sets", sets <= all.len())?;
                (weight, Kernel::component(all.by_ref().take(sets)))
            }
        });
    }
    let kernel = Kernel::sum(terms);
    kernel.check().map(|()| kernel).map_err(|error| reader.fault("kernel", error))
}
