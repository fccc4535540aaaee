//! The glyphs of one line: which of its pieces belong together.
//!
//! Every run of neighbouring pieces that is narrow enough could be a glyph. Each is scored by its
//! gaps, its size and the judge's opinion, and dynamic programming picks the best runs. All lengths
//! here are in glyph sizes, and all scores are log-odds.

use image::GrayImage;

use crate::cells::Walls;
use crate::components::Component;
use crate::geometry::{points, quantile};
use crate::sheet::Sheet;

/// A gap of this share of the line's usual one, within these bounds, is as likely inside a glyph as
/// between two.
const EVEN_GAP: f32 = 0.3;
const EVEN_GAPS: [f32; 2] = [0.04, 0.2];
/// The odds that two pieces with no gap at all are one glyph.
const GAP_ODDS: f32 = 2.5;
/// Pieces that are this far apart, or this wide together, are never one glyph.
const WIDEST_GAP: f32 = 0.45;
const WIDEST: f32 = 1.9;
/// A wider glyph is unlikely, and a wider component may be two that touch.
const WIDE: f32 = 1.25;
/// A smaller glyph is unlikely; and a smaller piece is a dot of some glyph, or dust.
const SMALL: f32 = 0.55;
const DOT: f32 = 0.22;
/// The most pieces in a glyph, side by side.
const PIECES: usize = 6;
/// A run whose sizes and gaps leave it this far behind the best is not shown to the judge.
const BEAM: f32 = 7.0;

/// Some pieces in a row, and their score as one glyph.
struct Run {
    first: usize,
    end: usize,
    score: f32,
}

pub(crate) fn glyphs(
    components: Vec<Component>,
    size: f32,
    walls: &Walls,
    sheet: &Sheet,
    judge: Option<Judge>,
) -> Vec<Component> {
    let (dots, components): (Vec<_>, Vec<_>) =
        components.into_iter().partition(|component| component.size() < DOT * size);
    let mut pieces = stacked(
        components.into_iter().flat_map(|component| parted(component, size)).collect(),
        size,
    );
    for dot in dots {
        let apart = |piece: &Component| {
            piece.gap(&dot, 0).max(0.0).hypot(0.5 * piece.gap(&dot, 1).max(0.0))
        };
        let nearest = pieces.iter_mut().min_by(|a, b| apart(a).total_cmp(&apart(b)));
        // A speck has far less ink than a dot of the same pen.
        let is_its_dot = |piece: &&mut Component| {
            let pen = piece.pixels.len() as f32 / (3.0 * piece.size());
            apart(piece) < DOT * size
                && (dot.pixels.len() as f32 > 0.7 * pen * pen || apart(piece) == 0.0)
        };
        if let Some(piece) = nearest.filter(is_its_dot) {
            piece.pixels.extend(dot.pixels);
        }
    }

    let mut runs = runs(&pieces, size, walls);
    if let Some(judge) = judge {
        let [before, after] = best_scores(&runs, pieces.len());
        runs.retain(|run| before[run.first] + run.score + after[run.end] > after[0] - BEAM);
        let spans = Vec::from_iter(runs.iter().map(|run| (run.first, run.end)));
        for run in &mut runs {
            if spans.iter().filter(|span| span.0 < run.end && run.first < span.1).count() > 1 {
                let glyph = Component::joined(&pieces[run.first..run.end]);
                run.score += judge(&sheet.picture(&glyph.pixels)).clamp(-6.0, 0.5);
            }
        }
    }
    let ([_, after], mut next, mut glyphs) = (best_scores(&runs, pieces.len()), 0, Vec::new());
    let total = |run: &&Run| run.score + after[run.end];
    while let Some(run) =
        runs.iter().filter(|run| run.first == next).max_by(|a, b| total(a).total_cmp(&total(b)))
    {
        glyphs.push(Component::joined(&pieces[run.first..run.end]));
        next = run.end;
    }
    glyphs.retain(|glyph| glyph.size() >= 0.33 * size);
    glyphs
}

