//! A look at the candidates of some lines when no model knows their classes, so that they can only be compared with each other.

use ebl_page::{Candidate, Line, quantile};
use ebl_progress::{Cancelled, Observer, Stage};
use rayon::prelude::*;

use crate::Glyph;
use crate::auto::Auto;
use crate::plan::Plan;
use crate::scores::dot;

/// A candidate is looked at if its gaps and cuts leave it within these log-odds of the best reading.
const BEAM: f32 = 5.0;
/// Likeness is learnt from at most so many glyphs.
pub(super) const MEASURED: usize = 300;
/// The cosine that a squared difference in each measure takes from a likeness, and the most that they take together.
const UNLIKE: f32 = 0.5;
const MOST_UNLIKE: f32 = 0.4;
/// A glyph's place is measured against so many on each side.
const NEIGHBOURS: usize = 8;

/// A line's index, and that of one of its candidates.
pub(super) type Place = (usize, usize);

#[derive(Clone)]
pub(super) struct Specimen {
    /// Its whitened features.
    pub vector: Vec<f32>,
    /// The logarithms of its width and its height, and its offset across the line, by the size of that line's glyphs.
    pub measures: [f32; 3],
}

/// The weighted sum of some specimens.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub weight: f32,
    vector: Vec<f32>,
    measures: [f32; 3],
}

pub(super) fn unlike(first: [f32; 3], second: [f32; 3]) -> f32 {
    (0..3).map(|part| UNLIKE * (first[part] - second[part]).powi(2)).sum::<f32>().min(MOST_UNLIKE)
}

impl Sum {
    /// A negative weight takes one out again.
    pub(super) fn add(&mut self, specimen: &Specimen, weight: f32) {
        self.weight += weight;
        self.vector.resize(specimen.vector.len(), 0.0);
        let sums = self.vector.iter_mut().chain(&mut self.measures);
        sums.zip(specimen.vector.iter().chain(&specimen.measures))
            .for_each(|(sum, value)| *sum += weight * value);
    }

    /// A specimen's mean likeness to these, and their weight, without some of them. Both are 0 if none is left.
    pub(super) fn likeness<'a>(
        &self,
        specimen: &Specimen,
        without: impl Iterator<Item = (&'a Specimen, f32)>,
    ) -> (f32, f32) {
        let (mut weight, mut product, mut measures) =
            (self.weight, dot(&self.vector, &specimen.vector), self.measures);
        for (other, share) in without {
            (weight, product) =
                (weight - share, product - share * dot(&other.vector, &specimen.vector));
            measures = [0, 1, 2].map(|part| measures[part] - share * other.measures[part]);
        }
        if weight < 0.05 {
            (0.0, 0.0)
        } else {
            (product / weight - unlike(specimen.measures, measures.map(|sum| sum / weight)), weight)
        }
    }
}

pub(super) struct Survey<'a> {
    pub lines: &'a [Line],
    /// The glyphs of each line by gaps and sizes alone.
    pub plain: Vec<Vec<usize>>,
    /// For each candidate of each line, unless it is hopeless or empty.
    pub specimens: Vec<Vec<Option<Specimen>>>,
}

/// The log-odds that a candidate's gaps, cuts and width give it.
pub(super) fn geometry(line: &Line, candidate: &Candidate) -> f32 {
    candidate.spacing - candidate.cutting - 3.0 * (candidate.length / line.size() - 1.6).max(0.0)
}

pub(super) fn plain_glyphs(lines: &[Line]) -> Vec<Vec<usize>> {
    lines.par_iter().map(|line| line.plain()).collect()
}

impl<'a> Survey<'a> {
    /// By the features of a model, if there is one. `None` if the lines hold no glyph.
    pub(super) fn of(
        lines: &'a [Line],
        model: Option<&Auto>,
        plan: &Plan,
        observer: Observer,
    ) -> Result<Option<Self>, Cancelled> {
        let plain = plain_glyphs(lines);
        let all = Vec::from_iter(
            lines
                .iter()
                .zip(&plain)
                .flat_map(|(line, glyphs)| glyphs.iter().map(move |&glyph| (line, glyph))),
        );
        let all = Vec::from_iter(all.into_iter().filter(|(line, glyph)| !line.is_empty(*glyph)));
        let measured = all.iter().step_by(all.len().div_ceil(MEASURED).max(1));
        let measured =
            Vec::from_iter(measured.filter_map(|(line, glyph)| Glyph::of_mark(&line.mark(*glyph))));
        if measured.is_empty() {
            return Ok(None);
        }
        let own = model.is_none().then(|| Auto::measuring(&measured, plan));
        let Some(auto) = model.or(own.as_ref()) else { return Ok(None) };
        let stage = Stage::new(observer, "looking at the lines", lines.len());
        let specimens = stage.map(0..lines.len(), |line| {
            Ok::<_, Cancelled>(specimens(&lines[line], &plain[line], auto))
        })?;
        Ok(Some(Self { lines, plain, specimens }))
    }

    pub(super) fn candidate(&self, (line, candidate): Place) -> &Candidate {
        &self.lines[line].candidates()[candidate]
    }

    pub(super) fn specimen(&self, (line, candidate): Place) -> Option<&Specimen> {
        self.specimens[line][candidate].as_ref()
    }
}

fn specimens(line: &Line, plain: &[usize], auto: &Auto) -> Vec<Option<Specimen>> {
    let candidates = line.candidates();
    let deficits = line
        .deficits(&Vec::from_iter(candidates.iter().map(|candidate| geometry(line, candidate))));
    let hopeful = (0..candidates.len())
        .filter(|candidate| deficits[*candidate] < BEAM || plain.contains(candidate));
    let (hopeful, glyphs): (Vec<_>, Vec<_>) = hopeful
        .filter_map(|candidate| Some((candidate, Glyph::of_mark(&line.mark(candidate))?)))
        .unzip();
    let mut specimens = vec![None; candidates.len()];
    for (index, vector) in hopeful.into_iter().zip(auto.whitened(&auto.features(&glyphs))) {
        let own = &candidates[index];
        let next = plain.partition_point(|&glyph| candidates[glyph].middle[0] < own.middle[0]);
        let near = &plain[next.saturating_sub(NEIGHBOURS)..plain.len().min(next + NEIGHBOURS)];
        let level = if near.is_empty() {
            own.middle[1]
        } else {
            quantile(near.iter().map(|&glyph| candidates[glyph].middle[1]), 0.5)
        };
        let [width, height] = own.size.map(|length| (length / line.size() + 0.2).ln());
        specimens[index] = Some(Specimen {
            vector,
            measures: [width, height, (own.middle[1] - level) / line.size()],
        });
    }
    specimens
}
