//! A line of writing, with every way to cut it.

use std::sync::Arc;

use crate::alignment::Ways;
use crate::candidates::{Candidate, Proposer};
use crate::cells::{Content, Walls};
use crate::components::{Component, glyph_size};
use crate::decoding::{Pieces, Trellis};
use crate::geometry::{Point, extent, points, quantile};
use crate::pieces::{Piece, Writing, pieces};
use crate::sheet::Sheet;
use crate::{Bounds, Mark};

/// A speck has less ink than this share of a square dot of the pen.
const SPECK: f32 = 0.25;
/// The log-odds against dropping a glyph's worth of ink in small marks, and in those of a glyph's height.
const DROPPING: [f32; 2] = [4.4, 22.0];
/// A mark is small up to this share of a glyph's height, and has the full height at twice that.
const SMALL: f32 = 0.3;
/// Below this share of the pen's darkness a mark is cheaper to drop; and below the second a small one is likely dust.
const FAINT: f32 = 0.45;
const PALE: f32 = 0.6;
/// A candidate has a person's box if they share this much of their union, and then gains these log-odds.
const SAME_BOX: f64 = 0.8;
const FIXED: f32 = 60.0;

/// A line of writing or a row of cells, and the [`Candidate`]s for its glyphs.
///
/// Its methods take a score for each candidate: the log-odds that it is one glyph, against those of a usual glyph
/// with as much ink. Ink that no candidate explains is dropped, at a cost.
pub struct Line {
    pub(crate) sheet: Arc<Sheet>,
    pieces: Vec<Ink>,
    candidates: Vec<Candidate>,
    /// What a person's boxes add to each candidate's score; empty if there are none.
    fixed: Vec<f32>,
    size: f32,
}

struct Ink {
    content: Content,
    /// How far its middle lies along the line.
    middle: f32,
    component: usize,
    weight: f32,
    /// What dropping it costs. A cell is never dropped.
    cost: f32,
}

/// A candidate that was chosen as a glyph.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its index.
    pub candidate: usize,
    /// It and the candidates that have nearly the same ink, each with its probability over all the ways to cut the line.
    pub variants: Vec<(usize, f32)>,
    /// The probability that the dropped ink beside it holds no glyph.
    pub completeness: f32,
    /// Whether a plain mark, such as a point, was dropped between it and the glyph before it.
    pub follows_stray: bool,
    /// Whether a dash was dropped just before it, as a minus would stand.
    pub follows_dash: bool,
}

impl Line {
    /// `size` is that of the page's glyphs, and `ink` their darkness.
    pub(crate) fn of_writing(
        mut components: Vec<Component>,
        size: f32,
        ink: f32,
        walls: &Walls,
        sheet: &Arc<Sheet>,
    ) -> Self {
        let own =
            components.iter().filter(|component| component.length(1) > 0.5 * size).count() as f32;
        let size = size * (glyph_size(&components) / size).powf(own / (own + 2.0));
        let writing = Writing::of(&components, size, &sheet.darkness);

        let speck = SPECK * writing.pen.powi(2);
        components.retain(|component| component.pixels.len() as f32 > speck);
        let pieces = pieces(&components, writing, &sheet.darkness);
        let weights = weights(&pieces, components.len(), size);
        let candidates = Proposer::new(&pieces, &weights, size).candidates(walls);
        let ink = |(piece, weight): (Piece, f32)| {
            let whole = &components[piece.component];
            let (tall, darkness) =
                ((whole.length(1) / size / SMALL - 1.0).clamp(0.0, 1.0), whole.darkness / ink);
            let cost = weight
                * (DROPPING[0] + tall * (DROPPING[1] - DROPPING[0]))
                * (darkness / FAINT).min(1.0).powi(3);
            let dust = 10.0 * (1.0 - tall) * (PALE - darkness).max(0.0) * piece.mass
                / whole.pixels.len() as f32;
            Ink {
                middle: piece.ink.middle(0),
                component: piece.component,
                content: Content::Written(piece.ink.pixels),
                weight,
                cost: cost - dust,
            }
        };
        Self {
            sheet: sheet.clone(),
            pieces: pieces.into_iter().zip(weights).map(ink).collect(),
            candidates,
            fixed: Vec::new(),
            size,
        }
    }

    pub(crate) fn of_cells(
        cells: Vec<Content>,
        place: impl Fn(Point) -> Point,
        sheet: &Arc<Sheet>,
    ) -> Self {
        let candidate = |(index, content): (usize, &Content)| {
            let [low, high] = match content {
                Content::Written(pixels) => extent(points(pixels)),
                Content::Empty(cell) => extent(cell.corners),
            };
            Candidate::of_cell(
                index,
                [0, 1].map(|axis| high[axis] - low[axis] + 1.0),
                place([0, 1].map(|axis| low[axis].midpoint(high[axis]))),
            )
        };
        let candidates = Vec::from_iter(cells.iter().enumerate().map(candidate));
        let size = quantile(candidates.iter().map(|candidate| candidate.size[1]), 0.3);
        let pieces = cells
            .into_iter()
            .zip(&candidates)
            .map(|(content, own)| Ink {
                content,
                middle: own.middle[0],
                component: own.pieces.first,
                weight: 1.0,
                cost: f32::INFINITY,
            })
            .collect();
        Self { sheet: sheet.clone(), pieces, candidates, fixed: Vec::new(), size }
    }

