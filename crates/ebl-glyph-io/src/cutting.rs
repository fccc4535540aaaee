//! Photographed pages to an image of each glyph.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ebl_files::about;
use ebl_glyph::{CutPage, Entry, Label, Recogniser, Sorted};
use ebl_page::{Cutter, Mark};
use ebl_progress::{Observer, Stage};
use image::{DynamicImage, GrayImage};

use crate::boxes::Boxes;
use crate::cuts::Cuts;
use crate::{Error, Images, Warning, align_transcript};

/// A model sorts a glyph into its class if that has this probability.
const SURE: f64 = 0.9;

/// What says where the glyphs are, and of which class.
#[derive(Debug, Clone, Copy)]
pub enum Guide<'a> {
    /// Gaps and sizes alone, so the glyphs must stand apart. None gets a class.
    Gaps,
    /// A model's reading. The doubtful glyphs get no class.
    Model(&'a Recogniser),
    /// A file that says what all the pages say, and perhaps a model to start from. The doubtful glyphs are left out.
    Transcript(&'a Path, Option<&'a Recogniser>),
    /// A file of boxes: CSV, Tesseract's, or PAGE XML.
    Boxes(&'a Path),
}

/// What was written.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// The image of each glyph.
    pub files: Vec<PathBuf>,
    /// The pages without glyphs, what was left out, and the cuts that a user has changed or moved.
    pub warnings: Vec<Warning>,
}

/// A glyph of one of the pages. Its line and its place there count from 1.
pub(crate) struct Sample {
    pub page: usize,
    pub line: usize,
    pub position: usize,
    pub class: Option<String>,
    pub image: GrayImage,
}

/// Writes each glyph of the pages to `out` as `<page>-<line>-<position>.png`, in the folder of its class if it has one. Nothing is written
/// unless every page can be cut.
///
/// The earlier cuts of the same page go, except those that a user has changed or moved. Those of other pages stay.
pub fn cut_pages(
    pages: &Images,
    cutter: Cutter,
    guide: Guide,
    out: &Path,
    observer: Observer,
) -> Result<Cut, Error> {
    let mut job = Job { pages, cutter, observer, checksums: Vec::new(), warnings: Vec::new() };
    let samples = match guide {
        Guide::Gaps => job.of_lines(|photo| {
            Ok(cutter
                .cut(photo)?
                .into_iter()
                .map(|line| line.into_iter().map(|mark| (mark, None)).collect())
                .collect())
        })?,
        Guide::Model(model) => job.of_lines(|photo| {
            Ok(model
                .read_page(photo, &cutter)?
                .into_iter()
                .map(|line| line.into_iter().map(sorted).collect())
                .collect())
        })?,
        Guide::Transcript(path, model) => job.transcribed(path, model)?,
        Guide::Boxes(path) => {
            let boxes = Boxes::read(path, pages)?;
            job.each_page(|page, photo| boxes.cut(page, photo, cutter.reading_order()))?
                .into_iter()
                .flatten()
                .collect()
        }
    };
    let cut = write(
        &samples,
        &Vec::from_iter((0..pages.len()).map(|page| pages.stem(page)).zip(job.checksums)),
        out,
    )?;
    Ok(Cut { warnings: [job.warnings, cut.warnings].concat(), ..cut })
}

/// Writes the samples of pages that have these stems and checksums.
pub(crate) fn write(samples: &[Sample], pages: &[(String, u32)], out: &Path) -> Result<Cut, Error> {
    let (mut cut, mut cuts) = (Cut::default(), Cuts::in_folder(out)?);
    let stems = Vec::from_iter(pages.iter().map(|(stem, checksum)| cuts.claim(stem, *checksum)));
    let folders = cuts.folders(samples.iter().filter_map(|sample| sample.class.as_deref()))?;
    for Sample { page, line, position, class, image } in samples {
        let folder = class.as_ref().map_or("", |class| &folders[class.as_str()]);
        let (file, warning) = cuts.write(
            folder,
            &format!("{}-{line:02}-{position:02}", stems[*page]),
            pages[*page].1,
            image,
        )?;
        cut.warnings.extend(warning);
        cut.files.push(file);
    }
    if !cut.files.is_empty() {
        cuts.remove_stale()?;
    }
    Ok(cut)
}

/// A mark, and its class if that is sure.
type Classed = (Mark, Option<String>);

fn sorted(Entry { mark, prediction, .. }: Entry) -> Classed {
    (
        mark,
        prediction
            .filter(|found| found.probability() > SURE && !found.is_foreign())
            .map(|found| found.class_name().to_owned()),
    )
}

struct Job<'a> {
    pages: &'a Images,
    cutter: Cutter,
    observer: Observer<'a>,
    checksums: Vec<u32>,
    warnings: Vec<Warning>,
}

