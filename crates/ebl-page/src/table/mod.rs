//! The cells of a table. Its rows are the lines of writing, however they are ruled, and its columns lie between the [`borders`].
//!
//! Lengths are in glyph sizes.

mod borders;
mod rules;

use std::collections::BTreeSet;

use self::borders::{Border, borders};
use crate::geometry::quantile;
use crate::{Line, Ways};

pub(crate) use self::rules::Rules;

/// Writing runs on across a border if its gap there is below this, and below this share of the gap in most rows.
const RUNS_ON: [f32; 2] = [0.6, 0.5];
/// A line above or below the rules belongs to the table if it runs across at most one in so many of the borders that it meets.
/// The second number is for a line with a wide gap, such as the heads of unruled columns.
const ACROSS: [usize; 2] = [5, 2];
/// A mark that is thinner than this, and lies as near to a rule, is left over from it.
const SLIVER: f32 = 0.27;
/// Two lines that share no column are one row if they lie closer than this share of the usual distance.
const SAME_ROW: f32 = 0.7;

/// A row of few cells belongs to a table within this many usual distances of it; the second below unruled columns, as a total does.
const LONE: [f32; 2] = [1.3, 2.5];

/// Which of a page's glyphs stand in which cell.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// Each has a place for every column, with `None` where that is empty. A merged cell stands in its first column.
    pub rows: Vec<Vec<Option<TableCell>>>,
    /// The number of lines above and below it, such as a title.
    pub outside: usize,
}

/// A cell in which something is written.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TableCell {
    /// The index of its line.
    pub line: usize,
    /// The candidates that were given as its glyphs.
    pub glyphs: Vec<usize>,
    /// Whether it spans several columns.
    pub is_merged: bool,
    pieces: Vec<usize>,
}

impl TableCell {
    /// All the ways to cut its ink, given its line and that line's scores.
    pub fn ways(&self, line: &Line, scores: &[f32]) -> Ways {
        line.ways_through(scores, &self.pieces)
    }
}

#[derive(Clone, Copy)]
struct Glyph {
    candidate: usize,
    span: [f32; 2],
    level: f32,
}

/// A line that has a glyph.
struct Row {
    line: usize,
    glyphs: Vec<Glyph>,
    level: f32,
}

/// The rows that have a wide gap, or all if few have. Paragraphs and addresses would fill the gutters.
fn spaced(rows: &[Row], size: f32) -> Vec<&Row> {
    let spaced = Vec::from_iter(rows.iter().filter(|row| row.has_gap(size)));
    if 4 * spaced.len() > rows.len() + 4 { spaced } else { rows.iter().collect() }
}

impl Row {
    fn has_gap(&self, size: f32) -> bool {
        self.glyphs.array_windows().any(|[a, b]| b.span[0] - a.span[1] > 1.2 * size)
    }

    fn is_written_at(&self, along: f32, size: f32) -> bool {
        self.glyphs.iter().any(|Glyph { span, .. }| {
            span[0] + 0.15 * size < along && along < span[1] - 0.15 * size
        })
    }

    /// Where it meets a border, along it and across.
    fn meeting(&self, border: &Border) -> [f32; 2] {
        let next = self.glyphs.partition_point(|glyph| glyph.span[0] < border.line.at(glyph.level));
        let level = self.glyphs[next.min(self.glyphs.len() - 1)].level;
        [border.line.at(level), level]
    }

    /// The space between the glyphs on both sides of a place.
    fn gap_at(&self, along: f32) -> Option<f32> {
        let is_before = |glyph: &&Glyph| glyph.span[0].midpoint(glyph.span[1]) < along;
        let end =
            self.glyphs.iter().filter(is_before).map(|glyph| glyph.span[1]).reduce(f32::max)?;
        Some(
            self.glyphs
                .iter()
                .filter(|glyph| !is_before(glyph))
                .map(|glyph| glyph.span[0])
                .reduce(f32::min)?
                - end,
        )
    }
}

struct Columns<'a> {
    borders: Vec<Border>,
    /// At each border, the gap below which writing runs on.
    narrowest: Vec<f32>,
    rules: Option<&'a Rules>,
    size: f32,
}

impl<'a> Columns<'a> {
    fn of(rows: &[&Row], rules: Option<&'a Rules>, size: f32) -> Self {
        let borders = borders(rows, rules, size);
        let usual = |border: &Border| {
            quantile(rows.iter().filter_map(|row| row.gap_at(row.meeting(border)[0])), 0.5)
        };
        let narrowest = borders
            .iter()
            .map(|border| (RUNS_ON[0] * size).min(RUNS_ON[1] * usual(border)))
            .collect();
        Self { borders, narrowest, rules, size }
    }

    fn is_drawn(&self, place: [f32; 2]) -> bool {
        self.rules.is_some_and(|rules| rules.is_drawn(place, 0.4 * self.size, self.size))
    }

