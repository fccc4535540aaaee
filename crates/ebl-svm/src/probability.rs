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
    let margins: Vec<_> =
        margins.iter().step_by(margins.len().div_ceil(20_000)).map(|m| f64::from(m.0)).collect();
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

/// The Brier score of held-out margins: a smooth error rate, which ranks settings well on few samples.
pub(crate) fn brier_score(margins: &[Margin]) -> f64 {
    let slope = fit_slope(margins);
    let (mut loss, mut total) = (0.0, f64::MIN_POSITIVE);
    for &(margin, weight) in margins {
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
