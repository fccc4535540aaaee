//! Which way up a page is.

use ebl_page::Line;
use image::imageops::rotate90;
use rayon::prelude::*;

use super::looks::Classifier;
use crate::Glyph;

/// The fewest and the most glyphs that are tried each way round.
const TRIED: [usize; 2] = [6, 48];
/// Another way round must lead by this many standard errors.
const CLEAR: f32 = 3.0;

/// By how many quarters the page must be turned clockwise for its glyphs to be clearly more like the classes.
pub(super) fn quarters(classifier: &Classifier, lines: &[Line]) -> u8 {
    let specimens = |line| {
        let line: &Line = line;
        let is_glyph = move |&candidate: &usize| line.candidates()[candidate].weight > 0.5;
        line.best(&line.plain_scores())
            .into_iter()
            .filter(is_glyph)
            .map(move |candidate| (line, candidate))
    };
    let all: Vec<_> = lines.par_iter().flat_map_iter(specimens).collect();
    let tried = all.iter().step_by(all.len().div_ceil(TRIED[1]).max(1));
    let glyphs = Vec::from_iter(
        tried.filter_map(|&(line, candidate)| Glyph::of_mark(&line.mark(candidate))),
    );
    if glyphs.len() < TRIED[0] {
        return 0;
    }
    let turned = |glyphs: &Vec<Glyph>| {
        Some(glyphs.iter().map(|glyph| Glyph::of_ink(rotate90(glyph.ink()))).collect())
    };
    let cosines = |glyphs: Vec<Glyph>| {
        Vec::from_iter(classifier.looks(&glyphs).iter().map(|look| look.nearest[0].1))
    };
    let cosines = Vec::from_iter(std::iter::successors(Some(glyphs), turned).take(4).map(cosines));
    let lead = |quarters: u8| {
        let gains = Vec::from_iter(
            cosines[usize::from(quarters)]
                .iter()
                .zip(&cosines[0])
                .map(|(turned, upright)| turned - upright),
        );
        let (count, mean) = (gains.len() as f32, gains.iter().sum::<f32>() / gains.len() as f32);
        let error = ((gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f32>() + 0.1) / count)
            .sqrt()
            / count.sqrt();
        (mean > CLEAR * error).then_some((mean, quarters))
    };
    (1..4).filter_map(lead).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}
