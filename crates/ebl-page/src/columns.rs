//! Columns of writing, which are read one after the other.
//!
//! Lengths are in glyph sizes.

use crate::components::Component;
use crate::geometry::{extent, quantile};

/// A gutter is at least this wide, and this many times as wide as most gaps between words.
const GUTTER: [f32; 2] = [1.2, 2.0];
/// A column and its gutter are at least this wide together. Narrower ones are those of a table, which is read across.
const COLUMN: f32 = 10.0;
/// A column has at least this many lines, and at most one line in so many runs across a gutter, as a heading does.
const LINES: usize = 4;
const HEADINGS: usize = 5;
/// Cells in one glyph's size.
const CELLS: f32 = 5.0;

/// The lines, parted at the gutters and in reading order.
pub(crate) fn in_order(lines: Vec<Vec<Component>>, size: f32) -> Vec<Vec<Component>> {
    let (gutters, mut ordered) = (gutters(&lines, size), Vec::new());
    let mut columns = vec![Vec::new(); gutters.len() + 1];
    for line in lines {
        let is_heading = words(&line, size)
            .iter()
            .any(|word| gutters.iter().any(|gutter| (word[0]..word[1]).contains(gutter)));
        if is_heading {
            ordered.extend(columns.iter_mut().flat_map(std::mem::take).chain([line]));
            continue;
        }
        columns.iter_mut().for_each(|column| column.push(Vec::new()));
        for component in line {
            let column = &mut columns
                [gutters.partition_point(|&gutter| gutter < component.middle(0) / size)];
            column.last_mut().into_iter().for_each(|line| line.push(component.clone()));
        }
    }
    ordered
        .into_iter()
        .chain(columns.into_iter().flatten())
        .filter(|line| !line.is_empty())
        .collect()
}

/// The stretches of a line in which no gap is as wide as a gutter.
fn words(line: &[Component], size: f32) -> Vec<[f32; 2]> {
    let mut words = spans(line, size);
    words.dedup_by(|next, last| {
        let is_near = next[0] - last[1] < 0.8 * GUTTER[0];
        last[1] = if is_near { last[1].max(next[1]) } else { last[1] };
        is_near
    });
    words
}

/// Where the components that are no dust start and end, in order.
fn spans(line: &[Component], size: f32) -> Vec<[f32; 2]> {
    let large = line.iter().filter(|component| component.size() > 0.4 * size);
    let mut spans =
        Vec::from_iter(large.map(|component| [component.low[0] / size, component.high[0] / size]));
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans
}

/// The middle of each gutter.
fn gutters(lines: &[Vec<Component>], size: f32) -> Vec<f32> {
    let [low, high] =
        extent(lines.iter().flatten().flat_map(|component| [component.low, component.high]))
            .map(|corner| corner[0] / size);
    let mut counts = vec![0; ((high - low) * CELLS) as usize + 1];
    for [start, end] in lines.iter().flat_map(|line| words(line, size)) {
        let [first, last] = [start, end].map(|at| ((at - low) * CELLS) as usize);
        counts[first..last].iter_mut().for_each(|count| *count += 1);
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    let gaps = lines.iter().flat_map(|line| {
        Vec::from_iter(spans(line, size).array_windows().map(|[a, b]| b[0] - a[1]))
    });
    let narrowest = GUTTER[0].max(GUTTER[1] * quantile(gaps, 0.85));
    let (mut columns, mut at) = (Vec::<[f32; 2]>::new(), low);
    for run in counts.chunk_by(|a, b| (HEADINGS * a > most) == (HEADINGS * b > most)) {
        let end = at + run.len() as f32 / CELLS;
        match columns.last_mut() {
            _ if HEADINGS * run[0] <= most => {}
            Some(column) if at - column[1] < narrowest => column[1] = end,
            _ => columns.push([at, end]),
        }
        at = end;
    }
    let is_gutter = |[a, b]: &&[[f32; 2]; 2]| {
        let (gutter, narrower) = (b[0] - a[1], (a[1] - a[0]).min(b[1] - b[0]));
        most >= LINES && narrower + gutter.min(1.5 * narrower) >= COLUMN
    };
    columns.array_windows().filter(is_gutter).map(|[a, b]| a[1].midpoint(b[0])).collect()
}
