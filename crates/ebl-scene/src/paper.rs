//! The three models of Quattoni, Collins and Darrell, on the minimum spanning tree.

use std::ops::ControlFlow;

use ebl_crf::{Constraints, HiddenCrf, Regions};

use crate::scaler::{Scaler, columns};
use crate::{Description, Error, Example, Knowledge, Method, Source};

pub(crate) fn regions(scaler: &Scaler, description: &Description) -> Result<Regions, Error> {
    Ok(Regions::new(&columns(&scaler.design(&description.features)), &description.positions)?)
}

pub(crate) fn fit(
    method: Method,
    knowledge: &Knowledge,
    scaler: &Scaler,
    examples: &[Example],
    observer: &mut dyn FnMut(&str, usize, usize) -> ControlFlow<()>,
) -> Result<ebl_crf::Model, Error> {
    let (mut all, mut labelled) = (Vec::new(), Vec::new());
    for example in examples {
        let labels = example.allowed_labels(knowledge);
        let has_labels = labels.iter().any(Option::is_some);
        let example = ebl_crf::Example::new(regions(scaler, example.description)?, example.scene)
            .with_labels(labels)?;
        labelled.extend(has_labels.then(|| example.clone()));
        all.push(example);
    }
    // A photo's many regions are far from independent, and overfit under the paper's wide prior.
    let (crf, iterations) = match examples[0].description.source {
        Source::Regions => (HiddenCrf::new(knowledge), 300),
        _ => (HiddenCrf::new(knowledge).sigmas(0.03, 0.1, 0.1), 60),
    };
    let mut train = |crf: HiddenCrf, constraints, examples: &[ebl_crf::Example]| {
        crf.iterations(iterations).constraints(constraints).fit_with(examples, &mut *observer)
    };
    Ok(match method {
        Method::Mulsc if labelled.is_empty() => train(crf, Constraints::Numerator, &all),
        _ if labelled.is_empty() => return Err(Error::NoLabels(method)),
        Method::Ml => train(crf, Constraints::Ignored, &labelled),
        Method::Mul => train(crf, Constraints::Ignored, &all),
        _ => {
            let start = train(crf.clone(), Constraints::Ignored, &labelled)?;
            train(crf.start_from(&start), Constraints::Numerator, &all)
        }
    }?)
}
