//! The SVM that says whether a description is of one subclass.

use ebl_kernel::numeric::{Coordinate, rbf};
use ebl_svm::{Kernel, Row, Samples, Svm};
use pulp::Arch;

use super::description::Descriptor;
use crate::Error;

/// For descriptions in the descriptor's unit.
const GAMMA: f32 = 1.7;
pub(super) const COST: f64 = 5.0;
/// Weighted descriptions are shrunk by this, to stay within a byte.
const HEADROOM: f32 = 0.7;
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

/// More weight for the bytes in which this subclass differs from its negatives, by Fisher's ratio.
fn fisher_weights(descriptions: &[Vec<u8>], labels: &[usize], power: f32) -> Vec<u8> {
    let mut sums = vec![[[0.0_f32; 3]; 2]; descriptions[0].len()];
    for (description, &label) in descriptions.iter().zip(labels) {
        for (sums, &byte) in sums.iter_mut().zip(description) {
            let ([count, sum, squares], value) = (sums[label], f32::from(byte));
            sums[label] = [count + 1.0, sum + value, squares + value * value];
        }
    }
    let moments =
        |[count, sum, squares]: [f32; 3]| (sum / count, squares / count - (sum / count).powi(2));
    let moments: Vec<_> = sums.into_iter().map(|sides| sides.map(moments)).collect();
    let ratios: Vec<_> = moments
        .iter()
        .map(|[own, other]| (own.0 - other.0).powi(2) / (own.1 + other.1 + 100.0))
        .collect();
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32 + 1e-9;
    // The eight directions of a cell share one weight.
    let weight = |cell: &[f32]| [(0.3 + cell.iter().sum::<f32>() / (8.0 * mean)).powf(power); 8];
    let cells: Vec<_> = ratios.chunks(8).flat_map(weight).collect();
    let variances = || moments.iter().map(|[own, other]| own.1 + other.1);
    let before: f32 = variances().sum();
    let after: f32 =
        variances().zip(&cells).map(|(variance, weight)| variance * weight * weight).sum();
    let scale = HEADROOM * ((before + 1.0) / (after + 1.0)).sqrt();
    cells.iter().map(|weight| (64.0 * scale * weight).round() as u8).collect()
}

impl Verifier {
    /// From descriptions with the label 0 for this subclass, and 1 for other classes.
    pub(super) fn fit(
        descriptions: &[Vec<u8>],
        labels: Vec<usize>,
        is_weighted: bool,
    ) -> Result<Self, Error> {
        let feature_weights =
            fisher_weights(descriptions, &labels, if is_weighted { 0.5 } else { 0.0 });
        let gamma = GAMMA / (Descriptor::DEFAULT.unit * HEADROOM).powi(2);
        Self { feature_weights, gamma, ..Self::default() }.extended(descriptions, labels)
    }

    /// The machine of its own support vectors, which stand for all that it has seen, and of more descriptions.
    pub(super) fn extended(
        &self,
        descriptions: &[Vec<u8>],
        mut labels: Vec<usize>,
    ) -> Result<Self, Error> {
        let (feature_weights, gamma) = (self.feature_weights.clone(), self.gamma);
        let new = descriptions.iter().map(|description| weighted(description, &feature_weights));
        let descriptions = Vec::from_iter(new.chain(self.vectors().map(Vec::from)));
        labels.extend(self.coefficients.iter().map(|&coefficient| usize::from(coefficient < 0.0)));
        let row =
            |bytes: &Vec<u8>| Row::sparse((0..).zip(bytes.iter().map(|&byte| f32::from(byte))));
        let samples =
            Samples::new(descriptions.iter().map(row).collect::<Result<_, _>>()?, labels)?;
        let model = Svm::new(Kernel::rbf(gamma.into())).cost(COST).fit(&samples)?;
        let bytes = |vector: u32| {
            let mut bytes = vec![0; descriptions[0].len()];
            let entries = model.support_vectors().rows()[vector as usize].entries();
            entries.iter().for_each(|&(index, value)| bytes[index as usize] = value as u8);
            bytes
        };
        let (bias, terms) = model.machines().next().expect("two classes make one machine");
        let support = terms.iter().flat_map(|term| bytes(term.0)).collect();
        let coefficients = terms.iter().map(|term| term.1 as f32).collect();
        Ok(Self { feature_weights, support, coefficients, gamma, bias: bias as f32 })
    }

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
