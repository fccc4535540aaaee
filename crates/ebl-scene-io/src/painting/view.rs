//! Pictures of a part of an image, no larger than a screen.

use std::path::Path;

use ebl_image::png_of;
use image::imageops::{crop_imm, thumbnail};
use image::{DynamicImage, Rgba, RgbaImage};
use serde::Deserialize;

use super::{Workspace, locked};
use crate::Error;

/// The most pixels a side.
const SIDE: u32 = 4096;
/// A pixel is doubtful below this confidence, and wholly so below the second.
const DOUBTFUL: [f32; 2] = [230.0, 150.0];

/// Its colour.
pub(super) const PINK: [u8; 3] = [255, 60, 220];

/// What a picture shows. All but the image are transparent where there is nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The image, in 8 bits and at full contrast.
    Image,
    /// The paint on it.
    Paint,
    /// The model's labels.
    Labels,
    /// Where the model is unsure, in pink.
    Doubt,
}

/// A picture that is asked for.
#[derive(Debug, Clone, Copy, Deserialize)]
#[allow(missing_docs, reason = "a box in the image's pixels")]
pub struct View {
    /// The index of the image.
    pub image: usize,
    pub layer: Layer,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    /// So many pixels each way become one.
    pub step: u32,
}

impl View {
    fn size(self) -> [u32; 2] {
        [self.width, self.height].map(|side| side.div_ceil(self.step))
    }

    /// By the pixel in the middle of each step.
    fn drawn(self, colour: impl Fn(u32, u32) -> Option<([u8; 3], u8)>) -> DynamicImage {
        let place = |at: u32, start: u32, length: u32| {
            start + (at * self.step + self.step / 2).min(length - 1)
        };
        let pixel = |x, y| {
            colour(place(x, self.x, self.width), place(y, self.y, self.height))
                .map_or([0; 4], |([r, g, b], alpha)| [r, g, b, alpha])
        };
        RgbaImage::from_fn(self.size()[0], self.size()[1], |x, y| Rgba(pixel(x, y))).into()
    }
}

impl Workspace {
    /// As PNG. The model's layers show what it last [learnt](Self::learn) of this image.
    pub fn view(&self, view: View) -> Result<Vec<u8>, Error> {
        let mut easel = locked(&self.easel);
        let (canvas, overlay) = (easel.open(&self.album, view.image)?, self.overlay(view.image));
        let fits = |start: u32, length: u32, end: u32| {
            length > 0
                && start.saturating_add(length) <= end
                && (1..=end.max(SIDE)).contains(&view.step)
        };
        if !fits(view.x, view.width, canvas.picture.width())
            || !fits(view.y, view.height, canvas.picture.height())
            || view.size().iter().any(|&side| side > SIDE)
        {
            return Err(Error::misuse(
                "the view lies outside the image, or is larger than a screen",
            ));
        }
        let legend = canvas.legend();
        let picture = match (view.layer, overlay) {
            (Layer::Image, _) => thumbnail(
                &*crop_imm(&canvas.picture, view.x, view.y, view.width, view.height),
                view.size()[0],
                view.size()[1],
            )
            .into(),
            (Layer::Paint, _) => view.drawn(|x, y| Some((legend[canvas.mask.label(x, y)?].1, 255))),
            (_, None) => view.drawn(|_, _| None),
            (Layer::Labels, Some(overlay)) => {
                let colour = |(name, own): (String, [u8; 3])| {
                    legend.iter().find(|label| label.0 == name).map_or(own, |label| label.1)
                };
                let colours = Vec::from_iter(overlay.model.legend().into_iter().map(colour));
                view.drawn(|x, y| Some((colours[overlay.mask.label(x, y)?], 255)))
            }
            (Layer::Doubt, Some(overlay)) => view.drawn(|x, y| {
                let confidence = f32::from(overlay.confidence.get_pixel_checked(x, y)?[0]);
                overlay.mask.label(x, y).map(|_| {
                    (PINK, (255.0 * (DOUBTFUL[0] - confidence) / (DOUBTFUL[0] - DOUBTFUL[1])) as u8)
                })
            }),
        };
        drop(easel);
        Ok(png_of(Path::new(""), &picture)?)
    }
}