    fn is_on_rule(&self, along: f32, level: f32) -> bool {
        self.borders.iter().any(|border| {
            border.is_ruled && (along - border.line.at(level)).abs() < SLIVER * self.size
        })
    }

    /// A row without what is left over from the rules, unless that is all.
    fn cleaned(&self, row: &Row) -> Option<Row> {
        let is_sliver = |&Glyph { span: [start, end], level, .. }: &Glyph| {
            end - start < SLIVER * self.size && self.is_on_rule(start.midpoint(end), level)
        };
        let glyphs = Vec::from_iter(row.glyphs.iter().copied().filter(|glyph| !is_sliver(glyph)));
        (!glyphs.is_empty()).then_some(Row { glyphs, ..*row })
    }

    /// For each border, whether a row runs on across it; `None` if the row has no glyph on one side.
    fn crossings(&self, row: &Row) -> Vec<Option<bool>> {
        let crosses = |(border, &narrowest): (&Border, &f32)| {
            let place = row.meeting(border);
            Some(row.gap_at(place[0])? < narrowest && !self.is_drawn(place))
        };
        self.borders.iter().zip(&self.narrowest).map(crosses).collect()
    }

    /// The rows from the first to the last that keep to the columns, or stand among the rules.
    fn body<'r>(&self, rows: &'r [Row]) -> &'r [Row] {
        let ruled = Vec::from_iter(self.borders.iter().filter(|border| border.is_ruled));
        let is_open = ruled.len() < 2;
        let filled = |row: &Row| {
            BTreeSet::from_iter(row.glyphs.iter().map(|glyph| {
                self.borders.partition_point(|border| border.line.at(glyph.level) < glyph.span[0])
            }))
            .len()
        };
        let usual = quantile(spaced(rows, self.size).into_iter().map(filled), 0.5);
        let belongs = |row: &Row| {
            let met = Vec::from_iter(self.crossings(row).into_iter().flatten());
            let is_among_rules = !is_open
                && 2 * ruled.iter().filter(|rule| self.is_drawn(row.meeting(rule))).count()
                    > ruled.len();
            is_among_rules
                || (ACROSS[usize::from(is_open && row.has_gap(self.size))]
                    * met.iter().filter(|&&crosses| crosses).count()
                    < met.len()
                    && 3 * filled(row) > if row.has_gap(self.size) { usual } else { 2 * usual })
        };

        let pitch = quantile(rows.array_windows().map(|[a, b]| b.level - a.level), 0.5);
        let continues = |[a, b]: &[Row; 2], outer: &Row, reach: f32| {
            b.level - a.level < reach * pitch && !self.crossings(outer).contains(&Some(true))
        };
        let (Some(first), Some(last)) =
            (rows.iter().position(belongs), rows.iter().rposition(belongs))
        else {
            return rows;
        };
        let above = rows[..=first]
            .array_windows()
            .rev()
            .take_while(|pair| continues(pair, &pair[0], LONE[0]))
            .count();
        let below = rows[last..]
            .array_windows()
            .take_while(|pair| continues(pair, &pair[1], LONE[usize::from(is_open)]))
            .count();
        &rows[first - above..=last + below]
    }

    fn cells(&self, row: &Row, line: &Line) -> Vec<Option<TableCell>> {
        let (crossings, places) = (
            self.crossings(row),
            Vec::from_iter(self.borders.iter().map(|border| row.meeting(border)[0])),
        );
        let column = |along: f32| {
            let own = places.iter().filter(|&&place| place <= along).count();
            own - crossings[..own]
                .iter()
                .rev()
                .take_while(|&&crosses| crosses == Some(true))
                .count()
        };
        let (glyphs, mut cells) = (
            Vec::from_iter(row.glyphs.iter().map(|glyph| glyph.candidate)),
            vec![None; places.len() + 1],
        );
        for candidate in &glyphs {
            let column = column(line.candidates()[*candidate].middle[0]);
            let is_merged = crossings.get(column) == Some(&Some(true));
            let cell = cells[column].get_or_insert(TableCell {
                line: row.line,
                glyphs: Vec::new(),
                is_merged,
                pieces: Vec::new(),
            });
            cell.glyphs.push(*candidate);
        }
        for (piece, (place, is_taken)) in line.places(&glyphs).into_iter().enumerate() {
            cells[column(place)]
                .iter_mut()
                .filter(|_| is_taken || !self.is_on_rule(place, row.level))
                .for_each(|cell| cell.pieces.push(piece));
        }
        cells
    }

    /// How many rules run between two rows.
    fn rules_between(&self, [above, below]: &[Row; 2]) -> usize {
        let (upper, lower) =
            (&above.glyphs[above.glyphs.len() / 2], &below.glyphs[below.glyphs.len() / 2]);
        let is_below =
            |rule: &crate::rulings::Ruling, glyph: &Glyph| rule.at(glyph.span[0]) > glyph.level;
        let between = self
            .rules
            .iter()
            .flat_map(|rules| &rules.rows)
            .filter(|rule| is_below(rule, upper) && !is_below(rule, lower));
        let mut levels = Vec::from_iter(between.map(|rule| rule.at(upper.span[0])));
        levels.sort_by(f32::total_cmp);
        levels.dedup_by(|next, last| *next - *last < self.size);
        levels.len()
    }
}

