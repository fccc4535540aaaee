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
        }
    }

    #[test]
    fn a_tie_counts_half_in_the_area() {
        assert_eq!(area_under_curve(&[3.0, 1.0], &[2.0, 1.0]), Some(0.625));
        assert_eq!(area_under_curve(&[1.0], &[]), None);
    }
}
