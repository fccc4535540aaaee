//! A page on which a person accepts or corrects each answer, and saves the corrections and the text.

use ebl_glyph::{Prediction, Recogniser};
use image::{DynamicImage, ImageFormat};
use maud::{PreEscaped, html};

use super::{Sheet, Shown, examples};
use crate::figure::url_of;
use crate::{Error, Page, editor};

/// The answers for some pages and glyphs.
#[derive(Debug)]
pub struct ReviewPage<'a> {
    recogniser: &'a Recogniser,
    sheets: Vec<Sheet>,
    /// The most doubtful first.
    glyphs: Vec<Shown>,
    /// Those beyond the limit, without their images.
    unshown: Vec<Shown>,
}

impl<'a> ReviewPage<'a> {
    /// The most images of single glyphs that are shown. Of more, the surest are only in the labels that the page saves.
    pub const LIMIT: usize = 3000;

    /// An empty page for this model's answers.
    pub fn new(recogniser: &'a Recogniser) -> Self {
        Self { recogniser, sheets: Vec::new(), glyphs: Vec::new(), unshown: Vec::new() }
    }

    /// Adds the image of one glyph.
    pub fn add_glyph(
        &mut self,
        name: &str,
        image: &DynamicImage,
        prediction: &Prediction,
    ) -> Result<(), Error> {
        let glyph = Shown::of_image(name, image)?.read_as(Some(prediction));
        self.glyphs.insert(self.glyphs.partition_point(|other| other.trust <= glyph.trust), glyph);
        let surest = self.glyphs.drain(Self::LIMIT.min(self.glyphs.len())..);
        self.unshown.extend(surest.map(|glyph| Shown {
            image: None,
            guesses: Vec::new(),
            ..glyph
        }));
        Ok(())
    }

    /// Adds what was read from a photo.
    pub fn add_page(&mut self, sheet: Sheet, photo: &DynamicImage) -> Result<(), Error> {
        self.sheets
            .push(Sheet { photo: url_of(&Sheet::picture(photo)?, ImageFormat::Jpeg), ..sheet });
        Ok(())
    }

    /// The page, which needs no other file.
    pub fn page(&self) -> Result<Page, Error> {
        let mut glyphs = self.glyphs.clone();
        glyphs.sort_by(|a, b| a.name.cmp(&b.name));
        let single = (!glyphs.is_empty()).then(|| Sheet::of_images("the images", glyphs));
        let sheets = Vec::from_iter(self.sheets.iter().chain(&single));
        let data = serde_json::to_string(&(sheets, examples(self.recogniser)?, &self.unshown))
            .map_err(Error::new)?;

        let mut page = Page::new("Review the answers");
        page.push(html! {
            style { (PreEscaped(editor::STYLE)) }
            noscript { "This page needs JavaScript." }
            // No label can end the element, or start a comment.
            script #reading type="application/json" { (PreEscaped(data.replace('<', "\\u003c"))) }
            script { (PreEscaped(editor::SCRIPT)) (PreEscaped(editor::REVIEW)) }
        });
        Ok(page)
    }
}
