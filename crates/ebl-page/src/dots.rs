//! Dotted rulings, which are made solid so that they can be traced.

use std::collections::HashMap;

use image::{GrayImage, Luma};
use imageproc::contrast::{ThresholdType, threshold};
use imageproc::drawing::draw_line_segment_mut;
use imageproc::region_labelling::Connectivity;

use crate::components::parts;
use crate::geometry::{Point, extent, points};
use crate::rulings::FAINT;

/// In pixels: the largest dot, and the farthest that the next one lies.
const DOT: f32 = 7.0;
const PITCH: f32 = 16.0;
/// The fewest dots in a ruling.
const FEWEST: usize = 12;

pub(crate) fn join(darkness: &mut GrayImage) {
    let dot = |pixels: Vec<[u32; 2]>| {
        let [low, high] = extent(points(&pixels));
        let shade = pixels.iter().map(|&[x, y]| darkness[(x, y)][0]).max()?;
        (0..2)
            .all(|axis| high[axis] - low[axis] < DOT)
            .then(|| ([0, 1].map(|axis| low[axis].midpoint(high[axis])), shade))
    };
    let ink = parts(&threshold(darkness, 5 * FAINT, ThresholdType::Binary), Connectivity::Eight);
    let (dots, shades): (Vec<Point>, Vec<u8>) = ink.into_iter().filter_map(dot).unzip();
    let (square, mut squares) =
        (|dot: Point| dot.map(|at| (at / PITCH) as i32), HashMap::<_, Vec<_>>::new());
    dots.iter()
        .enumerate()
        .for_each(|(index, &dot)| squares.entry(square(dot)).or_default().push(index));
    let next = |from: usize, axis: usize| {
        let [x, y] = square(dots[from]);
        let near = (0..9)
            .filter_map(|at| squares.get(&[x + at % 3 - 1, y + at / 3 - 1]))
            .flatten()
            .copied();
        let step = |to: usize, axis: usize| dots[to][axis] - dots[from][axis];
        let ahead = near.filter(|&to| {
            (2.0..PITCH).contains(&step(to, axis)) && step(to, 1 - axis).abs() <= 1.0
        });
        ahead.min_by(|&a, &b| step(a, axis).total_cmp(&step(b, axis)))
    };
    let nexts = [0, 1].map(|axis| Vec::from_iter((0..dots.len()).map(|from| next(from, axis))));
    for axis in 0..2 {
        let mut is_seen = vec![false; dots.len()];
        let mut order = Vec::from_iter(0..dots.len());
        order.sort_by(|&a, &b| dots[a][axis].total_cmp(&dots[b][axis]));
        for first in order {
            let chain = std::iter::successors(Some(first), |&dot| nexts[axis][dot]);
            let chain = Vec::from_iter(
                chain.take_while(|&dot| !std::mem::replace(&mut is_seen[dot], true)),
            );
            // In a screen of dots, each has a neighbour across the line too.
            if chain.len() >= FEWEST
                && 3 * chain.iter().filter(|&&dot| nexts[1 - axis][dot].is_some()).count()
                    < chain.len()
            {
                for (&[from, to], side) in
                    chain.array_windows().flat_map(|pair| [(pair, 0.0), (pair, 0.5)])
                {
                    let [start, end] = [from, to].map(|dot| dots[dot].map(|at| at + side).into());
                    draw_line_segment_mut(darkness, start, end, Luma([shades[from]]));
                }
            }
        }
    }
}
