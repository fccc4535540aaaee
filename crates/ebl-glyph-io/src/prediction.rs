//! A recogniser's answers for image files, and its reasons.

use std::path::Path;

use ebl_files::batches::in_batches;
use ebl_files::limits::EXPLAINED_IMAGES;
use ebl_glyph::{Glyph, Prediction, Recogniser};
use ebl_progress::{Observer, Stage, UNOBSERVED};
use ebl_report::Page;
use ebl_report::glyph::{example, explanation_figures, explanations_page, original};
use rayon::prelude::*;

use crate::misfits::check_single;
use crate::{Error, Images};

/// Images held in memory at a time.
const BATCH: usize = 512;

impl Images {
    /// Each image's name and its prediction, which is `None` if it is blank. An image that cannot
    /// be read, or that is a page or a line of glyphs, gives an error, and the others still follow. An IDX file that
    /// is transposed gives one error and no answer.
    pub fn predict<'a>(
        &'a self,
        recogniser: &'a Recogniser,
        observer: Observer<'a>,
    ) -> impl Iterator<Item = Result<(&'a Path, Option<Prediction>), Error>> {
        let refusal = self.check_upright(recogniser, &self.from_idx).err();
        let answers = refusal.is_none().then(|| self.answers(recogniser, true, observer));
        refusal.map(Err).into_iter().chain(answers.into_iter().flatten())
    }

    /// `may_be_pages` unless each image has its label.
    pub(crate) fn answers<'a>(
        &'a self,
        recogniser: &'a Recogniser,
        may_be_pages: bool,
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
            let paired = |read: Result<Option<Glyph>, Error>| {
                read.map(|glyph| glyph.and_then(|glyph| Some((glyph, predictions.next()?))))
            };
            let found = Vec::from_iter(read.into_iter().map(paired));
            let answer = |(index, found): (usize, Result<Option<(Glyph, Prediction)>, Error>)| {
                let (name, found) = (self.name(index), found?);
                if may_be_pages && found.as_ref().and_then(|found| found.1.known) < Some(0.9) {
                    check_single(
                        recogniser,
                        name,
                        &self.image(index)?,
                        found.as_ref().map(|found| (&found.0, &found.1)),
                    )?;
                }
                Ok((name, found.map(|found| found.1)))
            };
            let answers = batch.clone().into_par_iter().zip(found).map(answer).collect();
            stage.advance(batch.len()).map(|()| answers)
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
    for (index, answer) in images.predict(recogniser, UNOBSERVED).enumerate() {
        let ((name, prediction), image) = (answer?, images.image(index)?);
        page.heading(&name.display().to_string());
        match recogniser.find(&image) {
            Some(_) if prediction.is_some_and(|found| found.is_foreign()) => {
                page.figures(&[original(&image, "like none of the classes, so it gets no label")
                    .map_err(Error::of)?]);
            }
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
