//! The connected things of a mask, with round ones that touch told apart.

use std::collections::BTreeMap;

use image::{GrayImage, Luma};
use imageproc::distance_transform::euclidean_squared_distance_transform;
use imageproc::union_find::DisjointSetForest;
use rayon::prelude::*;

use crate::NONE;

/// Two things meet in a neck that is narrower than this share of each, and each has at least this radius.
const NECK: f32 = 0.65;
const SMALLEST_RADIUS: f32 = 3.5;
/// Round things have less than this many times the area of the largest discs within them.
const ROUND: f32 = 2.2;
/// A speck has under one in so many of the usual area, and fewer pixels than the second number.
const SPECK: [u64; 2] = [10, 100];
/// A thing whose box has more pixels is not split.
const LARGEST: usize = 4_000_000;

/// One connected thing.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its label.
    pub label: usize,
    /// Its number of pixels.
    pub area: u64,
    /// The mean column and row of those.
    pub centre: [f64; 2],
    /// The left edge, the top edge, the width and the height of its box.
    pub bounds: [u32; 4],
}

/// Pixels side by side: their row, the first column and the one after the last.
type Run = [u32; 3];

impl Object {
    fn of(label: usize, runs: &[Run]) -> Self {
        let (mut area, mut sums, mut low, mut high) = (0, [0.0; 2], [u32::MAX; 2], [0; 2]);
        for &[y, start, end] in runs {
            area += u64::from(end - start);
            sums = [
                sums[0] + f64::from(end - start) * 0.5 * f64::from(start + end - 1),
                sums[1] + f64::from(end - start) * f64::from(y),
            ];
            (low, high) =
                ([low[0].min(start), low[1].min(y)], [high[0].max(end), high[1].max(y + 1)]);
        }
        Self {
            label,
            area,
            centre: sums.map(|sum| sum / area as f64),
            bounds: [low[0], low[1], high[0] - low[0], high[1] - low[1]],
        }
    }
}

/// The things among some labels that lie in rows of this width: by label, and then from the top. Pixels that meet at a corner are connected,
/// and specks are left out.
pub fn objects(labels: &[u16], width: usize) -> Vec<Object> {
    let mut runs = BTreeMap::<_, Vec<Run>>::new();
    for (y, row) in (0..).zip(labels.chunks(width.max(1))) {
        row.chunk_by(|a, b| a == b).fold(0, |start, run| {
            runs.entry(run[0]).or_default().push([y, start, start + run.len() as u32]);
            start + run.len() as u32
        });
    }
    runs.remove(&NONE);
    let of_label = |(label, runs): (u16, Vec<Run>)| {
        without_specks(
            components(&runs).par_iter().flat_map_iter(|own| split(label.into(), own)).collect(),
        )
    };
    runs.into_iter().flat_map(of_label).collect()
}

/// Without those that are far smaller than the usual one. In that, each counts by its diameter.
fn without_specks(mut objects: Vec<Object>) -> Vec<Object> {
    let mut areas = Vec::from_iter(objects.iter().map(|object| object.area));
    areas.sort_unstable();
    let mut rest = areas.iter().map(|area| area.isqrt()).sum::<u64>() / 2;
    let usual = areas.into_iter().find(|area| {
        rest = rest.saturating_sub(area.isqrt());
        rest == 0
    });
    objects.retain(|object| object.area >= (usual.unwrap_or(0) / SPECK[0]).min(SPECK[1]));
    objects
}

fn components(runs: &[Run]) -> Vec<Vec<Run>> {
    let (mut sets, mut above) = (DisjointSetForest::new(runs.len()), 0);
    for (index, &[y, start, end]) in runs.iter().enumerate() {
        while (runs[above][0] + 1, runs[above][2]) < (y, start) {
            above += 1;
        }
        let touching =
            runs[above..index].iter().take_while(|other| other[0] < y && other[1] <= end).count();
        (above..above + touching).for_each(|other| sets.union(index, other));
    }
    let mut components = BTreeMap::<_, Vec<_>>::new();
    runs.iter()
        .enumerate()
        .for_each(|(index, &run)| components.entry(sets.root(index)).or_default().push(run));
    let mut components = Vec::from_iter(components.into_values());
    components.sort_by_key(|own| own[0]);
    components
}

/// By the watershed of its distance from its edge, if the parts are round.
fn split(label: usize, runs: &[Run]) -> Vec<Object> {
    let whole = Object::of(label, runs);
    let [left, top, width, height] = whole.bounds;
    let pitch = width as usize + 2;
    if whole.area < 30 || pitch * height as usize > LARGEST {
        return vec![whole];
    }
    let mut outside = GrayImage::from_pixel(width + 2, height + 2, Luma([255]));
    let mut pixels = Vec::from_iter(runs.iter().flat_map(|&[y, start, end]| {
        (start..end).map(move |x| (y - top + 1) as usize * pitch + (x - left + 1) as usize)
    }));
    pixels.iter().for_each(|&pixel| outside.as_mut()[pixel] = 0);
    let depths = Vec::from_iter(
        euclidean_squared_distance_transform(&outside).iter().map(|square| square.sqrt() as f32),
    );
    pixels.sort_by(|&a, &b| depths[b].total_cmp(&depths[a]));
    // Each pixel joins the basin of its deepest neighbour. A basin is known by its peak, and gives way to one that it hardly rises above.
    let mut parents = vec![usize::MAX; depths.len()];
    let peak_of = |parents: &[usize], pixel: usize| {
        std::iter::successors(Some(pixel), |&at| Some(parents[at]).filter(|&next| next != at))
            .last()
            .unwrap_or(pixel)
    };
    for &pixel in &pixels {
        let near = (0..9).map(|at| pixel + at / 3 * pitch + at % 3 - pitch - 1);
        let mut near = Vec::from_iter(near.filter(|&other| parents[other] != usize::MAX));
        near.sort_by(|&a, &b| depths[b].total_cmp(&depths[a]));
        let peaks = Vec::from_iter(near.iter().map(|&other| peak_of(&parents, other)));
        parents[pixel] = peaks.first().copied().unwrap_or(pixel);
        let highest =
            peaks.iter().copied().max_by(|&a, &b| depths[a].total_cmp(&depths[b])).unwrap_or(pixel);
        for peak in peaks
            .into_iter()
            .filter(|&peak| depths[pixel] > NECK * depths[peak] || depths[peak] < SMALLEST_RADIUS)
        {
            parents[peak] = highest;
        }
    }
    let mut parts = BTreeMap::<_, Vec<Run>>::new();
    for &pixel in &pixels {
        let [x, y] = [(pixel % pitch) as u32 + left - 1, (pixel / pitch) as u32 + top - 1];
        parts.entry(peak_of(&parents, pixel)).or_default().push([y, x, x + 1]);
    }
    let discs: f32 = parts.keys().map(|&peak| std::f32::consts::PI * depths[peak].powi(2)).sum();

    match (whole.area as f32) < ROUND * discs && 3 * holes_in(&outside) <= parts.len() + 1 {
        true => parts.values().map(|runs| Object::of(label, runs)).collect(),
        false => vec![whole],
    }
}

/// The space between things has as many holes as it has parts, and a clump of things has few.
fn holes_in(outside: &GrayImage) -> usize {
    let labels = imageproc::region_labelling::connected_components(
        outside,
        imageproc::region_labelling::Connectivity::Four,
        Luma([0]),
    );
    labels.iter().max().map_or(0, |&count| count as usize - 1)
}
