//! What the classifier promises.

use ebl_qp::{Matrix, Solver, Variable};
use ebl_svm::{Error, Kernel, Model, Row, Samples, Status, Svm, Vectors};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Classes that differ in two of six features, and masks that keep those two and some others.
fn blobs(seed: u64, classes: usize, count: usize) -> (Vectors, Vec<usize>, Vectors) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let labels: Vec<_> = (0..count).map(|sample| sample % classes).collect();
    let centre =
        |class: usize| [(2.0 * class as f32).cos(), (2.0 * class as f32).sin(), 0.0, 0.0, 0.0, 0.0];
    let points =
        labels.iter().map(|&class| centre(class).map(|x| x + random.random_range(-1.0..1.0)));
    let points = Vectors::from_dense(points).unwrap();
    let masks = (0..count).map(|sample| {
        [0, 1, 2, 3, 4, 5].map(|k| f32::from(sample % 7 > 0 && (k < 2 || random.random_bool(0.3))))
    });
    (points, labels, Vectors::from_dense(masks).unwrap())
}

fn explained(seed: u64, classes: usize, count: usize) -> Samples {
    let (points, labels, masks) = blobs(seed, classes, count);
    Samples::new(points, labels).unwrap().with_explanations(masks).unwrap()
}

/// The slow twin: one pair's decisions, from its whole matrix, computed value by value.
fn slow_decisions(
    kernel: &Kernel,
    (points, labels, masks): &(Vectors, Vec<usize>, Vectors),
    pair: [usize; 2],
) -> Vec<f64> {
    let (mut variables, mut vectors) = (Vec::new(), Vec::<Vec<(f64, Row)>>::new());
    for ((x, label), mask) in points
        .rows()
        .iter()
        .zip(labels)
        .zip(masks.rows())
        .filter(|sample| pair.contains(sample.0.1))
    {
        variables.push(Variable::margin(*label == pair[0], 2.0));
        vectors.push(vec![(1.0, x.clone())]);
        if !mask.entries().is_empty() {
            variables.push(Variable::explanation(0.3));
            vectors.push(vec![
                (1.0, x.clone()),
                (-1.0, x.masked(|k| mask.entries().contains(&(k, 1.0)))),
            ]);
        }
    }
    let output = |vector: &[(f64, Row)], x: &Row| -> f64 {
        vector.iter().map(|(sign, row)| sign * kernel.value(row, x)).sum()
    };
    let products = vectors.iter().flat_map(|a| {
        vectors.iter().map(|b| b.iter().map(|(sign, x)| sign * output(a, x)).sum::<f64>() as f32)
    });
    let mut matrix = Matrix::new(vectors.len(), products.collect()).unwrap();
    let solution = Solver::new().tolerance(1e-4).solve(&mut matrix, &variables).unwrap();
    let decide = |x| {
        solution.bias()
            + vectors
                .iter()
                .zip(solution.coefficients())
                .map(|(vector, z)| z * output(vector, x))
                .sum::<f64>()
    };
    points.rows().iter().map(decide).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn cached_training_equals_solving_each_whole_matrix(seed: u64, count in 30..150_usize, radial: bool) {
        let kernel = if radial { Kernel::rbf(0.4) } else { Kernel::polynomial(2).gamma(0.3) };
        let data = blobs(seed, 3, count);
        let fast = Svm::new(kernel.clone()).cost(2.0).confidence(0.3).fit(&explained(seed, 3, count)).unwrap().decisions(&data.0);
        for (index, pair) in [[0, 1], [0, 2], [1, 2]].into_iter().enumerate() {
            for (fast, slow) in fast.iter().zip(slow_decisions(&kernel, &data, pair)) {
                prop_assert!((fast[index] - slow).abs() < 0.03, "{} {slow}", fast[index]);
            }
        }
    }

    #[test]
    fn memory_and_threads_do_not_change_the_model(seed: u64, classes in 2..4_usize) {
        let samples = explained(seed, classes, 400);
        let fit = |threads, memory| {
            let svm = Svm::new(Kernel::rbf(0.5)).confidence(0.1).cost(3.0).probabilities(true).memory(memory);
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| svm.fit(&samples).unwrap())
        };
        prop_assert!(fit(1, 1 << 30) == fit(4, 50_000));
    }

    /// Sun, Wang and DeJong, "Explanation-Augmented SVM": Q = 0 ignores them.
    #[test]
    fn zero_confidence_or_whole_masks_give_the_plain_svm(seed: u64) {
        let (points, labels, _) = blobs(seed, 3, 40);
        let plain = Samples::new(points.clone(), labels).unwrap();
        let whole = plain.clone().with_explanations(Vectors::from_dense([[1.0; 6]; 40]).unwrap()).unwrap();
        let decide = |confidence, samples| Svm::new(Kernel::rbf(0.5)).cost(3.0).confidence(confidence).fit(samples).unwrap().decisions(&points);
        let masked = explained(seed, 3, 40);
        prop_assert_eq!(decide(0.0, &masked), decide(0.0, &plain));
        prop_assert_eq!(decide(5.0, &whole), decide(0.0, &plain));
    }

    #[test]
    fn a_saved_model_predicts_the_same_and_its_label_is_the_most_probable(seed: u64, standardise: bool) {
        let model = Svm::new(Kernel::rbf(1.0)).probabilities(true).standardise(standardise).fit(&explained(seed, 4, 40)).unwrap();
        let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        let points = blobs(!seed, 4, 70).0;
        prop_assert_eq!(loaded.predict(&points), model.predict(&points));
        for prediction in model.predict(&points) {
            let probabilities = prediction.probabilities.unwrap();
            prop_assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9);
            prop_assert!(probabilities.iter().all(|&p| p <= probabilities[prediction.class]));
        }
    }
}

