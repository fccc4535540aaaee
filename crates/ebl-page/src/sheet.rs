//! The page's ink, shrunk and turned level, and the way back to the photo.

use image::{DynamicImage, GrayImage, Luma};
use imageproc::geometric_transformations::{Interpolation, Projection, warp_into};

use crate::geometry::{Point, extent, points};
use crate::table::Rules;
use crate::{Bounds, Mark, Order, background};

/// The paper's colour is judged at this many pixels a side.
const COARSE: u32 = 200;
/// Turning blurs the ink, so a smaller skew stays, in degrees; and a larger one is not looked for.
const SKEWS: [f32; 2] = [2.0, 40.0];

pub(crate) struct Sheet {
    /// Ink is bright, and paper 0.
    pub darkness: GrayImage,
    pub order: Order,
    /// The whole factor by which the photo was shrunk.
    pub factor: u32,
    /// Kept for a table.
    pub rules: Option<Rules>,
    to_photo: Projection,
    photo: [u32; 2],
}

impl Sheet {
    /// Of a part of the photo, turned clockwise by so many quarters. `None` if it is too small to hold writing.
    pub(crate) fn of(
        whole: &DynamicImage,
        region: Option<Bounds>,
        quarters: u8,
        order: Order,
        longest: u32,
    ) -> Option<Self> {
        let part = region.map(|at| whole.crop_imm(at.x, at.y, at.width, at.height));
        let photo = part.as_ref().unwrap_or(whole);
        let (width, height) = (photo.width(), photo.height());
        // A single line is long, and still small.
        let factor = width.max(height).div_ceil(longest).min(width.min(height) / 100).max(1);
        let [across, down] = [width / factor, height / factor];
        if across.min(down) < 12 {
            return None;
        }
        let shrunk = (factor > 1).then(|| photo.thumbnail_exact(across, down));
        let colours = DynamicImage::from(ebl_image::on_white(shrunk.as_ref().unwrap_or(photo)));
        let coarse = colours
            .thumbnail_exact(
                COARSE.min(across * COARSE / across.max(down)).clamp(1, across),
                COARSE.min(down * COARSE / across.max(down)).clamp(1, down),
            )
            .into_rgb8();
        let darkness = background::darkness(colours.into_luma8(), &coarse);
        let [left, top] = region.map_or([0; 2], |at| [at.x, at.y]).map(|at| at as f32);
        let scale = Projection::scale(width as f32 / across as f32, height as f32 / down as f32);
        let to_photo = scale.and_then(Projection::translate(left, top));
        let sheet = Self {
            darkness,
            order,
            factor,
            rules: None,
            to_photo,
            photo: [whole.width(), whole.height()],
        };
        Some((0..quarters % 4).fold(sheet, |sheet, _| sheet.turned()).levelled())
    }

    fn turned(self) -> Self {
        let back = Projection::rotate(-std::f32::consts::FRAC_PI_2)
            .and_then(Projection::translate(0.0, self.darkness.height() as f32));
        Self {
            darkness: image::imageops::rotate90(&self.darkness),
            to_photo: back.and_then(self.to_photo),
            ..self
        }
    }

    fn levelled(self) -> Self {
        let ((across, down), angle) = (self.darkness.dimensions(), skew(&self.darkness));
        // A skewed line would not fit in a low image, so there it is the slant of the strokes.
        if angle.abs() < SKEWS[0].to_radians()
            || across.min(down) < background::STRIP
            || across.max(down) as f32 * angle.abs().tan() > 2.0 * across.min(down) as f32
        {
            return self;
        }
        let turn = Projection::rotate(-angle);
        let corners = [(0, 0), (across, 0), (0, down), (across, down)];
        let [low, high] = extent(corners.map(|(x, y)| (turn * (x as f32, y as f32)).into()));
        let turn = turn.and_then(Projection::translate(-low[0], -low[1]));
        let mut darkness = GrayImage::new((high[0] - low[0]) as u32, (high[1] - low[1]) as u32);
        warp_into(&self.darkness, &turn, Interpolation::Bilinear, Luma([0]), &mut darkness);
        Self { darkness, to_photo: turn.invert().and_then(self.to_photo), ..self }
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
