use std::collections::BTreeSet;

use crate::scaling::moments;
use crate::{Error, Row, Vectors};

/// Vectors, their classes and, if known, their explanations.
#[derive(Debug, Clone)]
pub struct Samples {
    pub(crate) vectors: Vectors,
    /// The samples of each class.
    pub(crate) members: Vec<Vec<usize>>,
    pub(crate) masks: Option<Vectors>,
    /// A factor of C for each sample, or none.
    pub(crate) weights: Vec<f64>,
    pub(crate) indicators: BTreeSet<u32>,
}

/// A sample x as v, the features that matter, and the rest.
pub(crate) struct Explained {
    pub kept: Row,
    pub rest: Row,
}

impl Samples {
    /// The most classes that can be trained.
    pub const MAX_CLASSES: usize = 1000;

    /// `labels` gives each vector's class. Classes are numbered from 0, without gaps.
    pub fn new(vectors: Vectors, labels: Vec<usize>) -> Result<Self, Error> {
        if labels.len() != vectors.rows().len() {
            return Err(Error::Count {
                what: "labels",
                found: labels.len(),
                samples: vectors.rows().len(),
            });
        }
        let classes = labels.iter().max().map_or(0, |last| last.saturating_add(1));
        if classes > Self::MAX_CLASSES {
            return Err(Error::TooManyClasses(classes));
        }
        let mut members = vec![Vec::new(); classes];
        labels.into_iter().enumerate().for_each(|(sample, class)| members[class].push(sample));
        if members.iter().filter(|members| !members.is_empty()).count() < 2 {
            return Err(Error::OneClass);
        }
        match members.iter().position(Vec::is_empty) {
            Some(class) => Err(Error::EmptyClass(class)),
            None => Ok(Self {
                vectors,
                members,
                masks: None,
                weights: Vec::new(),
                indicators: BTreeSet::new(),
            }),
        }
    }

    /// Adds a mask for each sample, which is not zero where a feature matters. A sample whose mask
    /// is all zero has no explanation.
    pub fn with_explanations(self, masks: Vectors) -> Result<Self, Error> {
        let (found, samples) = (masks.rows().len(), self.vectors.rows().len());
        if found != samples {
            return Err(Error::Count { what: "explanations", found, samples });
        }
        Ok(Self { masks: Some(masks), ..self })
    }

    /// Multiplies each sample's C by its weight, so that a weight of 2 is the sample twice.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self, Error> {
        let (found, samples) = (weights.len(), self.vectors.rows().len());
        match weights.iter().find(|weight| !(weight.is_finite() && **weight > 0.0)) {
            _ if found != samples => Err(Error::Count { what: "weights", found, samples }),
            Some(&value) => {
                Err(Error::Parameter { name: "a weight", range: "finite and above 0", value })
            }
            None => Ok(Self { weights, ..self }),
        }
    }

    /// Names the features that are 1 for one value of a category. Standardising leaves them as they
    /// are, since it would make a rare value count most.
    pub fn with_indicators(self, features: impl IntoIterator<Item = u32>) -> Self {
        Self { indicators: features.into_iter().collect(), ..self }
    }

    /// The standard deviation of each feature that varies, from at most a thousand of the samples.
    pub(crate) fn deviations(&self) -> Vec<(u32, f64)> {
        let rows = self.vectors.rows();
        let all = moments(rows.iter().step_by(rows.len().div_ceil(1000))).into_iter();
        all.filter(|(_, moments)| moments.2 > 0.0)
            .map(|(feature, moments)| (feature, moments.2.sqrt()))
            .collect()
    }

    /// The number of samples of each class.
    pub fn class_sizes(&self) -> Vec<usize> {
        self.members.iter().map(Vec::len).collect()
    }

    /// Whether every sample has the same features.
    pub fn is_constant(&self) -> bool {
        self.vectors
            .rows()
            .array_windows()
            .all(|[a, b]| a.precise_entries().eq(b.precise_entries()))
    }

    /// The features that vary so little beside their size that single precision blurs them, unless
    /// they are [standardised](crate::Svm::standardise).
    pub(crate) fn blurred_features(&self) -> Vec<u32> {
        let (rows, mut blurred) = (self.vectors.rows(), Vec::new());
        if rows.iter().any(Row::is_rounded) {
            let is_blurred = |&(_, mean, variance): &(f64, f64, f64)| {
                variance > 0.0 && variance.sqrt() < 1e-5 * mean.abs()
            };
            let some = rows.iter().step_by(rows.len().div_ceil(1000));
            blurred.extend(
                moments(some).into_iter().filter(|entry| is_blurred(&entry.1)).map(|entry| entry.0),
            );
        }
        blurred
    }

    /// `row` cut in two by this sample's explanation, if that leaves any feature out.
    pub(crate) fn explained(&self, sample: usize, row: &Row) -> Option<Explained> {
        let mask = self.masks.as_ref()?.rows()[sample].entries();
        mask.first()?;
        let [kept, rest] = [true, false].map(|matters| {
            let mut mask = mask.iter().peekable();
            row.masked(|feature| {
                while mask.next_if(|entry| entry.0 < feature).is_some() {}
                mask.peek().is_some_and(|entry| entry.0 == feature) == matters
            })
        });
        (!rest.entries().is_empty()).then_some(Explained { kept, rest })
    }
}
