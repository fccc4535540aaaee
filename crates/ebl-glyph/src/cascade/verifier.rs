//! The SVM that says whether a description is of one subclass.

use ebl_kernel::numeric::{Coordinate, rbf};
use pulp::Arch;

/// Beyond this, one distance means as much as another.
const FARTHEST: f32 = 3.0;

/// An RBF machine whose support vectors stay bytes, at an eighth of the size of a general one's.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Verifier {
    /// Each byte's weight, in 64ths.
    pub feature_weights: Vec<u8>,
    /// The weighted support vectors, one after another.
    pub support: Vec<u8>,
    pub coefficients: Vec<f32>,
    pub gamma: f32,
    pub bias: f32,
}

/// What a verifier makes of a description.
#[derive(Debug, Clone, Copy)]
pub(super) struct Judgement {
    /// About 1 for its subclass, and −1 for another class.
    pub decision: f32,
    /// The mean of γ ‖x − x′‖² over the three nearest support vectors of its subclass.
    pub distance: f32,
}

fn weighted(description: &[u8], feature_weights: &[u8]) -> Vec<u8> {
    description
        .iter()
        .zip(feature_weights)
        .map(|(&byte, &weight)| (u16::from(byte) * u16::from(weight) / 64).min(255) as u8)
        .collect()
}

impl Verifier {
    fn vectors(&self) -> impl Iterator<Item = &[u8]> {
        self.support.chunks(self.feature_weights.len().max(1))
    }

    pub(super) fn judge(&self, description: &[u8]) -> Judgement {
        let (mut decision, description) =
            (self.bias, &weighted(description, &self.feature_weights));
        let mut nearest = [FARTHEST; 3];
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for (&coefficient, vector) in self.coefficients.iter().zip(self.vectors()) {
                    let squared = u8::squared_distance(vector, description);
                    decision += coefficient * rbf(self.gamma.into(), squared) as f32;
                    if coefficient > 0.0 && self.gamma * (squared as f32) < nearest[2] {
                        nearest[2] = self.gamma * squared as f32;
                        nearest.sort_by(f32::total_cmp);
                    }
                }
            },
        );
        Judgement { decision, distance: nearest.iter().sum::<f32>() / 3.0 }
    }
}
