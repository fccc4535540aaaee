//! Texture at three scales: SIFT-like histograms of gradient directions, a histogram of gradient
//! strengths, and local binary patterns (Ojala, Pietikäinen and Mäenpää 2002).

use crate::canvas::Canvas;
use crate::histogram::root_shares;
use crate::segmentation::Segmentation;

const SCALES: usize = 3;
const DIRECTIONS: usize = 8;
const STRENGTHS: [f32; 5] = [1.0, 2.5, 6.0, 14.0, 30.0];
const PATTERNS: usize = 10;

/// A neighbour counts as lighter from this difference in L, which is above JPEG's noise.
const LIGHTER: f32 = 1.0;

#[derive(Clone, Default)]
struct Histograms {
    directions: [f32; DIRECTIONS],
    strengths: [f32; STRENGTHS.len() + 1],
    patterns: [f32; PATTERNS],
}

pub(crate) fn append(canvas: &Canvas, segmentation: &Segmentation, features: &mut [Vec<f32>]) {
    let (mut plane, mut width) = (canvas.planes[0].clone(), canvas.width);
    for scale in 0..SCALES {
        let mut histograms = vec![Histograms::default(); segmentation.count];
        for_each_neighbourhood(&plane, width, |x, y, centre, ring| {
            let region = segmentation.regions[(y << scale) * canvas.width + (x << scale)];
            histograms[usize::from(region)].add(centre, ring);
        });
        features.iter_mut().zip(&histograms).for_each(|(row, histograms)| histograms.append(row));
        (plane, width) = halve(&plane, width);
    }
}

/// Visits each pixel with its eight neighbours, clockwise from the top left. Edges repeat.
fn for_each_neighbourhood(
    plane: &[f32],
    width: usize,
    mut visit: impl FnMut(usize, usize, f32, [f32; 8]),
) {
    let height = plane.len() / width;
    for y in 0..height {
        let [up, row, down] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| &plane[y * width..][..width]);
        for x in 0..width {
            let (left, right) = (x.saturating_sub(1), (x + 1).min(width - 1));
            visit(
                x,
                y,
                row[x],
                [
                    up[left],
                    up[x],
                    up[right],
                    row[right],
                    down[right],
                    down[x],
                    down[left],
                    row[left],
                ],
            );
        }
    }
}

fn halve(plane: &[f32], width: usize) -> (Vec<f32>, usize) {
    let mut half = Vec::with_capacity(plane.len() / 4 + width);
    for rows in plane.chunks(2 * width) {
        let (upper, lower) = (&rows[..width], &rows[rows.len() - width..]);
        let mean = |(a, b): (&[f32], &[f32])| (a[0] + a[a.len() - 1] + b[0] + b[b.len() - 1]) / 4.0;
        half.extend(upper.chunks(2).zip(lower.chunks(2)).map(mean));
    }
    (half, width.div_ceil(2))
}

/// The number of lighter neighbours if they form one arc, and otherwise the last bin.
const PATTERN_BINS: [u8; 256] = {
    let (mut bins, mut code) = ([PATTERNS as u8 - 1; 256], 0);
    while code < 256 {
        let bits = code as u8;
        if (bits ^ bits.rotate_left(1)).count_ones() <= 2 {
            bins[code] = bits.count_ones() as u8;
        }
        code += 1;
    }
    bins
};

impl Histograms {
    fn add(&mut self, centre: f32, ring: [f32; 8]) {
        let dx = (ring[2] + 2.0 * ring[3] + ring[4] - ring[0] - 2.0 * ring[7] - ring[6]) / 4.0;
        let dy = (ring[4] + 2.0 * ring[5] + ring[6] - ring[0] - 2.0 * ring[1] - ring[2]) / 4.0;
        let strength = (dx * dx + dy * dy).sqrt();
        // Directions are folded into a quarter turn from level to upright, so that a photo and its
        // mirror image look alike. The bins' limits are tangents of multiples of 11¼°.
        let steeper = |tangent: &&f32| dy.abs() > dx.abs() * **tangent;
        let direction =
            [0.199, 0.414, 0.668, 1.0, 1.497, 2.414, 5.027].iter().filter(steeper).count();
        self.directions[direction] += strength;
        self.strengths[STRENGTHS.iter().filter(|&&limit| strength > limit).count()] += 1.0;
        let code =
            ring.iter().fold(0, |code, &other| code << 1 | u8::from(other > centre + LIGHTER));
        self.patterns[usize::from(PATTERN_BINS[usize::from(code)])] += 1.0;
    }

    fn append(&self, row: &mut Vec<f32>) {
        let pixels = self.strengths.iter().sum::<f32>().max(1.0);
        row.push((self.directions.iter().sum::<f32>() / pixels).ln_1p());
        for histogram in [&self.directions[..], &self.strengths, &self.patterns] {
            row.extend(root_shares(histogram));
        }
    }
}
