//! The pieces of a line: its components, split along the paths that cross least ink.

use image::GrayImage;

use crate::components::{Component, slope};
use crate::geometry::{Point, extent, points};

/// In glyph sizes: the narrowest component that is split, the least distance between two cuts, and the shortest
/// stroke that a piece may be.
const NARROW: f32 = 0.5;
const APART: f32 = 0.2;
const LEAST: f32 = 0.3;
/// A cut crosses fewer strokes than this.
const DEAREST: f32 = 4.0;
/// What a step aside costs, where a pixel of ink costs 1.
const SIDEWAYS: f32 = 0.25;

/// Ink that no candidate parts.
pub(crate) struct Piece {
    pub ink: Component,
    /// Its middle and its ends along the line, with the slant taken out.
    pub middle: f32,
    pub span: [f32; 2],
    /// The index of its component, and its own place in that.
    pub component: usize,
    pub rank: usize,
    /// The strokes that were cut between it and the piece before it there.
    pub cut: f32,
    pub mass: f32,
}

/// How a line is written. Lengths are in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Writing {
    /// The usual extent of a glyph across the line.
    pub size: f32,
    pub pen: f32,
    slant: f32,
}

impl Writing {
    pub(crate) fn of(components: &[Component], size: f32, darkness: &GrayImage) -> Self {
        let (mut area, mut outline) = (0.0, 1.0);
        for &[x, y] in components.iter().flat_map(|component| &component.pixels) {
            area += f32::from(darkness[(x, y)][0]);
            outline += 0.5 * slope(darkness, [x, y]);
        }
        Self { size, pen: (0.8 * area / outline).clamp(1.0, size), slant: slant(components) }
    }

    /// How far along the line a pixel would lie in upright writing, and how far across it lies.
    fn upright(self, component: &Component, pixel: Point) -> Point {
        let [along, across] = component.order.place(pixel);
        [along + self.slant * across, across]
    }
}

/// The shear at which the ink falls into the sharpest columns.
fn slant(components: &[Component]) -> f32 {
    let sharpness = |slant: f32| {
        let own = |component: &Component| {
            let mut counts =
                vec![0.0; (component.length(0) + 2.0 * component.length(1)) as usize + 2];
            for [along, across] in
                points(&component.pixels).map(|pixel| component.order.place(pixel))
            {
                counts[(along - component.low[0]
                    + component.length(1)
                    + slant * (across - component.low[1])
                    + 0.5) as usize] += 1.0;
            }
            counts.iter().map(|count| count * count).sum::<f32>()
        };
        components.iter().map(own).sum::<f32>()
    };
    let scored =
        (-3..=8_i8).map(|step| 0.1 * f32::from(step)).map(|slant| (sharpness(slant), slant));
    scored
        .fold((1.05 * sharpness(0.0), 0.0), |best, next| if next.0 > best.0 { next } else { best })
        .1
}

/// The pieces, in their order along the line.
pub(crate) fn pieces(
    components: &[Component],
    writing: Writing,
    darkness: &GrayImage,
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (index, component) in components.iter().enumerate() {
        let places = Vec::from_iter(
            points(&component.pixels).map(|pixel| writing.upright(component, pixel)),
        );
        let shades = Vec::from_iter(
            component
                .pixels
                .iter()
                .map(|&[x, y]| (f32::from(darkness[(x, y)][0]) / component.darkness).min(1.0)),
        );
        let [low, high] = extent(places.iter().copied());
        let cells = Vec::from_iter(
            places.iter().map(|place| [0, 1].map(|axis| (place[axis] - low[axis] + 0.5) as usize)),
        );
        let seams = if high[0] - low[0] < NARROW * writing.size {
            Vec::new()
        } else {
            seams(&cells, &shades, writing)
        };
        let mut members = vec![Vec::new(); seams.len() + 1];
        for (pixel, &[column, row]) in cells.iter().enumerate() {
            members[seams.iter().filter(|seam| seam.columns[row] < column).count()].push(pixel);
        }
        for (rank, members) in members.iter().enumerate().filter(|members| !members.1.is_empty()) {
            let mass = members.iter().map(|&pixel| shades[pixel]).sum::<f32>().max(1e-3);
            let [low, high] = extent(members.iter().map(|&pixel| places[pixel]));
            pieces.push(Piece {
                ink: component.part(members.iter().map(|&pixel| component.pixels[pixel]).collect()),
                middle: members.iter().map(|&pixel| shades[pixel] * places[pixel][0]).sum::<f32>()
                    / mass,
                span: [low[0], high[0] + 1.0],
                component: index,
                rank,
                cut: rank.checked_sub(1).map_or(0.0, |seam| seams[seam].cost / writing.pen),
                mass,
            });
        }
    }
    pieces.sort_by(|a, b| a.middle.total_cmp(&b.middle));
    pieces
}

