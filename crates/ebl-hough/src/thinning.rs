//! Ink thinned to lines one pixel wide (Guo and Hall 1989).

use image::{GrayImage, Luma};

use crate::Point;

pub(crate) struct Skeleton {
    /// With an empty border of one pixel.
    pub is_on: Vec<bool>,
    columns: usize,
    /// The mean width of the ink that was thinned.
    pub width: f32,
}

impl Skeleton {
    pub(crate) fn of(image: &GrayImage) -> Self {
        let columns = image.width() as usize + 2;
        let mut skeleton = Self {
            is_on: vec![false; columns * (image.height() as usize + 2)],
            columns,
            width: 1.0,
        };
        let brightest = image.iter().copied().max().unwrap_or(0);
        for (x, y, value) in image.enumerate_pixels() {
            skeleton.is_on[(y as usize + 1) * columns + x as usize + 1] =
                value.0[0] > brightest / 3;
        }
        let mut pixels = skeleton.pixels();
        let area = pixels.len();
        loop {
            let before = pixels.len();
            for pass in [0, 4] {
                let spare: Vec<_> =
                    pixels.extract_if(.., |&mut pixel| skeleton.is_spare(pixel, pass)).collect();
                spare.into_iter().for_each(|pixel| skeleton.is_on[pixel] = false);
            }
            if pixels.len() == before {
                return Self { width: area as f32 / before.max(1) as f32, ..skeleton };
            }
        }
    }

    pub(crate) fn pixels(&self) -> Vec<usize> {
        (0..self.is_on.len()).filter(|&pixel| self.is_on[pixel]).collect()
    }

    /// Clockwise from the one above.
    pub(crate) fn ring(&self, pixel: usize) -> [usize; 8] {
        let (above, below) = (pixel - self.columns, pixel + self.columns);
        [above, above + 1, pixel + 1, below + 1, below, below - 1, pixel - 1, above - 1]
    }

    pub(crate) fn neighbours(&self, pixel: usize) -> impl Iterator<Item = usize> {
        self.ring(pixel).into_iter().filter(|&neighbour| self.is_on[neighbour])
    }

    /// The number of separate lines that leave a pixel.
    pub(crate) fn branches(&self, pixel: usize) -> usize {
        let on = self.ring(pixel).map(|neighbour| self.is_on[neighbour]);
        (0..8).filter(|&side| on[side] && !on[(side + 1) % 8]).count()
    }

    pub(crate) fn place(&self, pixel: usize) -> Point {
        [(pixel % self.columns) as f32 - 1.0, (pixel / self.columns) as f32 - 1.0]
    }

    /// Whether the pixel is neither an end nor a link, and lies on the side that this pass peels.
    fn is_spare(&self, pixel: usize, pass: usize) -> bool {
        let ring = self.ring(pixel);
        let on = |side: usize| self.is_on[ring[(side + pass) % 8]];
        let count = |holds: &dyn Fn(usize) -> bool| {
            [0, 2, 4, 6].into_iter().filter(|&side| holds(side)).count()
        };
        let links = count(&|side| !on(side) && (on(side + 1) || on(side + 2)));
        let thickness =
            count(&|side| on(side + 7) || on(side)).min(count(&|side| on(side) || on(side + 1)));
        links == 1 && (2..=3).contains(&thickness) && !((on(4) || on(5) || !on(7)) && on(6))
    }

    pub(crate) fn to_image(&self) -> GrayImage {
        let (width, height) = (self.columns - 2, self.is_on.len() / self.columns - 2);
        let value = |x: u32, y: u32| {
            Luma([255 * u8::from(self.is_on[(y as usize + 1) * self.columns + x as usize + 1])])
        };
        GrayImage::from_fn(width as u32, height as u32, value)
    }
}
