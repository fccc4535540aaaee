//! From decisions to probabilities.

use crate::pairs::{Margin, pairs};

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// The a in Pr(right) = 1 / (1 + exp(−a·margin)) that best fits held-out margins.
///
/// This is Platt's (1999) sigmoid with his softened targets, but without an offset and shared by all
/// pairs, so that it needs few samples and never turns a decision round.
pub(crate) fn fit_slope(margins: &[Margin]) -> f64 {
    if margins.is_empty() {
        return 1.0;
    }
    let margins: Vec<_> = margins
        .iter()
        .step_by(margins.len().div_ceil(20_000))
        .map(|m| f64::from(m.value))
        .collect();
    let target = (margins.len() as f64 + 2.0) / (margins.len() as f64 + 4.0);
    let (mut low, mut high) = (1e-2_f64, 1e4_f64);
    for _ in 0..16 {
        let middle = (low * high).sqrt();
        let derivative: f64 =
            margins.iter().map(|margin| margin * (logistic(middle * margin) - target)).sum();
        if derivative < 0.0 { low = middle } else { high = middle }
    }
    low
}

/// Platt's A and B for one pair, by Newton's method. Where the classes differ in size or in weight, a
/// decision of 0 no longer means even odds, and the offset B says so.
pub(crate) fn fit_sigmoid(margins: &[Margin]) -> [f64; 2] {
    let firsts = margins.iter().filter(|margin| margin.is_first).count() as f64;
    let seconds = margins.len() as f64 - firsts;
    let case = |margin: &Margin| match margin.is_first {
        true => (f64::from(margin.value), (firsts + 1.0) / (firsts + 2.0)),
        false => (-f64::from(margin.value), 1.0 / (seconds + 2.0)),
    };
    let (mut slope, mut offset) = (0.0, ((firsts + 1.0) / (seconds + 1.0)).ln());
    for _ in 0..100 {
        let ([mut by_slope, mut by_offset], [mut aa, mut ab, mut bb]) =
            ([0.0; 2], [1e-6, 0.0, 1e-6]);
        for (decision, target) in margins.iter().map(case) {
            let share = logistic(slope * decision + offset);
            let curvature = share * (1.0 - share);
            (by_slope, by_offset) =
                (by_slope + (share - target) * decision, by_offset + share - target);
            (aa, ab, bb) =
                (aa + curvature * decision * decision, ab + curvature * decision, bb + curvature);
        }
        let step = [bb * by_slope - ab * by_offset, aa * by_offset - ab * by_slope]
            .map(|part| part / (aa * bb - ab * ab));
        // A full step can overshoot while it is far from the best.
        let length = step[0].hypot(step[1]);
        (slope, offset) = (slope - step[0] / length.max(1.0), offset - step[1] / length.max(1.0));
        if length < 1e-6 {
            break;
        }
    }
    // Held-out decisions that run the wrong way only say that little is known.
    if slope > 0.0 { [-slope, -offset] } else { [-1e-2, -((firsts + 1.0) / (seconds + 1.0)).ln()] }
}

/// The Brier score of held-out margins: a smooth error rate, which ranks settings well on few samples.
pub(crate) fn brier_score(margins: &[Margin]) -> f64 {
    let slope = fit_slope(margins);
    let (mut loss, mut total) = (0.0, f64::MIN_POSITIVE);
    for &Margin { value: margin, weight, .. } in margins {
        loss += f64::from(weight) * logistic(-slope * f64::from(margin)).powi(2);
        total += f64::from(weight);
    }
    loss / total
}

/// Class probabilities from the log-odds of each pair's first class, for the pairs (0, 1), (0, 2), …,
/// (1, 2), … (Price et al. 1995). A pair that is left out counts as even.
pub fn couple(classes: usize, log_odds: &[f64]) -> Vec<f64> {
    let mut odds_against = vec![1.0; classes];
    for ([first, second], log_odds) in
        pairs(classes).zip(log_odds.iter().chain(std::iter::repeat(&0.0)))
    {
        let odds = if log_odds.is_nan() { 1.0 } else { log_odds.clamp(-200.0, 200.0).exp() };
        odds_against[first] += odds.recip();
        odds_against[second] += odds;
    }
    let total: f64 = odds_against.iter().map(|odds| odds.recip()).sum();
    odds_against.iter().map(|odds| odds.recip() / total).collect()
}

/// The same by the second method of Wu, Lin and Weng (2004), stopped where LIBSVM stops it.
pub(crate) fn couple_as_libsvm(classes: usize, log_odds: &[f64]) -> Vec<f64> {
    let share = |log_odds: f64| {
        if log_odds.is_nan() { 0.5 } else { logistic(log_odds).clamp(1e-7, 1.0 - 1e-7) }
    };
    if let &[only] = log_odds {
        return vec![share(only), 1.0 - share(only)];
    }
    // The probabilities minimise pᵀ Q p.
    let mut matrix = vec![vec![0.0; classes]; classes];
    for ([first, second], wins) in pairs(classes).zip(log_odds.iter().copied().map(share)) {
        matrix[first][first] += (1.0 - wins).powi(2);
        matrix[second][second] += wins * wins;
        (matrix[first][second], matrix[second][first]) =
            (-wins * (1.0 - wins), -wins * (1.0 - wins));
    }
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut shares = vec![1.0 / classes as f64; classes];
    for _ in 0..classes.max(100) {
        let mut slopes = Vec::from_iter(matrix.iter().map(|row| dot(row, &shares)));
        let value = dot(&slopes, &shares);
        if slopes.iter().all(|slope| (slope - value).abs() < 0.005 / classes as f64) {
            break;
        }
        for (class, row) in matrix.iter().enumerate() {
            let step = (dot(&slopes, &shares) - slopes[class]) / row[class];
            shares[class] += step;
            shares.iter_mut().for_each(|share| *share /= 1.0 + step);
            slopes
                .iter_mut()
                .zip(row)
                .for_each(|(slope, entry)| *slope = (*slope + step * entry) / (1.0 + step));
        }
    }
    shares
}
