//! What the kernels promise.

use approx::relative_eq;
use ebl_kernel::{Alignment, Error, Kernel, Row, Vectors};
use nalgebra::DMatrix;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const WIDTH: usize = 40;

/// Dense, sparse and very sparse vectors, which take different paths through the product.
fn points(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Vec<f32>>> {
    prop::sample::select(&[0.02, 0.25, 0.95][..]).prop_flat_map(move |density| {
        vec(
            vec(
                prop::option::weighted(density, -1.0..1.0_f32).prop_map(Option::unwrap_or_default),
                WIDTH,
            ),
            count.clone(),
        )
    })
}

fn sets() -> impl Strategy<Value = Vec<Vec<u32>>> {
    vec(btree_set(0..WIDTH as u32, 1..12).prop_map(Vec::from_iter), 1..4)
}

fn kernel() -> impl Strategy<Value = Kernel> {
    let single = || {
        prop_oneof![
            Just(Kernel::linear()),
            (0..6_u32, 0.0..0.3, 0.0..2.0).prop_map(|(degree, gamma, r)| Kernel::polynomial(
                degree
            )
            .gamma(gamma)
            .coef0(r)),
            (0.0..2.0).prop_map(Kernel::rbf),
            sets().prop_map(Kernel::component),
        ]
    };
    prop_oneof![3 => single(), 1 => vec((0.0..2.0, single()), 0..4).prop_map(Kernel::sum)]
}

fn monomials(x: &[f32], sets: &[Vec<u32>]) -> Vec<f64> {
    sets.iter().fold(vec![1.0], |so_far, set| {
        so_far
            .iter()
            .flat_map(|product| set.iter().map(move |&i| product * f64::from(x[i as usize])))
            .collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Sun, Wang and DeJong, "Feature Kernel Functions", step 3.
    #[test]
    fn component_kernel_equals_dot_product_of_monomials(points in points(2..3), sets in sets()) {
        let expected: f64 = monomials(&points[0], &sets).iter().zip(monomials(&points[1], &sets)).map(|(a, b)| a * b).sum();
        let vectors = Vectors::from_dense(&points).unwrap();
        prop_assert!(relative_eq!(f64::from(Kernel::component(sets).gram(&vectors, &vectors)[1]), expected, epsilon = 1e-5));
    }

    #[test]
    fn blocks_equal_values_computed_one_by_one(left in points(0..9), right in points(0..70), kernel in kernel()) {
        let (left, right) = (Vectors::from_dense(left).unwrap(), Vectors::from_dense(right).unwrap());
        let slow: Vec<_> = left.rows().iter().flat_map(|a| right.rows().iter().map(|b| kernel.value(a, b))).collect();
        let fast = kernel.gram(&left, &right);
        prop_assert_eq!(fast.len(), slow.len());
        for (fast, slow) in fast.into_iter().zip(slow) {
            prop_assert!(relative_eq!(f64::from(fast), slow, epsilon = 1e-5, max_relative = 1e-4), "{fast} {slow}");
        }
    }

    #[test]
    fn gram_matrices_are_symmetric_and_positive_semi_definite(points in points(1..40), kernel in kernel()) {
        let (size, vectors) = (points.len(), Vectors::from_dense(points).unwrap());
        let gram = DMatrix::from_vec(size, size, kernel.gram(&vectors, &vectors)).cast::<f64>();
        prop_assert!((&gram - gram.transpose()).amax() <= 1e-6 * gram.amax());
        prop_assert!((&gram + DMatrix::identity(size, size) * (1e-5 * gram.norm() + 1e-12)).cholesky().is_some());
    }

    /// Sun, Wang and DeJong, "Feature Kernel Functions", step 4.
    #[test]
    fn weights_align_at_least_as_well_as_any_one_component(points in points(4..16), kernels in vec(kernel(), 1..6), centred: bool) {
        let alignment = if centred { Alignment::Centred } else { Alignment::Uncentred };
        let labels: Vec<_> = (0..points.len()).map(|index| index % 2 == 0).collect();
        let vectors = Vectors::from_dense(points).unwrap();
        let grams: Vec<_> = kernels.iter().map(|kernel| kernel.gram(&vectors, &vectors)).collect();
        let weights = alignment.weights(&grams, &labels).unwrap();
        prop_assert!(weights.iter().all(|&weight| weight >= 0.0));
        let sum = Kernel::sum(weights.into_iter().zip(kernels)).gram(&vectors, &vectors);
        let best = alignment.of(&sum, &labels).unwrap();
        prop_assert!(grams.iter().all(|gram| alignment.of(gram, &labels).unwrap() <= best + 1e-4));
    }
}

#[test]
fn alignment_has_its_textbook_values() {
    let labels = [true, false];
    assert!(relative_eq!(
        Alignment::Uncentred.of(&[1.0, 0.0, 0.0, 1.0], &labels).unwrap(),
        0.5_f64.sqrt(),
        epsilon = 1e-12
    ));
    assert!(relative_eq!(
        Alignment::Centred.of(&[6.0, 4.0, 4.0, 6.0], &labels).unwrap(),
        1.0,
        epsilon = 1e-12
    ));
    assert_eq!(Alignment::Centred.of(&[1.0], &labels), Err(Error::GramSize(0)));
}

#[test]
fn uncentred_weights_are_swayed_by_a_constant_part_and_centred_ones_are_not() {
    // The first matrix is yyᵀ plus 3 everywhere; the second is the identity.
    let (grams, labels) = ([[4.0, 2.0, 2.0, 4.0], [1.0, 0.0, 0.0, 1.0]], [true, false]);
    let aligned = Alignment::Uncentred.of(&grams[0], &labels).unwrap();
    assert!(relative_eq!(aligned, 4.0 / (2.0 * 40.0_f64.sqrt()), epsilon = 1e-12));
    let weights = Alignment::Uncentred.weights(&grams, &labels).unwrap();
    assert!(weights[0] == 0.0 && weights[1] > 0.0, "{weights:?}");
    assert!(Alignment::Centred.weights(&grams[..1], &labels).unwrap()[0] > 0.0);

    // Two kernels that each see one half of yyᵀ, at different scales: the best sum evens them out.
    let half = |rows: [usize; 2], scale: f32| {
        let sign = |at: usize| f32::from(at == rows[0]) - f32::from(at == rows[1]);
        Vec::from_iter((0..16).map(|cell| scale * sign(cell / 4) * sign(cell % 4)))
    };
    let grams = [half([0, 1], 1.0), half([2, 3], 5.0)];
    let weights = Alignment::Uncentred.weights(&grams, &[true, false, true, false]).unwrap();
    assert!(relative_eq!(weights[0], 5.0 * weights[1], max_relative = 1e-5), "{weights:?}");
}

#[test]
fn rbf_keeps_its_digits_far_from_the_origin() {
    let points = Vectors::from_dense([[1e6, 5.0], [1e6 + 1.0, 5.0], [3e30, 0.0]]).unwrap();
    let gram = Kernel::rbf(1.0).gram(&points, &points);
    assert!(relative_eq!(gram[1], (-1.0_f32).exp(), epsilon = 1e-6));
    assert!(gram[2] < 1e-20 && gram[8] == 1.0);
}

#[test]
fn a_huge_feature_index_takes_no_room() {
    let points = Vectors::from_iter([Row::sparse([(3, 1.0), (4_000_000_000, 2.0)]).unwrap()]);
    assert_eq!(Kernel::linear().gram(&points, &points), [5.0]);
}

#[test]
fn bad_values_are_errors() {
    assert_eq!(Row::dense(&[0.0, f32::NAN]), Err(Error::NotFinite(1)));
    assert_eq!(Row::sparse([(2, 1.0), (2, 1.0)]), Err(Error::Unordered(2)));
    assert!(
        Kernel::rbf(f64::NAN).check().is_err()
            && Kernel::polynomial(2).gamma(-1.0).check().is_err()
    );
}
