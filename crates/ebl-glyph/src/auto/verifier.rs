//! The SVM that says whether a description is of one way of writing.

use ebl_svm::{Kernel, Row, Samples, Svm};
use pulp::Arch;
use serde::{Deserialize, Serialize};

use super::description::UNIT;
use crate::Error;

/// For descriptions in units of [`UNIT`].
const GAMMA: f32 = 1.7;
pub(super) const COST: f64 = 5.0;
/// Weighted descriptions are shrunk by this, to stay within a byte.
const HEADROOM: f32 = 0.7;

/// An RBF machine whose support vectors stay bytes, at an eighth of the size of a general one's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Verifier {
    /// Each byte's weight, in 64ths.
    pub emphasis: Vec<u8>,
    terms: Vec<(f32, Vec<u8>)>,
    pub gamma: f32,
    bias: f32,
}

fn weighted(description: &[u8], emphasis: &[u8]) -> Vec<u8> {
    description
        .iter()
        .zip(emphasis)
        .map(|(&byte, &weight)| (u16::from(byte) * u16::from(weight) / 64).min(255) as u8)
        .collect()
}

/// More weight for the bytes in which this way differs from its impostors, by Fisher's ratio.
fn emphasis(descriptions: &[Vec<u8>], labels: &[usize], power: f32) -> Vec<u8> {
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
    /// From descriptions with the label 0 for this way, and 1 for other classes.
    pub(super) fn fit(
        descriptions: &[Vec<u8>],
        labels: Vec<usize>,
        emphasises: bool,
    ) -> Result<Self, Error> {
        let emphasis = emphasis(descriptions, &labels, if emphasises { 0.5 } else { 0.0 });
        let descriptions: Vec<_> =
            descriptions.iter().map(|description| weighted(description, &emphasis)).collect();
        let row =
            |bytes: &Vec<u8>| Row::sparse((0..).zip(bytes.iter().map(|&byte| f32::from(byte))));
        let samples =
            Samples::new(descriptions.iter().map(row).collect::<Result<_, _>>()?, labels)?;
        let gamma = GAMMA / (UNIT * HEADROOM).powi(2);
        let model = Svm::new(Kernel::rbf(gamma.into())).cost(COST).fit(&samples)?;
        let bytes = |vector: u32| {
            let mut bytes = vec![0; descriptions[0].len()];
            let entries = model.support_vectors().rows()[vector as usize].entries();
            entries.iter().for_each(|&(index, value)| bytes[index as usize] = value as u8);
            bytes
        };
        let (bias, terms) = model.machines().next().expect("two classes make one machine");
        let terms = terms.iter().map(|&(vector, factor)| (factor as f32, bytes(vector))).collect();
        Ok(Self { emphasis, terms, gamma, bias: bias as f32 })
    }

    pub(super) fn vectors(&self) -> usize {
        self.terms.len()
    }

    /// About 1 for this way, and −1 for another class.
    pub(super) fn decide(&self, description: &[u8]) -> f32 {
        let (mut sum, description) = (self.bias, &weighted(description, &self.emphasis));
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for (factor, vector) in &self.terms {
                    let gaps = vector
                        .iter()
                        .zip(description)
                        .map(|(&a, &b)| i32::from(i16::from(a) - i16::from(b)));
                    let squared = gaps.fold(0_i32, |sum, gap| sum.wrapping_add(gap * gap));
                    sum += factor * (-self.gamma * squared as f32).exp();
                }
            },
        );
        sum
    }
}
