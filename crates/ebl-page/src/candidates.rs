//! Which sets of a line's pieces could be a glyph, and what their gaps and cuts say of that.
//!
//! Lengths are in glyph sizes.

use std::collections::BTreeSet;

use crate::cells::Walls;
use crate::decoding::Pieces;
use crate::geometry::{extent, quantile};
use crate::pieces::Piece;

/// A gap of this share of the line's usual one, within these bounds, is as likely inside a glyph as between two.
const EVEN_GAP: f32 = 0.3;
const EVEN_GAPS: [f32; 2] = [0.04, 0.2];
/// Parts that are this far apart, or this wide together, are never one glyph.
const WIDEST_GAP: f32 = 0.6;
const WIDEST: f32 = 1.8;
/// The log-odds that parts belong together when one reaches over the other. They are 1 without any gap.
const OVERLAP: f32 = 1.4;
/// The gap beside a lighter part says less.
const LIGHT: f32 = 0.6;
/// The log-odds against a cut, against each stroke that it crosses, and for a unit of the line's usual gap: glyphs that
/// stand far apart seldom touch.
const CUT: [f32; 3] = [0.2, 1.1, 5.0];
/// A dash is this many times as long as it is high.
const DASH: f32 = 1.6;
/// The most pieces or components in a glyph.
const PARTS: usize = 12;

/// Some of a line's ink that may be one glyph.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Candidate {
    pub(crate) pieces: Pieces,
    /// Its width and height in pixels, on the page as it is read.
    pub size: [f32; 2],
    /// How far its middle lies along the line, and across it.
    pub middle: [f32; 2],
    /// Its extent along the line.
    pub length: f32,
    /// How much ink it has. A usual glyph has about 1.
    pub weight: f32,
    /// The log-odds that its parts belong together, by their gaps and any printed boxes.
    pub spacing: f32,
    /// The log-odds against cutting it from its neighbours; 0 if it touches none.
    pub cutting: f32,
    /// Whether no other ink lies above or below its middle, as it does at an accent.
    pub is_alone: bool,
}

impl Candidate {
    /// The whole of what one cell holds.
    pub(crate) fn of_cell(index: usize, size: [f32; 2], middle: [f32; 2]) -> Self {
        Self {
            pieces: Pieces { first: index, bits: 1 },
            size,
            middle,
            length: size[0],
            weight: 1.0,
            spacing: 0.0,
            cutting: 0.0,
            is_alone: true,
        }
    }

    /// The space along the line between it and another; below 0 if one reaches over the other.
    pub fn gap(&self, other: &Self) -> f32 {
        (self.middle[0] - other.middle[0]).abs() - self.length.midpoint(other.length)
    }

    /// Whether it is flat, and stands close to the middle of a glyph of this size, as a minus does.
    pub fn is_dash_before(&self, glyph: &Self, size: f32) -> bool {
        self.size[0] > DASH * self.size[1]
            && self.gap(glyph) < 0.5 * size
            && (self.middle[1] - glyph.middle[1]).abs() < 0.3 * size
    }

    /// Whether they share any ink. Both must be of one line.
    pub fn overlaps(&self, other: &Self) -> bool {
        let [a, b] = if self.pieces.first < other.pieces.first {
            [self.pieces, other.pieces]
        } else {
            [other.pieces, self.pieces]
        };
        a.bits.unbounded_shr((b.first - a.first) as u32) & b.bits != 0
    }
}

pub(crate) struct Proposer<'a> {
    pieces: &'a [Piece],
    weights: &'a [f32],
    size: f32,
    /// The pieces of each component, in the order of both along the line.
    components: Vec<Vec<usize>>,
}

impl<'a> Proposer<'a> {
    pub(crate) fn new(pieces: &'a [Piece], weights: &'a [f32], size: f32) -> Self {
        let mut order = Vec::from_iter(0..pieces.len());
        order.sort_by_key(|&piece| (pieces[piece].component, pieces[piece].rank));
        let mut components = Vec::from_iter(
            order.chunk_by(|&a, &b| pieces[a].component == pieces[b].component).map(<[_]>::to_vec),
        );
        let middle = |own: &Vec<usize>| {
            own.iter().map(|&piece| pieces[piece].middle).sum::<f32>() / own.len() as f32
        };
        components.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        Self { pieces, weights, size, components }
    }

    fn span(&self, some: &[usize]) -> [f32; 2] {
        let [low, high] =
            extent(some.iter().flat_map(|&piece| self.pieces[piece].span.map(|at| [at; 2])));
        [low[0] / self.size, high[0] / self.size]
    }

    fn gap(&self, a: &[usize], b: &[usize]) -> f32 {
        let [a, b] = [a, b].map(|some| self.span(some));
        a[0].max(b[0]) - a[1].min(b[1])
    }

    fn weight(&self, some: &[usize]) -> f32 {
        some.iter().map(|&piece| self.weights[piece]).sum()
    }