/// A wide component in two, cut where it holds least ink.
fn parted(component: Component, size: f32) -> Vec<Component> {
    if component.length(0) < WIDE * size {
        return vec![component];
    }
    let columns = Vec::from_iter(
        points(&component.pixels)
            .map(|point| (component.order.place(point)[0] - component.low[0]) as usize),
    );
    let mut counts = vec![0; component.length(0) as usize];
    columns.iter().for_each(|&column| counts[column] += 1);
    let middle = (counts.len() * 3 / 10..counts.len() * 7 / 10)
        .min_by_key(|&column| (counts[column], column.abs_diff(counts.len() / 2)));
    let half = |is_first: bool| {
        let own = component
            .pixels
            .iter()
            .zip(&columns)
            .filter(|pixel| (Some(*pixel.1) < middle) == is_first);
        parted(Component::new(own.map(|pixel| *pixel.0).collect(), component.order), size)
    };
    [half(true), half(false)].concat()
}

/// Joins the components that lie one above the other, and puts the pieces in order.
fn stacked(mut components: Vec<Component>, size: f32) -> Vec<Component> {
    components.sort_by(|a, b| b.length(0).total_cmp(&a.length(0)));
    let mut pieces: Vec<Component> = Vec::new();
    for component in components {
        let nearest =
            pieces.iter_mut().min_by(|a, b| a.gap(&component, 0).total_cmp(&b.gap(&component, 0)));
        match nearest.filter(|piece| {
            -piece.gap(&component, 0) > 0.6 * component.length(0) && piece.gap(&component, 1) < size
        }) {
            Some(piece) => *piece = Component::joined(&[piece.clone(), component]),
            None => pieces.push(component),
        }
    }
    pieces.sort_by(|a, b| a.middle(0).total_cmp(&b.middle(0)));
    pieces
}

/// Every run that could be a glyph, in the order of their first pieces.
fn runs(pieces: &[Component], size: f32, walls: &Walls) -> Vec<Run> {
    let usual = quantile(pieces.windows(2).map(|pair| pair[0].gap(&pair[1], 0) / size), 0.6);
    let (even, mut runs) = ((EVEN_GAP * usual).clamp(EVEN_GAPS[0], EVEN_GAPS[1]), Vec::new());
    for first in 0..pieces.len() {
        let (mut glyph, mut gaps) = (pieces[first].clone(), 0.0);
        for end in first + 1..=pieces.len().min(first + PIECES) {
            let (width, longer) = (glyph.length(0) / size, glyph.size() / size);
            let shape = -8.0 * (width - WIDE).max(0.0) - 14.0 * (SMALL - longer).max(0.0);
            runs.push(Run { first, end, score: gaps + shape });
            let Some(next) = pieces.get(end) else { break };
            let gap = glyph.gap(next, 0) / size;
            let odds = walls.odds_of_joining(&glyph, next);
            glyph = Component::joined(&[glyph, next.clone()]);
            if glyph.length(0) > WIDEST * size || gap > WIDEST_GAP + 0.05 * odds {
                break;
            }
            gaps += odds + GAP_ODDS * (1.0 - gap / even).min(2.0);
        }
    }
    runs
}

/// For each place between pieces, the best score of all that lies before it, and of all after.
fn best_scores(runs: &[Run], pieces: usize) -> [Vec<f32>; 2] {
    let [mut before, mut after] = [(); 2].map(|()| vec![f32::NEG_INFINITY; pieces + 1]);
    (before[0], after[pieces]) = (0.0, 0.0);
    for run in runs {
        before[run.end] = before[run.end].max(before[run.first] + run.score);
    }
    for run in runs.iter().rev() {
        after[run.first] = after[run.first].max(after[run.end] + run.score);
    }
    [before, after]
}

/// Gives the log-odds that an image shows exactly one glyph.
pub(crate) type Judge<'a> = &'a (dyn Fn(&GrayImage) -> f32 + Sync);
