//! A recogniser's answers for image files, and its reasons.

use std::path::Path;

use ebl_files::batches::in_batches;
use ebl_files::limits::EXPLAINED_IMAGES;
use ebl_glyph::{Prediction, Recogniser};
use ebl_progress::{Observer, Stage};
use ebl_report::Page;
use ebl_report::glyph::{example, explanation_figures, explanations_page, original};
use rayon::prelude::*;

use crate::{Error, Images};

/// Images held in memory at a time.
const BATCH: usize = 512;

impl Images {
    /// Each image's name and its prediction, which is `None` if it is blank. An image that cannot
    /// be read gives an error, and the others still follow.
    pub fn predict<'a>(
        &'a self,
        recogniser: &'a Recogniser,
        observer: Observer<'a>,
    ) -> impl Iterator<Item = Result<(&'a Path, Option<Prediction>), Error>> {
        let stage = Stage::new(observer, "recognising", self.len());
        in_batches(self.len(), BATCH, move |batch| {
            stage.advance(0)?;
            let read: Vec<_> = batch
                .clone()
                .into_par_iter()
                .map(|index| Ok(recogniser.find(&self.image(index)?)))
                .collect();
            let glyphs: Vec<_> = read.iter().flatten().flatten().cloned().collect();
            let mut predictions = recogniser.predict(&glyphs).into_iter();
            stage.advance(batch.len())?;
            let answer = |(index, read): (usize, Result<Option<_>, Error>)| {
                Ok((self.name(index), read?.and_then(|_| predictions.next())))
            };
            Ok(batch.zip(read).map(answer).collect())
        })
    }
}

/// A page that shows why each of the images gets its label.
pub fn explain(
    recogniser: &Recogniser,
    images: &Images,
    observer: Observer,
) -> Result<Page, Error> {
    if images.len() > EXPLAINED_IMAGES {
        return Err(Error::misuse(format!(
            "{} images are past the limit of {EXPLAINED_IMAGES} on one page",
            images.len()
        )));
    }
    let (mut page, stage) = (explanations_page(), Stage::new(observer, "explaining", images.len()));
    for index in 0..images.len() {
        let image = images.image(index)?;
        page.heading(&images.name(index).display().to_string());
        match recogniser.find(&image) {
            Some(glyph) => {
                let explanation = recogniser.explain(&glyph);
                let mut figures =
                    explanation_figures(&image, &glyph, &explanation, recogniser.classes())
                        .map_err(Error::of)?;
                figures.splice(
                    1..1,
                    example(recogniser, explanation.answer.class).map_err(Error::of)?,
                );
                page.figures(&figures);
            }
            None => {
                _ = page
                    .figures(&[original(&image, "blank, so it gets no label").map_err(Error::of)?])
            }
        }
        stage.advance(1)?;
    }
    Ok(page)
}
