//! The three models of Quattoni, Collins and Darrell, on the minimum spanning tree.

use ebl_crf::{Constraints, HiddenCrf, Regions};
use ebl_progress::Observer;

use crate::scaler::{Scaler, columns};
use crate::{Description, Error, Example, FeatureKind, Knowledge, Method};

pub(crate) fn regions(scaler: &Scaler, description: &Description) -> Result<Regions, Error> {
    Ok(Regions::new(&columns(&scaler.design(&description.features)), &description.positions)?)
}

pub(crate) fn fit(
    method: Method,
    constraints: Option<Constraints>,
    knowledge: &Knowledge,
    scaler: &Scaler,
    examples: &[Example],
    observer: Observer,
) -> Result<ebl_crf::Model, Error> {
    let (mut all, mut labelled) = (Vec::new(), Vec::new());
    for example in examples {
        let labels = example.allowed_labels(knowledge);
        let has_labels = labels.iter().any(Option::is_some);
        let tags = example.allowed_tags(knowledge);
        let example = ebl_crf::Example::new(regions(scaler, example.description)?, example.scene)
            .with_labels(labels)?;
        let example = tags.into_iter().fold(example, ebl_crf::Example::with_allowed);
        labelled.extend(has_labels.then(|| example.clone()));
        all.push(example);
    }
    // A photo's many regions are far from independent, and overfit under the paper's wide prior.
    let crf = match examples[0].description.source {
        FeatureKind::Regions => HiddenCrf::new(knowledge),
        _ => HiddenCrf::new(knowledge).sigmas(0.03, 0.1, 0.1),
    };
    let constraints = match method {
        Method::Mulsc => constraints.unwrap_or(Constraints::Numerator),
        _ => Constraints::Ignored,
    };
    let crf = crf.constraints(constraints);
    if labelled.is_empty() {
        return match constraints {
            Constraints::Ignored => Err(Error::NoLabels(method)),
            _ => Ok(crf.fit_with(&all, observer)?),
        };
    }
    let ml = crf.clone().constraints(Constraints::Ignored).fit_with(&labelled, observer)?;
    // With every example labelled, MUL is ML.
    let is_done = constraints == Constraints::Ignored && labelled.len() == all.len();
    Ok(if method == Method::Ml || is_done {
        ml
    } else {
        crf.start_from(&ml).fit_with(&all, observer)?
    })
}
