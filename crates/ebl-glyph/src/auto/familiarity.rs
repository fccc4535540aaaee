//! Whether a glyph is of any of the classes, which the probabilities cannot say: they sum to one.
//!
//! Each sample's likeness to its class is noted just before it is learnt. So those are held out, and say how
//! like its class a real glyph is.

use serde::{Deserialize, Serialize};

use super::sums::Subclass;
use crate::edges::LENGTH;
use crate::scores::dot;

/// The mean and the deviation of the likeness of handwriting to a drawing, which count as so many samples.
const USUAL: [f32; 2] = [0.63, 0.21];
const PRIOR: f32 = 4.0;
/// An outlier lies this many deviations below the mean, and a foreign glyph at least the second number.
const DEVIATIONS: [f32; 2] = [1.4, 2.1];
/// A few samples say little of so rare a case, so a foreign glyph must also lie below a fixed likeness. It
/// rises from the first to the second as the classes get samples.
const FOREIGN: [f32; 2] = [0.02, 0.31];
/// The log-odds of a deviation.
const ODDS: f32 = 2.5;

/// What is kept of a sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sample {
    pub fingerprint: u64,
    /// To what was known of its class until then, or 0.
    pub likeness: f32,
}

/// Fisher's transform of the cosine between a glyph's embedding and a subclass's, which is about normal.
pub(super) fn likeness(features: &[f32], subclass: &Subclass) -> f32 {
    let [own, mean] = [features, &subclass.features.values].map(|all| &all[..all.len() - LENGTH]);
    (dot(own, mean) / (dot(own, own) * dot(mean, mean)).sqrt().max(1e-9))
        .clamp(-0.999, 0.999)
        .atanh()
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Familiarity {
    /// A glyph of a lower likeness is an outlier, or is plainly foreign.
    pub outlier: f32,
    pub foreign: f32,
    /// The log-odds of a unit of likeness.
    pub odds: f32,
}

impl Familiarity {
    /// From the later half of each class's samples, which met a mean much like the final one.
    pub(super) fn of(classes: &[Vec<Sample>]) -> Self {
        let mut later = Vec::new();
        for samples in classes {
            let noted = Vec::from_iter(
                samples.iter().map(|sample| sample.likeness).filter(|&likeness| likeness != 0.0),
            );
            later.extend(&noted[noted.len() / 2..]);
        }
        let count = later.len() as f32 + PRIOR;
        let mean = (later.iter().sum::<f32>() + PRIOR * USUAL[0]) / count;
        let squares = later.iter().map(|likeness: &f32| (likeness - mean).powi(2)).sum::<f32>();
        let deviation = ((squares + PRIOR * USUAL[1].powi(2)) / count).sqrt();
        let known = later.len() as f32 / (later.len() + classes.len()) as f32;
        let [outlier, foreign] = DEVIATIONS.map(|deviations| mean - deviations * deviation);
        Self {
            outlier,
            foreign: foreign.min(FOREIGN[0] + known * (FOREIGN[1] - FOREIGN[0])),
            odds: ODDS / deviation,
        }
    }
}
