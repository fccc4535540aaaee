use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use ebl_files::names::listed;
use ebl_files::{Cause, about};
use ebl_glyph::{Method, Recogniser};
use ebl_metrics::{Case, Scores};
use ebl_report::{Figure, Page};

use crate::{Error, Images, Options, Outliers, Warning, check_detects_outliers};

/// Mistakes shown on a page.
const WORST: usize = 30;
/// With more errors than this, the images may be transposed.
const SUSPECT: f64 = 0.25;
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
    /// How many of the images are [foreign](ebl_glyph::Prediction::is_foreign). The scores take their likeliest classes.
    pub foreign: usize,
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
    let (mut truths, mut unknown, mut classes) =
        (BTreeMap::new(), Vec::new(), recogniser.classes().to_vec());
    for (name, members) in images.classes() {
        let is_asked_for = options.classes.as_ref().is_none_or(|wanted| wanted.contains(name));
        let class = match recogniser.class(name) {
            Some(class) => class,
            // They are measured as outliers instead.
            None if recogniser.method() == Method::Auto || !is_asked_for => {
                unknown.extend(is_asked_for.then(|| name.clone()));
                continue;
            }
            None => {
                classes.push(name.clone());
                classes.len() - 1
            }
        };
        truths.extend(members.iter().map(|&image| (image, class)));
    }
    if truths.values().all(|&class| class >= recogniser.classes().len()) {
        let message = format!(
            "it has none of the model's classes, which are {}",
            listed(recogniser.classes())
        );
        return Err(Error::invalid(data.as_ref(), message));
    }

    let others = (0..images.len())
        .filter(|image| recogniser.method() == Method::Auto && !truths.contains_key(image));
    let others =
        images.clone().select(others.step_by((images.len() - truths.len()) / OUTLIERS + 1));
    let (all, mut scores, mut known, mut withheld) = (images, Scores::new(&classes), Vec::new(), 0);
    let images = all.clone().select(truths.keys().copied());
    for (answer, &truth) in
        images.answers(recogniser, false, options.observing()).zip(truths.values())
    {
        let prediction = answer?.1;
        withheld += usize::from(
            prediction.as_ref().is_some_and(|found| found.is_foreign() && !options.unknown),
        );
        known.extend(prediction.as_ref().and_then(|prediction| prediction.known));
        let answer = prediction.filter(|prediction| !(options.unknown && prediction.is_outlier()));
        scores.add(truth, answer.map(|prediction| (prediction.class, prediction.probability())));
    }
    if scores.error() > SUSPECT {
        all.check_upright_classes(recogniser)?;
    }
    let mut foreign = Vec::new();
    for answer in others.answers(recogniser, false, options.observing()) {
        // These folders are no part of the score, so a file that cannot be read there spoils nothing.
        match answer {
            Err(error) if matches!(error.cause(), Cause::Cancelled) => return Err(error),
            answer => foreign.extend(answer.ok().and_then(|answer| answer.1?.known)),
        }
    }
    let outliers = Outliers::of(&known, &foreign);
    let mut warnings = images.warnings();
    warnings.extend(about(unknown, Warning::UnknownClasses));
    warnings.extend(about(classes.split_off(recogniser.classes().len()), Warning::WrongClasses));
    warnings.extend(scores.is_near_chance().then_some(Warning::NearChance));
    let (scores, mut examples) = (scores.rejecting(options.reject.unwrap_or(0.0)), BTreeMap::new());
    for case in scores.mistakes().iter().take(WORST) {
        examples.extend(
            ebl_report::glyph::example(recogniser, case.predicted)
                .map_err(Error::of)?
                .map(|figure| (case.predicted, figure)),
        );
    }
    Ok(Evaluation { scores, warnings, outliers, foreign: withheld, images, examples })
}

impl Evaluation {
    fn summary(&self) -> String {
        let (confusion, unlabelled) = (self.scores.confusion(), self.scores.unlabelled() as u64);
        let (count, calibration) = (confusion.count(), self.scores.calibration_error());
        let summary = format!(
            "error {:.2} % on {count} images; calibration error {calibration:.3}",
            100.0 * confusion.error()
        );
        let summary = match self.foreign {
            0 => summary,
            foreign => format!(
                "{summary}; {foreign} are scored by their likeliest class, and would get no label as foreign"
            ),
        };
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
        if !pictures.is_empty() {
            let all = self.scores.mistakes().len();
            page.heading(&if pictures.len() < all {
                format!("The {} most confident of {all} mistakes", pictures.len())
            } else {
                format!("Every mistake: {all}")
            });
            page.paragraph("Beside each image is an example of the class that it was taken for.")
                .figure_groups(&pictures);
            page.heading("What to do next").terms(&[
                (
                    "If the model's answer is the right one,",
                    "move the image to that class's folder.",
                ),
                (
                    "If it is a way of writing that training lacks,",
                    "add a drawing or a few samples of it with ebl glyph update.",
                ),
                (
                    "If it is hard for a person too,",
                    "use --reject, and have the images without a label checked.",
                ),
            ]);
        }
        page.heading("The figures").terms(&[
            ("The error", "is the share of the images that got a wrong label, or none."),
            ("The calibration error", "is how far the stated probabilities lie from the share that is right, as a rule. 0 is best."),
            ("A foreign image", "is plainly like none of the classes, and an outlier may be."),
        ]);
        if let Some(outliers) = self.outliers {
            page.paragraph(&outliers.to_string());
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
