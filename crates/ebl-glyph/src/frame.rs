//! The square in which glyphs are compared, and the way into it: normalising by moments.

use ebl_hough::{Point, Prototype, draw};
use image::GrayImage;
use serde::{Deserialize, Serialize};

pub(crate) const SIDE: usize = 40;
pub(crate) const MIDDLE: f32 = (SIDE as f32 - 1.0) / 2.0;

/// How ink is moved into the square.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    /// The standard deviation of a glyph's ink along its longer axis.
    pub spread: f32,
    /// The share of the slant that is taken out. Much of it belongs to the character, not to the hand.
    upright: f32,
    max_slant: f32,
    /// A narrow glyph is widened, but stays the narrower (Liu et al. 2004). At 0, all become square.
    widening: f32,
}

impl Frame {
    pub(crate) const DEFAULT: Self =
        Self { spread: 9.3, upright: 0.2, max_slant: 0.6, widening: 0.6 };

    pub(crate) fn is_sound(self) -> bool {
        (1.0..=SIDE as f32).contains(&self.spread)
            && [self.upright, self.max_slant, self.widening]
                .iter()
                .all(|value| (0.0..=1.0).contains(value))
    }

    /// Where each point of some ink lies in the frame.
    pub(crate) fn placing(self, ink: &GrayImage) -> impl Fn(Point) -> Point + use<> {
        let placement = Placement::of(ink, self);
        move |point| placement.forward(point)
    }

    /// Ink of up to 128 pixels a side, moved into the frame.
    pub(crate) fn normalise(self, ink: &GrayImage) -> GrayImage {
        let placement = Placement::of(ink, self);
        // Shrinking takes several samples for each pixel, so that no fine line slips between them.
        let [across, down] = placement.scale.map(|scale| (0.7 / scale).ceil().clamp(1.0, 4.0));
        let offsets =
            |count: f32| (0..count as u8).map(move |index| (f32::from(index) + 0.5) / count - 0.5);
        // Each sample's way back into the ink is a part for its column and one for its row.
        let parts = |axis: usize, count: f32| {
            let places =
                (0..SIDE).flat_map(|at| offsets(count).map(move |offset| at as f32 + offset));
            Vec::from_iter(places.map(|at| (at - MIDDLE) / placement.scale[axis]))
        };
        let (Placement { centre, slant, .. }, columns, rows) =
            (&placement, parts(0, across), parts(1, down));
        // With a rim of paper, no sample needs a test of its place.
        let (width, height) = (ink.width() as usize, ink.height() as usize);
        let mut padded = vec![0.0; (width + 3) * (height + 2)];
        for (row, ink) in padded.chunks_mut(width + 3).skip(1).zip(ink.chunks(width)) {
            row[1..].iter_mut().zip(ink).for_each(|(value, &ink)| *value = f32::from(ink));
        }
        let mut sums = [[0.0; SIDE]; SIDE];
        for (sums, rows) in sums.iter_mut().zip(rows.chunks(down as usize)) {
            for y in rows
                .iter()
                .filter(|&y| centre[1] + y > -1.0 && centre[1] + y + 1.0 < (height + 1) as f32)
            {
                let level = centre[1] + y + 1.0;
                let (above, below) = padded[level as usize * (width + 3)..].split_at(width + 3);
                let down = level - level as i32 as f32;
                for (sum, columns) in sums.iter_mut().zip(columns.chunks(across as usize)) {
                    for x in columns {
                        let at = (centre[0] + x + slant * y + 1.0).clamp(0.0, (width + 1) as f32);
                        let (left, part) = (at as i32 as usize, at - at as i32 as f32);
                        let row = |row: &[f32]| (1.0 - part) * row[left] + part * row[left + 1];
                        *sum += (1.0 - down) * row(above) + down * row(below);
                    }
                }
            }
        }
        let pixels = sums.as_flattened().iter().map(|sum| (sum / (across * down) + 0.5) as u8);
        GrayImage::from_raw(SIDE as u32, SIDE as u32, pixels.collect()).unwrap_or_default()
    }
}

/// An affine map that centres ink, takes out part of its slant, and gives it a standard spread.
struct Placement {
    centre: Point,
    slant: f32,
    scale: Point,
}