    /// In their order along the line.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Whether it is a row of a grid, with one candidate for each cell.
    pub fn is_of_cells(&self) -> bool {
        self.pieces.iter().any(|ink| ink.cost.is_infinite())
    }

    /// The usual extent of a glyph across the line, in the pixels of [`Candidate::size`].
    pub fn size(&self) -> f32 {
        self.size
    }

    /// A candidate's ink and its place in the photo. The index must be one of this line's.
    pub fn mark(&self, candidate: usize) -> Mark {
        let mut pixels = Vec::new();
        for piece in self.candidates[candidate].pieces.iter() {
            match &self.pieces[piece].content {
                Content::Written(own) => pixels.extend(own),
                Content::Empty(cell) => {
                    return Mark {
                        image: None,
                        bounds: self.sheet.bounds(cell.corners.into_iter()),
                    };
                }
            }
        }
        self.sheet.mark(&pixels)
    }

    /// Makes every reading keep to some boxes of the photo, in place of any before. A candidate that has one of them is taken. Where none
    /// has, no glyph reaches across its edge.
    pub fn fix(&mut self, boxes: &[Bounds]) {
        self.fixed.clear();
        if boxes.is_empty() || self.is_of_cells() {
            return;
        }
        let bounds = |ink: &Ink| match &ink.content {
            Content::Written(pixels) => self.sheet.bounds(points(pixels)),
            Content::Empty(cell) => self.sheet.bounds(cell.corners.into_iter()),
        };
        let pieces = Vec::from_iter(self.pieces.iter().map(bounds));
        let own = Vec::from_iter(self.candidates.iter().filter_map(|candidate| {
            Bounds::around(candidate.pieces.iter().map(|piece| pieces[piece]))
        }));
        self.fixed = vec![0.0; self.candidates.len()];
        for &fixed in
            boxes.iter().filter(|fixed| pieces.iter().any(|piece| piece.shared(**fixed) > 0.0))
        {
            match own
                .iter()
                .map(|own| own.overlap(fixed))
                .enumerate()
                .max_by(|a, b| a.1.total_cmp(&b.1))
            {
                Some((candidate, overlap)) if overlap > SAME_BOX => self.fixed[candidate] = FIXED,
                _ => {
                    let is_inside =
                        |piece: usize| pieces[piece].shared(fixed) > 0.5 * pieces[piece].area();
                    let is_astride = |candidate: &Candidate| {
                        candidate.pieces.iter().any(is_inside)
                            && !candidate.pieces.iter().all(is_inside)
                    };
                    let astride = self
                        .fixed
                        .iter_mut()
                        .zip(&self.candidates)
                        .filter(|(odds, candidate)| **odds == 0.0 && is_astride(candidate));
                    astride.for_each(|(odds, _)| *odds = f32::NEG_INFINITY);
                }
            }
        }
    }

    /// The scores by gaps and sizes alone, for glyphs that are about square and stand apart.
    pub fn plain_scores(&self) -> Vec<f32> {
        let score = |&Candidate { size, weight, spacing, cutting, .. }: &Candidate| {
            let [width, height] = self.sheet.order.upright(size).map(|length| length / self.size);
            let shape = 8.0 * (width - 1.6).max(0.0) * weight.min(1.0)
                + 20.0 * (0.55 - width.max(height)).max(0.0);
            2.5 * (spacing - cutting) - shape - 1.5
        };
        self.candidates.iter().map(score).collect()
    }

    /// The best candidates by those scores.
    pub fn plain(&self) -> Vec<usize> {
        self.best(&self.plain_scores())
    }

    fn trellis(&self, scores: &[f32]) -> Trellis {
        self.ways(scores).trellis
    }

    /// All the ways to cut it, for a [`Script`](crate::Script) to choose among.
    pub fn ways(&self, scores: &[f32]) -> Ways {
        self.ways_through(scores, &Vec::from_iter(0..self.pieces.len()))
    }

    /// The same for some of its pieces, which are in order.
    pub(crate) fn ways_through(&self, scores: &[f32], pieces: &[usize]) -> Ways {
        let renumbered = |(index, candidate): (usize, &Candidate)| {
            let own = candidate
                .pieces
                .iter()
                .map(|piece| pieces.binary_search(&piece).ok())
                .collect::<Option<Vec<_>>>()?;
            Some((
                index,
                (
                    Pieces::of(&own)?,
                    scores.get(index).unwrap_or(&f32::NEG_INFINITY)
                        + self.fixed.get(index).unwrap_or(&0.0),
                ),
            ))
        };
        let (candidates, mut options): (Vec<_>, Vec<_>) =
            self.candidates.iter().enumerate().filter_map(renumbered).unzip();
        options.extend(
            pieces
                .iter()
                .enumerate()
                .map(|(first, &piece)| (Pieces { first, bits: 1 }, -self.pieces[piece].cost)),
        );
        Ways { trellis: Trellis::new(&options, pieces.len()), candidates }
    }

