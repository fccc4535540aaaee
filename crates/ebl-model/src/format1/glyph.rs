use serde::Deserialize;
use serde_json::json;

use super::{Frozen, svm};
use crate::Writer;

#[derive(Deserialize)]
pub(super) struct Recogniser {
    method: Method,
    names: Vec<String>,
    prototypes: Vec<Vec<Vec<Vec<[f32; 2]>>>>,
    samples: u64,
    learnt: Learnt,
}

#[derive(Clone, Copy, Deserialize)]
enum Method {
    Auto,
    Svm,
    FeatureKernel,
    EaSvm,
}

#[derive(Deserialize)]
enum Learnt {
    Auto(Auto),
    Paper(Paper),
}

#[derive(Deserialize)]
struct Auto {
    ways: Vec<Way>,
    shortlist: Shortlist,
    sharpness: f32,
}

#[derive(Deserialize)]
struct Way {
    class: usize,
    prototype: Option<usize>,
    allowance: f32,
    verifier: Verifier,
}

#[derive(Deserialize)]
struct Verifier {
    emphasis: Vec<u8>,
    terms: Vec<(f32, Vec<u8>)>,
    gamma: f32,
    bias: f32,
}

#[derive(Deserialize)]
struct Shortlist {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

#[derive(Deserialize)]
struct Paper {
    cubic: svm::Model,
    specialists: Vec<(usize, svm::Model)>,
}

impl Frozen for Recogniser {
    fn migrate(&self, writer: &mut Writer) {
        writer.value("method", ["auto", "svm", "feature-kernel", "ea-svm"][self.method as usize]);
        writer.value("class_names", &self.names);
        writer.value("samples", &self.samples);
        writer.value(
            "frame",
            &json!({ "spread": 9.3, "upright": 0.2, "max_slant": 0.6, "widening": 0.6 }),
        );
        writer.value("frame.algorithm", "otsu-96-moments-40");
        writer.value("elasticity.algorithm", "sinkhorn-4");
        let elasticity = json!({
            "spacing": 0.2, "max_points": 250.0, "ink_cells": 5.5, "min_cell_ink": 0.12,
            "reaches": [0.26, 0.195, 0.145, 0.11], "stiffnesses": [0.95, 0.65, 0.44, 0.3], "last_reach": 0.12,
            "own_stroke_weight": 3.0, "over_relaxation": 1.65, "orientation_cost": 2.0, "sinkhorn_steps": 2,
            "point_slack": 0.2, "ink_slack": 0.1, "warp_radius": 0.4,
        });
        writer.value("elasticity", &elasticity);
        let prototypes = self.prototypes.iter().flatten();
        writer.indices("prototypes.counts", self.prototypes.iter().map(Vec::len));
        writer.indices("prototypes.strokes", prototypes.clone().map(Vec::len));
        writer.lists("prototypes.points", prototypes.flatten().map(|stroke| stroke.as_flattened()));
        match &self.learnt {
            Learnt::Auto(auto) => auto.migrate(writer),
            Learnt::Paper(paper) => paper.migrate(writer),
        }
    }
}

impl Frozen for Auto {
    fn migrate(&self, writer: &mut Writer) {
        writer.value("algorithm", "cascade");
        writer.value("descriptor.algorithm", "gradients-8x8x8");
        let descriptor = json!({
            "min_gradient": 40, "plain_blur": 1.1, "aligned_blur": 0.9, "plain_weight": 0.7,
            "zoom": 1.2, "turning": 0.6, "knots": 11, "unit": 900.0,
        });
        writer.value("descriptor", &descriptor);
        let cascade = json!({
            "min_candidates": 2, "max_candidates": 6, "margin": 1.5, "shortlist_weight": 0.9,
            "unverified_score": -1.0, "inverse_temperature": f64::from(self.sharpness),
        });
        writer.value("cascade", &cascade);
        let subclass = |way: &Way| json!({ "class": way.class, "prototype": way.prototype });
        writer.value("subclasses", &Vec::from_iter(self.ways.iter().map(subclass)));
        let count = self.ways.len();
        let mut each = |name, value: fn(&Way) -> f32| {
            writer.array(name, &[count], &Vec::from_iter(self.ways.iter().map(value)))
        };
        each("subclasses.offsets", |way| way.allowance);
        each("verifiers.gammas", |way| way.verifier.gamma);
        each("verifiers.biases", |way| way.verifier.bias);
        writer.array("shortlist.weights", &[count, 512], &self.shortlist.weights);
        writer.array("shortlist.biases", &[count], &self.shortlist.biases);
        let verifiers = || self.ways.iter().map(|way| &way.verifier);
        if verifiers().any(|own| own.terms.iter().any(|term| term.1.len() != own.emphasis.len())) {
            writer.fail("a verifier's support vectors differ in length");
        }
        writer.lists("verifiers.feature_weights", verifiers().map(|own| &own.emphasis));
        writer.lists(
            "verifiers.coefficients",
            verifiers().map(|own| Vec::from_iter(own.terms.iter().map(|term| term.0))),
        );
        let support =
            |own: &Verifier| Vec::from_iter(own.terms.iter().map(|term| &term.1[..])).concat();
        writer.lists("verifiers.support", verifiers().map(support));
    }
}

impl Frozen for Paper {
    fn migrate(&self, writer: &mut Writer) {
        writer.value("algorithm", "pairwise");
        writer.value("smoothing", &1.1);
        writer.scope("cubic", |writer| self.cubic.migrate(writer));
        writer.indices("specialists", self.specialists.iter().map(|specialist| specialist.0));
        for (pair, model) in &self.specialists {
            writer.scope(&format!("specialists.{pair}"), |writer| model.migrate(writer));
        }
    }
}