impl Placement {
    fn of(ink: &GrayImage, frame: Frame) -> Self {
        let mut sums = [0.0_f64; 6];
        for (y, row) in ink.chunks(ink.width() as usize).enumerate() {
            let (mut mass, mut first, mut second) = (0, 0, 0);
            for (x, &value) in (0_u32..).zip(row) {
                let value = u32::from(value);
                (mass, first, second) = (mass + value, first + value * x, second + value * x * x);
            }
            let ([mass, first, second], y) = ([mass, first, second].map(f64::from), y as f64);
            let terms = [mass, first, mass * y, second, first * y, mass * y * y];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        let [_, x, y, xx, xy, yy] = sums.map(|sum| sum / sums[0].max(1.0));
        let [xx, xy, yy] =
            [xx - x * x + 0.1, xy - x * y, yy - y * y + 0.1].map(|moment| moment as f32);
        // A flat glyph has no slant to speak of.
        let slant = (frame.upright * xy / yy.max(xx)).clamp(-frame.max_slant, frame.max_slant);
        let spread = [(xx - 2.0 * slant * xy + slant * slant * yy).sqrt(), yy.sqrt()];
        let longer = spread[0].max(spread[1]);
        let target = |spread: f32| {
            frame.spread
                * (std::f32::consts::FRAC_PI_2 * spread / longer).sin().powf(frame.widening)
        };
        Self {
            centre: [x as f32, y as f32],
            slant,
            scale: spread.map(|spread| target(spread) / spread),
        }
    }

    fn forward(&self, [x, y]: Point) -> Point {
        let (x, y) = (x - self.centre[0], y - self.centre[1]);
        [MIDDLE + self.scale[0] * (x - self.slant * y), MIDDLE + self.scale[1] * y]
    }
}

/// The value between pixels, by bilinear interpolation; 0 outside the image.
#[inline(always)]
pub(crate) fn sample(image: &GrayImage, [x, y]: Point) -> f32 {
    if x <= -1.0 || y <= -1.0 {
        return 0.0;
    }
    let (right, below) = ((x + 1.0) as u32, (y + 1.0) as u32);
    let (across, down) = (x + 1.0 - right as f32, y + 1.0 - below as f32);
    let [width, start] =
        [image.width(), below.wrapping_sub(1).wrapping_mul(image.width()).wrapping_add(right)]
            .map(|at| at as usize);
    let [a, b, c, d] =
        if (1..image.width()).contains(&right) && (1..image.height()).contains(&below) {
            let pixels = &image.as_raw()[start - 1..=start + width];
            [pixels[0], pixels[1], pixels[width], pixels[width + 1]]
        } else {
            let at = |x, y| image.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0]);
            let (left, above) = (right.wrapping_sub(1), below.wrapping_sub(1));
            [at(left, above), at(right, above), at(left, below), at(right, below)]
        };
    let row = |left: u8, right: u8| (1.0 - across) * f32::from(left) + across * f32::from(right);
    (1.0 - down) * row(a, b) + down * row(c, d)
}

pub(crate) fn map_points(strokes: &[Vec<Point>], f: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
    strokes.iter().map(|stroke| stroke.iter().map(|&point| f(point)).collect()).collect()
}

/// The least coordinates of some points, and how far they reach from there.
pub(crate) fn extent(mut points: impl Iterator<Item = Point>) -> Option<(Point, Point)> {
    let first = points.next()?;
    let [low, high] = points.fold([first; 2], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    });
    Some((low, [0, 1].map(|axis| high[axis] - low[axis])))
}

/// The strokes, centred in a square of `side` pixels with `margin` to spare.
pub(crate) fn boxed(strokes: &[Vec<Point>], side: f32, margin: f32) -> Vec<Vec<Point>> {
    let (low, size) = extent(strokes.iter().flatten().copied()).unwrap_or_default();
    let scale = (side - 2.0 * margin) / size[0].max(size[1]).max(1e-20);
    map_points(strokes, |point| {
        [0, 1].map(|axis| 0.5 * side + scale * (point[axis] - low[axis] - 0.5 * size[axis]))
    })
}

/// The prototype where its drawing would lie in the frame.
pub(crate) fn place(prototype: &Prototype) -> Result<Prototype, ebl_hough::Error> {
    let strokes = boxed(prototype.strokes(), 96.0, 8.0);
    let placement = Placement::of(&draw(&strokes, 96, 7.0), Frame::DEFAULT);
    Prototype::new(map_points(&strokes, |point| placement.forward(point)))
}

/// The length of each step along a stroke.
pub(crate) fn steps(stroke: &[Point]) -> impl Iterator<Item = f32> {
    stroke.windows(2).map(|pair| distance(pair[0], pair[1]))
}

pub(crate) fn distance(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// The point `share` of the way from `a` to `b`.
pub(crate) fn between(a: Point, b: Point, share: f32) -> Point {
    [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn each_pixel_of_the_frame_is_the_mean_of_its_samples() {
        for seed in 0..30 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let ink = GrayImage::from_fn(
                random.random_range(1..97),
                random.random_range(1..97),
                |_, _| [random.random()].into(),
            );
            let Placement { centre, slant, scale } = Placement::of(&ink, Frame::DEFAULT);
            let parts = |at: u32, axis: usize| {
                let count = (0.7 / scale[axis]).ceil().clamp(1.0, 4.0);
                (0..count as u8).map(move |index| {
                    (at as f32 + ((f32::from(index) + 0.5) / count - 0.5) - MIDDLE) / scale[axis]
                })
            };
            let slow = GrayImage::from_fn(40, 40, |x, y| {
                let places = Vec::from_iter(parts(y, 1).flat_map(|y| {
                    parts(x, 0).map(move |x| [centre[0] + x + slant * y, centre[1] + y])
                }));
                [(places.iter().map(|&place| sample(&ink, place)).sum::<f32>()
                    / places.len() as f32
                    + 0.5) as u8]
                .into()
            });
            assert_eq!(Frame::DEFAULT.normalise(&ink), slow);
        }
    }
}
