//! The methods of Sun, Wang and DeJong (2006), on normalised pixels.
//!
//! They concern two classes. With more, the cubic SVM decides between classes that look unlike, and
//! each class gets a machine of the paper's kind against each of its nearest rivals.

mod contrast;
mod evidence;
mod masks;

use std::collections::BTreeSet;

use ebl_hough::Ink;
use ebl_svm::{Kernel, Model, Row, Samples, Status, Svm, Vectors, couple};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::contrast::{Contrast, Feature, Shape};
use crate::progress::{Progress, each};
use crate::{Alignment, Class, Error, Glyph, Method, Trainer};

/// Rivals of each class that get a machine of the paper's kind.
const RIVALS: usize = 9;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Paper {
    cubic: Model,
    /// A machine that replaces the cubic one's at this index.
    specialists: Vec<(usize, Model)>,
}

/// A glyph's pixels, with norm 1.
fn pixels(glyph: &Glyph) -> Row {
    let image = glyph.smoothed();
    let norm = image.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt().max(1.0);
    Row::sparse((0..).zip(image.iter().map(|&value| f32::from(value) / norm)))
        .expect("the values are finite")
}

fn cubic() -> Kernel {
    Kernel::polynomial(3).gamma(4.0)
}

fn labelled(classes: &[&Class]) -> (Vectors, Vec<usize>) {
    let samples = || {
        classes
            .iter()
            .enumerate()
            .flat_map(|(label, class)| class.samples.iter().map(move |glyph| (glyph, label)))
    };
    (
        samples().map(|(glyph, _)| pixels(glyph)).collect(),
        samples().map(|(_, label)| label).collect(),
    )
}

impl Paper {
    pub(crate) fn fit(
        trainer: &Trainer,
        classes: &[Class],
        progress: Progress,
    ) -> Result<Self, Error> {
        let (vectors, labels) = labelled(&Vec::from_iter(classes));
        let svm = Svm::new(cubic()).probabilities(true).seed(trainer.seed);
        let cubic = svm.fit_with_progress(&Samples::new(vectors, labels)?, progress)?;
        let pairs = if trainer.method == Method::Svm { Vec::new() } else { close_pairs(classes) };
        let specialists = each("learning from explanations", pairs.len(), progress, |pair| {
            let [first, second] = pairs[pair];
            let model = fit_pair(trainer, [&classes[first], &classes[second]])?;
            Ok((first * (2 * classes.len() - first - 3) / 2 + second - 1, model))
        });
        Ok(Self { cubic, specialists: specialists.into_iter().collect::<Result<_, Error>>()? })
    }

    pub(crate) fn fits(&self, classes: usize) -> bool {
        self.cubic.classes() == classes
            && self.specialists.iter().all(|(index, _)| *index < classes * (classes - 1) / 2)
    }

    pub(crate) fn probabilities(&self, glyphs: &[Glyph]) -> Vec<Vec<f64>> {
        // Each glyph's log-odds take 4 MB with a thousand classes.
        let batch = |glyphs: &[Glyph]| {
            let vectors: Vectors = glyphs.iter().map(pixels).collect();
            let mut log_odds = self.cubic.log_odds(&vectors);
            for (index, model) in &self.specialists {
                log_odds
                    .iter_mut()
                    .zip(model.log_odds(&vectors))
                    .for_each(|(all, own)| all[*index] = own[0]);
            }
            log_odds.into_iter().map(|log_odds| couple(self.cubic.classes(), &log_odds))
        };
        glyphs.par_chunks(64).flat_map_iter(batch).collect()
    }

    /// The machines of the method that was asked for.
    fn models(&self) -> Vec<&Model> {
        let models: Vec<_> = self.specialists.iter().map(|(_, model)| model).collect();
        if models.is_empty() { vec![&self.cubic] } else { models }
    }

    pub(crate) fn median(&self, value: fn(&Model) -> f64) -> f64 {
        let mut values: Vec<_> = self.models().into_iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    }

    pub(crate) fn choices(&self) -> String {
        let models = self.models();
        let scope = if models.len() > 1 {
            format!(" (medians over {} pairs of classes)", models.len())
        } else {
            String::new()
        };
        let ending = if models.iter().all(|model| model.status() == Status::Converged) {
            "converged"
        } else {
            "stopped at the step limit"
        };
        format!(
            "C = {}, Q = {} by cross-validation{scope}; {ending}",
            self.median(Model::cost),
            self.median(Model::confidence)
        )
    }
}

/// Each class with the [`RIVALS`] whose mean images lie nearest to its own.
fn close_pairs(classes: &[Class]) -> Vec<[usize; 2]> {
    let means: Vec<_> = classes.iter().map(|class| evidence::mean_ink(&class.samples)).collect();
    let mut pairs = BTreeSet::new();
    for (class, mean) in means.iter().enumerate() {
        let apart = |other: usize| {
            mean.iter().zip(&means[other]).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
        };
        let mut others: Vec<_> = (0..means.len())
            .filter(|&other| other != class)
            .map(|other| (apart(other), other))
            .collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.extend(
            others.iter().take(RIVALS).map(|&(_, other)| [class.min(other), class.max(other)]),
        );
    }
    pairs.into_iter().collect()
}

fn fit_pair(trainer: &Trainer, pair: [&Class; 2]) -> Result<Model, Error> {
    let contrast = Contrast::of_placed(pair.map(Class::prototypes));
    let (vectors, labels) = labelled(&pair);
    let (kernel, samples) = if trainer.method == Method::EaSvm {
        let masks = masks::explanations(&contrast, pair, trainer)?;
        (cubic(), Samples::new(vectors, labels)?.with_explanations(masks)?)
    } else {
        let sets = contrast.evidence_sets(pair.map(Class::samples));
        let alignment = trainer.alignment.unwrap_or(Alignment::Centred);
        (
            evidence::feature_kernel(sets, &vectors, &labels, alignment)?,
            Samples::new(vectors, labels)?,
        )
    };
    Ok(Svm::new(kernel).probabilities(true).seed(trainer.seed).fit(&samples)?)
}

fn inks(glyphs: &[Glyph]) -> Vec<Ink> {
    glyphs.iter().map(|glyph| Ink::new(&glyph.image)).collect()
}
