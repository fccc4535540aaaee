use approx::assert_abs_diff_eq;
use proptest::prelude::*;

use super::{Case, log_sum, seeded};
use crate::objective::Likelihood;
use crate::{Constraints, Example};

fn kinds() -> impl Strategy<Value = (Constraints, f64)> {
    let constraints = [Constraints::Ignored, Constraints::Numerator, Constraints::Everywhere];
    (prop::sample::select(constraints.to_vec()), prop::sample::select(vec![0.0, 0.5, 1.0]))
}

fn evaluate(case: &Case, constraints: Constraints, weights: &[f64]) -> (f64, Vec<f64>) {
    let example =
        Example::new(case.regions.clone(), case.scene).with_labels(case.known.clone()).unwrap();
    let likelihood =
        Likelihood { knowledge: case.model.knowledge(), layout: case.model.layout(), constraints };
    likelihood.evaluate(weights, &[example])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn likelihood_matches_enumeration(seed: u64, (constraints, share) in kinds()) {
        let case = Case::new(seed, 2.0, true, share);
        let numerator = case.enumerate(Some(case.scene), &case.known, constraints != Constraints::Ignored);
        let denominator = case.enumerate(None, &[], constraints == Constraints::Everywhere);
        let value = evaluate(&case, constraints, &case.model.0.weights).0;
        assert_abs_diff_eq!(value, log_sum(&denominator) - log_sum(&numerator), epsilon = 1e-9);
    }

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
