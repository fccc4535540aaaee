//! The place, shape and colour of each region.

use crate::canvas::Canvas;
use crate::segmentation::Segmentation;

/// Means and variances over a region's pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Moments {
    /// The share of the photo.
    pub area: f32,
    /// x and y, from 0 to 1.
    pub centre: [f32; 2],
    pub extent: [f32; 2],
    pub colour: [f32; 3],
    pub contrast: [f32; 3],
}

pub(crate) fn moments(canvas: &Canvas, segmentation: &Segmentation) -> Vec<Moments> {
    let (width, height) = (canvas.width as f64, canvas.height as f64);
    let mut sums = vec![([[0.0f64; 2]; 5], 0.0); segmentation.count];
    for (region, y, columns) in segmentation.runs() {
        let (sums, size) = &mut sums[region];
        *size += columns.len() as f64;
        for x in columns {
            let [l, a, b] = canvas.colour(y * canvas.width + x).map(f64::from);
            for (sum, value) in sums.iter_mut().zip([x as f64 + 0.5, y as f64 + 0.5, l, a, b]) {
                *sum = [sum[0] + value, sum[1] + value * value];
            }
        }
    }
    let finish = |(sums, size): ([[f64; 2]; 5], f64)| {
        let scales = [width, height, 1.0, 1.0, 1.0];
        let mean = |i: usize| (sums[i][0] / size / scales[i]) as f32;
        let spread = |i: usize| {
            ((sums[i][1] / size - (sums[i][0] / size).powi(2)).max(0.0).sqrt() / scales[i]) as f32
        };
        Moments {
            area: (size / (width * height)) as f32,
            centre: [0, 1].map(mean),
            extent: [0, 1].map(spread),
            colour: [2, 3, 4].map(mean),
            contrast: [2, 3, 4].map(spread),
        }
    };
    sums.into_iter().map(finish).collect()
}
