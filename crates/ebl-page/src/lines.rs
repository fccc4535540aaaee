//! Lines of writing: the ridges of the ink, once it is smeared along them.

use crate::components::Component;
use crate::geometry::{Point, extent};
use crate::sheet::Sheet;

/// Cells of the smeared image in one glyph's size.
const CELLS: f32 = 5.0;
/// The deviation of the smear along the lines and across them, in glyph sizes.
const SMEAR: [f32; 2] = [2.0, 0.33];
/// A ridge moves across by less than this from one of its points to the next.
const DRIFT: f32 = 0.55;
/// A smaller component makes no line of its own.
const SMALL: f32 = 0.3;

/// The components of each line, from the first. One that joins two lines is parted between them.
pub(crate) fn lines(
    components: Vec<Component>,
    size: f32,
    ink: f32,
    sheet: &Sheet,
) -> Vec<Vec<Component>> {
    let [low, high] = extent(
        [[0.0; 2], [sheet.darkness.width() as f32 - 1.0, sheet.darkness.height() as f32 - 1.0]]
            .map(|corner| sheet.order.place(corner)),
    );
    // The image of one line shows the tips of its neighbours.
    let is_cut_off =
        |component: &Component| component.low[1] <= low[1] + 1.0 || component.high[1] >= high[1];
    let is_glyph = |component: &&Component| {
        component.size() >= SMALL * size
            && !(is_cut_off(component) && component.length(1) < 0.6 * size)
    };
    let ridges = ridges(&Vec::from_iter(components.iter().filter(is_glyph)), size, ink);
    let mut lines = vec![Vec::new(); ridges.len()];
    for component in components {
        // How far along each ridge's nearest point lies, and where that is across.
        let places = Vec::from_iter(ridges.iter().map(|ridge| {
            let [along, across] = ridge[ridge
                .partition_point(|point| point[0] < component.middle(0))
                .min(ridge.len() - 1)];
            [along - component.middle(0), across]
        }));
        let is_crossed = |place: &&Point| {
            place[0].abs() < size
                && component.low[1] + 0.1 * size < place[1]
                && place[1] < component.high[1] - 0.1 * size
        };
        let mut crossed = Vec::from_iter(places.iter().filter(is_crossed).map(|place| place[1]));
        crossed.sort_by(f32::total_cmp);
        let reach = if is_cut_off(&component) { 0.6 } else { 1.1 } * size;
        for part in parted(component, &crossed) {
            let apart = |place: &Point| (place[1] - part.middle(1)).hypot(0.3 * place[0]);
            let nearest = places.iter().map(apart).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((line, _)) = nearest.filter(|nearest| nearest.1 < reach) {
                lines[line].push(part);
            }
        }
    }
    let mass =
        |line: &Vec<Component>| line.iter().map(|component| component.pixels.len()).sum::<usize>();
    let most = lines.iter().map(mass).max().unwrap_or(0);
    lines.retain(|line| {
        3 * mass(line) > most
            || line.iter().any(|component| is_glyph(&component) && !is_cut_off(component))
    });
    lines
}

/// A component, cut where it holds least ink between each two of the ridges that it crosses.
fn parted(component: Component, ridges: &[f32]) -> Vec<Component> {
    if ridges.len() < 2 {
        return vec![component];
    }
    let row = |pixel: &[u32; 2]| {
        (component.order.place(pixel.map(|at| at as f32))[1] - component.low[1]) as usize
    };
    let mut counts = vec![0; component.length(1) as usize];
    component.pixels.iter().for_each(|pixel| counts[row(pixel)] += 1);
    let cut = |&[above, below]: &[f32; 2]| {
        let [first, middle, last] = [0.25, 0.5, 0.75]
            .map(|share| (above + share * (below - above) - component.low[1]) as usize);
        (first..=last).min_by_key(|&row| (counts[row], row.abs_diff(middle)))
    };
    let (cuts, mut parts) =
        (Vec::from_iter(ridges.array_windows().filter_map(cut)), vec![Vec::new(); ridges.len()]);
    component
        .pixels
        .iter()
        .for_each(|pixel| parts[cuts.partition_point(|&cut| cut < row(pixel))].push(*pixel));
    parts
        .into_iter()
        .filter(|pixels| !pixels.is_empty())
        .map(|pixels| component.part(pixels))
        .collect()
}

/// Each ridge's points, along it. The first ridge comes first.
fn ridges(components: &[&Component], size: f32, ink: f32) -> Vec<Vec<[f32; 2]>> {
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
            let spread = SMEAR[axis].hypot([0.3, 0.0][axis] * component.length(axis) / size);
            let (middle, deviation) = ((component.middle(axis) - low[axis]) / cell, spread * CELLS);
            let near =
                (middle - 3.0 * deviation) as usize..count.min((middle + 3.0 * deviation) as usize);
            Vec::from_iter(
                near.map(|at| (at, (-0.5 * ((at as f32 - middle) / deviation).powi(2)).exp())),
            )
        });
        // One that joins two lines has its middle between them.
        let height = component.length(1) / size;
        let mass = (component.size() / size).min(1.0)
            * height.max(0.3).min(height.powi(-3))
            * (component.darkness / ink).min(1.0);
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
