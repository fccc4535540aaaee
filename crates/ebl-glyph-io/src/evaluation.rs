use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use ebl_files::names::listed;
use ebl_files::{Cause, about};
use ebl_glyph::{Class, Fit, Method, Recogniser, Review};
use ebl_metrics::{Case, Scores};
use ebl_report::{Figure, Page};

use crate::{Error, Images, Options, Outliers, Warning, check_detects_outliers};

/// Mistakes shown on a page.
const WORST: usize = 30;
/// Classes that are compared with their prototypes, and images of each.
const REVIEWED: usize = 10;
/// About this many images of other classes are tried as outliers.
const OUTLIERS: usize = 5000;

/// How a recogniser did on labelled images. It prints as a summary and a table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Evaluation {
    /// The scores, in which blank and rejected images count as errors.
    pub scores: Scores,
    /// What was skipped, or looks wrong.
    pub warnings: Vec<Warning>,
    /// How the images of classes that the model does not have fared, if there are any.
    pub outliers: Option<Outliers>,
    /// The image of each case.
    images: Images,
    /// An example of each class that a shown mistake was taken for.
    examples: BTreeMap<usize, Figure>,
}

/// Scores a recogniser on a folder with one folder of images for each class, or on an IDX file.
pub fn evaluate(
    recogniser: &Recogniser,
    data: impl AsRef<Path>,
    options: &Options,
) -> Result<Evaluation, Error> {
    options.unknown.then(|| check_detects_outliers(recogniser)).transpose()?;
    let images =
        Images::labelled(data.as_ref(), options.labels.as_deref())?.transposed(options.transpose);
    let (mut truths, mut unknown) = (BTreeMap::new(), Vec::new());
    for (name, members) in images.classes() {
        match recogniser.class(name) {
            Some(class) => truths.extend(members.iter().map(|&image| (image, class))),
            None => unknown.push(name.clone()),
        }
    }
    if truths.is_empty() {
        let message = format!(
            "it has none of the model's classes, which are {}",
            listed(recogniser.classes())
        );
        return Err(Error::invalid(data.as_ref(), message));
    }
    let is_transposed = are_transposed(recogniser, &images)?;
    let others = (0..images.len())
        .filter(|image| recogniser.method() == Method::Auto && !truths.contains_key(image));
    let others =
        images.clone().select(others.step_by((images.len() - truths.len()) / OUTLIERS + 1));
    let (images, mut scores, mut known) =
        (images.select(truths.keys().copied()), Scores::new(recogniser.classes()), Vec::new());
    for (answer, &truth) in images.predict(recogniser, options.observing()).zip(truths.values()) {
        let prediction = answer?.1;
        known.extend(prediction.as_ref().and_then(|prediction| prediction.known));
        let answer = prediction.filter(|prediction| !(options.unknown && prediction.is_outlier()));
        scores.add(truth, answer.map(|prediction| (prediction.class, prediction.probability())));
    }
    let mut foreign = Vec::new();
    for answer in others.predict(recogniser, options.observing()) {
        // These folders are no part of the score, so a file that cannot be read there spoils nothing.
        match answer {
            Err(error) if matches!(error.cause(), Cause::Cancelled) => return Err(error),
            answer => foreign.extend(answer.ok().and_then(|answer| answer.1?.known)),
        }
    }
    let outliers = Outliers::of(&known, &foreign);
    let mut warnings = images.warnings();
    warnings.extend(about(unknown, Warning::UnknownClasses));
    warnings.extend(
        is_transposed
            .then_some(Warning::Transposed)
            .or(scores.is_near_chance().then_some(Warning::NearChance)),
    );
    let (scores, mut examples) = (scores.rejecting(options.reject.unwrap_or(0.0)), BTreeMap::new());
    for case in scores.mistakes().iter().take(WORST) {
        examples.extend(
            ebl_report::glyph::example(recogniser, case.predicted)
                .map_err(Error::of)?
                .map(|figure| (case.predicted, figure)),
        );
    }
    Ok(Evaluation { scores, warnings, outliers, images, examples })
}

/// Whether the first few images fit their classes' prototypes better with their rows and columns swapped.
fn are_transposed(recogniser: &Recogniser, images: &Images) -> Result<bool, Error> {
    let known = images
        .classes()
        .iter()
        .filter_map(|(name, members)| Some((name, members, recogniser.class(name)?)));
    let mut classes = Vec::new();
    for (name, members, class) in known.take(REVIEWED) {
        let samples: Vec<_> = members
            .iter()
            .take(REVIEWED)
            .map(|&image| images.glyph(image))
            .collect::<Result<_, _>>()?;
        classes.push(
            Class::new(name)
                .with_samples(samples.into_iter().flatten())
                .with_prototypes(recogniser.prototypes()[class].clone()),
        );
    }
    Ok(Review::new(&classes).fit == Fit::Transposed)
}

impl Evaluation {
    fn summary(&self) -> String {
        let (confusion, unlabelled) = (self.scores.confusion(), self.scores.unlabelled() as u64);
        let (count, calibration) = (confusion.count(), self.scores.calibration_error());
        let summary = format!(
            "error {:.2} % on {count} images; calibration error {calibration:.3}",
            100.0 * confusion.error()
        );
        if unlabelled == 0 {
            return summary;
        }
        format!(
            "{summary}; {unlabelled} unlabelled, and {} of the other {} wrong",
            self.scores.mistakes().len(),
            count - unlabelled
        )
    }

    /// A page with the most confident mistakes, whose images are read again, and the confusion matrix.
    pub fn page(&self) -> Result<Page, Error> {
        let confusion = self.scores.confusion();
        let picture = |case: &Case| {
            let [truth, answer] =
                [case.truth, case.predicted].map(|class| &confusion.classes()[class]);
            let file = self.images.name(case.index).file_name().unwrap_or_default().display();
            let caption =
                format!("{truth} taken for {answer} at {:.0} % ({file})", 100.0 * case.probability);
            let image = ebl_report::glyph::original(&self.images.image(case.index)?, &caption)
                .map_err(Error::of)?;
            Ok(Vec::from_iter(
                [image].into_iter().chain(self.examples.get(&case.predicted).cloned()),
            ))
        };
        let pictures: Vec<_> =
            self.scores.mistakes().iter().take(WORST).map(picture).collect::<Result<_, Error>>()?;
        let mut page = Page::new("Glyph evaluation");
        page.paragraph(&self.summary());
        if let Some(outliers) = self.outliers {
            page.paragraph(&outliers.to_string());
        }
        if !pictures.is_empty() {
            page.heading("The most confident mistakes").figure_groups(&pictures);
        }
        page.heading("Confusions and rates").confusion_matrix(&confusion);
        Ok(page)
    }
}

impl Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        self.outliers.iter().try_for_each(|outliers| writeln!(f, "{outliers}"))?;
        write!(f, "\n{}", self.scores.confusion())
    }
}
