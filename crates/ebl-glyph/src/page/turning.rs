//! Which way up a page is.

use ebl_page::Line;
use image::imageops::rotate90;
use rayon::prelude::*;

use super::looks::Classifier;
use crate::Glyph;

/// The fewest glyphs that are tried each way round, the most at first, and the most if those leave a doubt.
const TRIED: [usize; 3] = [6, 48, 300];
/// Another way round must lead by this many standard errors. Many digits look much the same upside down, so any lead is a doubt.
const CLEAR: f32 = 3.0;

/// By how many quarters the page must be turned clockwise for its glyphs to be clearly more like the classes.
pub(super) fn quarters(classifier: &Classifier, lines: &[Line]) -> u8 {
    let specimens = |line| {
        let line: &Line = line;
        let is_glyph = move |&candidate: &usize| line.candidates()[candidate].weight > 0.5;
        line.plain().into_iter().filter(is_glyph).map(move |candidate| (line, candidate))
    };
    let all: Vec<_> = lines.par_iter().flat_map_iter(specimens).collect();
    let tried = |most: usize| {
        let some = all.iter().step_by(all.len().div_ceil(most).max(1));
        Vec::from_iter(some.filter_map(|&(line, candidate)| Glyph::of_mark(&line.mark(candidate))))
    };
    let mut leads = leads_of(classifier, tried(TRIED[1]));
    if all.len() > TRIED[1] && !leads.is_empty() && leads.iter().all(|lead| !lead.is_clear) {
        leads = leads_of(classifier, tried(TRIED[2]));
    }
    leads
        .into_iter()
        .filter(|lead| lead.is_clear)
        .max_by(|a, b| a.gain.total_cmp(&b.gain))
        .map_or(0, |best| best.quarters)
}

/// How much more like the classes some glyphs are when they are turned.
struct Lead {
    quarters: u8,
    gain: f32,
    is_clear: bool,
}

/// The turns that gain anything.
fn leads_of(classifier: &Classifier, glyphs: Vec<Glyph>) -> Vec<Lead> {
    if glyphs.len() < TRIED[0] {
        return Vec::new();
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
        (mean > 0.0).then_some(Lead { quarters, gain: mean, is_clear: mean > CLEAR * error })
    };
    (1..4).filter_map(lead).collect()
}
