//! The methods of Sun, Wang and DeJong (2006), on normalised pixels.
//!
//! They concern two classes. With more, the cubic SVM decides between classes that look unlike, and
//! each class gets a machine of the paper's kind against each of its nearest rivals.

mod components;
mod contrast;
mod difference;
mod evidence;
mod masks;
mod pixels;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ebl_model::{Persist, Reader, Writer};
use ebl_progress::{Observer, Stage};
use ebl_svm::{Model, Samples, Status, Svm, Vectors, couple};
use rayon::prelude::*;

pub use self::contrast::{Contrast, Feature, Shape};
use self::pixels::{cubic, labelled, pixels};
use crate::glyph::SMOOTHING;
use crate::plan::Plan;
use crate::{Alignment, Class, Error, Glyph, Method};

/// Rivals of each class that get a machine of the paper's kind.
const RIVALS: usize = 9;
/// The most that Q times the samples of a class may be. Every sample's explanation repeats the same
/// knowledge, which should count for less as the samples grow in number.
const TOTAL_CONFIDENCE: f64 = 2.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Paper {
    smoothing: f32,
    cubic: Model,
    /// A machine that replaces the cubic one's at this index.
    specialists: Vec<(usize, Model)>,
}

impl Paper {
    pub(crate) fn fit(plan: &Plan, classes: &[Class], observer: Observer) -> Result<Self, Error> {
        let (vectors, labels) = labelled(&Vec::from_iter(classes));
        let svm = Svm::new(cubic()).probabilities(true).seed(plan.seed);
        let cubic = svm.fit_with(&Samples::new(vectors, labels)?, observer)?;
        let pairs = if plan.method == Method::Svm { Vec::new() } else { close_pairs(classes) };
        let specialists = Stage::new(observer, "learning from explanations", pairs.len()).map(
            0..pairs.len(),
            |pair| {
                let [first, second] = pairs[pair];
                let model = fit_pair(plan, [&classes[first], &classes[second]])?;
                Ok::<_, Error>((first * (2 * classes.len() - first - 3) / 2 + second - 1, model))
            },
        )?;
        Ok(Self { smoothing: SMOOTHING, cubic, specialists })
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.value("smoothing", &self.smoothing);
        writer.scope("cubic", |writer| self.cubic.write(writer));
        writer.indices("specialists", self.specialists.iter().map(|specialist| specialist.0));
        for (pair, model) in &self.specialists {
            writer.scope(&format!("specialists.{pair}"), |writer| model.write(writer));
        }
    }

    pub(crate) fn read(reader: &Reader, classes: usize) -> Result<Self, ebl_model::Error> {
        let machines = |name: &str, classes: usize| {
            let model = Model::read(&reader.scope(name))?;
            reader.check(name, model.classes() == classes).map(|()| model)
        };
        let (smoothing, cubic) = (reader.value("smoothing")?, machines("cubic", classes)?);
        reader.check("smoothing", (0.1..=10.0).contains(&smoothing))?;
        let pairs = reader.indices("specialists")?;
        let exist = pairs.iter().all(|&pair| pair < classes * (classes - 1) / 2);
        reader.check("specialists", exist && pairs.is_sorted_by(|a, b| a < b))?;
        let specialist = |pair| Ok((pair, machines(&format!("specialists.{pair}"), 2)?));
        Ok(Self {
            smoothing,
            cubic,
            specialists: pairs.into_iter().map(specialist).collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn probabilities(&self, glyphs: &[Cow<Glyph>]) -> Vec<Vec<f64>> {
        // Each glyph's log-odds take 4 MB with a thousand classes.
        let batch = |glyphs: &[Cow<Glyph>]| {
            let vectors: Vectors =
                glyphs.iter().map(|glyph| pixels(glyph, self.smoothing)).collect();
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

    /// Its support vectors are the pixels of samples.
    pub(crate) fn images(&self) -> usize {
        self.cubic.support_vectors().rows().len()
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
    let means: Vec<_> = classes.iter().map(|class| difference::mean_ink(&class.samples)).collect();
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

fn fit_pair(plan: &Plan, pair: [&Class; 2]) -> Result<Model, Error> {
    let contrast = Contrast::of_placed(pair.map(Class::prototypes), plan.explainer);
    let (vectors, labels) = labelled(&pair);
    let (kernel, samples) = if plan.method == Method::EaSvm {
        let masks = masks::explanations(&contrast, pair, plan)?;
        (cubic(), Samples::new(vectors, labels)?.with_explanations(masks)?)
    } else {
        let written = pair.map(Class::samples);
        let (sets, difference) = (contrast.evidence_sets(written), contrast.difference(written));
        let alignment = plan.alignment.unwrap_or(Alignment::Centred);
        let kernel = components::feature_kernel(&sets, &difference, &vectors, &labels, alignment)?;
        (kernel, Samples::new(vectors, labels)?)
    };
    let each = 0.5 * (pair[0].samples.len() + pair[1].samples.len()) as f64;
    let svm = Svm::new(kernel).max_confidence(TOTAL_CONFIDENCE / each);
    Ok(svm.probabilities(true).seed(plan.seed).fit(&samples)?)
}
