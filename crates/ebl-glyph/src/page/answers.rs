//! The predictions for the chosen glyphs: the model's full answer, with its explanation, and what the page adds to it.

use ebl_kernel::numeric::softmax;
use ebl_metrics::arg_max;
use ebl_page::{Choice, quantile};
use rayon::prelude::*;

use super::Read;
use super::judge::{Opinion, Verdict};
use crate::{Prediction, Recogniser};

/// This far below the usual cosine a glyph is odd.
const ODD: f32 = 0.2;
/// It may be foreign if it lies this far below, or under the second cosine unless its class is as probable as [`SURE`].
const FOREIGN: [f32; 2] = [0.35, 0.33];
const SURE: f64 = 0.9;
/// The margin begins this many glyph sizes from the writing, on a page of at least so many lines.
const MARGIN: f32 = 3.0;
const LINES: usize = 4;

impl Opinion<'_> {
    /// The model's probability of each class, with what the page adds. A sign goes by the page alone, since bent strokes explain a speck of ink in any way.
    fn on_the_page(&self, probabilities: &[f64]) -> Vec<f64> {
        if self.is_sign {
            let mut shares = vec![0.0; probabilities.len()];
            self.probabilities().into_iter().for_each(|(class, share)| shares[class] = share);
            return shares;
        }
        let mut shifts =
            vec![self.shifts.iter().copied().fold(f32::MAX, f32::min); probabilities.len()];
        self.look
            .nearest
            .iter()
            .zip(&self.shifts)
            .for_each(|(near, &shift)| shifts[near.0] = shift);
        let shifted =
            |(probability, shift): (&f64, f32)| probability.max(1e-300).ln() + f64::from(shift);
        let mut shares = Vec::from_iter(probabilities.iter().zip(shifts).map(shifted));
        softmax(&mut shares, f64::exp);
        shares
    }
}

impl Verdict<'_> {
    pub(super) fn answers(&self, recogniser: &Recogniser) -> Vec<Vec<Read>> {
        let mut read: Vec<_> =
            (0..self.lines.len()).into_par_iter().map(|line| self.line(line, recogniser)).collect();
        let predictions = || read.iter().flatten().filter_map(|read| read.1.as_ref());
        if 3 * predictions().filter(|prediction| prediction.is_foreign).count()
            < predictions().count()
        {
            self.tidy(&mut read);
        }
        read
    }

    fn line(&self, index: usize, recogniser: &Recogniser) -> Vec<Read> {
        let (line, opinions) = (&self.lines[index], &self.opinions[index]);
        let mut choices = line.choices(&self.scores(index));
        choices.retain(|choice| {
            line.is_of_cells()
                || !opinions[choice.candidate]
                    .as_ref()
                    .is_some_and(|opinion| opinion.look.is_no_glyph)
        });
        let candidates = Vec::from_iter(choices.iter().map(|choice| choice.candidate));
        let answer = |(choice, prediction): (&Choice, Option<Prediction>)| {
            let (opinion, mut prediction) = (opinions[choice.candidate].as_ref()?, prediction?);
            let agrees = |variant: &&(usize, f32)| {
                opinions[variant.0].as_ref().is_some_and(|other| other.best.0 == opinion.best.0)
            };
            let cut = choice.completeness
                * choice
                    .variants
                    .iter()
                    .filter(agrees)
                    .map(|variant| variant.1)
                    .sum::<f32>()
                    .min(1.0);
            prediction
                .probabilities
                .iter_mut()
                .for_each(|probability| *probability *= f64::from(cut));
            Some(prediction)
        };
        choices
            .iter()
            .cloned()
            .zip(choices.iter().zip(self.predictions(index, &candidates, recogniser)).map(answer))
            .collect()
    }

    /// For each of some candidates of a line, given that it is a glyph.
    pub(super) fn predictions(
        &self,
        line: usize,
        candidates: &[usize],
        recogniser: &Recogniser,
    ) -> Vec<Option<Prediction>> {
        let opinions = &self.opinions[line];
        let written = candidates.iter().filter(|&&candidate| opinions[candidate].is_some());
        let glyphs = Vec::from_iter(
            written.filter_map(|&candidate| self.page.glyph(line, candidate).cloned()),
        );
        let mut predictions = recogniser.predict(&glyphs).into_iter();
        let on_the_page = |&candidate: &usize| {
            let (opinion, prediction) = (opinions[candidate].as_ref()?, predictions.next()?);
            let probabilities = opinion.on_the_page(&prediction.probabilities);
            Some(Prediction { class: arg_max(&probabilities), probabilities, ..prediction })
        };
        candidates.iter().map(on_the_page).collect()
    }

    /// On a page that is mostly of the model's classes, a glyph is foreign only if it is unlike the page's own too. And
    /// odd ones out in the margin are a book's edge or a stain.
    fn tidy(&self, read: &mut [Vec<Read>]) {
        let shortfall = |line: usize, choice: &Choice| {
            self.opinions[line][choice.candidate]
                .as_ref()
                .map_or(0.0, |opinion| self.usual - opinion.cosine)
        };
        let place =
            |line: usize, choice: &Choice| self.lines[line].candidates()[choice.candidate].middle;
        let all = read
            .iter()
            .enumerate()
            .flat_map(|(line, read)| read.iter().map(move |read| (line, &read.0)));
        let sound = Vec::from_iter(
            all.filter(|&(line, choice)| shortfall(line, choice) < ODD)
                .map(|(line, choice)| place(line, choice)),
        );
        let ends = [0, 1].map(|axis| {
            [0.002, 0.998].map(|share| quantile(sound.iter().map(|place| place[axis]), share))
        });
        for (line, read) in read.iter_mut().enumerate() {
            let reach = MARGIN * self.lines[line].size();
            let has_margins = self.lines.len() >= LINES && !self.lines[line].is_of_cells();
            let is_inside = |choice: &Choice| {
                ends.iter()
                    .zip(place(line, choice))
                    .all(|([start, end], at)| (start - reach..end + reach).contains(&at))
            };
            read.retain(|(choice, _)| {
                !has_margins || is_inside(choice) || shortfall(line, choice) < ODD
            });
            for (choice, prediction) in read {
                prediction.iter_mut().for_each(|prediction| {
                    let is_sure = prediction.probabilities[prediction.class] > SURE;
                    let least = if is_sure { 0.0 } else { FOREIGN[1] };
                    prediction.is_foreign &=
                        shortfall(line, choice) > FOREIGN[0].min(self.usual - least)
                });
            }
        }
    }
}
