//! Pages of an unknown script to a model of its symbols.

use ebl_glyph::{Discovery, Trainer};
use ebl_page::Cutter;
use ebl_progress::Observer;

use crate::{Error, Images};

/// [Discovers](Trainer::discover) the symbols of the pages, all of which must be readable.
pub fn discover(
    trainer: &Trainer,
    pages: &Images,
    cutter: Cutter,
    symbols: Option<usize>,
    observer: Observer,
) -> Result<Discovery, Error> {
    let lines = |page: usize| pages.lines(page, cutter).map_err(Stop);
    trainer.discover(pages.len(), lines, symbols, observer).map_err(|Stop(error)| error)
}

/// The error of a page, or that of the work on them all.
struct Stop(Error);

impl From<ebl_glyph::Error> for Stop {
    fn from(error: ebl_glyph::Error) -> Self {
        Self(Error::of(error))
    }
}
