//! Unlabelled images, and what training made of them.

use std::sync::Arc;

use ebl_files::about;
use ebl_files::names::listed;
use ebl_glyph::{Glyph, Recogniser, SelfTrained, Trainer};
use ebl_progress::{Observer, Stage};
use ebl_report::Page;
use ebl_report::glyph::ReviewPage;

use crate::{Error, Images, Options, Warning};

/// The glyphs of an even choice of the images, and the image of each.
#[derive(Debug, Default)]
pub(crate) struct UnlabelledSet {
    images: Arc<Images>,
    glyphs: Vec<Glyph>,
    sources: Vec<usize>,
}

impl UnlabelledSet {
    pub(crate) fn read(options: &Options, warnings: &mut Vec<Warning>) -> Result<Self, Error> {
        let mut failure = None;
        let images =
            Images::unlabelled(&options.unlabelled, |error| _ = failure.get_or_insert(error))
                .transposed(options.transpose);
        failure.map_or(Ok(()), Err)?;
        let images = options.unlabelled_images.clone().unwrap_or(images.into());
        warnings.extend(images.warnings());
        if options.unlabelled.is_empty() && images.is_empty() {
            return Ok(Self::default());
        }
        let count = images.len().min(Trainer::MAX_UNLABELLED);
        let chosen = Vec::from_iter((0..count).map(|rank| rank * images.len() / count));
        let read = Stage::new(options.observing(), "reading unlabelled images", count)
            .map(0..count, |at| Ok::<_, Error>(images.glyph(chosen[at])))?;
        let (mut unlabelled_set, mut failures) = (Self { images, ..Self::default() }, Vec::new());
        for (source, glyph) in chosen.into_iter().zip(read) {
            match glyph {
                Ok(glyph) => {
                    unlabelled_set.sources.extend(glyph.is_some().then_some(source));
                    unlabelled_set.glyphs.extend(glyph);
                }
                Err(error) => failures.push(error),
            }
        }
        // One damaged file in an unlabelled set costs nothing, but a mistyped path must not go unnoticed.
        match failures.iter().position(|error| {
            unlabelled_set.glyphs.is_empty()
                || options.unlabelled.iter().any(|path| path == error.path())
        }) {
            Some(fatal) => return Err(failures.swap_remove(fatal)),
            None => {
                warnings.extend(about(failures.iter().map(Error::to_string), Warning::Unreadable))
            }
        }
        Ok(unlabelled_set)
    }

    pub(crate) fn teach(
        &self,
        trainer: &Trainer,
        recogniser: Recogniser,
        observer: Observer,
    ) -> Result<Training<'_>, Error> {
        if self.images.is_empty() {
            return Ok(Training { recogniser, taken: Vec::new(), unlabelled_set: self });
        }
        self.images.check_upright(&recogniser, &self.images.from_idx)?;
        let SelfTrained { recogniser, taken, .. } =
            trainer.adapt(&recogniser, &self.glyphs, observer).map_err(Error::of)?;
        Ok(Training { recogniser, taken, unlabelled_set: self })
    }
}

/// A trained recogniser, and what it took from the unlabelled images.
#[derive(Debug)]
pub struct Training<'a> {
    /// The recogniser.
    pub recogniser: Recogniser,
    taken: Vec<Vec<usize>>,
    unlabelled_set: &'a UnlabelledSet,
}

impl Training<'_> {
    /// Each class's name, and the number of unlabelled images that were learnt as it.
    pub fn taken(&self) -> impl Iterator<Item = (&str, usize)> {
        self.recogniser.classes().iter().map(String::as_str).zip(self.taken.iter().map(Vec::len))
    }

    /// The same in a sentence, if there were unlabelled images.
    pub fn summary(&self) -> Option<String> {
        let (total, all): (usize, _) =
            (self.taken.iter().map(Vec::len).sum(), self.unlabelled_set.images.len());
        let each = self
            .taken()
            .filter(|class| class.1 > 0)
            .map(|(name, count)| format!("{count} as {name}"));
        let without =
            Vec::from_iter(self.taken().filter(|class| class.1 == 0).map(|class| class.0));
        let without = if without.is_empty() {
            String::new()
        } else {
            format!("; none as {}", listed(without))
        };
        (all > 0).then(|| match total {
            0 => format!(
                "none of the {all} unlabelled images is like the classes, so none was learnt"
            ),
            _ => format!(
                "learnt {total} of the {all} unlabelled images: {}{without}",
                Vec::from_iter(each).join(", ")
            ),
        })
    }

    /// A page that shows the unlabelled images by class, on which they can be corrected.
    pub fn review_page(&self) -> Result<Page, Error> {
        let (UnlabelledSet { images, glyphs, sources }, mut page) =
            (self.unlabelled_set, ReviewPage::new(&self.recogniser));
        for (&source, prediction) in sources.iter().zip(self.recogniser.predict(glyphs)) {
            page.add_glyph(
                &images.name(source).display().to_string(),
                &images.image(source)?,
                &prediction,
            )
            .map_err(Error::of)?;
        }
        page.page().map_err(Error::of)
    }
}
