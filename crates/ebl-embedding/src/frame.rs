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
        let (width, faint) = (ink.width().max(1) as usize, (FAINT * darkness) as u8);
        for (y, row) in (0..).zip(ink.chunks(width)) {
            if let Some((first, last)) = row
                .iter()
                .position(|&level| level > faint)
                .zip(row.iter().rposition(|&level| level > faint))
            {
                (low, high) = (
                    [low[0].min(first as u32), low[1].min(y)],
                    [high[0].max(last as u32 + 1), y + 1],
                );
            }
        }
        if high[0] == 0 {
            return Self(vec![0.0; Self::SIDE * Self::SIDE]);
        }
        let extent = [0, 1].map(|axis| (high[axis] - low[axis]) as f32);
        let [across, down] = [(0, ink.width()), (1, ink.height())].map(|(axis, pixels)| {
            let step = (extent[axis] * extent[0].max(extent[1])).sqrt() / INNER;
            taps(low[axis] as f32 + 0.5 * extent[axis], step, pixels as usize)
        });
        // Each pass adds whole lines, which vector instructions do well, and turns the image for the next.
        let levels = Vec::from_iter(ink.iter().map(|&level| f32::from(level) / darkness));
        let mut frame =
            filtered_and_turned(&filtered_and_turned(&levels, width, &down), Self::SIDE, &across);
        frame.iter_mut().for_each(|pixel| *pixel = pixel.min(1.0));
        Self(frame)
    }
}

fn filtered_and_turned(values: &[f32], width: usize, taps: &[Tap]) -> Vec<f32> {
    let (mut turned, mut line) = (vec![0.0; width * Frame::SIDE], vec![0.0; width]);
    for same in taps.chunk_by(|a, b| a.0 == b.0) {
        line.fill(0.0);
        for &(_, source, weight) in same {
            line.iter_mut()
                .zip(&values[source * width..])
                .for_each(|(sum, value)| *sum += weight * value);
        }
        turned
            .chunks_exact_mut(Frame::SIDE)
            .zip(&line)
            .for_each(|(row, &value)| row[same[0].0] = value);
    }
    turned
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

/// A line of the frame, a line of the source, and its weight there.
type Tap = (usize, usize, f32);

/// A triangle filter along one axis.
fn taps(middle: f32, step: f32, pixels: usize) -> Vec<Tap> {
    let (mut taps, reach) = (Vec::with_capacity(4 * Frame::SIDE), step.max(1.0));
    for index in 0..Frame::SIDE {
        let centre = middle + step * (index as f32 + 0.5 - 0.5 * Frame::SIDE as f32);
        let weight = |at: isize| (1.0 - (at as f32 + 0.5 - centre).abs() / reach).max(0.0);
        let [first, end] = [centre - reach, centre + reach].map(|at| (at + 0.5).floor() as isize);
        let total: f32 = (first..end).map(weight).sum();
        taps.extend(
            (first.max(0)..end.min(pixels as isize))
                .map(|at| (index, at as usize, weight(at) / total)),
        );
    }
    taps
}
