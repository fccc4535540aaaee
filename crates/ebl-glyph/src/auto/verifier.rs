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
        let descriptions: Vec<_> = descriptions
            .iter()
            .map(|description| weighted(description, &feature_weights))
            .collect();
        let row =
            |bytes: &Vec<u8>| Row::sparse((0..).zip(bytes.iter().map(|&byte| f32::from(byte))));
        let samples =
            Samples::new(descriptions.iter().map(row).collect::<Result<_, _>>()?, labels)?;
        let gamma = GAMMA / (Descriptor::DEFAULT.unit * HEADROOM).powi(2);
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

    /// About 1 for this subclass, and −1 for another class.
    pub(super) fn decide(&self, description: &[u8]) -> f32 {
        let (mut sum, description) = (self.bias, &weighted(description, &self.feature_weights));
        let vectors = self.support.chunks(description.len().max(1));
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for (coefficient, vector) in self.coefficients.iter().zip(vectors) {
                    sum += coefficient
                        * rbf(self.gamma.into(), u8::squared_distance(vector, description)) as f32;
                }
            },
        );
        sum
    }
}
