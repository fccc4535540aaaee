//! `ebl glyph read`.

use std::path::PathBuf;

use ebl::glyph::{Entry, Recogniser, Trainer};
use ebl::io::Output;
use ebl::io::glyph::{
    Images, OcrFormat, OcrPage, ReadPage, Spreadsheet, adapt_to_pages, check_detects_outliers,
    read_pages, read_tables,
};
use ebl::metrics::printable;
use ebl::report::glyph::ReviewPage;

use super::layout::Layout;
use crate::console::Console;
use crate::failure::{Failure, Result, with_flags};
use crate::output::{self, Csv};

const COLUMNS: [&str; 10] =
    ["file", "line", "position", "x", "y", "width", "height", "label", "probability", "known"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The labels of each line, with a space between each two
    Labels,
    /// The labels joined into words
    Text,
    /// CSV with a cell for each cell of a table; of several pages, each row begins with its page
    Table,
    /// hOCR, with lines, words and glyphs
    Hocr,
    /// ALTO, with the same
    Alto,
    /// PAGE XML, with the same
    Page,
}

impl Format {
    fn ocr(self) -> Option<OcrFormat> {
        match self {
            Self::Hocr => Some(OcrFormat::Hocr),
            Self::Alto => Some(OcrFormat::Alto),
            Self::Page => Some(OcrFormat::Page),
            Self::Labels | Self::Text | Self::Table => None,
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// Photos, scans or PDFs of pages, or folders of them
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    /// What to print
    #[arg(long, value_enum, default_value = "labels", conflicts_with = "csv")]
    format: Format,
    /// With --format table, also write the doubtful cells as CSV, each with its probability
    #[arg(long, value_name = "FILE")]
    doubtful: Option<PathBuf>,
    /// With --format hocr, alto or page, write a file for each page to this folder, and print nothing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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
    if arguments.doubtful.is_some() && arguments.format != Format::Table {
        return Err(Failure::WrongCall("--doubtful needs --format table".to_owned()));
    }
    if arguments.out.is_some() && arguments.format.ocr().is_none() {
        return Err(Failure::WrongCall("--out needs --format hocr, alto or page".to_owned()));
    }
    let outputs = arguments
        .review
        .iter()
        .map(|page| (Output::PAGE, page))
        .chain(arguments.doubtful.iter().map(|list| (Output::DOUBTFUL, list)));
    console.outlive_the_reader(outputs.clone().count() > 0);
    Output::check_all(outputs, arguments.pages.iter().chain([&arguments.model]))?;
    let mut recogniser: Recogniser = ebl::io::load_model(&arguments.model)?;
    arguments.unknown.then(|| check_detects_outliers(&recogniser)).transpose()?;
    let (mut unlisted, bar) = (Vec::new(), console.observer());
    let images = Images::pages(&arguments.pages, |error| unlisted.push(Err(error)));
    console.warn(images.warnings());
    let mut printer = Printer::new(arguments, &images, console)?;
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

    let (mut review, mut read, mut failures) = (ReviewPage::new(&recogniser), 0, 0);
    let pages: Box<dyn Iterator<Item = _>> = match arguments.format {
        Format::Table => {
            Box::new(read_tables(&recogniser, &images, arguments.layout.cutter(), &bar))
        }
        _ => Box::new(read_pages(&recogniser, &images, arguments.layout.cutter(), &bar)),
    };
    for page in unlisted.into_iter().chain(pages) {
        let Ok(page) = page.map_err(|error| console.error(with_flags(&error))) else {
            failures += 1;
            continue;
        };
        console.warn(page.warnings());
        printer.add(&page, read == 0)?;
        if arguments.review.is_some() {
            page.add_to(&mut review)?;
        }
        read += 1;
    }
    if read > 0 {
        printer.save_doubtful()?;
    }
    printer.finish()?;
    if let Some(path) = arguments.review.as_ref().filter(|_| read > 0) {
        output::save_page(path, &review.page().map_err(Failure::of)?)?;
    }
    if failures > 0 {
        return Err(Failure::Failed(format!("{failures} of the pages could not be read")));
    }
    Ok(())
}

/// Prints each page as it comes, or keeps it if the format is one document.
struct Printer<'a> {
    arguments: &'a Arguments,
    console: &'a Console,
    csv: Option<Csv<'a>>,
    spreadsheet: Spreadsheet,
    pages: Vec<OcrPage>,
}

impl<'a> Printer<'a> {
    fn new(arguments: &'a Arguments, images: &Images, console: &'a Console) -> Result<Self> {
        match (arguments.format.ocr(), &arguments.out) {
            (Some(format), None) => format.check_holds(images.len())?,
            (Some(_), Some(_)) => images.check_stems_differ()?,
            _ => {}
        }
        let csv = arguments
            .csv
            .then(|| Csv::new(console, &COLUMNS[..Self::columns(arguments)]))
            .transpose()?;
        Ok(Self {
            arguments,
            console,
            csv,
            spreadsheet: Spreadsheet::new(images.len()),
            pages: Vec::new(),
        })
    }

    fn columns(arguments: &Arguments) -> usize {
        COLUMNS.len() - usize::from(!arguments.unknown)
    }

    fn add(&mut self, page: &ReadPage, is_first: bool) -> Result<()> {
        let Arguments { format, unknown, out, .. } = self.arguments;
        match (&mut self.csv, format.ocr(), out) {
            (Some(csv), ..) => rows(page, *unknown)
                .try_for_each(|row| csv.row(&row[..Self::columns(self.arguments)]))?,
            (_, Some(format), Some(folder)) => self
                .console
                .warn(format.save(&format.file(folder, &page.stem), page.ocr(*unknown))?),
            (_, Some(_), None) => self.pages.push(page.ocr(*unknown)),
            _ if *format == Format::Table => self.spreadsheet.add(page, *unknown),
            _ => {
                let lines = if *format == Format::Text {
                    page.text(*unknown)
                } else {
                    page.transcript(*unknown)
                };
                (!is_first)
                    .then(String::new)
                    .into_iter()
                    .chain(lines)
                    .try_for_each(|line| output::print_to(self.console, printable(&line)))?;
            }
        }
        Ok(())
    }

    fn save_doubtful(&self) -> Result<()> {
        let save = |path| output::save_table(Output::DOUBTFUL, path, &self.spreadsheet.doubtful());
        self.arguments.doubtful.as_deref().map_or(Ok(()), save)
    }

    fn finish(self) -> Result<()> {
        self.console.warn(self.spreadsheet.warning());
        let mut rows = self.spreadsheet.rows().into_iter();
        if let Some(first) = rows.next() {
            let mut csv = Csv::new(self.console, first)?;
            rows.try_for_each(|row| csv.row(row))?;
            csv.finish()?;
        }
        if let Some(format) = self.arguments.format.ocr().filter(|_| !self.pages.is_empty()) {
            output::print_to(self.console, format.document(&self.pages)?)?;
        }
        self.csv.map_or(Ok(()), Csv::finish)
    }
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
