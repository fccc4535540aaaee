//! Scores of a transcript, and of telling two kinds apart.

/// The fewest insertions, deletions and replacements that turn one sequence into the other.
pub fn edit_distance<T: PartialEq>(first: &[T], second: &[T]) -> usize {
    let mut row = Vec::from_iter(0..=second.len());
    for (done, a) in (1..).zip(first) {
        let mut diagonal = std::mem::replace(&mut row[0], done);
        for (at, b) in second.iter().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[at] + 1).min(row[at + 1] + 1);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[second.len()]
}

/// The pairs of indices in the cheapest alignment of two sequences of these lengths, where leaving an item out costs 1.
pub fn aligned([first, second]: [usize; 2], cost: impl Fn(usize, usize) -> f64) -> Vec<[usize; 2]> {
    // The cost of the rest of both, from each two indices on.
    let mut rest = Vec::from_iter(
        (0..=first).map(|a| Vec::from_iter((0..=second).map(|b| (first - a + second - b) as f64))),
    );
    for (a, b) in (0..first).rev().flat_map(|a| (0..second).rev().map(move |b| (a, b))) {
        rest[a][b] =
            (rest[a + 1][b + 1] + cost(a, b)).min(1.0 + rest[a + 1][b].min(rest[a][b + 1]));
    }
    let (mut a, mut b, mut pairs) = (0, 0, Vec::new());
    while a < first && b < second {
        let is_pair = rest[a + 1][b + 1] + cost(a, b) <= rest[a][b];
        pairs.extend(is_pair.then_some([a, b]));
        (a, b) = if is_pair {
            (a + 1, b + 1)
        } else if rest[a + 1][b] <= rest[a][b + 1] {
            (a + 1, b)
        } else {
            (a, b + 1)
        };
    }
    pairs
}

/// The area under the ROC curve: the chance that a positive scores above a negative, where a tie
/// counts half. `None` if either kind is missing.
pub fn area_under_curve(positives: &[f64], negatives: &[f64]) -> Option<f64> {
    let mut sorted = negatives.to_vec();
    sorted.sort_by(f64::total_cmp);
    let halves = |score: &f64| {
        sorted.partition_point(|other| other < score)
            + sorted.partition_point(|other| other <= score)
    };
    let pairs = 2.0 * positives.len() as f64 * negatives.len() as f64;
    (pairs > 0.0).then(|| positives.iter().map(halves).sum::<usize>() as f64 / pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edit_distances_have_their_textbook_values() {
        for (a, b, distance) in
            [("kitten", "sitting", 3), ("", "ab", 2), ("abc", "", 3), ("abc", "bcd", 2)]
        {
            assert_eq!(edit_distance(a.as_bytes(), b.as_bytes()), distance);
            let differs = |i: usize, j: usize| a.as_bytes()[i] != b.as_bytes()[j];
            let pairs = aligned([a.len(), b.len()], |i, j| differs(i, j).into());
            assert_eq!(
                a.len() + b.len() - 2 * pairs.len()
                    + pairs.iter().filter(|&&[i, j]| differs(i, j)).count(),
                distance
            );
        }
    }

    #[test]
    fn a_tie_counts_half_in_the_area() {
        assert_eq!(area_under_curve(&[3.0, 1.0], &[2.0, 1.0]), Some(0.625));
        assert_eq!(area_under_curve(&[1.0], &[]), None);
    }
}
