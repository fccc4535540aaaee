//! Reading a whole page. [`ebl_page`] proposes candidates for the glyphs of each line, and the [`judge`] chooses
//! among them, while it learns the page's [`hand`] and its [`typography`].

mod answers;
mod cells;
mod cut_page;
mod discovery;
mod forcing;
mod grouping;
mod hand;
mod homoglyphs;
mod judge;
mod looks;
mod patterns;
mod spelling;
mod survey;
mod table;
mod transcribed;
mod turning;
mod typography;
mod words;

use ebl_page::{Choice, Cutter, Line, Mark};
use image::DynamicImage;
use rayon::prelude::*;

use self::judge::Judge;
use self::looks::Classifier;
use self::typography::Typography;
use crate::recogniser::Engine;
use crate::{Glyph, Prediction, Recogniser};

pub use self::cut_page::CutPage;
pub use self::discovery::{Discovery, Group};
pub use self::table::{Cell, Table};
pub use self::transcribed::{Label, Sorted, Token};

/// A model that cannot judge by its features is asked about the candidates whose gaps and sizes leave them within these log-odds of the best.
const PLAIN_BEAM: f32 = 7.0;

/// A glyph on a page or a cell of a grid, and what it says.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its place and its ink.
    pub mark: Mark,
    /// `None` for an empty cell. Its probabilities sum to the probability that the glyph was cut rightly.
    pub prediction: Option<Prediction>,
    /// Whether a space stands before it.
    pub follows_space: bool,
    /// Whether a mark of no class, such as a point, was left out between it and the glyph before it; or a minus before it.
    pub follows_stray: bool,
}

type Read = (Choice, Option<Prediction>);

impl Recogniser {
    /// The entries of each line of a photographed page, which may be turned by a quarter or a half.
    ///
    /// A model of the default method chooses the glyphs that best explain all the ink, whether or not they touch, and
    /// adapts to the page as it does so. For any other, the glyphs must stand apart.
    pub fn read_page(
        &self,
        photo: &DynamicImage,
        cutter: &Cutter,
    ) -> Result<Vec<Vec<Entry>>, ebl_page::Error> {
        Ok(self.read_lines(&self.cut_page(photo, cutter)?))
    }

    /// The page, turned the way that the model explains best.
    pub fn cut_page(
        &self,
        photo: &DynamicImage,
        cutter: &Cutter,
    ) -> Result<CutPage, ebl_page::Error> {
        let lines = cutter.propose(photo)?;
        let quarters =
            self.classifier().map_or(0, |classifier| turning::quarters(&classifier, &lines));
        Ok(CutPage::new(
            if quarters > 0 { cutter.turned(quarters).propose(photo)? } else { lines },
            quarters,
        ))
    }

    /// The entries of each of its lines that has any.
    pub fn read_lines(&self, page: &CutPage) -> Vec<Vec<Entry>> {
        let lines = &page.lines;
        let read = match self.classifier() {
            Some(classifier) => Judge::new(classifier, page).verdict(self).answers(self),
            None => lines.par_iter().map(|line| self.read_plainly(line)).collect(),
        };
        let spaces = words::spaces(lines, &read);
        let entries = |((line, read), spaces): ((&Line, Vec<Read>), Vec<bool>)| {
            let entry = |((choice, prediction), follows_space): (Read, bool)| Entry {
                mark: line.mark(choice.candidate),
                prediction,
                follows_space,
                follows_stray: choice.follows_stray || choice.follows_dash,
            };
            Vec::from_iter(read.into_iter().zip(spaces).map(entry))
        };
        lines.iter().zip(read).zip(spaces).map(entries).filter(|line| !line.is_empty()).collect()
    }

    fn classifier(&self) -> Option<Classifier<'_>> {
        match &self.engine {
            Engine::Auto(auto) => {
                let typography = Typography::of_model(&self.sizes, self.classes().len());
                Some(Classifier::new(auto, &self.miscuts, typography))
            }
            _ => None,
        }
    }

    fn read_plainly(&self, line: &Line) -> Vec<Read> {
        let mut scores = line.plain_scores();
        let predict = |(candidate, deficit): (usize, f32)| {
            self.predict(&[Glyph::of_mark(&(deficit < PLAIN_BEAM).then(|| line.mark(candidate))?)?])
                .pop()
        };
        let mut predictions: Vec<_> =
            line.deficits(&scores).into_par_iter().enumerate().map(predict).collect();
        for (score, prediction) in scores.iter_mut().zip(&predictions) {
            let known =
                prediction.as_ref().map_or(0.0, |prediction| prediction.known.unwrap_or(0.5));
            *score += ((known / (1.0 - known)).ln() as f32).clamp(-6.0, 0.5)
                - PLAIN_BEAM * f32::from(prediction.is_none());
        }
        let read = |choice: Choice| {
            let prediction = predictions[choice.candidate].take();
            (choice, prediction)
        };
        line.choices(&scores).into_iter().map(read).collect()
    }
}
