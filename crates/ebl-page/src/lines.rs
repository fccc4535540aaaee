//! Lines of writing: the ridges of the ink, once it is smeared along them.

use crate::components::Component;
use crate::geometry::extent;

/// Cells of the smeared image in one glyph's size.
const CELLS: f32 = 5.0;
/// The deviation of the smear along the lines and across them, in glyph sizes.
const SMEAR: [f32; 2] = [2.0, 0.33];
/// A ridge moves across by less than this from one of its points to the next.
const DRIFT: f32 = 0.55;
/// A smaller component makes no line of its own.
const SMALL: f32 = 0.3;

/// The components of each line, from the first.
pub(crate) fn lines(components: Vec<Component>, size: f32) -> Vec<Vec<Component>> {
    let ridges = ridges(
        &Vec::from_iter(components.iter().filter(|component| component.size() >= SMALL * size)),
        size,
    );
    let mut lines = vec![Vec::new(); ridges.len()];
    for component in components {
        let apart = |ridge: &Vec<[f32; 2]>| {
            let [x, y] = ridge[ridge
                .partition_point(|point| point[0] < component.middle(0))
                .min(ridge.len() - 1)];
            (y - component.middle(1)).hypot(0.3 * (x - component.middle(0)))
        };
        let nearest = ridges.iter().map(apart).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((line, _)) = nearest.filter(|nearest| nearest.1 < size) {
            lines[line].push(component);
        }
    }
    lines
}

/// Each ridge's points, along it. The first ridge comes first.
fn ridges(components: &[&Component], size: f32) -> Vec<Vec<[f32; 2]>> {
    if components.is_empty() {
        return Vec::new();
    }
    let cell = size / CELLS;
    let [low, high] =
        extent(components.iter().flat_map(|component| [component.low, component.high]));
    let low = low.map(|at| at - size);
    let [columns, rows] = [0, 1].map(|axis| ((high[axis] + size - low[axis]) / cell) as usize);
    let mut density = vec![vec![0.0; rows]; columns];
    for component in components {
        let [along, across] = [(0, columns), (1, rows)].map(|(axis, count)| {
            let (middle, deviation) =
                ((component.middle(axis) - low[axis]) / cell, SMEAR[axis] * CELLS);
            let near =
                (middle - 3.0 * deviation) as usize..count.min((middle + 3.0 * deviation) as usize);
            Vec::from_iter(
                near.map(|at| (at, (-0.5 * ((at as f32 - middle) / deviation).powi(2)).exp())),
            )
        });
        let mass = (component.size() / size).min(1.0).powi(2);
        for (column, weight) in along {
            across.iter().for_each(|&(row, share)| density[column][row] += mass * weight * share);
        }
    }

    let mut ridges: Vec<Vec<[f32; 2]>> = Vec::new();
    for (index, column) in density.iter().enumerate() {
        let x = low[0] + index as f32 * cell;
        let peaks =
            (1..).zip(column.array_windows()).filter(|(_, [a, b, c])| b > a && b >= c && *b > 0.07);
        for y in peaks.map(|(row, _)| low[1] + row as f32 * cell) {
            let drift = |ridge: &Vec<[f32; 2]>| (ridge[ridge.len() - 1][1] - y).abs();
            let nearest = ridges.iter_mut().min_by(|a, b| drift(a).total_cmp(&drift(b)));
            match nearest.filter(|ridge| drift(ridge) < DRIFT * size) {
                Some(ridge) => ridge.push([x, y]),
                None => ridges.push(vec![[x, y]]),
            }
        }
    }
    ridges.sort_by(|a, b| a[0][1].total_cmp(&b[0][1]));
    ridges
}
