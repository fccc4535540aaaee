//! The page's ink, shrunk and turned level, and the way back to the photo.

use image::{DynamicImage, GrayImage, Luma};
use imageproc::geometric_transformations::{Interpolation, Projection, warp_into};

use crate::geometry::{Point, extent, points};
use crate::{Bounds, Mark, background};

/// A larger photo is shrunk by a whole factor to this many pixels a side.
const LONGEST: u32 = 2400;
/// The paper's colour is judged at this many pixels a side.
const COARSE: u32 = 200;
/// Turning blurs the ink, so a smaller skew stays, in degrees; and a larger one is not looked for.
const SKEWS: [f32; 2] = [2.0, 40.0];

pub(crate) struct Sheet {
    /// Ink is bright, and paper 0.
    pub darkness: GrayImage,
    to_photo: Projection,
    photo: [u32; 2],
}

impl Sheet {
    /// `None` for an image too small to hold writing.
    pub(crate) fn of(photo: &DynamicImage) -> Option<Self> {
        let (width, height) = (photo.width(), photo.height());
        let factor = width.max(height).div_ceil(LONGEST).max(1);
        let [across, down] = [width / factor, height / factor];
        if across.min(down) < 12 {
            return None;
        }
        let shrunk = (factor > 1).then(|| photo.thumbnail_exact(across, down));
        let colours = DynamicImage::from(ebl_image::on_white(shrunk.as_ref().unwrap_or(photo)));
        let coarse = colours.thumbnail(COARSE.min(across), COARSE.min(down)).into_rgb8();
        let level = background::darkness(colours.into_luma8(), &coarse);

        let scale = Projection::scale(width as f32 / across as f32, height as f32 / down as f32);
        let angle = skew(&level);
        if angle.abs() < SKEWS[0].to_radians() {
            return Some(Self { darkness: level, to_photo: scale, photo: [width, height] });
        }
        let turn = Projection::rotate(-angle);
        let corners = [(0, 0), (across, 0), (0, down), (across, down)];
        let [low, high] = extent(corners.map(|(x, y)| (turn * (x as f32, y as f32)).into()));
        let turn = turn.and_then(Projection::translate(-low[0], -low[1]));
        let mut darkness = GrayImage::new((high[0] - low[0]) as u32, (high[1] - low[1]) as u32);
        warp_into(&level, &turn, Interpolation::Bilinear, Luma([0]), &mut darkness);
        Some(Self { darkness, to_photo: turn.invert().and_then(scale), photo: [width, height] })
    }

    /// The box in the photo that holds these pixels.
    pub(crate) fn bounds(&self, pixels: impl Iterator<Item = Point>) -> Bounds {
        let corners = pixels.flat_map(|[x, y]| [(x, y), (x + 1.0, y + 1.0)]);
        let [[x, y], [right, bottom]] =
            extent(corners.map(|corner| (self.to_photo * corner).into())).map(|corner| {
                [0, 1].map(|axis| (corner[axis].round() as u32).min(self.photo[axis]))
            });
        Bounds { x, y, width: right - x, height: bottom - y }
    }

    /// These pixels and their faint edges, dark on white and with a margin.
    pub(crate) fn picture(&self, pixels: &[[u32; 2]]) -> GrayImage {
        let [[left, top], [right, bottom]] =
            extent(points(pixels)).map(|corner| corner.map(|at| at as u32));
        let margin = 2 + (right - left).max(bottom - top) / 5;
        let [width, height] = [right - left, bottom - top].map(|side| side + 1 + 2 * margin);
        let mut picture = GrayImage::from_pixel(width, height, Luma([255]));
        for &[x, y] in pixels {
            for (x, y) in
                [(x, y), (x + 1, y), (x, y + 1), (x.saturating_sub(1), y), (x, y.saturating_sub(1))]
            {
                let ink = self.darkness.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0]);
                picture[(x + margin - left, y + margin - top)] = Luma([255 - ink]);
            }
        }
        picture
    }

    pub(crate) fn mark(&self, pixels: &[[u32; 2]]) -> Mark {
        Mark { image: Some(self.picture(pixels)), bounds: self.bounds(points(pixels)) }
    }
}

/// The angle at which the ink falls into the sharpest rows and columns.
fn skew(darkness: &GrayImage) -> f32 {
    let ink = darkness.enumerate_pixels().filter(|pixel| pixel.2[0] > 40);
    let ink = Vec::from_iter(ink.map(|(x, y, _)| [x as f32, y as f32]));
    let ink = Vec::from_iter(ink.iter().step_by(ink.len() / 20_000 + 1));
    let reach = (darkness.width() + darkness.height()) as f32;
    const BINS: usize = 1000;
    let sharpness = |angle: f32| {
        let ((sin, cos), mut counts) = (angle.sin_cos(), [[0.0_f32; BINS + 1]; 2]);
        for [x, y] in &ink {
            for (counts, at) in counts.iter_mut().zip([cos * x + sin * y, cos * y - sin * x]) {
                counts[((at / reach + 1.0) * 0.5 * BINS as f32) as usize] += 1.0;
            }
        }
        counts.as_flattened().iter().map(|count| count * count).sum::<f32>()
    };
    let steps = 2 * SKEWS[1] as i32;
    let scored = (-steps..=steps)
        .map(|step| (0.5 * step as f32).to_radians())
        .map(|angle| (sharpness(angle), angle));
    let (best, angle) =
        scored.fold((0.0, 0.0), |best, next| if next.0 > best.0 { next } else { best });
    // A few glyphs fall into rows by chance.
    if best > 1.05 * sharpness(0.0) { angle } else { 0.0 }
}
