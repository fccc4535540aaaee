use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use rand::Rng as _;
use rand::seq::SliceRandom;

use super::{Case, Outcome, log_sum, seeded};
use crate::{Evidence, Graph, Knowledge, Prediction, Regions};

/// A case, its prediction under random evidence, and the outcomes that fit that evidence.
/// The larger scale forces the arithmetic on logarithms.
fn solved() -> impl Strategy<Value = (u64, f64, bool, f64, bool)> {
    (
        any::<u64>(),
        prop_oneof![Just(2.0), Just(2000.0)],
        any::<bool>(),
        prop_oneof![Just(0.0), Just(0.4)],
        any::<bool>(),
    )
}

fn solve(
    (seed, scale, constrained, share, given): (u64, f64, bool, f64, bool),
) -> (Case, Prediction, Vec<Outcome>) {
    let case = Case::new(seed, scale, constrained, share);
    let evidence = Evidence::default().labels(case.known.clone());
    let evidence = if given { evidence.scene(case.scene) } else { evidence };
    let prediction = case.model.predict_given(&case.regions, &evidence).unwrap();
    let outcomes = case.enumerate(given.then_some(case.scene), &case.known, constrained);
    (case, prediction, outcomes)
}

proptest! {
    #![proptest_config(seeded())]

    /// The denominator of equation 1, with the potential of equation 4.
    #[test]
    fn partition_function_matches_enumeration(input in solved()) {
        let (_, prediction, outcomes) = solve(input);
        assert_abs_diff_eq!(prediction.log_partition, log_sum(&outcomes), epsilon = 1e-8);
        for (scene, &probability) in prediction.scene_probabilities.iter().enumerate() {
            let part = log_sum(outcomes.iter().filter(|outcome| outcome.scene == scene));
            assert_abs_diff_eq!(probability, (part - log_sum(&outcomes)).exp(), epsilon = 1e-8);
        }
    }

    /// The marginals in equations 5, 6 and 8.
    #[test]
    fn marginals_match_enumeration(input in solved()) {
        let (_, prediction, mut outcomes) = solve(input);
        outcomes.retain(|outcome| outcome.scene == prediction.scene);
        for (region, row) in prediction.marginals.iter().enumerate() {
            for (label, &marginal) in row.iter().enumerate() {
                let part = log_sum(outcomes.iter().filter(|outcome| outcome.labels[region] == label));
                assert_abs_diff_eq!(marginal, (part - log_sum(&outcomes)).exp(), epsilon = 1e-8);
            }
        }
    }

    /// Section 2: the best labelling for a scene.
    #[test]
    fn best_labelling_matches_enumeration(input in solved()) {
        let (_, prediction, outcomes) = solve(input);
        let rivals = outcomes.iter().filter(|outcome| outcome.scene == prediction.scene);
        prop_assert_eq!(&prediction.labels, &rivals.max_by(|a, b| a.psi.total_cmp(&b.psi)).unwrap().labels);
    }

    /// Section 3: only labellings in S(y) count.
    #[test]
    fn forbidden_labels_get_no_probability(seed: u64) {
        let case = Case::new(seed, 5.0, true, 0.0);
        let Prediction { scene, marginals, labels, .. } = case.model.predict(&case.regions).unwrap();
        for (row, label) in marginals.iter().zip(labels) {
            prop_assert!(case.model.knowledge().allows(scene, label));
            for (label, &marginal) in row.iter().enumerate() {
                prop_assert_eq!(marginal > 0.0, case.model.knowledge().allows(scene, label));
            }
        }
    }

    /// Equation 7 becomes the sum of equation 1 over all labellings.
    #[test]
    fn allowing_every_label_gives_the_unconstrained_model(seed: u64) {
        let Case { model, regions, .. } = Case::new(seed, 2.0, false, 0.0);
        let (scenes, labels) = (model.knowledge().scenes(), model.knowledge().labels());
        let mut permissive = model.clone().constrained();
        permissive.0.knowledge = Knowledge::new(scenes.iter().map(|scene| (scene, labels))).unwrap();
        prop_assert_eq!(permissive.predict(&regions), model.predict(&regions));
    }

    #[test]
    fn reordering_the_regions_changes_nothing(seed: u64) {
        let Case { model, features, mut rng, .. } = Case::new(seed, 2.0, true, 0.0);
        // On so coarse a grid, many distances tie.
        let places: Vec<_> = features.iter().map(|_| [0; 2].map(|_| rng.random_range(0..3) as f32)).collect();
        let mut order: Vec<usize> = (0..features.len()).collect();
        order.shuffle(&mut rng);
        let (moved, moved_places): (Vec<_>, Vec<_>) = order.iter().map(|&j| (features[j], places[j])).unzip();
        let before = model.predict(&Regions::new(&features, &places).unwrap()).unwrap();
        let after = model.predict(&Regions::new(&moved, &moved_places).unwrap()).unwrap();
        assert_abs_diff_eq!(&before.scene_probabilities[..], &after.scene_probabilities[..], epsilon = 1e-9);
        for (new, &old) in order.iter().enumerate() {
            prop_assert_eq!(after.labels[new], before.labels[old]);
            assert_abs_diff_eq!(&after.marginals[new][..], &before.marginals[old][..], epsilon = 1e-9);
        }
    }

    #[test]
    fn loopy_propagation_is_near_enumeration_on_a_weak_cycle(seed: u64) {
        let mut case = Case::new(seed, 0.3, false, 0.0);
        case.features = (0..5).map(|_| case.rng.random()).collect();
        let ring = Graph::new(5, (0..5).map(|j| (j, (j + 1) % 5))).unwrap();
        prop_assert!(!ring.is_forest());
        case.regions = Regions::with_graph(&case.features, ring).unwrap();
        let prediction = case.model.predict_given(&case.regions, &Evidence::default().scene(0)).unwrap();
        let outcomes = case.enumerate(Some(0), &[], false);
        assert_abs_diff_eq!(prediction.log_partition, log_sum(&outcomes), epsilon = 5e-3);
        let first = log_sum(outcomes.iter().filter(|outcome| outcome.labels[2] == 0));
        assert_abs_diff_eq!(prediction.marginals[2][0], (first - log_sum(&outcomes)).exp(), epsilon = 5e-3);
    }

    /// Section 2: the edges of equation 3.
    #[test]
    fn the_tree_is_a_minimum_one(points in prop::collection::vec([0u8..12, 0u8..12], 1..40)) {
        let points: Vec<[f32; 2]> = points.into_iter().map(|point| point.map(f32::from)).collect();
        let length = |j: usize, k: usize| (points[j][0] - points[k][0]).hypot(points[j][1] - points[k][1]);
        let (mut outside, mut least) = ((1..points.len()).map(|k| (length(0, k), k)).collect::<Vec<_>>(), 0.0);
        while !outside.is_empty() {
            outside.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (step, j) = outside.pop().unwrap();
            least += step;
            outside.iter_mut().for_each(|(best, k)| *best = best.min(length(j, *k)));
        }
        let regions = Regions::new(&points, &points).unwrap();
        prop_assert!(regions.graph().is_forest());
        prop_assert_eq!(regions.graph().edges().len(), points.len() - 1);
        assert_abs_diff_eq!(regions.graph().edges().map(|(j, k)| length(j, k)).sum::<f32>(), least, epsilon = 1e-3);
    }
}

