//! Little or no labelled handwriting: an unlabelled set, a font, and examples without a drawing.

use std::path::Path;

use anyhow::Result;
use ebl::glyph::{Class, Glyph, Part, Trainer, experiment};
use ebl::io::glyph::{Dataset, Options, read_dataset};
use ebl::progress::UNOBSERVED;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::{Spread, Table};

/// Classes without samples, the training images that make their unlabelled set, and the error to stay under.
pub(super) struct Task<'a> {
    pub name: String,
    pub classes: Vec<Class>,
    pub set: &'a Handwriting,
    pub each: usize,
    pub floor: f64,
}

impl<'a> Task<'a> {
    pub(super) fn drawn(set: &'a Handwriting, each: usize, floor: f64) -> Self {
        Self {
            name: format!("{}, drawings", set.script()),
            classes: set.part(&set.all()[0], |_| 0..0),
            set,
            each,
            floor,
        }
    }

    pub(super) fn with_font(self, font: &Path, floor: f64) -> Result<Self> {
        let options = Options::new().prototypes(font).classes(self.classes.iter().map(Class::name));
        let name =
            format!("{}, {}", self.set.script(), font.file_stem().unwrap_or_default().display());
        Ok(Self {
            name,
            classes: Dataset::without_samples(&options)?.classes().to_vec(),
            floor,
            ..self
        })
    }

    /// The test error after an unlabelled set of so many of each class, and of these outliers.
    fn error(&self, size: impl Fn(usize) -> usize, outliers: &[Glyph]) -> Result<f64> {
        let own = self
            .set
            .classes
            .iter()
            .enumerate()
            .flat_map(|(index, class)| &class.samples()[..size(index)]);
        let model = Trainer::new().fit_unlabelled(
            &self.classes,
            &Vec::from_iter(own.chain(outliers).cloned()),
            UNOBSERVED,
        )?;
        Ok(100.0 * model.recogniser.evaluate(self.set.tests.iter().flatten())?.error())
    }
}

pub(super) fn unlabelled_sets(tasks: &[Task], foreign: &Path) -> Result<Finding> {
    let foreign = read_dataset(foreign, &Options::new())?;
    let foreign = Vec::from_iter(foreign.classes().iter().flat_map(Class::samples));
    let mut table = Table::new([
        "error, %",
        "no unlabelled set",
        "even",
        "sizes from 1 to 20",
        "a third absent",
        "a fifth foreign",
    ]);
    let (mut room, mut least_kept, mut alone) = (f64::INFINITY, f64::INFINITY, 0.0_f64);
    for task @ Task { name, each, floor, set, .. } in tasks {
        let (count, outliers) = (set.classes.len(), each * set.classes.len() / 5);
        let outliers =
            Vec::from_iter((0..outliers).map(|at| foreign[at * foreign.len() / outliers].clone()));
        let errors @ [none, even, ..] = [
            task.error(|_| 0, &[])?,
            task.error(|_| *each, &[])?,
            // Steps of seven give neighbouring classes very different sizes.
            task.error(|class| each * (1 + class * 7 % count * 19 / (count - 1)) / 11, &[])?,
            task.error(|class| if class % 3 == 1 { 0 } else { *each }, &[])?,
            task.error(|_| each * 4 / 5, &outliers)?,
        ];
        table.row(name, errors);
        (room, alone) = (room.min(floor - even), alone.max(none));
        least_kept = errors[2..]
            .iter()
            .map(|error| (none - error) / (none - even))
            .fold(least_kept, f64::min);
    }
    let method = "No label is used. The unlabelled set holds training images, 3,000 digits or 2,000 characters when it is even; the \
        foreign marks are Omniglot's Sanskrit letters. The error is on all classes of the whole test set; one run each.";
    let floors = Vec::from_iter(tasks.iter().map(|task| task.floor));
    Ok(Finding::new("Learning from an unlabelled set", method)
        .table(table)
        .claim(
            "Drawings or a font alone read three glyphs in four",
            format!("the largest error is {alone:.1} %"),
            alone <= 25.0,
        )
        .claim(
            &format!("An even unlabelled set takes the errors to {floors:?} %"),
            format!("the least room is {room:.2} points"),
            room >= 0.0,
        )
        .claim(
            "No uneven unlabelled set is worse than none",
            format!("the worst keeps {:.0} % of the gain", 100.0 * least_kept),
            least_kept >= 0.0,
        ))
}

pub(super) fn without_drawings(hanzi: Handwriting) -> Result<Finding> {
    let bare = |class: &Class| Class::new(class.name()).with_samples(class.samples().to_vec());
    let set = Handwriting { classes: hanzi.classes.iter().map(bare).collect(), ..hanzi };
    let (mut table, mut least) = (
        Table::new([
            "error, %",
            "the default",
            "without the embedding",
            "without distorted copies",
        ]),
        f64::INFINITY,
    );
    for n in [1, 5] {
        let error = |trainer| set.errors(&trainer, &set.all(), n, 3);
        let without = |part| error(experiment::without(Trainer::new(), part));
        let errors @ [whole, plain, _] =
            [error(Trainer::new())?, without(Part::Embedding)?, without(Part::DistortedSamples)?];
        table.row(format!("n = {n}"), errors);
        least = least.min(1.0 - whole.mean / plain.mean);
    }
    let method = "Twenty Chinese characters without their prototypes; three draws.";
    Ok(Finding::new("Samples without a drawing", method).table(table).claim(
        "The embedding lowers the error",
        format!("by at least {:.0} % of it", 100.0 * least),
        least > 0.0,
    ))
}

pub(super) fn one_shot(runs: &Path) -> Result<Finding> {
    let error = |run: usize| -> Result<f64> {
        let read =
            |part: &str| read_dataset(runs.join(format!("run{run:02}/{part}")), &Options::new());
        Ok(100.0 * read("train")?.fit(&Trainer::new())?.evaluate(read("test")?.classes())?.error())
    };
    let errors = Spread::of((1..=20).map(error).collect::<Result<Vec<_>>>()?);
    let method = "The twenty tasks of Lake, Salakhutdinov and Tenenbaum (2015): one image of each of 20 letters, and no drawing. They \
        report 4.5 % for people and 3.3 % for Bayesian program learning. No constant was chosen on these tasks.";
    let measured = format!(
        "{:.2} %, with a standard error of {:.1}",
        errors.mean,
        errors.deviation / 20_f64.sqrt()
    );
    Ok(Finding::new("Omniglot from one example", method).claim(
        "The error is at most 4 %",
        measured,
        errors.mean <= 4.0,
    ))
}
