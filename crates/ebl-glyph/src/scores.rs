//! Dot products, and the highest of them.

use pulp::Arch;

/// With vector instructions, and the same on every processor.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    Arch::new().dispatch(
        #[inline(always)]
        || inline_dot(a, b),
    )
}

#[inline(always)]
fn inline_dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<32>(), b[..length].as_chunks::<32>());
    let mut sums = [0.0; 32];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..32 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let mut eight = [0.0; 8];
    for lane in 0..8 {
        eight[lane] = (sums[lane] + sums[lane + 8]) + (sums[lane + 16] + sums[lane + 24]);
    }
    let ((a, a_rest), (b, b_rest)) = (a_rest.as_chunks::<8>(), b_rest.as_chunks::<8>());
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            eight[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>() + eight.iter().sum::<f32>()
}

/// The vector with length 1, unless it is 0.
pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt();
    vector
        .iter_mut()
        .for_each(|value| *value = if length.is_normal() { *value / length } else { 0.0 });
    vector
}

/// The indices of the `count` highest scores among those that `admits`, the highest first.
pub(crate) fn best(scores: &[f32], count: usize, admits: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut best: Vec<usize> = Vec::with_capacity(count + 1);
    for (index, &score) in scores.iter().enumerate() {
        if (best.len() < count || score > scores[best[count - 1]]) && admits(index) {
            best.insert(best.partition_point(|&other| scores[other] >= score), index);
            best.truncate(count);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn they_equal_a_plain_sum_and_a_full_sort() {
        for length in 10..100 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(length as u64);
            let [a, b] = [(); 2].map(|()| {
                Vec::from_iter((0..length).map(|_| f32::from(random.random_range(0..9_u8))))
            });
            assert_eq!(dot(&a, &b), a.iter().zip(&b).map(|(a, b)| a * b).sum::<f32>());
            let mut sorted: Vec<_> = (0..length).filter(|index| index % 4 > 0).collect();
            sorted.sort_by(|&i, &j| a[j].total_cmp(&a[i]));
            assert_eq!(best(&a, 6, |index| index % 4 > 0), sorted[..6]);
        }
    }
}