#[test]
fn long_chains_stars_and_huge_potentials_give_finite_marginals() {
    let count = 10_000;
    let features: Vec<[f32; 2]> = (0..count).map(|j| [(j as f32).sin(), 1.0]).collect();
    let chain: Vec<[f32; 2]> = (0..count).map(|j| [j as f32, 0.0]).collect();
    let star = Graph::new(count, (1..count).map(|j| (0, j))).unwrap();
    let images = [
        Regions::new(&features, &chain),
        Regions::with_graph(&features, star),
        Regions::new(&features[..1], &chain[..1]),
    ];
    for regions in images.map(Result::unwrap) {
        for (seed, scale) in [1.0, 30.0, 1e4, 1e30].into_iter().enumerate() {
            let prediction =
                Case::new(seed as u64, scale, false, 0.0).model.predict(&regions).unwrap();
            for row in prediction.marginals.iter().chain([&prediction.scene_probabilities]) {
                assert_abs_diff_eq!(row.iter().sum::<f64>(), 1.0, epsilon = 1e-9);
            }
        }
    }
}

#[test]
fn frustrated_cycles_say_that_they_did_not_converge() {
    let case = (0..)
        .map(|seed| Case::new(seed, 0.5, false, 0.0))
        .find(|case| case.model.layout().labels == 2)
        .unwrap();
    let clique = |affinity: f32| {
        let edges = (0..5).flat_map(|j| (0..j).map(move |k| (j, k, affinity)));
        let regions =
            Regions::with_graph(&[[1.0, 0.5]; 5], Graph::with_affinities(5, edges).unwrap());
        case.model.predict(&regions.unwrap()).unwrap().converged
    };
    assert!(clique(3.0));
    assert!(!clique(-8.0));
}

#[test]
fn marginals_of_scores_are_those_of_a_model_that_has_them_as_features() {
    let edges = [(0, 1, 1.5), (2, 1, -0.5), (0, 2, 0.7), (3, 2, 2.0)];
    let graph = crate::Graph::with_affinities(4, edges).unwrap();
    let scores = [[1.0, 0.0], [0.0, 0.5], [0.25, 0.0], [-2.0, 1.0]];
    let knowledge = crate::Knowledge::new([("any", ["a", "b"])]).unwrap();
    let mut weights = vec![1.0, 0.0, 0.0, 1.0];
    weights.resize(crate::weights::Layout::new(&knowledge, 2).unwrap().len(), 0.0);
    let model =
        crate::Model::from_parts(knowledge, 2, weights, true, crate::Status::Converged).unwrap();
    let expected =
        model.predict(&crate::Regions::with_graph(&scores, graph.clone()).unwrap()).unwrap();

    let scores = scores.map(|row| row.map(f64::from));
    let found = graph.marginals(&scores).unwrap();
    assert_eq!((found.probabilities, found.converged), (expected.marginals, true));
    assert!(!graph.clone().stopping(1, 1e-6).marginals(&scores).unwrap().converged);
    assert!(graph.marginals(&scores[..3]).is_err() && graph.marginals(&[[f64::NAN]; 4]).is_err());
}

#[test]
fn a_graph_survives_petgraph_and_keeps_its_breadth_first_order() {
    let graph = crate::Graph::with_affinities(
        6,
        [(3, 1, 0.5), (0, 3, 1.0), (0, 2, 2.0), (2, 3, 0.0), (5, 4, 0.0)],
    )
    .unwrap();
    assert_eq!(Vec::from_iter(graph.edges()), [(0, 3), (0, 2), (3, 1), (3, 2), (4, 5)]);
    let theirs = graph.to_petgraph();
    assert_eq!(petgraph::algo::connected_components(&theirs), 2);
    assert_eq!(crate::Graph::from_petgraph(&theirs, |&affinity| affinity).unwrap(), graph);
}
