//! The samples as the solver sees them, and the way back from there.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::linear::is_linear;
use crate::model::{Parts, rounding};
use crate::samples::Explained;
use crate::scaling::Scaling;
use crate::{Error, Row, Samples, Svm, Vectors};

pub(crate) struct Input<'a> {
    pub rows: Cow<'a, Vectors>,
    pub explained: Vec<Option<Explained>>,
    /// The model keeps it.
    standardising: Option<Scaling>,
    /// The samples lie far from the origin, and are centred for the solver alone if that changes nothing.
    offset: Option<Scaling>,
    is_centred: bool,
}

impl<'a> Input<'a> {
    pub(crate) fn new(svm: &Svm, samples: &'a Samples, standardise: bool) -> Self {
        let standardising =
            standardise.then(|| Scaling::fit(&samples.vectors, &samples.indicators));
        let offset = (!standardise).then(|| Scaling::centring(&samples.vectors)).flatten();
        let is_centred = offset.is_some() && svm.may_centre(samples);
        let rows = match standardising.as_ref().or(offset.as_ref().filter(|_| is_centred)) {
            Some(scaling) => {
                Cow::Owned(samples.vectors.rows().iter().map(|row| scaling.apply(row)).collect())
            }
            None => Cow::Borrowed(&samples.vectors),
        };
        let explain = |(sample, row)| {
            (svm.confidence != Some(0.0)).then(|| samples.explained(sample, row))?
        };
        let explained = rows.rows().par_iter().enumerate().map(explain).collect();
        Self { rows, explained, standardising, offset, is_centred }
    }

    /// The model with its support vectors, each of which is a sample and whether it is that one's v.
    pub(crate) fn completed(
        &self,
        mut parts: Parts,
        used: &[(usize, bool)],
        samples: &Samples,
    ) -> Result<Parts, Error> {
        // Distances are the same between the samples as they were given.
        let rows = if self.is_centred && !is_linear(&parts.kernel) {
            &samples.vectors
        } else {
            &self.rows
        };
        let row = |&(sample, is_v): &(usize, bool)| {
            self.explained[sample]
                .as_ref()
                .filter(|_| is_v)
                .map_or(&rows.rows()[sample], |parts| &parts.kept)
        };
        let support = Vec::from_iter(used.iter().map(row));
        if !parts.collapse(&support) {
            parts.support = support.into_iter().cloned().collect();
        }
        // w·(x − m) + b = w·x + (b − w·m).
        if let Some(offset) =
            self.offset.as_ref().filter(|_| self.is_centred && is_linear(&parts.kernel))
        {
            let at_mean = |row: &Row| -> f64 {
                row.precise_entries()
                    .filter_map(|(feature, value)| Some(value * offset.means.get(&feature)?))
                    .sum()
            };
            let products = Vec::from_iter(parts.support.rows().iter().map(at_mean));
            for machine in &mut parts.machines {
                machine.bias -= machine
                    .terms
                    .iter()
                    .map(|&(vector, factor)| factor * products[vector as usize])
                    .sum::<f64>();
            }
        }
        if self.offset.is_some()
            && !self.is_centred
            && rounding(&parts.kernel, &parts.support, &parts.machines) > 0.1
        {
            return Err(Error::Precision);
        }
        Ok(Parts { scaling: self.standardising.clone(), is_double: self.offset.is_some(), ..parts })
    }
}