    /// Each run of neighbours that is one of them alone, or is narrow and close enough.
    fn runs(&self, parts: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let mut runs = Vec::new();
        for first in 0..parts.len() {
            let mut run = Vec::new();
            for part in parts[first..].iter().take(PARTS) {
                let (is_first, is_near) = (run.is_empty(), self.gap(&run, part) < WIDEST_GAP);
                run.extend(part);
                let [start, end] = self.span(&run);
                if !(is_first || is_near && end - start < WIDEST) {
                    break;
                }
                runs.push(run.clone());
            }
        }
        runs
    }

    /// Runs of pieces and of components; and each run within a component, with the marks above and below it.
    fn sets(&self) -> BTreeSet<Pieces> {
        let singly = |pieces: &[usize]| Vec::from_iter(pieces.iter().map(|&piece| vec![piece]));
        let mut sets = [
            self.runs(&singly(&Vec::from_iter(0..self.pieces.len()))),
            self.runs(&self.components),
        ]
        .concat();
        for (index, own) in self.components.iter().enumerate() {
            let near = &self.components
                [index.saturating_sub(PARTS)..self.components.len().min(index + PARTS)];
            for run in self.runs(&singly(own)).into_iter().chain([own.clone()]) {
                let [start, end] = self.span(&run);
                let is_accent = |other: &&Vec<usize>| {
                    let [from, to] = self.span(other);
                    *other != own
                        && self.weight(other) < 0.6 * self.weight(&run)
                        && (start - 0.1..end + 0.1).contains(&from.midpoint(to))
                };
                let accents = Vec::from_iter(near.iter().filter(is_accent).cloned());
                sets.extend(
                    accents
                        .iter()
                        .take(3)
                        .chain([&accents.concat()])
                        .map(|accent| [&run[..], accent].concat()),
                );
                sets.push(run);
            }
        }
        sets.iter().filter_map(|set| Pieces::of(set)).collect()
    }

    pub(crate) fn candidates(&self, walls: &Walls) -> Vec<Candidate> {
        let large = Vec::from_iter(self.components.iter().filter(|own| self.weight(own) > 0.25));
        let usual = quantile(large.array_windows().map(|[a, b]| self.gap(a, b)), 0.6);
        let even = (EVEN_GAP * usual).clamp(EVEN_GAPS[0], EVEN_GAPS[1]);
        let mut next = vec![None; self.pieces.len()];
        self.components
            .iter()
            .flat_map(|own| own.array_windows())
            .for_each(|&[a, b]| next[a] = Some(b));

        let candidate = |pieces: Pieces| {
            let mut own = Vec::from_iter(pieces.iter());
            // Each cut has two sides.
            let cost = |piece: usize| {
                0.5 * (CUT[0]
                    + CUT[1] * self.pieces[piece].cut
                    + CUT[2] * usual.clamp(0.0, WIDEST_GAP))
            };
            let is_first = |piece: usize| !own.iter().any(|&other| next[other] == Some(piece));
            let starts = own
                .iter()
                .copied()
                .filter(|&piece| self.pieces[piece].cut > 0.0 && is_first(piece));
            let ends = own
                .iter()
                .filter_map(|&piece| next[piece])
                .filter(|&piece| !pieces.contains(piece));
            let cutting = starts.chain(ends).map(cost).sum();

            own.sort_by_key(|&piece| self.pieces[piece].component);
            let mut parts = Vec::from_iter(
                own.chunk_by(|&a, &b| self.pieces[a].component == self.pieces[b].component),
            );
            parts.sort_by(|a, b| self.span(a)[0].total_cmp(&self.span(b)[0]));
            let (mut joined, mut spacing) = (parts[0].to_vec(), 0.0);
            for part in &parts[1..] {
                let share = (self.weight(&joined).min(self.weight(part)) / LIGHT).min(1.0);
                let odds =
                    walls.odds_of_joining(&self.pieces[joined[0]].ink, &self.pieces[part[0]].ink);
                spacing += share * (odds + (1.0 - self.gap(&joined, part) / even).min(OVERLAP));
                joined.extend(*part);
            }
            let ink = || own.iter().map(|&piece| &self.pieces[piece].ink);
            let [low, high] = extent(ink().flat_map(|ink| [ink.low, ink.high]));
            let size =
                self.pieces[own[0]].ink.order.upright([0, 1].map(|axis| high[axis] - low[axis]));
            let middle = low[0].midpoint(high[0]);
            let is_alone = (0..self.pieces.len()).all(|piece| {
                pieces.contains(piece)
                    || !(self.pieces[piece].span[0]..self.pieces[piece].span[1]).contains(&middle)
            });
            Candidate {
                is_alone,
                pieces,
                size,
                length: high[0] - low[0],
                middle: [0, 1].map(|axis| low[axis].midpoint(high[axis])),
                weight: self.weight(&own),
                spacing,
                cutting,
            }
        };
        self.sets().into_iter().map(candidate).collect()
    }
}
