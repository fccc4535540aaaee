//! Choosing γ, C and Q by stratified cross-validation.

use ebl_progress::Stage;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::groups::{Group, Point};
use crate::pairs::{Penalties, pairs};
use crate::probability::brier_score;
use crate::scaling::moments;
use crate::training::Training;
use crate::{Error, Kernel};

/// The search looks at about this many samples, and at this many pairs of classes.
const SAMPLES: usize = 1500;
const PAIRS: usize = 200;
/// In units of one over the mean k(x, x), so that the kernel's scale does not matter.
const COSTS: [f64; 5] = [0.1, 1.0, 10.0, 100.0, 1000.0];
const CONFIDENCES: [f64; 5] = [0.0, 0.1, 1.0, 10.0, 100.0];
/// The C and Q that win near ties, in the same units.
const USUAL: f64 = 10.0;
/// With fewer samples a class than this, explanations need ten times the usual C and Q to tell.
const FEW: usize = 10;
/// In units of one over the summed variances of the features.
const GAMMAS: [f64; 4] = [1.0, 0.25, 4.0, 16.0];

/// Two significant digits, so that the printed choice can be typed back.
fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

impl Training<'_> {
    /// The kernel and penalties to train with, and their score, which is 0 if nothing was left to choose.
    pub(crate) fn choose(&self) -> Result<(f64, Kernel, Penalties), Error> {
        let classes = &self.classes;
        let total: usize = classes.iter().map(Vec::len).sum();
        let share = |points: &[Point]| (points.len() * SAMPLES / total).max(20).min(points.len());
        let subsets: Vec<_> = classes.iter().map(|points| &points[..share(points)]).collect();
        let points = || subsets.iter().copied().flatten();
        let is_explained = classes.iter().flatten().any(|point| point.explained.is_some());
        let kernels = self.kernels(points());
        if let ([kernel], Some(cost), Some(confidence)) =
            (&kernels[..], self.svm.cost, self.svm.confidence.or((!is_explained).then_some(0.0)))
            && !self.svm.scaling_is_open()
        {
            return Ok((0.0, kernel.clone(), Penalties { cost, confidence }));
        }
        let groups: Vec<_> = subsets.par_iter().map(|points| Group::new(points.to_vec())).collect();
        let pairs: Vec<_> = pairs(groups.len()).collect();
        let pairs: Vec<_> = pairs.iter().copied().step_by(pairs.len().div_ceil(PAIRS)).collect();
        let usual = if is_explained && total < FEW * classes.len() { 10.0 * USUAL } else { USUAL };
        let mut scored = Vec::new();
        let stage = Stage::new(self.observer, "cross-validating", kernels.len() * pairs.len());
        for kernel in &kernels {
            let cache = Cache::new(kernel, &groups, self.svm.memory);
            let diagonal: f64 = groups
                .iter()
                .zip(&cache.diagonals)
                .flat_map(|(group, d)| &d[..group.points.len()])
                .sum();
            let unit = Some(points().count() as f64 / diagonal)
                .filter(|unit| unit.is_normal() && *unit > 0.0)
                .unwrap_or(1.0);
            let grid = self.grid(unit, is_explained);
            let margins = stage.map(0..pairs.len(), |index| {
                self.pair(&cache, pairs[index], &stage).cross_validate(&grid)
            })?;
            scored.par_extend(grid.par_iter().enumerate().map(|(index, &penalties)| {
                let pooled: Vec<_> =
                    margins.iter().flat_map(|pair| &pair[index]).copied().collect();
                // Among scores that the samples cannot tell apart, keep the usual C and trust the explanations.
                let decades = |value: f64| (value / (unit * usual)).log10().abs().min(3.0);
                let oddness = decades(penalties.cost) + decades(penalties.confidence).min(1.0);
                (
                    brier_score(&pooled) + 0.5 * oddness / (pooled.len() + 1) as f64,
                    kernel,
                    penalties,
                )
            }));
        }
        let best =
            scored.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("the grid is never empty");
        Ok((best.0, best.1.clone(), best.2))
    }

    fn kernels<'a>(&self, points: impl Iterator<Item = &'a Point<'a>>) -> Vec<Kernel> {
        let kernel = &self.svm.kernel;
        if !self.svm.chooses_gamma {
            return vec![kernel.clone()];
        }
        let moments = moments(points.map(|point| point.whole));
        let with =
            |gamma: f64| kernel.clone().gamma(if gamma.is_normal() { rounded(gamma) } else { 1.0 });
        let variance: f64 = moments.values().map(|(_, _, variance)| variance).sum();
        if kernel.is_radial() {
            GAMMAS.iter().map(|factor| with(factor / variance)).collect()
        } else {
            vec![with(
                1.0 / (variance + moments.values().map(|(_, mean, _)| mean * mean).sum::<f64>()),
            )]
        }
    }

    /// C rises and falls in turn, so that each point lies next to the one that it starts from.
    fn grid(&self, unit: f64, is_explained: bool) -> Vec<Penalties> {
        let choices = |given: Option<f64>, usual: &[f64]| {
            given.map_or_else(
                || usual.iter().map(|value| rounded(value * unit)).collect(),
                |given| vec![given],
            )
        };
        let mut costs = choices(self.svm.cost, &COSTS);
        let mut grid = Vec::new();
        let mut confidences =
            choices(self.svm.confidence, if is_explained { &CONFIDENCES } else { &[0.0] });
        confidences.retain(|&confidence| {
            self.svm.confidence.is_some() || confidence <= self.svm.max_confidence
        });
        for confidence in confidences {
            grid.extend(costs.iter().map(|&cost| Penalties { cost, confidence }));
            costs.reverse();
        }
        grid
    }
}
