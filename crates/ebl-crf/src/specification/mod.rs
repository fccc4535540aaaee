//! The model's definition, by enumeration, and the properties that hold the fast code to it.

mod inference;
mod learning;

use proptest::test_runner::{Config, RngSeed};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::model::Parts;
use crate::weights::Layout;
use crate::{Graph, Knowledge, Model, Regions, Status};

fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A small random model, an image on a random forest, and labels that `scene` allows.
struct Case {
    model: Model,
    features: Vec<[f32; 2]>,
    regions: Regions,
    scene: usize,
    known: Vec<Option<usize>>,
    rng: ChaCha8Rng,
}

impl Case {
    fn new(seed: u64, scale: f64, constrained: bool, labelled_share: f64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (scenes, labels, count) =
            (rng.random_range(1..4), rng.random_range(1..5), rng.random_range(1..6));
        let names: Vec<String> = (0..labels).map(|label| format!("r{label}")).collect();
        let lists = (0..scenes).map(|scene| {
            let size = rng.random_range(1..=labels);
            (format!("y{scene}"), names.choose_multiple(&mut rng, size))
        });
        let knowledge = Knowledge::with_labels(&names, lists).unwrap();
        let length = Layout::new(&knowledge, 2).unwrap().len();
        let weights = (0..length).map(|_| rng.random_range(-scale..scale)).collect();

        let mut order: Vec<usize> = (0..count).collect();
        order.shuffle(&mut rng);
        let mut edges = Vec::new();
        for child in 1..count {
            if rng.random_bool(0.8) {
                edges.push((
                    order[rng.random_range(0..child)],
                    order[child],
                    rng.random_range(-1.0..2.0),
                ));
            }
        }
        let features: Vec<[f32; 2]> = (0..count).map(|_| rng.random()).collect();
        let regions =
            Regions::with_graph(&features, Graph::with_affinities(count, edges).unwrap()).unwrap();
        let scene = rng.random_range(0..scenes);
        let label = |_| {
            knowledge
                .allowed(scene)
                .choose(&mut rng)
                .copied()
                .filter(|_| rng.random_bool(labelled_share))
        };
        let known = (0..count).map(label).collect();
        let model = Model(Parts {
            knowledge,
            dimension: 2,
            weights,
            constrained,
            status: Status::Converged,
        });
        Self { model, features, regions, scene, known, rng }
    }

    /// Equation 4.
    fn psi(&self, scene: usize, labels: &[usize]) -> f64 {
        let (layout, weights) = (self.model.layout(), &self.model.0.weights);
        let mut psi = 0.0;
        for (features, &label) in self.features.iter().zip(labels) {
            psi += f64::from(features[0]) * weights[label]
                + f64::from(features[1]) * weights[layout.labels + label];
            psi += weights[layout.bias(scene, label)];
        }
        for edge in &self.regions.graph().edges {
            let (a, b) = (labels[edge.from], labels[edge.to]);
            psi += weights[layout.pair(scene, a, b)] + if a == b { edge.affinity } else { 0.0 };
        }
        psi
    }

    /// Every scene and labelling that fits, with its Ψ.
    fn enumerate(
        &self,
        scene: Option<usize>,
        known: &[Option<usize>],
        constrained: bool,
    ) -> Vec<Outcome> {
        let (layout, count) = (self.model.layout(), self.regions.count() as u32);
        let mut outcomes = Vec::new();
        for y in (0..layout.scenes).filter(|&y| scene.is_none_or(|scene| scene == y)) {
            for code in 0..layout.labels.pow(count) {
                let labels: Vec<usize> =
                    (0..count).map(|j| code / layout.labels.pow(j) % layout.labels).collect();
                let agrees = known
                    .iter()
                    .zip(&labels)
                    .all(|(known, &label)| known.is_none_or(|k| k == label));
                if agrees
                    && (!constrained
                        || labels.iter().all(|&label| self.model.knowledge().allows(y, label)))
                {
                    outcomes.push(Outcome { scene: y, psi: self.psi(y, &labels), labels });
                }
            }
        }
        outcomes
    }
}

struct Outcome {
    scene: usize,
    labels: Vec<usize>,
    psi: f64,
}

fn log_sum<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> f64 {
    let all: Vec<f64> = outcomes.into_iter().map(|outcome| outcome.psi).collect();
    let top = all.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    top + all.iter().map(|psi| (psi - top).exp()).sum::<f64>().ln()
}
