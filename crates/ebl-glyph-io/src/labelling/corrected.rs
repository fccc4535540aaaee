//! A reading with a person's corrections in their places. The editor's `corrections.js` does the same in a browser.

use ebl_page::Bounds;
use ebl_report::glyph::{Sheet, Shown};

use crate::Correction;

/// A correction is of the glyph with which it shares this much of their union.
const SAME: f64 = 0.5;

fn middle([x, y, width, height]: [u32; 4]) -> [f64; 2] {
    [f64::from(x) + 0.5 * f64::from(width), f64::from(y) + 0.5 * f64::from(height)]
}

/// The glyphs of each line, and whether each is confirmed.
pub(super) fn corrected(sheet: &Sheet, corrections: &[Correction]) -> Vec<Vec<(Shown, bool)>> {
    let [dx, dy] = sheet.direction.map(f64::from);
    let place = |bounds: [u32; 4]| {
        [
            middle(bounds)[0] * dx + middle(bounds)[1] * dy,
            middle(bounds)[1] * dx - middle(bounds)[0] * dy,
        ]
    };
    let read = Vec::from_iter(
        sheet
            .lines
            .iter()
            .enumerate()
            .flat_map(|(line, glyphs)| glyphs.iter().map(move |glyph| (line, glyph))),
    );
    let mut slots =
        Vec::from_iter(read.iter().map(|&(line, glyph)| Some((line, glyph.clone(), false))));
    // How much of each glyph lies in boxes that the reading does not have.
    let (mut added, mut covered) = (Vec::new(), vec![0.0; read.len()]);
    for correction in corrections {
        let Some((page, bounds)) = correction.page.as_ref().zip(correction.bounds) else {
            continue;
        };
        let (own, on_page) = (
            Bounds::from(bounds),
            Vec::from_iter((0..read.len()).filter(|&index| read[index].1.page == *page)),
        );
        let overlap = |&index: &usize| own.overlap(read[index].1.bounds.into());
        let same = on_page
            .iter()
            .copied()
            .filter(|index| overlap(index) > SAME)
            .max_by(|a, b| overlap(a).total_cmp(&overlap(b)));
        let shown = |like: Option<&Shown>| {
            let mut shown = like.cloned().unwrap_or_default();
            (shown.page, shown.bounds, shown.is_empty, shown.space) =
                (page.clone(), bounds, false, correction.space.unwrap_or(shown.space));
            if !correction.unnamed {
                (shown.label, shown.trust, shown.image) =
                    (correction.class(), 1.0, Some(correction.image.clone()));
            }
            (correction.unnamed || correction.label.is_some())
                .then_some((shown, !correction.unnamed))
        };
        let is_free =
            |index: &usize| slots[*index].as_ref().is_some_and(|slot| slot.1 == *read[*index].1);
        let shared = |index: usize| own.shared(read[index].1.bounds.into());
        if sheet.is_grid {
            // Every cell keeps its place, and one with no glyph is empty.
            let cell = on_page.into_iter().max_by(|&a, &b| shared(a).total_cmp(&shared(b)));
            if let Some(index) = cell.filter(|&index| shared(index) > 0.0) {
                let (line, like) = read[index];
                let (shown, is_confirmed) =
                    shown(Some(like)).unwrap_or_else(|| (like.clone().read_as(None), false));
                slots[index] = Some((line, shown, is_confirmed));
            }
        } else if let Some(index) = same.filter(|index| !correction.drawn && is_free(index)) {
            slots[index] = shown(Some(read[index].1))
                .map(|(shown, is_confirmed)| (read[index].0, shown, is_confirmed));
            // An image that was given twice.
            for &twin in on_page.iter().filter(|&&twin| sheet.page.is_none() && twin != index) {
                slots[twin] = shown(Some(read[twin].1))
                    .map(|(shown, is_confirmed)| (read[twin].0, shown, is_confirmed));
            }
        } else if sheet.page.as_ref() == Some(page) {
            for index in Vec::from_iter(on_page.into_iter().filter(is_free)) {
                covered[index] += shared(index);
                // The box of a sign that left no ink is a guess.
                let (glyph, least) =
                    (read[index].1, 0.5 * Bounds::from(read[index].1.bounds).area());
                if covered[index] > if glyph.image.is_some() { least } else { 0.0 } {
                    slots[index] = None;
                }
            }
            added.extend(shown(same.map(|index| read[index].1)));
        }
    }

    let mut lines = vec![Vec::new(); sheet.lines.len()];
    slots
        .into_iter()
        .flatten()
        .for_each(|(line, shown, is_confirmed)| lines[line].push((shown, is_confirmed)));
    let mut extra = Vec::<Vec<(Shown, bool)>>::new();
    for (mut shown, is_confirmed) in added {
        let (at, size) =
            (place(shown.bounds), |bounds: [u32; 4]| f64::from(bounds[2].max(bounds[3])));
        let apart = |other: &Shown, weights: [f64; 2]| {
            (0..2)
                .map(|axis| weights[axis] * (place(other.bounds)[axis] - at[axis]).abs())
                .sum::<f64>()
        };
        let nearest = |weights: [f64; 2]| {
            read.iter().min_by(|a, b| apart(a.1, weights).total_cmp(&apart(b.1, weights)))
        };
        let is_level = |other: &Shown| {
            apart(other, [0.0, 1.0]) < 0.8 * size(other.bounds).max(size(shown.bounds))
        };
        let line = match nearest([0.1, 1.0]).filter(|near| is_level(near.1)) {
            Some(near) => &mut lines[near.0],
            None => {
                let known =
                    extra.iter().position(|line| is_level(&line[0].0)).unwrap_or(extra.len());
                extra.resize(extra.len().max(known + 1), Vec::new());
                &mut extra[known]
            }
        };
        shown.column = nearest([1.0, 0.1]).and_then(|near| near.1.column);
        line.insert(
            line.iter().position(|other| place(other.0.bounds)[0] > at[0]).unwrap_or(line.len()),
            (shown, is_confirmed),
        );
    }
    // A line that the model missed goes after the last one above it.
    let levels = || sheet.lines.iter().filter_map(|line| Some(place(line.first()?.bounds)[1]));
    let sign = if levels().next() > levels().next_back() { -1.0 } else { 1.0 };
    for line in extra {
        let is_above = |other: &Vec<(Shown, bool)>| {
            other.first().is_some_and(|first| {
                sign * place(first.0.bounds)[1] < sign * place(line[0].0.bounds)[1]
            })
        };
        lines.insert(lines.iter().rposition(is_above).map_or(0, |above| above + 1), line);
    }
    lines
}
