//! The hand-made description of a region: position and shape, colour, and texture.

use crate::canvas::Canvas;
use crate::histogram::root_shares;
use crate::moments::Moments;
use crate::segmentation::Segmentation;
use crate::texture;

const HUES: usize = 8;
const LIGHTNESSES: usize = 3;
const COLOURS: usize = (2 * HUES + 1) * LIGHTNESSES;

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