impl Table {
    /// Of the lines that a [`Cutter::table`](crate::Cutter::table) proposed, given the candidates that are each one's glyphs.
    pub fn new(lines: &[Line], glyphs: &[Vec<usize>]) -> Self {
        if lines.iter().any(Line::is_of_cells) {
            return Self::of_grid(lines);
        }
        let row = |(line, glyphs): (usize, &Vec<usize>)| {
            let glyph = |&candidate: &usize| {
                let own = &lines[line].candidates()[candidate];
                Glyph {
                    candidate,
                    span: [-0.5, 0.5].map(|end| own.middle[0] + end * own.length),
                    level: own.middle[1],
                }
            };
            let glyphs = Vec::from_iter(glyphs.iter().map(glyph));
            (!glyphs.is_empty()).then(|| Row {
                line,
                level: quantile(glyphs.iter().map(|glyph| glyph.level), 0.5),
                glyphs,
            })
        };
        let rows = Vec::from_iter(glyphs.iter().enumerate().filter_map(row));
        let Some(first) = rows.first() else { return Self::default() };
        let (rules, size) = (
            lines[first.line].sheet.rules.as_ref(),
            quantile(rows.iter().map(|row| lines[row.line].size()), 0.5),
        );

        let guess = Columns::of(&spaced(&rows, size), rules, size);
        let rows = Vec::from_iter(rows.iter().filter_map(|row| guess.cleaned(row)));
        let body = guess.body(&rows);
        if body.is_empty() {
            return Self::default();
        }
        let columns = Columns::of(&Vec::from_iter(body), rules, size);

        let pitch = quantile(body.array_windows().map(|[a, b]| b.level - a.level), 0.6);
        let between = Vec::from_iter(body.array_windows().map(|pair| columns.rules_between(pair)));
        let is_ruled = quantile(between.iter().copied(), 0.2) > 0;
        let mut table = Self {
            rows: vec![columns.cells(&body[0], &lines[body[0].line])],
            outside: rows.len() - body.len(),
        };
        for ([above, row], rules) in body.array_windows().zip(between) {
            let cells = columns.cells(row, &lines[row.line]);
            let is_free = |last: &&mut Vec<Option<TableCell>>| {
                last.iter().zip(&cells).all(|(a, b)| a.is_none() || b.is_none())
            };
            match table
                .rows
                .last_mut()
                .filter(is_free)
                .filter(|_| row.level - above.level < SAME_ROW * pitch)
            {
                Some(last) => last
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(place, cell)| *place = place.take().or(cell)),
                None => {
                    table.rows.extend(vec![
                        vec![None; cells.len()];
                        if is_ruled { rules.saturating_sub(1) } else { 0 }
                    ]);
                    table.rows.push(cells);
                }
            }
        }
        table.without_margins()
    }

    /// What lies before the first border and after the last is a column only if something stands there.
    fn without_margins(mut self) -> Self {
        for is_first in [false, true] {
            let outer = |row: &Vec<Option<TableCell>>| if is_first { 0 } else { row.len() - 1 };
            if self.rows.iter().all(|row| row.len() > 1 && row[outer(row)].is_none()) {
                self.rows.iter_mut().for_each(|row| _ = row.remove(outer(row)));
            }
        }
        self
    }

    /// The row with most cells gives the columns.
    fn of_grid(lines: &[Line]) -> Self {
        let full =
            lines.iter().map(Line::candidates).max_by_key(|cells| cells.len()).unwrap_or_default();
        let row = |(index, line): (usize, &Line)| {
            let (mut cells, mut next) = (vec![None; full.len()], 0);
            for (own, candidate) in line.candidates().iter().enumerate() {
                let nearest = full
                    .array_windows()
                    .filter(|[a, b]| {
                        a.middle[0].midpoint(b.middle[0])
                            < candidate.middle[0] - 0.25 * candidate.length
                    })
                    .count();
                let column = nearest.clamp(next, full.len() - line.candidates().len() + own);
                cells[column] = (!line.is_empty(own)).then(|| TableCell {
                    line: index,
                    glyphs: vec![own],
                    is_merged: false,
                    pieces: vec![own],
                });
                next = column + 1;
            }
            cells
        };
        Self { rows: lines.iter().enumerate().map(row).collect(), outside: 0 }
    }
}