#[test]
fn probabilities_match_the_share_of_right_answers() {
    let (points, labels, _) = blobs(1, 3, 300);
    let svm = Svm::new(Kernel::rbf(1.0)).choose_gamma(true).probabilities(true);
    let model = svm.fit(&Samples::new(points, labels).unwrap()).unwrap();
    let (points, labels, _) = blobs(2, 3, 3000);
    let (mut right, mut claimed) = (0.0, 0.0);
    for (prediction, label) in model.predict(&points).into_iter().zip(labels) {
        right += f64::from(prediction.class == label) / 3000.0;
        claimed += prediction.probabilities.unwrap()[prediction.class] / 3000.0;
    }
    assert!(right > 0.8 && (right - claimed).abs() < 0.04, "{right} {claimed}");
}

#[test]
fn a_class_of_one_sample_trains() {
    let points = Vectors::from_dense([[0.0], [0.1], [0.2], [0.3], [5.0]]).unwrap();
    let samples = Samples::new(points.clone(), vec![0, 0, 0, 0, 1]).unwrap();
    let model = Svm::new(Kernel::rbf(1.0)).probabilities(true).fit(&samples).unwrap();
    assert_eq!(Vec::from_iter(model.predict(&points).iter().map(|p| p.class)), [0, 0, 0, 0, 1]);
}

#[test]
fn contradicting_samples_end_or_are_infeasible() {
    let samples =
        Samples::new(Vectors::from_dense([[1e4], [1e4], [3.0]]).unwrap(), vec![0, 1, 1]).unwrap();
    let fit =
        |cost| Svm::new(Kernel::rbf(1.0)).cost(cost).fit(&samples).map(|model| model.status());
    assert_eq!(fit(1e10), Ok(Status::Converged));
    assert_eq!(fit(f64::INFINITY), Err(Error::Infeasible));
    assert!(matches!(fit(f64::NAN), Err(Error::Parameter { .. })));
    assert_eq!(Svm::new(Kernel::polynomial(9)).cost(1.0).fit(&samples), Err(Error::Overflow));
}

#[test]
fn a_heavier_class_wins_a_tie() {
    let points = Vectors::from_dense([[1.0], [1.0]]).unwrap();
    let samples = Samples::new(points.clone(), vec![0, 1]).unwrap();
    for class in 0..2 {
        let model =
            Svm::new(Kernel::linear()).cost(1.0).class_weight(class, 3.0).fit(&samples).unwrap();
        assert_eq!(model.predict(&points)[0].class, class);
    }
}

#[test]
fn many_classes_get_the_answers_of_counting_every_vote() {
    let (points, labels, _) = blobs(1, 30, 90);
    let model = Svm::new(Kernel::rbf(0.5))
        .cost(1.0)
        .fit(&Samples::new(points.clone(), labels).unwrap())
        .unwrap();
    for (prediction, decisions) in model.predict(&points).into_iter().zip(model.decisions(&points))
    {
        let mut votes = [0.0; 30];
        let pairs = (0..30).flat_map(|first| (first + 1..30).map(move |second| [first, second]));
        pairs
            .zip(decisions)
            .for_each(|(pair, decision)| votes[pair[usize::from(decision <= 0.0)]] += 1.0);
        assert_eq!(prediction.class, ebl_metrics::arg_max(&votes));
    }
}
