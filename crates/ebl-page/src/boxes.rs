//! Printed boxes whose sides are too short for rulings: rectangles of paper, all of one size, in ink.

use image::GrayImage;
use imageproc::contrast::{ThresholdType, threshold};
use imageproc::region_labelling::Connectivity;

use crate::cells::Cell;
use crate::components::parts;
use crate::geometry::{Point, points, quantile};
use crate::rulings::FAINT;

/// The smallest box, in pixels; and the fewest that make a form.
const SMALLEST: f32 = 16.0;
const FEWEST: usize = 3;
/// Boxes differ in width and height by less than this share.
const ALIKE: f32 = 0.2;

/// The boxes of each row, from the top left; none if there are too few.
pub(crate) fn cells(darkness: &GrayImage) -> Vec<Vec<Cell>> {
    let holes =
        parts(&threshold(darkness, 3 * FAINT, ThresholdType::BinaryInverted), Connectivity::Four);
    let is_sized = |hole: &&Vec<_>| {
        (0.5 * SMALLEST * SMALLEST) as usize <= hole.len() && 5 * hole.len() < darkness.len()
    };
    let boxes =
        Vec::from_iter(holes.iter().filter(is_sized).filter_map(|hole| enclosing(hole, darkness)));
    let are_alike = |a: &Cell, b: &Cell| {
        (0..2).all(|axis| (a.length(axis) - b.length(axis)).abs() < ALIKE * a.length(axis))
    };
    let like =
        |cell: &Cell| Vec::from_iter(boxes.iter().filter(|other| are_alike(cell, other)).copied());
    let mut boxes = boxes
        .iter()
        .step_by(boxes.len() / 100 + 1)
        .map(like)
        .max_by_key(Vec::len)
        .unwrap_or_default();
    if boxes.len() < FEWEST {
        return Vec::new();
    }
    boxes.sort_by(|a, b| a.middle()[0].total_cmp(&b.middle()[0]));
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for cell in boxes {
        let is_level = |row: &&mut Vec<Cell>| {
            (row[row.len() - 1].middle()[1] - cell.middle()[1]).abs() < 0.5 * cell.length(1)
        };
        match rows.iter_mut().find(is_level) {
            Some(row) => row.push(cell),
            None => rows.push(vec![cell]),
        }
    }
    rows.sort_by(|a, b| a[0].middle()[1].total_cmp(&b[0].middle()[1]));
    rows
}

/// The box round a hole, if thin and straight ink runs all along its four sides.
fn enclosing(hole: &[[u32; 2]], darkness: &GrayImage) -> Option<Cell> {
    let towards = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let corner = |[dx, dy]: Point| {
        points(hole).fold([-1e9 * dx, -1e9 * dy], |a, b| {
            if dx * (b[0] - a[0]) + dy * (b[1] - a[1]) > 0.0 { b } else { a }
        })
    };
    let inner = Cell { corners: towards.map(corner), frame: 0.0 };
    let (side, corners) = (inner.length(0).min(inner.length(1)), inner.corners);
    if side < SMALLEST || (hole.len() as f32) < 0.45 * inner.length(0) * inner.length(1) {
        return None;
    }
    let mut widths = Vec::new();
    for (index, outward) in
        [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]].into_iter().enumerate()
    {
        let (from, to) = (corners[index], corners[(index + 1) % 4]);
        let width = |step: u8| {
            let is_ink = |depth: &i32| {
                let [x, y] = [0, 1].map(|axis| {
                    from[axis]
                        + (to[axis] - from[axis]) * f32::from(step) / 12.0
                        + outward[axis] * *depth as f32
                });
                x >= 0.0
                    && y >= 0.0
                    && darkness
                        .get_pixel_checked(x.round() as u32, y.round() as u32)
                        .is_some_and(|pixel| pixel[0] > 3 * FAINT)
            };
            (0..5).find(is_ink).map(|first| (first..side as i32).take_while(is_ink).count() as f32)
        };
        let found = Vec::from_iter((1..12).filter_map(width));
        let is_square = (to[1 - index % 2] - from[1 - index % 2]).abs() < 0.1 * side;
        (found.len() == 11 && is_square).then_some(())?;
        widths.extend(found);
    }
    let frame = quantile(widths, 0.5);
    let moved = |index: usize| {
        [0, 1].map(|axis| corners[index][axis] + towards[index][axis] * 0.5 * (frame + 1.0))
    };
    // A typeset 口 or D has a heavier outline.
    (frame < 0.13 * side).then(|| Cell { corners: std::array::from_fn(moved), frame })
}
