//! The numbers that a model's answers depend on. Its file holds them, so that better ones never change those.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    /// This share of the mean variance is added to every variance.
    pub shrinkage: f32,
    /// Angles are measured from this share of the way to the mean of the subclasses.
    pub centring: f32,
    /// The log-odds that a unit of the logarithm of a distance costs, once the means are well known.
    pub sharpness: f32,
    /// Real ink lies nearer to a class that has real samples, so one without any gains these log-odds.
    pub allowance: f32,
    /// The weight of the logarithm of a subclass's share of its class.
    pub prior: f32,
    /// At most so many subclasses are explained, if they lie within `margin` of the best in log-odds.
    pub candidates: usize,
    pub margin: f32,
    /// The same as `sharpness` for the distance from a template.
    pub explanation: f32,
    /// A few strokes bend into anything, so only the explanation of this many counts in full.
    pub strokes: f32,
    /// How far an edge turns with its stroke.
    pub turning: f32,
}

impl Settings {
    /// Chosen on training images.
    pub(super) const DEFAULT: Self = Self {
        shrinkage: 0.7,
        centring: 0.7,
        sharpness: 21.0,
        allowance: 3.4,
        prior: 1.8,
        candidates: 8,
        margin: 2.3,
        explanation: 7.0,
        strokes: 4.0,
        turning: 0.3,
    };

    pub(super) fn is_sound(self) -> bool {
        let weights = [self.centring, self.sharpness, self.allowance, self.prior, self.explanation];
        weights
            .iter()
            .chain(&[self.margin, self.strokes, self.turning])
            .all(|value| (0.0..=1e3).contains(value))
            && (1e-3..=1e3).contains(&self.shrinkage)
            && (1..=1000).contains(&self.candidates)
    }
}