impl Job<'_> {
    /// What is found on each page.
    fn each_page<T>(
        &mut self,
        find: impl Fn(usize, &DynamicImage) -> Result<Vec<T>, Error>,
    ) -> Result<Vec<Vec<T>>, Error> {
        let stage = Stage::new(self.observer, "cutting pages", self.pages.len());
        let page = |index: usize| {
            let photo = self.pages.image(index)?;
            let found = find(index, &photo)?;
            self.checksums.push(crc32fast::hash(photo.as_bytes()));
            self.warnings.extend(
                found.is_empty().then(|| Warning::NoGlyphs(self.pages.name(index).to_owned())),
            );
            stage.advance(1)?;
            Ok(found)
        };
        (0..self.pages.len()).map(page).collect()
    }

    fn of_lines(
        &mut self,
        lines: impl Fn(&DynamicImage) -> Result<Vec<Vec<Classed>>, ebl_page::Error>,
    ) -> Result<Vec<Sample>, Error> {
        let pages = self.pages;
        let samples = |page: usize, photo: &DynamicImage| {
            let of_line = |(line, marks): (usize, Vec<Classed>)| {
                (1..).zip(marks).filter_map(move |(position, (mark, class))| {
                    Some(Sample { page, line, position, class, image: mark.image? })
                })
            };
            Ok((1..)
                .zip(lines(photo).map_err(|error| Error::task(pages.name(page), error))?)
                .flat_map(of_line)
                .collect())
        };
        Ok(self.each_page(samples)?.into_iter().flatten().collect())
    }

    fn transcribed(
        &mut self,
        path: &Path,
        model: Option<&Recogniser>,
    ) -> Result<Vec<Sample>, Error> {
        let (pages, cutter) = (self.pages, self.cutter);
        // A transcript that cannot be read, or is too long, is reported before any page is cut.
        align_transcript(path, &[], None, self.observer)?;
        let by_page = self.each_page(|page, photo| {
            let lines = model.map_or_else(
                || cutter.propose(photo),
                |model| model.cut_page(photo, &cutter).map(CutPage::into_lines),
            );
            lines.map_err(|error| Error::task(pages.name(page), error))
        })?;
        let places = Vec::from_iter(
            by_page
                .iter()
                .enumerate()
                .flat_map(|(page, lines)| (1..=lines.len()).map(move |line| (page, line))),
        );
        let lines = Vec::from_iter(by_page.into_iter().flatten());
        let sorted = align_transcript(path, &lines, model, self.observer)?;
        self.warnings.extend(left_out(path, &sorted));

        let sample = |Sorted { token, place: (line, position), mark, .. }| {
            let (Label::Named(class), (page, line)) = (token.label, places[line]) else {
                return None;
            };
            Some(Sample {
                page,
                line,
                position: position + 1,
                class: Some(class),
                image: mark?.image?,
            })
        };
        let samples = Vec::from_iter(sorted.into_iter().filter_map(sample));
        if samples.is_empty() && !lines.is_empty() {
            let hint = "cut without the transcript to see what was found; limit the region to what is transcribed; cut a form as a grid";
            return Err(Error::invalid(
                path,
                format!("it does not fit the {} lines that were found", lines.len()),
            )
            .with_hint(hint)
            .with_settings(&["region", "grid"]));
        }
        Ok(samples)
    }
}

fn left_out(path: &Path, sorted: &[Sorted]) -> Vec<Warning> {
    fn name(sorted: &Sorted) -> Option<&String> {
        if let Label::Named(name) = &sorted.token.label { Some(name) } else { None }
    }
    let (mut warnings, mut doubtful) = (Vec::new(), Vec::new());
    for line in sorted.chunk_by(|a, b| a.token.line == b.token.line) {
        let (lost, number) = (
            line.iter().filter(|sorted| sorted.mark.is_none()).filter_map(name),
            line[0].token.line,
        );
        match lost.clone().count() {
            0 => {}
            count if count == line.iter().filter_map(name).count() => {
                warnings.push(Warning::LineLeftOut(path.to_owned(), number))
            }
            _ => doubtful.extend(lost.map(|name| format!("{name} in line {number}"))),
        }
    }
    let learnt =
        BTreeSet::from_iter(sorted.iter().filter(|sorted| sorted.mark.is_some()).filter_map(name));
    let lacking = BTreeSet::from_iter(
        sorted.iter().filter_map(name).filter(|name| !learnt.contains(name)).cloned(),
    );
    warnings.extend(about(doubtful, |labels| Warning::Doubtful(path.to_owned(), labels)));
    warnings.extend(about(lacking, Warning::NeverSure));
    warnings
}
