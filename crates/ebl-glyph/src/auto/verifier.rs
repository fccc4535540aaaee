//! The SVM that says whether a description is of one way of writing.

use ebl_hough::k;
use ebl_svm::{Kernel, Row, Samples, Svm};
use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::description::UNIT;
use crate::Error;

/// An RBF machine whose support vectors stay bytes, at an eighth of the size of a general one's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Verifier {
    terms: Vec<(f32, Vec<u8>)>,
    gamma: f32,
    bias: f32,
}

impl Verifier {
    /// From descriptions with the label 0 for this way, and 1 for other classes.
    pub(super) fn fit(descriptions: &[Vec<u8>], labels: Vec<usize>) -> Result<Self, Error> {
        let row =
            |bytes: &Vec<u8>| Row::sparse((0..).zip(bytes.iter().map(|&byte| f32::from(byte))));
        let samples =
            Samples::new(descriptions.iter().map(row).collect::<Result<_, _>>()?, labels)?;
        let gamma = k!(GAMMA, 0.7) / (UNIT * UNIT);
        let model = Svm::new(Kernel::rbf(gamma.into())).cost(k!(COST, 5.0).into()).fit(&samples)?;
        let bytes = |vector: u32| {
            let mut bytes = vec![0; descriptions[0].len()];
            let entries = model.support_vectors().rows()[vector as usize].entries();
            entries.iter().for_each(|&(index, value)| bytes[index as usize] = value as u8);
            bytes
        };
        let (bias, terms) = model.machines().next().expect("two classes make one machine");
        let terms = terms.iter().map(|&(vector, factor)| (factor as f32, bytes(vector))).collect();
        Ok(Self { terms, gamma, bias: bias as f32 })
    }

    pub(super) fn vectors(&self) -> usize {
        self.terms.len()
    }

    /// About 1 for this way, and −1 for another class.
    pub(super) fn decide(&self, description: &[u8]) -> f32 {
        let mut sum = self.bias;
        dispatch!(Level::new(), _ => for (factor, vector) in &self.terms {
            let gaps = vector.iter().zip(description).map(|(&a, &b)| i32::from(i16::from(a) - i16::from(b)));
            let squared = gaps.fold(0_i32, |sum, gap| sum.wrapping_add(gap * gap));
            sum += factor * (-self.gamma * squared as f32).exp();
        });
        sum
    }
}
