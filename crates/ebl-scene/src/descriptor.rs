//! The hand-made description of a region: position and shape, colour, and texture.

use crate::canvas::Canvas;
use crate::segmentation::Segmentation;
use crate::texture;

const HUES: usize = 8;
const LIGHTNESSES: usize = 3;
const COLOURS: usize = (2 * HUES + 1) * LIGHTNESSES;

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

pub(crate) fn describe(
    canvas: &Canvas,
    segmentation: &Segmentation,
    moments: &[Moments],
) -> Vec<Vec<f32>> {
    let mut colours = vec![[0.0; COLOURS]; segmentation.count];
    // Every other row is enough for a histogram.
    for (region, y, columns) in segmentation.runs().filter(|(_, y, _)| y % 2 == 0) {
        columns
            .for_each(|x| colours[region][colour_bin(canvas.colour(y * canvas.width + x))] += 1.0);
    }
    let mut features: Vec<Vec<f32>> = moments.iter().map(geometry_and_colour).collect();
    for (row, histogram) in features.iter_mut().zip(&colours) {
        row.extend(root_shares(histogram));
    }
    texture::append(canvas, segmentation, &mut features);
    features
}

fn geometry_and_colour(moments: &Moments) -> Vec<f32> {
    let Moments { area, centre: [x, y], extent, colour: [l, a, b], contrast } = *moments;
    let mut row = vec![
        y,
        (y - 0.5).abs(),
        (x - 0.5).abs(),
        area.sqrt(),
        extent[0],
        extent[1],
        l,
        a,
        b,
        a.hypot(b).sqrt(),
    ];
    row.extend(contrast.map(f32::ln_1p));
    row
}

/// Grey or one of eight hues, pale or strong; and dark, middling or light.
fn colour_bin([l, a, b]: [f32; 3]) -> usize {
    let hue = usize::from(a < 0.0) * 4 + usize::from(b < 0.0) * 2 + usize::from(a.abs() < b.abs());
    let chroma = a * a + b * b;
    let tint =
        usize::from(chroma > 6.0 * 6.0) * (1 + hue) + usize::from(chroma > 22.0 * 22.0) * HUES;
    tint * LIGHTNESSES + usize::from(l > 33.0) + usize::from(l > 66.0)
}

/// Square roots of shares, whose dot product is the Hellinger kernel, as in RootSIFT.
pub(crate) fn root_shares(histogram: &[f32]) -> impl Iterator<Item = f32> {
    let total = histogram.iter().sum::<f32>().max(1e-6);
    histogram.iter().map(move |count| (count / total).sqrt())
}
