//! What the linear kernel allows: solving without a matrix, and one weight vector for each pair.

use std::collections::HashSet;

use ebl_kernel::Form;
use rayon::prelude::*;

use crate::model::{Machine, Parts};
use crate::{Kernel, Row, Vectors};

/// The weights are held whole up to this index.
const WIDEST: usize = 1 << 24;
/// From this many rows on, even dense ones are solved sooner without a matrix.
const MANY: usize = 20_000;

pub(crate) fn is_linear(kernel: &Kernel) -> bool {
    matches!(kernel.terms(), [(1.0, Form::Linear)])
}

fn width<'a>(rows: impl IntoIterator<Item = &'a Row>) -> usize {
    rows.into_iter()
        .filter_map(|row| row.entries().last())
        .map(|entry| entry.0 as usize + 1)
        .max()
        .unwrap_or(0)
}

/// Whether a row has few of the features that the rows have between them, as in a bag of words.
pub(crate) fn are_sparse(rows: &[Row]) -> bool {
    let some = || rows.iter().step_by(rows.len().div_ceil(200).max(1));
    let features = Vec::from_iter(some().flat_map(Row::entries).map(|entry| entry.0));
    HashSet::<_>::from_iter(&features).len() * some().count() > 20 * features.len()
}

pub(crate) fn suits_coordinate_descent(kernel: &Kernel, rows: &[Row]) -> bool {
    is_linear(kernel) && width(rows) <= WIDEST && (rows.len() >= MANY || are_sparse(rows))
}

impl Parts {
    /// Sums each linear machine's terms into one vector, unless those would take more room than the support vectors.
    pub(crate) fn collapse(&mut self, support: &[&Row]) -> bool {
        let width = width(support.iter().copied());
        let size = |machine: &Machine| {
            machine
                .terms
                .iter()
                .map(|term| support[term.0 as usize].entries().len())
                .sum::<usize>()
                .min(width)
        };
        let room: usize = support.iter().map(|row| row.entries().len()).sum();
        if !is_linear(&self.kernel)
            || width > WIDEST
            || self.machines.iter().map(size).sum::<usize>() > 2 * room
        {
            return false;
        }
        let summed = |machine: &Machine| {
            let mut weights = vec![0.0; width];
            for &(vector, factor) in &machine.terms {
                support[vector as usize].entries().iter().for_each(|&(feature, value)| {
                    weights[feature as usize] += factor * f64::from(value)
                });
            }
            Row::sparse(
                (0..)
                    .zip(weights)
                    .filter(|entry| entry.1 != 0.0)
                    .map(|(feature, weight)| (feature, weight as f32)),
            )
        };
        let Ok(weights) = self.machines.par_iter().map(summed).collect::<Result<Vec<_>, _>>()
        else {
            return false;
        };
        self.support = Vectors::from_iter(weights);
        (0..)
            .zip(&mut self.machines)
            .for_each(|(vector, machine)| machine.terms = vec![(vector, 1.0)]);
        true
    }
}
