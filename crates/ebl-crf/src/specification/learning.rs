use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Case, log_sum, seeded};
use crate::objective::Likelihood;
use crate::weights::Layout;
use crate::{Constraints, Example, Graph, Knowledge, Regions};

fn kinds() -> impl Strategy<Value = (Constraints, f64)> {
    let constraints = [Constraints::Ignored, Constraints::Numerator, Constraints::Everywhere];
    (prop::sample::select(constraints.to_vec()), prop::sample::select(vec![0.0, 0.5, 1.0]))
}

fn evaluate(case: &Case, constraints: Constraints, weights: &[f64]) -> (f64, Vec<f64>) {
    let example =
        Example::new(case.regions.clone(), case.scene).with_labels(case.known.clone()).unwrap();
    Likelihood::new(case.model.knowledge(), case.model.layout(), constraints)
        .evaluate(weights, &[example])
}

proptest! {
    #![proptest_config(seeded())]

    /// Equations 2 and 7.
    #[test]
    fn likelihood_matches_enumeration(seed: u64, (constraints, share) in kinds()) {
        let case = Case::new(seed, 2.0, true, share);
        let numerator = case.enumerate(Some(case.scene), &case.known, constraints != Constraints::Ignored);
        let denominator = case.enumerate(None, &[], constraints == Constraints::Everywhere);
        let value = evaluate(&case, constraints, &case.model.0.weights).0;
        assert_abs_diff_eq!(value, log_sum(&denominator) - log_sum(&numerator), epsilon = 1e-9);
    }

    /// Equation 7, with a list for one image in place of its scene's.
    #[test]
    fn an_example_s_own_list_narrows_the_numerator(seed: u64, (constraints, share) in kinds()) {
        let mut case = Case::new(seed, 2.0, true, share);
        let own = Vec::from_iter(case.model.knowledge().allowed(case.scene).choose_multiple(&mut case.rng, 2).copied());
        let mut numerator = case.enumerate(Some(case.scene), &case.known, constraints != Constraints::Ignored);
        let is_allowed = |label: &usize| constraints == Constraints::Ignored || own.contains(label) || case.known.contains(&Some(*label));
        numerator.retain(|outcome| outcome.labels.iter().all(is_allowed));
        let denominator = case.enumerate(None, &[], constraints == Constraints::Everywhere);
        let example = Example::new(case.regions.clone(), case.scene).with_labels(case.known.clone()).unwrap().with_allowed(own.clone());
        let likelihood = Likelihood::new(case.model.knowledge(), case.model.layout(), constraints);
        assert_abs_diff_eq!(likelihood.evaluate(&case.model.0.weights, &[example]).0, log_sum(&denominator) - log_sum(&numerator), epsilon = 1e-9);
    }

    /// An affinity too small to matter sends an example the slow way, scene by scene.
    #[test]
    fn batched_scenes_match_single_ones(
        seed: u64,
        (constraints, share) in kinds(),
        scale in prop_oneof![Just(0.3), Just(8.0), Just(25.0)],
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let names = Vec::from_iter((0..rng.random_range(1..9)).map(|label: u8| label.to_string()));
        let lists = (0..rng.random_range(1..20)).map(|scene: u8| {
            let size = rng.random_range(1..=names.len());
            (scene.to_string(), names.choose_multiple(&mut rng, size))
        });
        let knowledge = Knowledge::with_labels(&names, lists).unwrap();
        let layout = Layout::new(&knowledge, 7).unwrap();
        let weights = Vec::from_iter((0..layout.len()).map(|_| rng.random_range(-scale..scale)));
        let mut examples = [Vec::new(), Vec::new()];
        for _ in 0..20 {
            let (count, scene) = (rng.random_range(1..40), rng.random_range(0..layout.scenes));
            let features: Vec<[f32; 7]> = (0..count).map(|_| rng.random()).collect();
            let mut edges = Vec::from_iter((1..count).map(|child| (rng.random_range(0..child), child)));
            edges.retain(|_| rng.random_bool(0.95));
            let label = |_| knowledge.allowed(scene).choose(&mut rng).copied().filter(|_| rng.random_bool(share));
            let known: Vec<_> = (0..count).map(label).collect();
            for (examples, affinity) in examples.iter_mut().zip([0.0, 1e-30]) {
                let graph = Graph::with_affinities(count, edges.iter().map(|&(j, k)| (j, k, affinity))).unwrap();
                let regions = Regions::with_graph(&features, graph).unwrap();
                examples.push(Example::new(regions, scene).with_labels(known.clone()).unwrap());
            }
        }
        let likelihood = Likelihood::new(&knowledge, layout, constraints);
        let [fast, slow] = examples.map(|examples| likelihood.evaluate(&weights, &examples));
        assert_abs_diff_eq!(fast.0, slow.0, epsilon = 1e-8);
        assert_abs_diff_eq!(fast.1[..], slow.1[..], epsilon = 1e-5);
    }

    /// Equations 5, 6 and 8.
    #[test]
    fn gradient_matches_finite_differences(
        seed: u64,
        (constraints, share) in kinds(),
        scale in prop_oneof![Just(2.0), Just(300.0)],
    ) {
        let case = Case::new(seed, scale, true, share);
        let gradient = evaluate(&case, constraints, &case.model.0.weights).1;
        for (index, &slope) in gradient.iter().enumerate() {
            let [high, low] = [1e-5, -1e-5].map(|step| {
                let mut weights = case.model.0.weights.clone();
                weights[index] += step;
                evaluate(&case, constraints, &weights).0
            });
            assert_abs_diff_eq!(slope, (high - low) / 2e-5, epsilon = 1e-5);
        }
    }
}
