//! Reading a whole page.

use std::sync::Mutex;

use ebl_page::{Cutter, Mark};
use image::{DynamicImage, GrayImage};
use rayon::prelude::*;

use crate::{Glyph, Prediction, Recogniser};

/// A glyph on a page or a cell of a grid, and what it says.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its place and its ink.
    pub mark: Mark,
    /// `None` for an empty cell.
    pub prediction: Option<Prediction>,
}

impl Recogniser {
    /// The entries of each line of a photographed page. Where pieces could be joined in several
    /// ways, those that the model [knows](Prediction::known) are preferred.
    pub fn read_page(
        &self,
        photo: &DynamicImage,
        cutter: &Cutter,
    ) -> Result<Vec<Vec<Entry>>, ebl_page::Error> {
        let predict = |image: &GrayImage| self.predict(&[Glyph::of_cut(image)?]).pop();
        let judged = Mutex::new(Vec::new());
        let judge = |image: &GrayImage| {
            let prediction = predict(image);
            let known = prediction.as_ref().map_or(Some(0.0), |prediction| prediction.known);
            judged
                .lock()
                .iter_mut()
                .for_each(|judged| judged.push((image.clone(), prediction.clone())));
            known.map_or(0.0, |known| (known / (1.0 - known)).ln() as f32)
        };
        let lines = cutter.cut_with(photo, judge)?;
        let judged = judged.into_inner().unwrap_or_default();
        let entry = |mark: Mark| {
            let answer = |image: &GrayImage| {
                judged
                    .iter()
                    .find(|seen| seen.0 == *image)
                    .map_or_else(|| predict(image), |seen| seen.1.clone())
            };
            Entry { prediction: mark.image.as_ref().and_then(answer), mark }
        };
        Ok(lines.into_par_iter().map(|line| line.into_par_iter().map(entry).collect()).collect())
    }
}
