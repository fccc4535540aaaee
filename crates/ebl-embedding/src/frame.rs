//! The way into the network: ink, cropped to its box and scaled to a square.

use image::GrayImage;

/// The pixels that the ink's longer side spans.
const INNER: f32 = 56.0;
/// Ink below this share of the usual darkness lies outside the box.
const FAINT: f32 = 0.3;

/// The network's input: [`Frame::SIDE`] rows of as many values, from 0 for paper to 1 for ink.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame(pub(crate) Vec<f32>);

impl Frame {
    /// Pixels each way.
    pub const SIDE: usize = 64;

    /// Takes bright ink on black. Its longer side becomes 56 pixels, and its shorter one 56 √(short / long),
    /// so that a narrow glyph is widened and still stays the narrower.
    pub fn of_ink(ink: &GrayImage) -> Self {
        let darkness = usual_darkness(ink);
        let (mut low, mut high) = ([u32::MAX; 2], [0; 2]);
        for (x, y, _) in
            ink.enumerate_pixels().filter(|pixel| f32::from(pixel.2[0]) > FAINT * darkness)
        {
            (low, high) =
                ([low[0].min(x), low[1].min(y)], [high[0].max(x + 1), high[1].max(y + 1)]);
        }
        let mut frame = vec![0.0; Self::SIDE * Self::SIDE];
        if high[0] == 0 {
            return Self(frame);
        }
        let extent = [0, 1].map(|axis| (high[axis] - low[axis]) as f32);
        let [across, down] = [(0, ink.width()), (1, ink.height())].map(|(axis, pixels)| {
            let step = (extent[axis] * extent[0].max(extent[1])).sqrt() / INNER;
            taps(low[axis] as f32 + 0.5 * extent[axis], step, pixels as usize)
        });
        let width = ink.width() as usize;
        let mut line = vec![0.0; width];
        for (row, (top, weights)) in frame.chunks_mut(Self::SIDE).zip(&down) {
            line.fill(0.0);
            for (source, weight) in ink.chunks(width).skip(*top).zip(weights) {
                line.iter_mut()
                    .zip(source)
                    .for_each(|(sum, &level)| *sum += weight * f32::from(level));
            }
            for (pixel, (left, weights)) in row.iter_mut().zip(&across) {
                let level: f32 =
                    line[*left..].iter().zip(weights).map(|(level, weight)| level * weight).sum();
                *pixel = (level / darkness).min(1.0);
            }
        }
        Self(frame)
    }
}

/// The level that a tenth of the ink exceeds.
fn usual_darkness(ink: &GrayImage) -> f32 {
    let mut counts = [0_usize; 256];
    ink.iter().for_each(|&level| counts[usize::from(level)] += 1);
    let darkest = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
    let inked: usize = counts[(FAINT * darkest as f32) as usize + 1..].iter().sum();
    let mut darker = 0;
    let level = counts.iter().rposition(|count| {
        darker += count;
        10 * darker > inked
    });
    level.unwrap_or(0).max(1) as f32
}

/// For each pixel of the frame along one axis, the first source pixel under its triangle filter and the weights.
fn taps(middle: f32, step: f32, pixels: usize) -> Vec<(usize, Vec<f32>)> {
    let tap = |index: usize| {
        let (centre, reach) =
            (middle + step * (index as f32 + 0.5 - 0.5 * Frame::SIDE as f32), step.max(1.0));
        let weight = |at: isize| (1.0 - (at as f32 + 0.5 - centre).abs() / reach).max(0.0);
        let [first, end] = [centre - reach, centre + reach].map(|at| (at + 0.5).floor() as isize);
        let total: f32 = (first..end).map(weight).sum();
        let [first, end] = [first, end].map(|at| at.clamp(0, pixels as isize));
        (first as usize, (first..end).map(|at| weight(at) / total).collect())
    };
    (0..Frame::SIDE).map(tap).collect()
}
