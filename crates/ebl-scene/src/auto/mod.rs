//! The default method. Its potential is the paper's, with these terms:
//!
//! - θ(r) comes from [`self_training`], on labelled and unlabelled regions alike;
//! - θ(y, r) is the logarithm of the label's share of the scene, times a weight that [`field`] chooses;
//! - neighbours gain by an equal label, less so across a change of colour.
//!
//! The scene is named by [`stacking`] a [`scene_classifier`] of the whole image and its regions' scores.

mod expansion;
mod field;
mod hyperparameters;
mod inverse;
mod regression;
mod scene_classifier;
mod self_training;
mod shares;
mod soft_labels;
mod span;
mod stacking;
mod summary;
pub(crate) mod training;
mod weights;

use ebl_kernel::numeric::softmax;
use ebl_metrics::arg_max;
use ebl_model::{Reader, Writer};
use nalgebra::DMatrix;

use self::expansion::Expansion;
use self::field::{Field, Unaries};
use self::scene_classifier::SceneClassifier;
use self::stacking::Stacking;

use self::weights::{are_moderate, have_shape, read_rows, write_rows};
use crate::scaler::{Scaler, columns};
use crate::{Description, Error, Knowledge, Prediction};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Auto {
    knowledge: Knowledge,
    expansion: Option<Expansion>,
    /// θ(r): a row for each label, which scores a region by ln p(x | r) up to a constant.
    appearance: Vec<Vec<f32>>,
    /// For each scene, the logarithm of each allowed label's share of its area.
    shares: Vec<Vec<f32>>,
    pub field: Field,
    classifier: SceneClassifier,
    stacking: Stacking,
}

impl Auto {
    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub(crate) fn is_expanded(&self) -> bool {
        self.expansion.is_some()
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.expansion
            .iter()
            .for_each(|expansion| writer.scope("expansion", |writer| expansion.write(writer)));
        write_rows(writer, "appearance", &self.appearance);
        writer.lists("log_shares", &self.shares);
        writer.value("field", &self.field);
        writer.value("stacking", &self.stacking);
        writer.scope("scene_classifier", |writer| self.classifier.write(writer));
    }

    pub(crate) fn read(
        reader: &Reader,
        knowledge: Knowledge,
        is_expanded: bool,
    ) -> Result<Self, ebl_model::Error> {
        Ok(Self {
            knowledge,
            expansion: is_expanded
                .then(|| Expansion::read(&reader.scope("expansion")))
                .transpose()?,
            appearance: read_rows(reader, "appearance")?,
            shares: reader.lists("log_shares")?,
            field: reader.value("field")?,
            classifier: SceneClassifier::read(&reader.scope("scene_classifier"))?,
            stacking: reader.value("stacking")?,
        })
    }

    pub(crate) fn is_sound(&self, dimension: usize) -> bool {
        let (scenes, labels) = (self.knowledge.scenes().len(), self.knowledge.labels().len());
        let allowed = (0..scenes).map(|scene| self.knowledge.allowed(scene).len());
        have_shape(
            &self.appearance,
            [labels, self.expansion.as_ref().map_or(0, Expansion::len) + dimension + 1],
        ) && self.expansion.as_ref().is_none_or(|expansion| expansion.is_sound(dimension))
            && self.shares.iter().map(Vec::len).eq(allowed)
            && self.shares.iter().all(|row| are_moderate(row))
            && are_moderate(&[self.stacking.whole, self.stacking.regions])
            && self.field.is_sound()
            && self.classifier.is_sound(summary::BLOCKS * dimension, scenes)
    }

    pub(crate) fn predict(
        &self,
        scaler: &Scaler,
        description: &Description,
        scene: Option<usize>,
    ) -> Result<Prediction, Error> {
        let design = scaler.design(&description.features);
        let expanded =
            self.expansion.as_ref().map(|expansion| expansion.expanded(description, &design, None));
        let inputs = expanded.as_ref().unwrap_or(&design);
        let scores = DMatrix::from_row_slice(
            self.appearance.len(),
            inputs.nrows(),
            &self.appearance.concat(),
        ) * inputs;
        let (probabilities, is_outlier) = match scene {
            Some(known) => {
                ((0..self.shares.len()).map(|scene| f64::from(scene == known)).collect(), false)
            }
            None => {
                let summary = summary::of(description, &design, self.classifier.middle_width);
                let regions =
                    log_likelihoods(&self.knowledge, &self.shares, &scores, &description.areas);
                let is_outlier =
                    description.pixels.is_some() && self.classifier.is_outlier(&summary);
                (
                    self.stacking.probabilities(&self.classifier.scores(&summary), &regions),
                    is_outlier,
                )
            }
        };
        let scene = arg_max(&probabilities);
        let allowed = self.knowledge.allowed(scene);
        let (marginals, converged) = self.field.marginals(&Unaries {
            description,
            scores: &scores,
            allowed,
            log_shares: &self.shares[scene],
        })?;
        let spread = |shares: &Vec<f64>| {
            let mut row = vec![0.0; self.appearance.len()];
            allowed.iter().zip(shares).for_each(|(&label, &share)| row[label] = share);
            row
        };
        Ok(Prediction {
            scene,
            probabilities,
            labels: marginals.iter().map(|row| allowed[arg_max(row)]).collect(),
            confidences: marginals.iter().map(|row| self.field.confidence(row)).collect(),
            marginals: marginals.iter().map(spread).collect(),
            converged,
            is_outlier,
            knowledge: self.knowledge.clone(),
        })
    }
}

/// How well each scene's labels explain the regions: the mean over the area of
/// ln Σᵣ share(y, r) p(x | r), which is the field's log partition function without its edges.
fn log_likelihoods(
    knowledge: &Knowledge,
    shares: &[Vec<f32>],
    scores: &DMatrix<f32>,
    areas: &[f32],
) -> Vec<f32> {
    let (regions, mut terms) = (columns(scores), Vec::new());
    let mut fit = |allowed: &[usize], shares: &[f32], scores: &[f32]| {
        terms.clear();
        terms.extend(allowed.iter().zip(shares).map(|(&label, share)| scores[label] + share));
        softmax(&mut terms, regression::exp)
    };
    let mean = |(scene, shares): (usize, &Vec<f32>)| {
        regions
            .iter()
            .zip(areas)
            .map(|(scores, area)| area * fit(knowledge.allowed(scene), shares, scores))
            .sum()
    };
    shares.iter().enumerate().map(mean).collect()
}
