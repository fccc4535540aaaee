//! SLIC superpixels (Achanta et al. 2012): k-means on colour and position, searched locally.

use serde::{Deserialize, Serialize};

use crate::canvas::Canvas;

/// How a photo is cut into regions, and how their labels are painted back.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Segmenter {
    /// A larger photo is shrunk to this many pixels, which bounds the time and memory of all else.
    pub working_pixels: u32,
    /// About how many regions are wanted.
    regions: usize,
    rounds: u8,
    /// The difference in colour that costs as much as being one grid step away.
    compactness: f32,
    /// In painting a larger photo, a colour this far off, in levels of RGB, halves a neighbour's vote.
    pub colour_scale: f32,
}

impl Segmenter {
    pub(crate) fn new(regions: usize) -> Self {
        Self { working_pixels: 320 * 240, regions, rounds: 4, compactness: 20.0, colour_scale: 8.0 }
    }

    /// Within these ranges the pieces, of a quarter of a region or more, can be numbered in 16 bits.
    pub(crate) fn is_sound(&self) -> bool {
        (1..=4_000_000).contains(&self.working_pixels)
            && (1..=5000).contains(&self.regions)
            && self.rounds <= 50
            && [self.compactness, self.colour_scale]
                .iter()
                .all(|value| (0.1..=1000.0).contains(value))
    }
}

/// L, a, b, x and y.
type Centre = [f32; 5];

/// Each pixel's region, and the number of regions: about those wanted, each one connected.
pub(crate) fn slic(canvas: &Canvas, segmenter: &Segmenter) -> (Vec<u16>, usize) {
    let Segmenter { regions: wanted, rounds, compactness, .. } = *segmenter;
    let Canvas { width, height, .. } = *canvas;
    let step = ((width * height) as f32 / wanted as f32).sqrt().max(4.0);
    let [columns, rows] =
        [width, height].map(|side| ((side as f32 / step).round() as usize).clamp(1, wanted));
    let cell = |pixel: usize| {
        (pixel / width * rows / height * columns + pixel % width * columns / width) as u32
    };
    let mut clusters: Vec<u32> = (0..width * height).map(cell).collect();
    let mut distances = vec![0.0; clusters.len()];
    for _ in 0..rounds {
        distances.fill(f32::INFINITY);
        for (cluster, centre) in centres(canvas, &clusters, columns * rows) {
            claim(canvas, (cluster, centre), [step, compactness], &mut clusters, &mut distances);
        }
    }
    connect(&clusters, width, clusters.len() / (columns * rows) / 4)
}

fn centres(canvas: &Canvas, clusters: &[u32], count: usize) -> Vec<(u32, Centre)> {
    let mut sums = vec![([0.0; 5], 0.0); count];
    for (y, row) in clusters.chunks_exact(canvas.width).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let (length, (sum, size)) = (run.len() as f32, &mut sums[run[0] as usize]);
            for (sum, plane) in sum.iter_mut().zip(&canvas.planes) {
                *sum += plane[y * canvas.width + x..][..run.len()].iter().sum::<f32>();
            }
            sum[3] += length * (x as f32 + (length - 1.0) / 2.0);
            sum[4] += length * y as f32;
            *size += length;
            x += run.len();
        }
    }
    let alive = (0..).zip(sums).filter(|(_, (_, size))| *size > 0.0);
    alive.map(|(cluster, (sum, size))| (cluster, sum.map(|total| total / size))).collect()
}

/// Gives a cluster the pixels within a step of its centre that have no nearer centre so far.
fn claim(
    canvas: &Canvas,
    (cluster, centre): (u32, Centre),
    [step, compactness]: [f32; 2],
    clusters: &mut [u32],
    distances: &mut [f32],
) {
    let window =
        |middle: f32, side: usize| (middle - step) as usize..side.min((middle + step) as usize + 1);
    let cost = |at: usize, middle: f32| ((at as f32 - middle) * compactness / step).powi(2);
    let columns = window(centre[3], canvas.width);
    let across: Vec<f32> = columns.clone().map(|x| cost(x, centre[3])).collect();
    for y in window(centre[4], canvas.height) {
        let (start, length, down) =
            (y * canvas.width + columns.start, across.len(), cost(y, centre[4]));
        let [l, a, b] = canvas.planes.each_ref().map(|plane| &plane[start..][..length]);
        let (clusters, distances) =
            (&mut clusters[start..][..length], &mut distances[start..][..length]);
        for x in 0..length {
            let colour = (l[x] - centre[0]).powi(2)
                + (a[x] - centre[1]).powi(2)
                + (b[x] - centre[2]).powi(2);
            let distance = colour + across[x] + down;
            // A mask instead of a branch, so that the loop is vectorised.
            let nearer = u32::from(distance < distances[x]).wrapping_neg();
            clusters[x] = cluster & nearer | clusters[x] & !nearer;
            distances[x] = distance.min(distances[x]);
        }
    }
}

