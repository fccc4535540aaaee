//! The main grid: the largest block of cells that rulings enclose.

use std::collections::HashSet;

use image::{GrayImage, Luma};
use imageproc::region_labelling::Connectivity;

use crate::cells::Cell;
use crate::components::parts;
use crate::geometry::{Point, quantile};
use crate::rulings::{FAINT, Ruling, Rulings};

/// Where two rulings cross, or would if they ran on.
fn crossing(level: &Ruling, upright: &Ruling) -> Point {
    let x = (0..3).fold(upright.at(level.at(level.span()[0])), |x, _| upright.at(level.at(x)));
    [x, level.at(x)]
}

fn cross(level: &Ruling, upright: &Ruling) -> bool {
    let [x, y] = crossing(level, upright);
    level.reaches(x) && upright.reaches(y)
}

/// The level and the upright rulings that make the most crossings with each other, in order.
fn mesh(Rulings { level, upright }: &Rulings) -> Option<[Vec<&Ruling>; 2]> {
    let crosses = Vec::from_iter(
        level
            .iter()
            .map(|level| Vec::from_iter(upright.iter().map(|upright| cross(level, upright)))),
    );
    let around = |seed: usize| {
        let columns = Vec::from_iter((0..upright.len()).filter(|&column| crosses[seed][column]));
        let shared = |row: &usize| columns.iter().filter(|&&column| crosses[*row][column]).count();
        let rows = Vec::from_iter(
            (0..level.len()).filter(|row| shared(row) >= 2.max(columns.len() / 2 + 1)),
        );
        let shared = |column: &usize| rows.iter().filter(|&&row| crosses[row][*column]).count();
        let columns = Vec::from_iter(
            (0..upright.len()).filter(|column| shared(column) >= 2.max(rows.len() / 2 + 1)),
        );
        (columns.iter().map(shared).sum::<usize>(), rows, columns)
    };
    let (_, rows, columns) = (0..level.len()).map(around).max_by_key(|mesh| mesh.0)?;
    let mut rows = Vec::from_iter(rows.into_iter().map(|row| &level[row]));
    let mut columns = Vec::from_iter(columns.into_iter().map(|column| &upright[column]));
    let middle = crossing(rows.get(rows.len() / 2)?, columns.get(columns.len() / 2)?);
    for (rulings, along) in [(&mut rows, middle[0]), (&mut columns, middle[1])] {
        rulings.sort_by(|a, b| a.at(along).total_cmp(&b.at(along)));
        // A double line is one border.
        let usual =
            quantile(rulings.windows(2).map(|pair| pair[1].at(along) - pair[0].at(along)), 0.6);
        rulings.dedup_by(|next, last| next.at(along) - last.at(along) < 0.35 * usual);
    }
    (rows.len() > 1 && columns.len() > 1).then_some([rows, columns])
}

/// The steps along a cell's side.
const STEPS: u8 = 16;

/// How many of some steps along a side have ink of this darkness near them.
fn inked(
    darkness: &GrayImage,
    [from, to]: [Point; 2],
    steps: impl IntoIterator<Item = u8>,
    least: u8,
) -> usize {
    let is_inked = |&step: &u8| {
        let [x, y] = [0, 1].map(|axis| {
            (from[axis] + (to[axis] - from[axis]) * f32::from(step) / f32::from(STEPS)) as u32
        });
        let mut near = (y.saturating_sub(2)..y + 4)
            .flat_map(|y| (x.saturating_sub(2)..x + 4).map(move |x| (x, y)));
        near.any(|(x, y)| darkness.get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] >= least))
    };
    steps.into_iter().filter(is_inked).count()
}

/// Whether most of a side is printed.
fn is_drawn(darkness: &GrayImage, side: [Point; 2]) -> bool {
    4 * inked(darkness, side, 1..STEPS, 2 * FAINT) >= 3 * usize::from(STEPS - 1)
}

/// Whether a side is missing and written across, as within a merged cell. A ruling that has only faded still parts two cells.
fn is_open(darkness: &GrayImage, side: [Point; 2]) -> bool {
    inked(darkness, side, [2, STEPS - 2], FAINT) == 0
        && inked(darkness, side, 5..STEPS - 4, 4 * FAINT) > 0
}

/// The cells of each row, from the top left, with a merged cell in its first row; none if there is no grid.
pub(crate) fn cells(rulings: &Rulings, darkness: &GrayImage) -> Vec<Vec<Cell>> {
    let Some([rows, columns]) = mesh(rulings) else { return Vec::new() };
    let cell = |column: u32, row: u32| {
        let (column, row) = (column as usize, row as usize);
        let corners = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(down, across)| crossing(rows[row + down], columns[column + across]));
        Cell { corners, frame: rows[row].thickness.max(columns[column].thickness) }
    };
    // The space between two grids has only two sides.
    let closed = GrayImage::from_fn(columns.len() as u32, rows.len() as u32, |column, row| {
        let is_cell = (column as usize) < columns.len() - 1 && (row as usize) < rows.len() - 1;
        let sides = || {
            let corners = cell(column, row).corners;
            (0..4)
                .filter(|&side| is_drawn(darkness, [corners[side], corners[(side + 1) % 4]]))
                .count()
        };
        Luma([u8::from(is_cell && sides() >= 3)])
    });
    let Some(block) = parts(&closed, Connectivity::Four).into_iter().max_by_key(Vec::len) else {
        return Vec::new();
    };
    // A stray cell beside the block adds no row or column.
    let [across, down] = [(0, columns.len()), (1, rows.len())].map(|(axis, length)| {
        let mut counts = vec![0; length];
        block.iter().for_each(|place| counts[place[axis] as usize] += 1);
        let most = counts.iter().copied().max().unwrap_or(0);
        let filled =
            Vec::from_iter((0..).zip(counts).filter(|line| 2 * line.1 > most).map(|line| line.0));
        filled[0]..=filled[filled.len() - 1]
    });
    let (mut covered, side) = (HashSet::new(), |column, row, side: usize| {
        [side, side + 1].map(|corner| cell(column, row).corners[corner])
    });
    let mut merged = |column: u32, row: u32| {
        covered.insert([column, row]).then_some(())?;
        let right = (column..*across.end())
            .find(|&at| !is_open(darkness, side(at, row, 1)))
            .unwrap_or(*across.end());
        let is_closed =
            |&at: &u32| (column..=right).any(|column| !is_open(darkness, side(column, at, 2)));
        let bottom = (row..*down.end()).find(is_closed).unwrap_or(*down.end());
        covered.extend(
            (row..=bottom).flat_map(|row| (column..=right).map(move |column| [column, row])),
        );
        let places = [(column, row), (right, row), (right, bottom), (column, bottom)];
        Some(Cell {
            corners: std::array::from_fn(|at| cell(places[at].0, places[at].1).corners[at]),
            ..cell(column, row)
        })
    };
    down.clone()
        .map(|row| across.clone().filter_map(|column| merged(column, row)).collect())
        .collect()
}
