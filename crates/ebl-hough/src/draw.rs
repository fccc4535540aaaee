use image::GrayImage;

use crate::Point;
use crate::geometry::distance_to_segment;

/// Draws strokes with a round pen, `width` pixels wide, on a square of `side` pixels.
pub fn draw(strokes: &[Vec<Point>], side: u32, width: f32) -> GrayImage {
    let mut image = GrayImage::new(side, side);
    let reach = 0.5 * width + 0.5;
    for stroke in strokes {
        let dot = stroke.first().map(|&point| (point, point));
        for (start, end) in stroke.windows(2).map(|pair| (pair[0], pair[1])).chain(dot) {
            let span = |axis: usize| {
                let (low, high) =
                    (start[axis].min(end[axis]) - reach, start[axis].max(end[axis]) + reach);
                (low + 1.0) as u32..((high + 1.0) as u32).min(side)
            };
            for y in span(1) {
                for x in span(0) {
                    let cover = reach - distance_to_segment([x as f32, y as f32], start, end);
                    let pixel = &mut image[(x, y)].0[0];
                    *pixel = (*pixel).max((255.0 * cover) as u8);
                }
            }
        }
    }
    image
}
