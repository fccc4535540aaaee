//! The photo at its working size, in CIELAB.

use std::array;
use std::sync::LazyLock;

use image::RgbImage;
use image::imageops::thumbnail;

/// sRGB to XYZ, each row divided by the D65 white point.
const TO_XYZ: [[f32; 3]; 3] =
    [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1094, 0.8728]];
const STEPS: usize = 8192;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    array::from_fn(|level| match level as f32 / 255.0 {
        dark if dark <= 0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

/// CIELAB's cube root, as a table: computing it would take a third of the time for a photo.
static ROOT: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let root = |t: f32| if t > 0.008_856 { t.cbrt() } else { 7.787 * t + 16.0 / 116.0 };
    (0..=STEPS).map(|step| root(step as f32 / STEPS as f32)).collect()
});

/// No level of a blank photo is further than this from its first pixel's, JPEG's noise included.
const BLANK_LEVELS: u8 = 2;

/// Whether a photo is all of one colour.
pub fn is_blank(photo: &RgbImage) -> bool {
    let is_like_first = |(level, first): (&u8, &u8)| level.abs_diff(*first) <= BLANK_LEVELS;
    photo.iter().zip(photo.iter().take(3).cycle()).all(is_like_first)
}

#[derive(Debug)]
pub(crate) struct Canvas {
    pub width: usize,
    pub height: usize,
    /// L from 0 to 100, then a and b, each row by row.
    pub planes: [Vec<f32>; 3],
}

impl Canvas {
    /// The photo has at least one pixel, and is shrunk if it has more than `pixels`.
    pub(crate) fn new(photo: &RgbImage, pixels: f64) -> Self {
        let (width, height) = (f64::from(photo.width()), f64::from(photo.height()));
        let scale = (pixels / (width * height)).sqrt();
        if scale >= 1.0 {
            return Self::convert(photo);
        }
        let [width, height] = [width, height].map(|side| (side * scale).clamp(1.0, pixels) as u32);
        Self::convert(&thumbnail(photo, width, height))
    }

    fn convert(photo: &RgbImage) -> Self {
        let (linear, root) = (&*LINEAR, &ROOT[..=STEPS]);
        let [mut l, mut a, mut b] = array::from_fn(|_| vec![0.0; photo.len() / 3]);
        for (((pixel, l), a), b) in photo.pixels().zip(&mut l).zip(&mut a).zip(&mut b) {
            let [red, green, blue] = pixel.0.map(|level| linear[usize::from(level)]);
            let step = |row: [f32; 3]| {
                ((row[0] * red + row[1] * green + row[2] * blue) * STEPS as f32 + 0.5) as u32
            };
            let [x, y, z] = TO_XYZ.map(|row| root[(step(row) as usize).min(STEPS)]);
            (*l, *a, *b) = (116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z));
        }
        Self { width: photo.width() as usize, height: photo.height() as usize, planes: [l, a, b] }
    }

    pub(crate) fn colour(&self, pixel: usize) -> [f32; 3] {
        [self.planes[0][pixel], self.planes[1][pixel], self.planes[2][pixel]]
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use approx::assert_abs_diff_eq;
    use image::Rgb;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub(crate) fn seeded(cases: u32) -> ProptestConfig {
        ProptestConfig {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        }
    }

    /// Small pictures of any shape, made of coloured blocks.
    pub(crate) fn blotches() -> impl Strategy<Value = Canvas> {
        (1..40u32, 1..40u32, 1..12u32, any::<[[u8; 3]; 7]>()).prop_map(
            |(width, height, block, colours)| {
                Canvas::convert(&RgbImage::from_fn(width, height, |x, y| {
                    Rgb(colours[(x / block * 3 + y / block) as usize % 7])
                }))
            },
        )
    }

    #[test]
    fn primaries_have_their_published_coordinates() {
        let known = [
            ([255, 255, 255], [100.0, 0.0, 0.0]),
            ([255, 0, 0], [53.24, 80.09, 67.20]),
            ([0, 0, 255], [32.30, 79.19, -107.86]),
            ([0, 0, 0], [0.0; 3]),
        ];
        for (rgb, lab) in known {
            let canvas = Canvas::convert(&RgbImage::from_pixel(1, 1, Rgb(rgb)));
            assert_abs_diff_eq!(&canvas.colour(0)[..], &lab[..], epsilon = 0.2);
        }
    }
}
