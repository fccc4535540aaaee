//! The cross-validated error of a trained machine's settings.

use std::ops::ControlFlow::{Break, Continue};

use ebl_progress::{Observer, Stage};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::pairs::FOLDS;
use crate::{Error, Model, Samples, Svm, Vectors};

/// About this many samples are used, with at most so many classes.
const SAMPLES: usize = 3000;
const CLASSES: usize = 100;

/// How some settings did on samples that they were not trained on.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// The number of samples that were held out, each once.
    pub samples: usize,
    /// The share of them that got a wrong class.
    pub error: f64,
    /// The share of all samples that are not of the commonest class.
    pub baseline: f64,
}

impl Svm {
    /// Five-fold cross-validation of the kernel, C and Q that `model` got, on up to about 3,000 of the samples.
    /// It is `None` past 100 classes, and for more samples than those if no setting was left to choose:
    /// it would then slow training down.
    pub fn cross_validate(
        &self,
        model: &Model,
        samples: &Samples,
        observer: Observer,
    ) -> Result<Option<HeldOut>, Error> {
        let (total, mut random) =
            (samples.vectors.rows().len(), ChaCha8Rng::seed_from_u64(self.seed));
        let is_given = !self.chooses_gamma && self.cost.is_some();
        if samples.members.len() > CLASSES || (is_given && total > SAMPLES) {
            return Ok(None);
        }
        // With more folds than any class has samples, the class of what is held out would always be in the minority.
        let commonest = samples.members.iter().map(Vec::len).fold(0, usize::max);
        let folds = commonest.min(FOLDS);
        // Each sample's index, class and fold. The only sample of a class is in none.
        let mut dealt = Vec::new();
        for (class, members) in samples.members.iter().enumerate() {
            let mut members = members.clone();
            members.shuffle(&mut random);
            members.truncate((members.len() * SAMPLES / total).max(2));
            let (first, is_alone) = (dealt.len(), members.len() == 1);
            dealt.extend(
                (first..)
                    .zip(members)
                    .map(|(rank, sample)| (sample, class, (!is_alone).then_some(rank % folds))),
            );
        }
        let fixed = Self {
            kernel: model.kernel().clone(),
            chooses_gamma: false,
            probabilities: false,
            standardise: Some(model.is_standardised()),
            ..self.clone()
        };
        let fixed = fixed.cost(model.cost()).confidence(model.confidence());
        let rows = |all: &Vectors, part: &[(usize, usize, _)]| {
            Vectors::from_iter(part.iter().map(|dealt| all.rows()[dealt.0].clone()))
        };
        let stage = Stage::new(observer, "measuring the error", folds);
        let mistakes = stage.map(0..folds, |fold| {
            let (held, rest): (Vec<_>, Vec<_>) =
                dealt.iter().copied().partition(|dealt| dealt.2 == Some(fold));
            let mut part = Samples::new(
                rows(&samples.vectors, &rest),
                rest.iter().map(|dealt| dealt.1).collect(),
            )?;
            (part.masks, part.indicators) = (
                samples.masks.as_ref().map(|masks| rows(masks, &rest)),
                samples.indicators.clone(),
            );
            part.weights.extend(rest.iter().filter_map(|dealt| samples.weights.get(dealt.0)));
            let answers = fixed
                .fit_with(&part, &|_, _, _| stage.advance(0).map_or(Break(()), Continue))?
                .predict(&rows(&samples.vectors, &held));
            Ok::<_, Error>(
                answers.iter().zip(&held).filter(|(answer, dealt)| answer.class != dealt.1).count(),
            )
        })?;
        let held = dealt.iter().filter(|dealt| dealt.2.is_some()).count();
        let error = mistakes.iter().sum::<usize>() as f64 / held as f64;
        Ok((held > 0).then_some(HeldOut {
            samples: held,
            error,
            baseline: 1.0 - commonest as f64 / total as f64,
        }))
    }
}
