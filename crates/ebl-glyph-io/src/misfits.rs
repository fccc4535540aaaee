//! Images that would get a wrong answer as they are: pages, lines, and those with rows and columns swapped.

use std::path::Path;

use ebl_glyph::{Class, Fit, Glyph, Prediction, Recogniser, Review};
use ebl_page::Cutter;
use image::DynamicImage;

use crate::{Error, Images};

/// A page has at least this many pixels a side and this many glyphs, most of them under a sixth of its longer side.
const SMALLEST_PAGE: u32 = 200;
const FEWEST_GLYPHS: usize = 5;
/// A line is at least this many times as wide as it is high.
const LINE: f32 = 1.3;
/// So many images are tried both ways round.
const TRIED: usize = 100;

/// The number of glyphs in an image, if it is a page of them.
fn glyphs_of_page(image: &DynamicImage) -> Option<usize> {
    let side = Some(image.width().max(image.height())).filter(|&side| side >= SMALLEST_PAGE)?;
    let marks = Cutter::new().cut(image).ok()?.concat();
    let small =
        marks.iter().filter(|mark| 6 * mark.bounds.width.max(mark.bounds.height) < side).count();
    (small >= FEWEST_GLYPHS.max(marks.len() / 2)).then_some(marks.len())
}

/// Whether an image is a page or a line of glyphs, as far as that shows without a model.
pub(crate) fn is_page(image: &DynamicImage) -> bool {
    glyphs_of_page(image).is_some() || image.width() > 2 * image.height()
}

/// Refuses an image that was taken for one glyph with this answer, and holds a page or a line of them.
pub(crate) fn check_single(
    recogniser: &Recogniser,
    name: &Path,
    image: &DynamicImage,
    found: Option<(&Glyph, &Prediction)>,
) -> Result<(), Error> {
    // The parts of one wide glyph are seldom glyphs themselves, except for two bars.
    let in_line = || {
        let marks = Cutter::new().cut(image).ok()?.concat();
        let own = recogniser.predict(&Vec::from_iter(marks.iter().filter_map(Glyph::of_mark)));
        let own =
            Vec::from_iter(own.iter().filter(|found| !found.is_outlier()).map(|found| found.class));
        let are_several = own.len() > 2 || own.first() != own.last();
        (are_several && 3 * own.len() >= 2 * marks.len()).then_some(marks.len())
    };
    let may_be_line =
        found.is_some_and(|(glyph, prediction)| glyph.aspect() > LINE && prediction.is_outlier());
    let count = glyphs_of_page(image).or_else(|| may_be_line.then(in_line)?);
    count.map_or(Ok(()), |count| {
        Err(Error::invalid(
            name,
            format!("this is a page or a line of {count} glyphs, not one glyph"),
        )
        .with_hint("`read` reads a page"))
    })
}

pub(crate) fn transposed(path: &Path) -> Error {
    Error::invalid(
        path,
        "the images fit the classes far better with their rows and columns swapped",
    )
    .with_hint("EMNIST's files are stored so: transpose them, or stop doing so")
    .with_settings(&["transpose"])
}

impl Images {
    /// Refuses these images if most of them are far better known with their rows and columns swapped.
    pub(crate) fn check_upright(
        &self,
        recogniser: &Recogniser,
        among: &[usize],
    ) -> Result<(), Error> {
        let both = |&index: &usize| {
            let image = self.image(index).ok()?;
            Some([Glyph::new(&image)?, Glyph::new(&image.rotate90().fliph())?])
        };
        let glyphs = Vec::from_iter(
            among.iter().step_by(among.len().div_ceil(TRIED).max(1)).filter_map(both).flatten(),
        );
        let answers = recogniser.predict(&glyphs);
        let only = |side: usize| {
            answers
                .chunks(2)
                .filter(|pair| !pair[side].is_outlier() && pair[1 - side].is_outlier())
                .count()
        };
        match only(1) >= 8 + 3 * only(0) && 8 * only(1) >= answers.len() {
            true => Err(transposed(self.name(among[0]))),
            false => Ok(()),
        }
    }

    /// The same by their classes' prototypes, which serve for any method.
    pub(crate) fn check_upright_classes(&self, recogniser: &Recogniser) -> Result<(), Error> {
        let known = self
            .classes()
            .iter()
            .filter_map(|(name, members)| Some((name, members, recogniser.class(name)?)));
        let mut classes = Vec::new();
        for (name, members, class) in known.take(TRIED.isqrt()) {
            let samples =
                members.iter().take(TRIED.isqrt()).filter_map(|&image| self.glyph(image).ok()?);
            classes.push(
                Class::new(name)
                    .with_samples(samples)
                    .with_prototypes(recogniser.prototypes()[class].clone()),
            );
        }
        match Review::new(&classes).fit {
            Fit::Transposed => Err(transposed(self.name(0))),
            _ => self.check_upright(recogniser, &Vec::from_iter(0..self.len())),
        }
    }
}
