//! The sheets, and reading one again without cutting it again.

use std::ops::Range;

use ebl_glyph::{CutPage, Glyph, Recogniser, Trainer};
use ebl_page::{Bounds, Cutter};
use ebl_progress::{Observer, Stage};
use ebl_report::glyph::{Sheet, Shown};
use image::DynamicImage;

use super::Layout;
use crate::misfits::is_page;
use crate::{Correction, Error, Images, pages};

/// So many images are looked at to tell whether they are pages.
const TRIED: usize = 5;
/// The most images of single glyphs on one sheet.
const SHEET: usize = 2000;

pub(super) struct Sources {
    pub images: Images,
    cutter: Cutter,
    are_pages: bool,
}

impl Sources {
    pub(super) fn of(images: Images, cutter: Cutter) -> Result<Self, Error> {
        let tried = (0..images.len())
            .step_by(images.len().div_ceil(TRIED).max(1))
            .map(|index| images.image(index).map(|image| is_page(&image)));
        let (read, failed): (Vec<_>, Vec<_>) = tried.partition(Result::is_ok);
        if read.is_empty() {
            return Err(failed
                .into_iter()
                .find_map(Result::err)
                .unwrap_or_else(|| Error::misuse("there is no image to label")));
        }
        let are_pages = 2 * read.iter().flatten().filter(|&&is_page| is_page).count() >= read.len();
        Ok(Self { images, cutter, are_pages })
    }

    pub(super) fn sheets(&self) -> usize {
        if self.are_pages { self.images.len() } else { self.images.len().div_ceil(SHEET) }
    }

    /// The images of a sheet.
    fn of_sheet(&self, sheet: usize) -> Result<Range<usize>, Error> {
        let size = if self.are_pages { 1 } else { SHEET };
        (sheet < self.sheets())
            .then(|| sheet * size..self.images.len().min((sheet + 1) * size))
            .ok_or_else(|| Error::misuse("there is no such page"))
    }

    pub(super) fn name(&self, sheet: usize) -> String {
        match self.are_pages {
            true => self.images.name(sheet).display().to_string(),
            false => format!(
                "images {} to {}",
                sheet * SHEET + 1,
                self.images.len().min((sheet + 1) * SHEET)
            ),
        }
    }

    pub(super) fn photo(&self, sheet: usize) -> Result<DynamicImage, Error> {
        self.images.image(self.of_sheet(sheet)?.start)
    }

    pub(super) fn discovered(
        &self,
        trainer: &Trainer,
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        if self.are_pages {
            // Counting the groups would read a whole book.
            let some = self
                .images
                .clone()
                .select((0..self.images.len()).step_by(self.images.len().div_ceil(2 * TRIED)));
            return Ok(crate::discover(trainer, &some, self.cutter, None, observer)?.recogniser);
        }
        let some = (0..self.images.len()).step_by(self.images.len().div_ceil(SHEET));
        trainer
            .discover_among(
                &Vec::from_iter(some.filter_map(|index| self.images.glyph(index).ok()?)),
                None,
                observer,
            )
            .map_err(Error::of)
    }
}

enum Cut {
    Page(Sheet, CutPage),
    /// Those that could be read, and why the others could not.
    Images(Vec<(Shown, Option<Glyph>)>, Vec<String>),
}

/// Holds the sheet that was read last.
#[derive(Default)]
pub(super) struct Reader(Option<(usize, Layout, Cut)>);

impl Reader {
    /// Also gives what was left out, or could not be read.
    pub(super) fn read(
        &mut self,
        sources: &Sources,
        sheet: usize,
        layout: Layout,
        model: &Recogniser,
        corrections: &[Correction],
        observer: Observer,
    ) -> Result<(Sheet, Vec<String>), Error> {
        let cut = match self.0.take().filter(|held| (held.0, held.1) == (sheet, layout)) {
            Some((.., cut)) => cut,
            None if sources.are_pages => {
                let (photo, cutter) = (
                    sources.photo(sheet)?,
                    sources.cutter.table(layout == Layout::Table).grid(layout == Layout::Grid),
                );
                let page = model
                    .cut_page(&photo, &cutter)
                    .map_err(|error| Error::task(sources.images.name(sheet), error))?;
                Cut::Page(
                    Sheet::of_photo(&sources.name(sheet), &photo, page.quarters(), page.is_grid()),
                    page,
                )
            }
            None => {
                let one = |index: usize| {
                    let image = sources.images.image(index)?;
                    let shown =
                        Shown::of_image(&sources.images.name(index).display().to_string(), &image)
                            .map_err(Error::of)?;
                    Ok((shown, model.find(&image).map(Glyph::remembering)))
                };
                let own = sources.of_sheet(sheet)?;
                let all = Stage::new(observer, "reading images", own.len())
                    .map(own, |index| Ok::<_, Error>(one(index)))?;
                let unread =
                    all.iter().filter_map(|one| one.as_ref().err()).map(Error::to_string).collect();
                Cut::Images(all.into_iter().flatten().collect(), unread)
            }
        };
        match &mut self.0.insert((sheet, layout, cut)).2 {
            Cut::Page(blank, page) => {
                let own = corrections.iter().filter(|correction| correction.page == blank.page);
                page.fix(&Vec::from_iter(
                    own.filter_map(|correction| correction.bounds.map(Bounds::from)),
                ));
                let (lines, table) = match layout {
                    Layout::Table => pages::cells(model, page),
                    Layout::Lines | Layout::Grid => (model.read_lines(page), None),
                };
                let read = blank.clone().with_reading(&lines, table.as_ref());
                let warnings = pages::warnings(sources.images.name(sheet), &lines, table.as_ref());
                Ok((read.map_err(Error::of)?, warnings.iter().map(ToString::to_string).collect()))
            }
            Cut::Images(images, unread) => {
                let mut predictions = model
                    .predict(&Vec::from_iter(images.iter().filter_map(|image| image.1.clone())))
                    .into_iter();
                let read = |(shown, glyph): &(Shown, Option<Glyph>)| {
                    shown.clone().read_as(glyph.as_ref().and_then(|_| predictions.next()).as_ref())
                };
                Ok((
                    Sheet::of_images(&sources.name(sheet), images.iter().map(read).collect()),
                    unread.clone(),
                ))
            }
        }
    }
}
