//! The class that wins most pairs, found without deciding every pair.

/// The first of the classes that lose fewest pairs. `first_wins` decides a pair, whose first class is the lower.
///
/// A knock-out gives a class that loses few. Every other is dropped as soon as it has lost more,
/// which for most takes a pair or two, so the work grows about as the classes do.
pub(crate) fn winner(classes: usize, first_wins: impl Fn([usize; 2]) -> bool) -> usize {
    let beats = |a: usize, b: usize| first_wins([a.min(b), a.max(b)]) == (a < b);
    let champion =
        (1..classes).fold(0, |best, rival| if beats(best, rival) { best } else { rival });
    let mut best = (classes, champion);
    for class in (champion..classes).chain(0..champion) {
        let rivals = (best.1..classes).chain(0..best.1).filter(|&rival| rival != class);
        let losses = rivals.filter(|&rival| beats(rival, class)).take(best.0 + 1).count();
        best = best.min((losses, class));
    }
    best.1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::pairs::pairs;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_winner_is_that_of_counting_every_vote(classes in 2..12_usize, outcomes in prop::collection::vec(any::<bool>(), 144)) {
            let (first_wins, mut votes) = (|[a, b]: [usize; 2]| outcomes[12 * a + b], vec![0.0; classes]);
            pairs(classes).for_each(|pair| votes[pair[usize::from(!first_wins(pair))]] += 1.0);
            prop_assert_eq!(winner(classes, first_wins), ebl_metrics::arg_max(&votes));
        }
    }

    #[test]
    fn a_clear_winner_among_a_thousand_classes_takes_a_few_thousand_pairs() {
        let (decided, strength) = (std::cell::Cell::new(0), |class: usize| class * 377 % 1000);
        let found = winner(1000, |[a, b]| {
            decided.set(decided.get() + 1);
            strength(a) > strength(b)
        });
        assert!(strength(found) == 999 && decided.get() < 4000, "{}", decided.get());
    }
}
