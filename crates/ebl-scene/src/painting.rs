//! From masks to region labels and back, across the gap between the photo's size and the working size.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use image::RgbImage;
use image::imageops::thumbnail;

use crate::Mask;
use crate::segmentation::Segmentation;

/// The working pixel under each of the photo's pixels along one side.
fn cells(pixels: u32, working: usize) -> Vec<usize> {
    (0..u64::from(pixels))
        .map(|at| ((2 * at + 1) * working as u64 / (2 * u64::from(pixels))) as usize)
        .collect()
}

/// Each region's pixels of each label.
pub(crate) fn votes(segmentation: &Segmentation, mask: &Mask) -> Vec<BTreeMap<usize, u64>> {
    let (across, down) =
        (cells(mask.size().0, segmentation.width), cells(mask.size().1, segmentation.height));
    let mut votes = vec![BTreeMap::<usize, u64>::new(); segmentation.count];
    let mut labels = mask.labels();
    for y in down {
        let regions = &segmentation.regions[y * segmentation.width..];
        let row: Vec<_> = across.iter().map(|&x| regions[x]).zip(labels.by_ref()).collect();
        for run in row.chunk_by(|a, b| a == b) {
            if let (region, Some(label)) = run[0] {
                *votes[usize::from(region)].entry(label).or_default() += run.len() as u64;
            }
        }
    }
    votes
}

pub(crate) fn majorities(segmentation: &Segmentation, mask: &Mask) -> Vec<Option<usize>> {
    let winner = |votes: BTreeMap<usize, u64>| {
        votes.into_iter().min_by_key(|vote| Reverse(vote.1)).map(|vote| vote.0)
    };
    votes(segmentation, mask).into_iter().map(winner).collect()
}

/// In a photo above the working size, a pixel near a boundary goes to the nearby label that is most
/// like it in colour: joint bilateral upsampling (Kopf et al. 2007), by vote.
pub(crate) fn paint(segmentation: &Segmentation, labels: &[usize], photo: &RgbImage) -> Mask {
    let Segmentation { width, height, segmenter, .. } = *segmentation;
    let label = |x: usize, y: usize| labels[usize::from(segmentation.regions[y * width + x])];
    if photo.dimensions() == (width as u32, height as u32) {
        return Mask::from_fn(photo.width(), photo.height(), |x, y| {
            Some(label(x as usize, y as usize))
        });
    }
    let around = |x: usize, y: usize| {
        let span = |at: usize, side: usize| at.saturating_sub(1)..side.min(at + 2);
        span(y, height).flat_map(move |y| span(x, width).map(move |x| (x, y)))
    };
    let is_inside = |(x, y)| around(x, y).all(|(u, v)| label(u, v) == label(x, y));
    let inside: Vec<bool> =
        (0..width * height).map(|pixel| is_inside((pixel % width, pixel / width))).collect();
    let small = thumbnail(photo, width as u32, height as u32);
    let (across, down) = (cells(photo.width(), width), cells(photo.height(), height));
    let mut votes: Vec<(usize, f32)> = Vec::new();
    Mask::from_fn(photo.width(), photo.height(), |x, y| {
        let (column, row) = (across[x as usize], down[y as usize]);
        if inside[row * width + column] {
            return Some(label(column, row));
        }
        let offset = |at: u32, pixels: u32, cell: usize, cells: usize| {
            (at as f32 + 0.5) * cells as f32 / pixels as f32 - 0.5 - cell as f32
        };
        votes.clear();
        for (u, v) in around(column, row) {
            let distance = offset(x, photo.width(), u, width).powi(2)
                + offset(y, photo.height(), v, height).powi(2);
            let channels = photo[(x, y)].0.into_iter().zip(small[(u as u32, v as u32)].0);
            let contrast: f32 = channels
                .map(|(a, b)| (f32::from(a.abs_diff(b)) / segmenter.colour_scale).powi(2))
                .sum();
            let weight = (1.0 - distance / 2.25).max(0.0) / (1.0 + contrast);
            match votes.iter_mut().find(|vote| vote.0 == label(u, v)) {
                Some(vote) => vote.1 += weight,
                None => votes.push((label(u, v), weight)),
            }
        }
        votes.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|vote| vote.0)
    })
}