    /// How far along the line each piece lies, and whether it belongs to any of these glyphs. If so, it lies where that does.
    pub(crate) fn places(&self, glyphs: &[usize]) -> Vec<(f32, bool)> {
        let mut places = Vec::from_iter(self.pieces.iter().map(|ink| (ink.middle, false)));
        for glyph in glyphs.iter().map(|&glyph| &self.candidates[glyph]) {
            glyph.pieces.iter().for_each(|piece| places[piece] = (glyph.middle[0], true));
        }
        places
    }

    /// The space between two candidates, in glyph sizes.
    pub fn gap(&self, first: usize, second: usize) -> f32 {
        self.candidates[first].gap(&self.candidates[second]) / self.size
    }

    /// Whether two candidates have nearly the same ink.
    pub fn are_variants(&self, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|candidate| &self.candidates[candidate]);
        let shared = first
            .pieces
            .iter()
            .filter(|&piece| second.pieces.contains(piece))
            .map(|piece| self.pieces[piece].weight);
        first.overlaps(second) && shared.sum::<f32>() > 0.7 * first.weight.max(second.weight)
    }

    /// Whether two candidates have ink of one connected component.
    pub fn touch(&self, first: usize, second: usize) -> bool {
        let components = |candidate: usize| {
            self.candidates[candidate].pieces.iter().map(|piece| self.pieces[piece].component)
        };
        components(first).any(|own| components(second).any(|other| own == other))
    }

    /// Whether a candidate is an empty cell.
    pub fn is_empty(&self, candidate: usize) -> bool {
        matches!(self.pieces[self.candidates[candidate].pieces.first].content, Content::Empty(_))
    }

    /// How far the best reading with each candidate lies behind the best of all.
    pub fn deficits(&self, scores: &[f32]) -> Vec<f32> {
        let mut deficits = self.trellis(scores).deficits();
        deficits.truncate(self.candidates.len());
        deficits
    }

    /// The candidates that best explain the ink, in reading order.
    pub fn best(&self, scores: &[f32]) -> Vec<usize> {
        let mut best = self.trellis(scores).best();
        best.retain(|&option| option < self.candidates.len());
        best
    }

    /// The same, with what the other ways to cut the line say of each.
    pub fn choices(&self, scores: &[f32]) -> Vec<Choice> {
        let (best, probabilities) = (self.best(scores), self.trellis(scores).probabilities());
        let choice = |&candidate: &usize| {
            let variants = (0..self.candidates.len())
                .filter(|&other| self.are_variants(candidate, other))
                .map(|other| (other, probabilities[other]));
            Choice {
                candidate,
                variants: variants.collect(),
                completeness: 1.0,
                follows_stray: false,
                follows_dash: false,
            }
        };
        let mut choices = Vec::from_iter(best.iter().map(choice));
        let is_dropped = |missed: &(&Candidate, f32)| {
            !best.iter().any(|&chosen| self.candidates[chosen].overlaps(missed.0))
        };
        for (missed, probability) in
            self.candidates.iter().zip(probabilities.iter().copied()).filter(is_dropped)
        {
            let next = best
                .partition_point(|&chosen| self.candidates[chosen].middle[0] < missed.middle[0]);
            let is_beside = |at: usize| {
                best.get(at).is_some_and(|&chosen| {
                    (-0.1..self.size).contains(&self.candidates[chosen].gap(missed))
                })
            };
            let is_plain = missed.weight > 0.2
                && missed.cutting == 0.0
                && missed.pieces.iter().all(|piece| self.pieces[piece].cost > 0.0);
            if let Some(choice) = choices.get_mut(next.min(best.len().saturating_sub(1))) {
                choice.completeness *= 1.0 - probability.min(1.0);
                choice.follows_stray |=
                    is_plain && is_beside(next) && is_beside(next.wrapping_sub(1));
                choice.follows_dash |= is_plain
                    && best.get(next).is_some_and(|&glyph| {
                        missed.is_dash_before(&self.candidates[glyph], self.size)
                    });
            }
        }
        choices
    }
}

/// Each piece's ink, against that of a usual glyph. A dot counts for more than its size.
fn weights(pieces: &[Piece], components: usize, size: f32) -> Vec<f32> {
    let (mut masses, mut spans) =
        (vec![0.0; components], Vec::from_iter(pieces.iter().map(|piece| piece.span)));
    pieces.iter().for_each(|piece| masses[piece.component] += piece.mass);
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (length, _) = spans.iter().fold((0.0, f32::MIN), |(length, reached), span| {
        (length + (span[1] - span[0].max(reached)).max(0.0), reached.max(span[1]))
    });
    let usual = masses.iter().sum::<f32>() * 0.7 * size / length;
    pieces
        .iter()
        .map(|piece| piece.mass / usual * (usual / masses[piece.component]).max(1.0).powf(0.4))
        .collect()
}
