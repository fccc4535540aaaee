//! Strokes from an image alone.

use image::GrayImage;
use imageproc::hough::{LineDetectionOptions, detect_lines};

use crate::geometry::{advance, inner, minus};
use crate::ink::inked;
use crate::thinning::Skeleton;
use crate::{Point, Rectangle};

/// How far a pixel of the skeleton may lie from its line.
const BAND: f32 = 1.5;
/// Times that a proposed line is fitted again to its run of pixels.
const REFITS: usize = 3;

/// A point, and a direction of length 1.
type Line = (Point, Point);

/// The straight strokes of any image that are at least `min_length` pixels long, the longest first.
///
/// The ink is thinned, imageproc's Hough transform proposes lines, and each stroke in turn is the
/// longest unbroken run of pixels along a line that no earlier stroke has taken.
pub fn find_strokes(image: &GrayImage, min_length: f32) -> Vec<Rectangle> {
    let skeleton = Skeleton::of(image);
    let thin = skeleton.to_image();
    let mut pixels: Vec<_> = inked(&thin).into_iter().map(|pixel| pixel.0).collect();
    if pixels.is_empty() {
        return Vec::new();
    }
    let min_length = min_length.max(3.0);
    let options =
        LineDetectionOptions { vote_threshold: (0.4 * min_length) as u32, suppression_radius: 1 };
    let lines: Vec<_> = detect_lines(&thin, options)
        .into_iter()
        .map(|line| {
            let (sin, cos) = (line.angle_in_degrees as f32).to_radians().sin_cos();
            ([cos * (line.r + 0.5), sin * (line.r + 0.5)], [-sin, cos])
        })
        .collect();
    let mut strokes = Vec::new();
    // Runs only shrink as pixels are taken, so a line's last count bounds its next.
    let mut queue: std::collections::BinaryHeap<_> =
        (0..lines.len()).map(|line| (usize::MAX, line)).collect();
    while let Some((bound, line)) = queue.pop() {
        let (count, stroke) = stroke_near(&pixels, lines[line], skeleton.width);
        if stroke.length() < min_length {
            continue;
        }
        if count >= bound {
            pixels.retain(|&pixel| stroke.distance(pixel) > BAND + 0.5);
            strokes.push(stroke);
        }
        queue.push((count, line));
    }
    strokes
}

/// The stroke along a line that is only roughly right, and the number of its pixels.
fn stroke_near(pixels: &[Point], mut line: Line, width: f32) -> (usize, Rectangle) {
    let mut run = longest_run(pixels, line, width);
    for _ in 0..REFITS {
        if run.len() > 1 {
            line = fitted(&run);
            run = longest_run(pixels, line, width);
        }
    }
    let (origin, along) = line;
    let [start, end] = [run.first(), run.last()].map(|pixel| {
        advance(origin, along, pixel.map_or(0.0, |&pixel| inner(minus(pixel, origin), along)))
    });
    (run.len(), Rectangle { start, end, width })
}

/// The principal axis of some pixels.
fn fitted(pixels: &[Point]) -> Line {
    let centre = [0, 1]
        .map(|axis| pixels.iter().map(|pixel| pixel[axis]).sum::<f32>() / pixels.len() as f32);
    let offsets = pixels.iter().map(|&pixel| minus(pixel, centre));
    let [cos, sin] =
        offsets.fold([0.0, 0.0], |[cos, sin], [x, y]| [cos + x * x - y * y, sin + 2.0 * x * y]);
    let (sin, cos) = (0.5 * f32::atan2(sin, cos)).sin_cos();
    (centre, [cos, sin])
}

/// The pixels of the longest run along a line, in order. It may jump a crossing.
fn longest_run(pixels: &[Point], (origin, along): Line, width: f32) -> Vec<Point> {
    let is_on_line =
        |&pixel: &Point| inner(minus(pixel, origin), [-along[1], along[0]]).abs() <= BAND;
    let mut on_line: Vec<_> = pixels.iter().copied().filter(is_on_line).collect();
    on_line.sort_by(|&a, &b| inner(a, along).total_cmp(&inner(b, along)));
    let runs = on_line.chunk_by(|&a, &b| inner(minus(b, a), along) <= 3.0 + 2.0 * BAND + width);
    runs.max_by_key(|run| run.len()).unwrap_or_default().to_vec()
}
