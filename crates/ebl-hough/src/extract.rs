//! Strokes from an image alone.

use image::GrayImage;
use imageproc::hough::{LineDetectionOptions, detect_lines};

use crate::geometry::{advance, inner};
use crate::ink::inked;
use crate::thinning::Skeleton;
use crate::{Point, Rectangle};

/// How far a pixel of the skeleton may lie from its line.
const BAND: f32 = 1.5;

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
        let (count, stroke) = longest_run(&pixels, lines[line], skeleton.width);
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

/// The number of pixels in the longest run along a line, and that run. It may jump a crossing.
fn longest_run(
    pixels: &[Point],
    (origin, along): (Point, Point),
    width: f32,
) -> (usize, Rectangle) {
    let across = [-along[1], along[0]];
    let on_line = pixels
        .iter()
        .filter(|&&pixel| (inner(pixel, across) - inner(origin, across)).abs() <= BAND);
    let mut places: Vec<_> = on_line.map(|&pixel| inner(pixel, along)).collect();
    places.sort_by(f32::total_cmp);
    let run = places
        .chunk_by(|a, b| b - a <= 3.0 + 2.0 * BAND + width)
        .max_by_key(|run| run.len())
        .unwrap_or(&[0.0]);
    let [start, end] = [run[0], run[run.len() - 1]].map(|at| advance(origin, along, at));
    (run.len(), Rectangle { start, end, width })
}