/// A path across the line: its column in each row.
struct Seam {
    columns: Vec<usize>,
    cost: f32,
}

/// The cheapest paths through some ink that leave enough of it between them, in their order.
fn seams(cells: &[[usize; 2]], shades: &[f32], Writing { size, pen, .. }: Writing) -> Vec<Seam> {
    let [width, height] =
        [0, 1].map(|axis| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0));
    let mut ink = vec![vec![0.0; width]; height];
    cells.iter().zip(shades).for_each(|(&[column, row], shade)| ink[row][column] = *shade);

    let step = |costs: &[f32], column: usize| {
        let near = column.saturating_sub(1)..width.min(column + 2);
        near.map(|other| (costs[other] + if other == column { 0.0 } else { SIDEWAYS }, other))
            .fold((f32::MAX, column), |a, b| if b.0 < a.0 { b } else { a })
    };
    // For each row, the cost from each of its pixels to the edge.
    let costs = |rows: &mut dyn Iterator<Item = &Vec<f32>>| {
        let mut all = vec![vec![0.0; width]];
        for row in rows {
            all.push(Vec::from_iter(
                (0..width).map(|column| row[column] + step(&all[all.len() - 1], column).0),
            ));
        }
        all.split_off(1)
    };
    let waist = cells.iter().map(|cell| cell[1]).sum::<usize>() / cells.len();
    let (above, below) = (costs(&mut ink[..=waist].iter()), costs(&mut ink[waist..].iter().rev()));
    let totals =
        Vec::from_iter((0..width).map(|column| {
            above[waist][column] + below[below.len() - 1][column] - ink[waist][column]
        }));
    let path = |start: usize, costs: &[Vec<f32>]| {
        Vec::from_iter(costs.iter().rev().skip(1).scan(start, |column, costs| {
            *column = step(costs, *column).1;
            Some(*column)
        }))
    };
    // The ink up to each pixel of its row.
    let sums = Vec::from_iter(ink.iter().map(|row| {
        Vec::from_iter(row.iter().scan(0.0, |sum, shade| {
            *sum += shade;
            Some(*sum)
        }))
    }));
    let (reach, slack, dearest) = ((0.3 * APART * size).ceil() as usize, 0.15 * pen, DEAREST * pen);
    let is_cheap = |&column: &usize| {
        totals[column] < dearest
            && totals[column.saturating_sub(reach)..width.min(column + reach + 1)]
                .iter()
                .all(|other| totals[column] <= other + slack)
    };
    let mut starts = Vec::from_iter((0..width).filter(is_cheap));
    starts.sort_by(|&a, &b| totals[a].total_cmp(&totals[b]));
    let (mut seams, all) =
        (Vec::<(f32, usize, Seam)>::new(), sums.iter().map(|row| row[width - 1]).sum::<f32>());
    let (least, apart) = (LEAST * pen * size, APART * size);
    for start in starts {
        let columns = Vec::from_iter(
            path(start, &above).into_iter().rev().chain([start]).chain(path(start, &below)),
        );
        let before: f32 = columns.iter().zip(&sums).map(|(&column, sums)| sums[column]).sum();
        if before.min(all - before) >= least
            && seams.iter().all(|other| {
                (other.0 - before).abs() >= least && other.1.abs_diff(start) as f32 >= apart
            })
        {
            seams.push((before, start, Seam { columns, cost: totals[start] }));
        }
    }
    seams.sort_by_key(|seam| seam.1);
    seams.into_iter().map(|seam| seam.2).collect()
}
