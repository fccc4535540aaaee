//! `ebl glyph eval`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ebl_glyph::Recogniser;
use ebl_io::glyph::Images;
use ebl_report::{Confusion, Page};

use super::{for_each_prediction, probability};
use crate::console::{Console, listed};
use crate::{output, scores};

/// Mistakes shown in a report.
const WORST: usize = 30;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// A folder with one folder of images for each class, or an IDX file
    data: PathBuf,
    /// The IDX file of labels that goes with DATA
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Leave an image unlabelled if its probability is below P; it counts as an error
    #[arg(long, value_name = "P", value_parser = probability)]
    reject: Option<f64>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusion matrix and the worst mistakes
    #[arg(long, value_name = "PAGE.html")]
    report: Option<PathBuf>,
}

/// An image that got a label.
struct Answer {
    image: usize,
    truth: usize,
    class: usize,
    probability: f64,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    arguments.report.as_deref().map(ebl_io::check_writable).transpose()?;
    let recogniser: Recogniser = ebl_io::load_model(&arguments.model)?;
    let images = Images::labelled(&arguments.data, arguments.labels.as_deref())?;
    let (mut truths, mut unknown) = (std::collections::BTreeMap::new(), Vec::new());
    for (name, indices) in images.classes() {
        match recogniser.classes().iter().position(|known| known == name) {
            Some(class) => truths.extend(indices.iter().map(|&index| (index, class))),
            None => unknown.push(name),
        }
    }
    ensure!(
        !truths.is_empty(),
        "{} has none of the model's classes, which are {}",
        arguments.data.display(),
        listed(recogniser.classes())
    );
    if !unknown.is_empty() {
        console.warn(format_args!(
            "skipping classes that the model does not know: {}",
            listed(unknown)
        ));
    }
    let (mut confusion, mut answers) = (Confusion::new(recogniser.classes()), Vec::new());
    for_each_prediction(
        &recogniser,
        &images,
        &Vec::from_iter(truths.keys().copied()),
        console,
        |image, prediction| {
            let answer = prediction?.map(|found| Answer {
                image,
                truth: truths[&image],
                class: found.class,
                probability: found.probabilities[found.class],
            });
            let answer =
                answer.filter(|answer| answer.probability >= arguments.reject.unwrap_or(0.0));
            confusion.add(truths[&image], answer.as_ref().map(|answer| answer.class), 1);
            answers.extend(answer);
            Ok(())
        },
    )?;

    let (unlabelled, calibration) = (truths.len() - answers.len(), calibration_error(&answers));
    let wrong = answers.iter().filter(|answer| answer.class != answer.truth).count();
    let mut summary = format!(
        "error {:.2} % on {} images; calibration error {calibration:.3}",
        100.0 * confusion.error(),
        confusion.count()
    );
    if unlabelled > 0 {
        summary +=
            &format!("; {unlabelled} unlabelled, and {wrong} of the other {} wrong", answers.len());
    }
    if let Some(path) = &arguments.report {
        write_report(path, &summary, &confusion, answers, &images, recogniser.classes())?;
    }
    if !arguments.json {
        return output::print(format_args!("{summary}\n\n{}", scores::text(&confusion)));
    }
    let mut json = scores::json(&confusion);
    (json["unlabelled"], json["calibration_error"]) = (unlabelled.into(), calibration.into());
    output::print(json)
}

/// The mean gap between the stated probability and the share that is right, over ten equal bins.
fn calibration_error(answers: &[Answer]) -> f64 {
    let mut gaps = [0.0; 10];
    for answer in answers {
        gaps[((10.0 * answer.probability) as usize).min(9)] +=
            answer.probability - f64::from(answer.class == answer.truth);
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / answers.len().max(1) as f64
}

fn write_report(
    path: &Path,
    summary: &str,
    confusion: &Confusion,
    mut answers: Vec<Answer>,
    images: &Images,
    classes: &[String],
) -> Result<()> {
    answers.retain(|answer| answer.class != answer.truth);
    answers.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let picture = |answer: &Answer| {
        let file = images.name(answer.image).file_name().unwrap_or_default().display();
        let caption = format!(
            "{} taken for {} at {:.0} % ({file})",
            classes[answer.truth],
            classes[answer.class],
            100.0 * answer.probability
        );
        Ok(ebl_report::glyph::original(&images.image(answer.image)?, &caption)?)
    };
    let pictures: Vec<_> = answers.iter().take(WORST).map(picture).collect::<Result<_>>()?;
    let mut page = Page::new("Glyph evaluation");
    page.paragraph(summary).heading("Confusions and rates").confusion(confusion);
    if !pictures.is_empty() {
        page.heading("The most confident mistakes").figures(&pictures);
    }
    Ok(ebl_io::write_atomically(path, page.to_html().as_bytes())?)
}