/// Numbers the connected pieces. One of at most `least` pixels joins the region before it.
fn connect(clusters: &[u32], width: usize, least: usize) -> (Vec<u16>, usize) {
    const UNSEEN: u16 = u16::MAX;
    let (mut regions, mut count, mut piece) = (vec![UNSEEN; clusters.len()], 0, Vec::new());
    for start in 0..clusters.len() {
        if regions[start] != UNSEEN {
            continue;
        }
        piece.clear();
        piece.push((start, start % width));
        regions[start] = count;
        let mut next = 0;
        while let Some(&(pixel, x)) = piece.get(next) {
            next += 1;
            let around = [
                (pixel.wrapping_sub(1), x.wrapping_sub(1)),
                (pixel + 1, x + 1),
                (pixel.wrapping_sub(width), x),
                (pixel + width, x),
            ];
            for (other, x) in around {
                if x < width
                    && regions.get(other) == Some(&UNSEEN)
                    && clusters[other] == clusters[start]
                {
                    regions[other] = count;
                    piece.push((other, x));
                }
            }
        }
        if piece.len() > least || start == 0 {
            count += 1;
        } else {
            let before = regions[if start % width > 0 { start - 1 } else { start - width }];
            piece.iter().for_each(|&(pixel, _)| regions[pixel] = before);
        }
    }
    (regions, usize::from(count))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::canvas::tests::{blotches, seeded};

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn every_region_is_one_connected_piece(canvas in blotches(), wanted in 1..30usize) {
            let ((regions, count), width) = (slic(&canvas, &Segmenter::new(wanted)), canvas.width);
            let mut pieces: Vec<usize> = (0..regions.len()).collect();
            let pairs = (0..regions.len()).flat_map(|a| [(a, a + 1), (a, a + width)]);
            let touching = |&(a, b): &(usize, usize)| b < regions.len() && (b == a + width || b % width > 0);
            let joined: Vec<_> = pairs.filter(touching).filter(|&(a, b)| regions[a] == regions[b]).collect();
            while joined.iter().any(|&(a, b)| pieces[a] != pieces[b]) {
                joined.iter().for_each(|&(a, b)| [pieces[a], pieces[b]] = [pieces[a].min(pieces[b]); 2]);
            }
            let firsts = (0..regions.len()).filter(|&pixel| pieces[pixel] == pixel).map(|pixel| usize::from(regions[pixel]));
            prop_assert_eq!(firsts.collect::<Vec<_>>(), (0..count).collect::<Vec<_>>());
        }

        #[test]
        fn claiming_gives_each_pixel_its_nearest_centre(canvas in blotches(), seeds in prop::collection::vec(0..1600usize, 1..5)) {
            let (pixels, step) = (canvas.width * canvas.height, 40.0);
            let point = |pixel: usize| {
                let [l, a, b] = canvas.colour(pixel);
                [l, a, b, (pixel % canvas.width) as f32, (pixel / canvas.width) as f32]
            };
            let centres: Vec<Centre> = seeds.iter().map(|seed| point(seed % pixels)).collect();
            let (mut clusters, mut distances) = (vec![0; pixels], vec![f32::INFINITY; pixels]);
            (0..).zip(centres.clone()).for_each(|centre| claim(&canvas, centre, [step, 20.0], &mut clusters, &mut distances));
            for (pixel, &cluster) in clusters.iter().enumerate() {
                let scales = [1.0, 1.0, 1.0, 20.0 / step, 20.0 / step];
                let distance = |centre: &Centre| (0..5).map(|i| (scales[i] * (point(pixel)[i] - centre[i])).powi(2)).sum::<f32>();
                let least = centres.iter().map(distance).fold(f32::MAX, f32::min);
                prop_assert!(distance(&centres[cluster as usize]) <= least * 1.001);
            }
        }
    }
}
