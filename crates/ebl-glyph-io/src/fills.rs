//! The strokes by which a pen would draw filled shapes.

use ebl_glyph::{Point, Prototype};
use image::{GrayImage, Luma};
use imageproc::contours::find_contours;
use imageproc::map::map_pixels;
use imageproc::region_labelling::{Connectivity, connected_components};

/// A piece is a stroke if its outline, squared, is this many times its area. A triangle has 21.
const SLENDER: f32 = 27.0;
/// A round or square piece is a dot if it is less than this share of the whole drawing. A bar that is as thin is a stroke too.
const DOT: f32 = 0.3;

#[derive(Default)]
pub(crate) struct Traced {
    pub strokes: Vec<Vec<Point>>,
    /// How many pieces are strokes, and how many are filled shapes that are given by their outlines.
    pub slender: usize,
    pub filled: usize,
}

/// For each piece of ink: the lines along its middle if it is slender, else a dot or its outline.
/// `size` is that of the drawing's canvas, in these pixels.
pub(crate) fn trace(ink: &GrayImage, size: f32) -> Result<Traced, ebl_glyph::Error> {
    let (pieces, mut traced) =
        (connected_components(ink, Connectivity::Eight, Luma([0])), Traced::default());
    // One piece more than a prototype may have strokes is enough to have it refused.
    for piece in
        1..=pieces.iter().copied().max().unwrap_or(0).min(Prototype::MAX_STROKES as u32 + 1)
    {
        let own = map_pixels(&pieces, |pixel| Luma([255 * u8::from(pixel[0] == piece)]));
        let area = own.iter().filter(|&&value| value > 0).count() as f32;
        let contours = find_contours::<u16>(&own);
        let outlines: Vec<Vec<Point>> = contours
            .iter()
            .map(|contour| {
                contour
                    .points
                    .iter()
                    .step_by(3)
                    .chain(contour.points.first())
                    .map(|at| [at.x.into(), at.y.into()])
                    .collect()
            })
            .collect();
        let steps = outlines.iter().flat_map(|line| line.array_windows());
        let length: f32 = steps.map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum();
        let Some(outer) = outlines.into_iter().next() else { continue };
        let border = contours[0].points.iter().map(|at| [f32::from(at.x), f32::from(at.y)]);
        let [low, high] = [f32::min, f32::max]
            .map(|pick| border.clone().fold(outer[0], |a, b| [pick(a[0], b[0]), pick(a[1], b[1])]));
        let [width, height] = [0, 1].map(|axis| high[axis] - low[axis] + 1.0);
        let is_dot = width.max(height) < 0.04 * size
            || (width.max(height) < DOT * size && area > 0.68 * width.max(height).powi(2));
        let is_bar = !is_dot && area < 0.4 * width.max(height) * width.max(height).min(DOT * size);
        if length * length > SLENDER * area || is_bar {
            traced.strokes.extend_from_slice(Prototype::trace(&own)?.strokes());
            traced.slender += 1;
        } else if is_dot {
            traced.strokes.push(vec![[0, 1].map(|axis| low[axis].midpoint(high[axis]))]);
        } else {
            traced.strokes.push(outer);
            traced.filled += 1;
        }
    }
    Ok(traced)
}
