//! The borders between a table's columns: its rules, and the gutters that run down through its rows.
//!
//! Lengths are in glyph sizes.

use super::{Glyph, Row, Rules};
use crate::geometry::quantile;
use crate::rulings::Ruling;

/// Bins of the profile in one glyph's size.
const BINS: f32 = 12.0;
/// A gutter is written across in at most this share of the rows of the emptier column beside it, or in one of three.
const CROSSED: f32 = 0.25;
/// A gutter without a rule is at least this share as wide as the wide ones, within these bounds; among rules, or beside
/// a column of one or two cells, at least the last.
const WIDE: f32 = 0.35;
const WIDTHS: [f32; 3] = [0.4, 0.8, 1.0];
/// A gutter of any width counts if a rule shows in it beside this share of the rows; the second if it is no wider than a gap in a word.
const DRAWN: [f32; 2] = [0.25, 0.5];
/// Among rules, one has faded where a gutter is this share as wide as theirs, and leaves columns this share as wide as theirs.
const FADED: f32 = 0.75;
/// Borders that lie closer are one, as a double rule is.
const DOUBLE: f32 = 0.8;
/// A point or a 1 counts as this wide, since a typewriter gives it a whole step.
const NARROWEST: f32 = 0.45;
/// A narrower gap lies within a word.
const IN_WORD: f32 = 0.3;
/// The most that columns lean, on a page that was not turned level.
const LEAN: f32 = 0.04;

pub(super) struct Border {
    pub line: Ruling,
    pub is_ruled: bool,
}

struct Gutter {
    /// Where it would meet the top of the page.
    middle: f32,
    width: f32,
    /// The rows that fill the emptier column beside it.
    rows: u32,
}

/// In order along the rows.
pub(super) fn borders(rows: &[&Row], rules: Option<&Rules>, size: f32) -> Vec<Border> {
    let level = quantile(rows.iter().map(|row| row.level), 0.5);
    let share = |holds: &dyn Fn(&Row) -> bool| {
        rows.iter().filter(|row| holds(row)).count() as f32 / rows.len() as f32
    };
    let mut traced = Vec::from_iter(rules.iter().flat_map(|rules| &rules.columns).filter(|rule| {
        share(&|row| rule.reaches(row.level)) > DRAWN[0]
            && share(&|row| row.is_written_at(rule.at(row.level), size)) < 2.0 * CROSSED
    }));
    traced.sort_by_key(|rule| std::cmp::Reverse(rule.points.len()));
    let mut borders = Vec::<Border>::new();
    let add = |borders: &mut Vec<Border>, line: Ruling, is_ruled: bool, reach: f32| {
        if borders.iter().all(|other| (other.line.at(level) - line.at(level)).abs() > reach) {
            let place = borders.partition_point(|other| other.line.at(level) < line.at(level));
            borders.insert(place, Border { line, is_ruled });
        }
    };
    traced.iter().for_each(|&rule| add(&mut borders, rule.clone(), true, DOUBLE * size));

    let lean = lean(rows, size);
    let [gutters, of_words] =
        [0.0, IN_WORD].map(|closed| gutters(&profile(rows, lean, size, closed), size));
    let line = |gutter: &Gutter| Ruling {
        points: vec![[0.0, gutter.middle], [100.0, gutter.middle + 100.0 * lean]],
        thickness: 0.0,
        slack: 0.0,
    };
    let is_drawn = |gutter: &Gutter| {
        let is_drawn = |row: &Row| {
            rules.is_some_and(|rules| {
                rules.is_drawn(
                    [gutter.middle + lean * row.level, row.level],
                    0.5 * gutter.width,
                    size,
                )
            })
        };
        share(&is_drawn) > DRAWN[usize::from(gutter.width < IN_WORD * size)]
    };
    let (drawn, bare): (Vec<_>, Vec<_>) = gutters.iter().partition(|gutter| is_drawn(gutter));
    let narrowest = match traced.len().max(drawn.len()) {
        0..=2 => (WIDE
            * quantile(
                of_words
                    .iter()
                    .map(|gutter| gutter.width)
                    .filter(|&width| width >= WIDTHS[0] * size),
                0.8,
            ))
        .clamp(WIDTHS[0] * size, WIDTHS[1] * size),
        _ => WIDTHS[2] * size,
    };
    let is_wide = |gutter: &&Gutter| {
        gutter.width >= if gutter.rows > 2 { narrowest } else { WIDTHS[2] * size }
    };
    let wide = of_words.iter().filter(is_wide).filter(|gutter| !is_drawn(gutter));
    for (gutter, is_ruled) in
        drawn.iter().map(|&gutter| (gutter, true)).chain(wide.map(|gutter| (gutter, false)))
    {
        add(&mut borders, line(gutter), is_ruled, 0.5 * (gutter.width + DOUBLE * size));
    }
    if drawn.len() > 2 {
        let usual = quantile(drawn.iter().map(|gutter| gutter.width), 0.5);
        let pitch = quantile(
            borders.array_windows().map(|[a, b]| b.line.at(level) - a.line.at(level)),
            0.5,
        );
        for gutter in
            bare.into_iter().filter(|gutter| gutter.rows > 2 && gutter.width >= FADED * usual)
        {
            add(&mut borders, line(gutter), false, FADED * pitch);
        }
    }
    borders
}

