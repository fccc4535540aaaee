//! Neighbours inform each other: mean-field inference in a Potts model with a Gaussian neighbourhood.

use ebl_kernel::numeric::decay;
use serde::{Deserialize, Serialize};

use crate::plane::Plane;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    /// The log-odds that a label gains if all the neighbours have it.
    pub weight: f32,
    pub rounds: u8,
}

impl Field {
    /// The neighbourhood has two pixels each way, and each round looks that much further.
    pub(crate) fn reach(self) -> usize {
        2 * usize::from(self.rounds) + 2
    }

    /// Each label's probabilities, given its scores.
    #[inline(always)]
    pub(crate) fn marginals(self, scores: &[Plane]) -> Vec<Plane> {
        let mut marginals = scores.to_vec();
        softmax(&mut marginals);
        for _ in 0..self.rounds {
            for (marginal, scores) in marginals.iter_mut().zip(scores) {
                *marginal = marginal.blurred();
                marginal
                    .values
                    .iter_mut()
                    .zip(&scores.values)
                    .for_each(|(value, score)| *value = score + self.weight * *value);
            }
            softmax(&mut marginals);
        }
        marginals
    }
}

#[inline(always)]
fn softmax(planes: &mut [Plane]) {
    let pixels = planes.first().map_or(0, |plane| plane.values.len());
    let (mut most, mut totals) = (vec![f32::MIN; pixels], vec![0.0; pixels]);
    for plane in planes.iter() {
        most.iter_mut()
            .zip(&plane.values)
            .for_each(|(most, &value)| *most = if value > *most { value } else { *most });
    }
    for plane in planes.iter_mut() {
        for ((value, most), total) in plane.values.iter_mut().zip(&most).zip(&mut totals) {
            *value = decay(most - *value);
            *total += *value;
        }
    }
    for plane in planes {
        plane.values.iter_mut().zip(&totals).for_each(|(value, total)| *value /= total);
    }
}
