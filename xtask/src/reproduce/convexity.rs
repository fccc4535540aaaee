//! A convex program has one best w, whatever path the solver takes to it.

use anyhow::Result;
use ebl::svm::{Kernel, Samples, Svm, Vectors};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::claims::CONVEXITY;
use super::{Finding, Options};
use crate::decoy::Digits;

const SAMPLES: usize = 80;
const ORDERS: u64 = 5;

pub(super) fn run(_: &Options) -> Result<Vec<Finding>> {
    let folder = crate::in_project("fixtures/digits/idx");
    let digits = Digits::first(crate::mnist(&folder, "train"), 2 * SAMPLES)?.patched(true, 0);
    let (masks, others) =
        (digits.explanations().rows, Vectors::from_dense(&digits.rows[SAMPLES..])?);
    let decisions = |seed: u64| -> Result<Vec<f64>> {
        let mut order = Vec::from_iter(0..SAMPLES);
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let ordered = |rows: &[Vec<f32>]| Vectors::from_dense(order.iter().map(|&at| &rows[at]));
        let labels = order.iter().map(|&at| digits.labels[at] % 2).collect();
        let samples =
            Samples::new(ordered(&digits.rows)?, labels)?.with_explanations(ordered(&masks)?)?;
        Ok(Svm::new(Kernel::rbf(0.02))
            .cost(10.0)
            .confidence(1.0)
            .fit(&samples)?
            .decisions(&others)
            .concat())
    };
    let runs = (0..ORDERS).map(decisions).collect::<Result<Vec<_>>>()?;
    let range = |image: usize| {
        let values = || runs.iter().map(|run| run[image]);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    };
    let widest = (0..SAMPLES).map(range).fold(0.0, f64::max);
    let method = format!(
        "EA-SVM learns odd against even from {SAMPLES} explained digits, in {ORDERS} random orders, and decides {SAMPLES} others."
    );
    let measured = format!("they differ by at most {widest:.4}");
    Ok(vec![Finding::new("One optimum", method).tests(
        &CONVEXITY,
        "digits",
        measured,
        widest <= 0.02,
    )])
}