/// How many rows have a glyph in each bin, from the first bin, which lies at `start`.
struct Profile {
    start: f32,
    counts: Vec<u32>,
}

/// A gap narrower than `closed` counts as written.
fn profile(rows: &[&Row], lean: f32, size: f32, closed: f32) -> Profile {
    let span = |&Glyph { span: [start, end], level, .. }: &Glyph| {
        [-0.5, 0.5].map(|side| {
            start.midpoint(end) + side * (end - start).max(NARROWEST * size) - lean * level
        })
    };
    let of_row = |row: &&Row| {
        let mut spans = Vec::from_iter(row.glyphs.iter().map(span));
        spans.dedup_by(|next, last| {
            let is_close = next[0] - last[1] < closed * size;
            last[1] = if is_close { last[1].max(next[1]) } else { last[1] };
            is_close
        });
        spans
    };
    let spans = Vec::from_iter(rows.iter().flat_map(of_row));
    let (start, mut counts) =
        (spans.iter().map(|span| span[0]).fold(f32::MAX, f32::min), Vec::new());
    for [first, end] in
        spans.iter().map(|span| span.map(|along| ((along - start) * BINS / size).round() as usize))
    {
        counts.resize(counts.len().max(end), 0);
        counts[first..end].iter_mut().for_each(|count| *count += 1);
    }
    Profile { start, counts }
}

/// The slope at which the glyphs fall into the sharpest columns.
fn lean(rows: &[&Row], size: f32) -> f32 {
    let sharpness = |lean: f32| {
        profile(rows, lean, size, 0.0)
            .counts
            .iter()
            .map(|&count| (count as f32).powi(2))
            .sum::<f32>()
            * (1.0 - lean.abs())
    };
    let scored =
        (-20..=20_i8).map(|step| LEAN * f32::from(step) / 20.0).map(|lean| (sharpness(lean), lean));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1)
}

/// The valleys of the profile that are deep beside the peaks on both sides.
fn gutters(Profile { start, counts }: &Profile, size: f32) -> Vec<Gutter> {
    let (mut gutters, mut end) = (Vec::<Gutter>::new(), 0);
    for run in counts.chunk_by(|a, b| a == b) {
        end += run.len();
        let (depth, before, after) =
            (run[0], counts[..end - run.len()].iter().rev(), counts[end..].iter());
        // Of two valleys that are equally deep, the later one stands for both.
        let peaks = [
            before.clone().take_while(|&&count| count >= depth).max(),
            after.clone().take_while(|&&count| count > depth).max(),
        ];
        let rows = *peaks[0].min(peaks[1]).unwrap_or(&0);
        let rim = (CROSSED * rows as f32).max(f32::from(rows > 2));
        if rim > 0.0 && depth as f32 <= rim {
            let is_low = |count: &&u32| **count as f32 <= rim;
            let (low, place) = (
                [before.take_while(is_low).count(), after.take_while(is_low).count()],
                |bin: f32| start + bin * size / BINS,
            );
            // What stands in a few rows between two valleys, such as a minus, is a column only if both are wide by themselves.
            let earlier = gutters
                .iter()
                .rev()
                .take_while(|other| other.middle > place((end - run.len() - low[0]) as f32))
                .find(|other| other.width >= WIDTHS[2] * size);
            let (width, rows) = earlier
                .map_or((run.len() + low[0] + low[1], rows), |other| (run.len(), other.rows));
            gutters.push(Gutter {
                middle: place(end as f32 - 0.5 * run.len() as f32),
                width: width as f32 * size / BINS,
                rows,
            });
        }
    }
    gutters
}
