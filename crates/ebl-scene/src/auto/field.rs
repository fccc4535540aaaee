//! The random field that labels the regions, and the choice of its weights on held-out masks.

use ebl_crf::Graph;
use ebl_kernel::numeric::softmax;
use ebl_metrics::{Confusion, arg_max};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scaler::columns;
use crate::{Description, Error};

/// At most this many masks choose the weights, and at least this many.
pub(super) const JUDGES: usize = 40;
const FEWEST_JUDGES: usize = 3;

/// The field's weights, and when its propagation stops.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    share_weight: f32,
    pub edge_weight: f32,
    sweeps: u16,
    tolerance: f64,
    /// The marginals are raised to this power to give confidences. None stands for 1.
    sharpness: Option<f32>,
}

/// What the field needs of one image.
pub(super) struct Unaries<'a> {
    pub description: &'a Description,
    /// A row for each label.
    pub scores: &'a DMatrix<f32>,
    pub allowed: &'a [usize],
    pub log_shares: &'a [f32],
}

impl Field {
    pub(super) fn new(share_weight: f32, edge_weight: f32) -> Self {
        Self { share_weight, edge_weight, sweeps: 100, tolerance: 1e-6, sharpness: Some(0.3) }
    }

    pub(super) fn is_sound(&self) -> bool {
        super::weights::are_moderate(&[self.share_weight, self.edge_weight])
            && (1..=1000).contains(&self.sweeps)
            && self.sharpness.is_none_or(|power| (1e-3..=1e3).contains(&power))
    }

    /// Each region's probability of each allowed label, and whether propagation converged.
    pub(super) fn marginals(&self, image: &Unaries) -> Result<(Vec<Vec<f64>>, bool), Error> {
        let unary = |scores: &[f32]| {
            let shares = image.allowed.iter().zip(image.log_shares);
            Vec::from_iter(shares.map(|(&label, share)| {
                f64::from(scores[label]) + f64::from(self.share_weight * share)
            }))
        };
        let edges = image
            .description
            .edges
            .iter()
            .map(|&(j, k, affinity)| (j, k, self.edge_weight * affinity));
        let graph = Graph::with_affinities(image.description.count(), edges)?
            .stopping(self.sweeps.into(), self.tolerance);
        let found =
            graph.marginals(&Vec::from_iter(columns(image.scores).into_iter().map(unary)))?;
        Ok((found.probabilities, found.converged))
    }

    /// The probability that the likeliest label is right.
    pub(super) fn confidence(&self, marginals: &[f64]) -> f32 {
        let power = f64::from(self.sharpness.unwrap_or(1.0));
        let mut logits =
            Vec::from_iter(marginals.iter().map(|share| power * share.max(1e-300).ln()));
        softmax(&mut logits, f64::exp);
        logits[arg_max(&logits)] as f32
    }

    /// The weights near these that give held-out masks the best accuracy and mean recall.
    /// `coarseness` is the side of their regions in sides of those that the model will label.
    pub(super) fn chosen(
        self,
        images: &[(Unaries, &[Option<usize>])],
        recall_weight: f64,
        coarseness: f32,
    ) -> Result<Self, Error> {
        if images.len() < FEWEST_JUDGES {
            return Ok(self);
        }
        // Each labelled region's area in millionths, its label, its answer and its marginals.
        let answers = |field: Self| {
            let quick = Self {
                edge_weight: field.edge_weight / coarseness,
                sweeps: 10,
                tolerance: 1e-2,
                ..field
            };
            let regions = |(image, known): &(Unaries, &[Option<usize>])| {
                let all =
                    quick.marginals(image)?.0.into_iter().zip(*known).zip(&image.description.areas);
                let region = |((row, truth), area): ((Vec<f64>, &Option<usize>), &f32)| {
                    Some(((1e6 * area) as u64, (*truth)?, image.allowed[arg_max(&row)], row))
                };
                Ok(Vec::from_iter(all.filter_map(region)))
            };
            images
                .par_iter()
                .map(regions)
                .collect::<Result<Vec<_>, Error>>()
                .map(|all| all.concat())
        };
        let mut best = (f64::MIN, self, Vec::new());
        for (shift, factor) in [0.0, -0.5, -1.0, 0.5_f32]
            .into_iter()
            .flat_map(|shift| [1.0, 0.4_f32, 2.0].map(|factor| (shift, factor)))
        {
            let field = Self {
                share_weight: self.share_weight * (1.0 + shift),
                edge_weight: self.edge_weight * factor,
                ..self
            };
            let (regions, mut confusion) =
                (answers(field)?, Confusion::new(vec![""; images[0].0.scores.nrows()]));
            regions
                .iter()
                .for_each(|&(area, truth, answer, _)| confusion.add(truth, Some(answer), area));
            // Few masks must speak clearly to move the weights.
            let oddness = f64::from(2.0 * shift.abs() + factor.ln().abs()) * 0.02
                / (images.len() as f64).sqrt();
            let score = recall_weight * confusion.mean_recall().unwrap_or(0.0)
                - confusion.error()
                - oddness;
            if score > best.0 {
                best = (score, field, regions);
            }
        }
        let (_, field, regions) = best;
        let brier = |field: &Self| {
            let loss = |(area, truth, answer, row): &(u64, usize, usize, Vec<f64>)| {
                *area as f32 * (field.confidence(row) - f32::from(truth == answer)).powi(2)
            };
            regions.iter().map(loss).sum::<f32>()
        };
        let tried = [0.3, 0.1, 0.15, 0.2, 0.45, 0.7]
            .map(|power| Self { sharpness: Some(power), ..field })
            .map(|field| (brier(&field), field));
        Ok(tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(field, |best| best.1))
    }
}
