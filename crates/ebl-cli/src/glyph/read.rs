//! `ebl glyph read`.

use std::path::PathBuf;

use ebl::glyph::{Entry, Recogniser, Trainer};
use ebl::io::Output;
use ebl::io::glyph::{Images, ReadPage, adapt_to_pages, check_detects_outliers, read_pages};
use ebl::metrics::printable;
use ebl::report::glyph::ReviewPage;

use super::layout::Layout;
use crate::console::Console;
use crate::failure::{Failure, Result, with_flags};
use crate::output::{self, Csv};

const COLUMNS: [&str; 10] =
    ["file", "line", "position", "x", "y", "width", "height", "label", "probability", "known"];

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The labels of each line, with a space between each two
    Labels,
    /// The labels joined into words
    Text,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// Photos or scans of pages, or folders of them
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    /// What to print
    #[arg(long, value_enum, default_value = "labels", conflicts_with = "csv")]
    format: Format,
    /// Print ? for every outlier, not only for what is plainly foreign; in CSV, leave its label empty and add the column known
    #[arg(long)]
    unknown: bool,
    /// First learn from all these pages together, and not only from each as it is read; the model's file stays as it is
    #[arg(long)]
    adapt: bool,
    /// Print a row for each glyph or cell: file,line,position,x,y,width,height,label,probability
    #[arg(long)]
    csv: bool,
    /// Also write a page on which to accept or correct each answer
    #[arg(long, value_name = "PAGE.html")]
    review: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, seed: u64, console: &Console) -> Result<()> {
    let inputs = arguments.pages.iter().chain([&arguments.model]);
    arguments.review.as_deref().map(|page| Output::PAGE.check(page, inputs)).transpose()?;
    console.outlive_the_reader(arguments.review.is_some());
    let mut recogniser: Recogniser = ebl::io::load_model(&arguments.model)?;
    arguments.unknown.then(|| check_detects_outliers(&recogniser)).transpose()?;
    let (mut unlisted, bar) = (Vec::new(), console.observer());
    let images = Images::unlabelled(&arguments.pages, |error| unlisted.push(Err(error)));
    console.warn(images.warnings());
    if arguments.adapt {
        let adapted = adapt_to_pages(
            &Trainer::new().seed(seed),
            &recogniser,
            &images,
            arguments.layout.cutter(),
            &bar,
        )?;
        console.note(format_args!("adapted to {} of the glyphs", adapted.taken.concat().len()));
        recogniser = adapted.recogniser;
    }

    let columns = COLUMNS.len() - usize::from(!arguments.unknown);
    let mut csv = arguments.csv.then(|| Csv::new(console, &COLUMNS[..columns])).transpose()?;
    let (mut review, mut read, mut failures) = (ReviewPage::new(&recogniser), 0, 0);
    for page in unlisted.into_iter().chain(read_pages(
        &recogniser,
        &images,
        arguments.layout.cutter(),
        &bar,
    )) {
        let Ok(page) = page.map_err(|error| console.error(with_flags(&error))) else {
            failures += 1;
            continue;
        };
        console.warn(page.warning());
        match &mut csv {
            Some(csv) => {
                rows(&page, arguments.unknown).try_for_each(|row| csv.row(&row[..columns]))?
            }
            None => {
                let lines =
                    (read > 0).then(String::new).into_iter().chain(match arguments.format {
                        Format::Labels => page.transcript(arguments.unknown),
                        Format::Text => page.text(arguments.unknown),
                    });
                lines
                    .map(|line| printable(&line))
                    .try_for_each(|line| output::print_to(console, line))?;
            }
        }
        if arguments.review.is_some() {
            review
                .add_page(&page.name.display().to_string(), &page.photo, &page.lines)
                .map_err(Failure::of)?;
        }
        read += 1;
    }
    csv.map(|csv| csv.finish()).transpose()?;
    if let Some(path) = arguments.review.as_ref().filter(|_| read > 0) {
        output::save_page(path, &review.page().map_err(Failure::of)?)?;
    }
    if failures > 0 {
        return Err(Failure::Failed(format!("{failures} of the pages could not be read")));
    }
    Ok(())
}

/// Every one of the [`COLUMNS`] for each entry.
fn rows(page: &ReadPage, withholds_outliers: bool) -> impl Iterator<Item = Vec<String>> {
    let row = move |line: u32, position: u32, Entry { mark, prediction, .. }: &Entry| {
        let at = mark.bounds;
        let mut cells = vec![page.name.display().to_string()];
        cells.extend(
            [line, position, at.x, at.y, at.width, at.height].map(|number| number.to_string()),
        );
        if let Some(prediction) = prediction {
            let is_withheld = prediction.is_withheld(withholds_outliers);
            cells.push(if is_withheld { "" } else { prediction.class_name() }.to_owned());
            cells.extend(
                [prediction.probability()]
                    .into_iter()
                    .chain(prediction.known)
                    .map(|share| format!("{share:.4}")),
            );
        }
        cells.resize(COLUMNS.len(), String::new());
        cells
    };
    (1..).zip(&page.lines).flat_map(move |(line, entries)| {
        (1..).zip(entries).map(move |(position, entry)| row(line, position, entry))
    })
}
