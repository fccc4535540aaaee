use std::cmp::Reverse;
use std::collections::BTreeMap;

use ebl_scene::Mask;
use image::imageops::{FilterType, resize, thumbnail};
use image::{ImageFormat, Rgb, RgbImage};
use maud::{Markup, html};

use super::css;
use crate::figure::data_url;
use crate::{Error, Figure};

/// The drawing is this many units wide, whatever the photo's size.
const WIDTH: f32 = 400.0;
const LINE: f32 = 22.0;
const LETTER: f32 = 8.0;

/// A mask drawn over its photo, with a legend of the labels in it.
#[derive(Debug, Clone)]
pub struct Overlay {
    svg: Markup,
    pixels: u32,
}

impl Overlay {
    /// `labels` gives each label's name and colour. The picture's longer side has `side` pixels.
    pub fn new(
        photo: &RgbImage,
        mask: &Mask,
        labels: &[(String, [u8; 3])],
        side: u32,
    ) -> Result<Self, Error> {
        if photo.is_empty() || photo.dimensions() != mask.size() {
            return Err(Error::new("the photo is empty, or the mask has another size"));
        }
        let mut picture = scaled(photo, side);
        let (width, height) = picture.dimensions();
        let source = |at: u32, small: u32, large: u32| {
            ((f64::from(at) + 0.5) * f64::from(large) / f64::from(small)) as u32
        };
        let label = |x, y| {
            mask.label(source(x, width, photo.width()), source(y, height, photo.height()))
                .filter(|&label| label < labels.len())
        };
        let mut areas = BTreeMap::<usize, u64>::new();
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            let own = label(x, y);
            if own != label(x.saturating_sub(1), y) || own != label(x, y.saturating_sub(1)) {
                *pixel = Rgb([255; 3]);
            } else if let Some(own) = own {
                pixel
                    .0
                    .iter_mut()
                    .zip(labels[own].1)
                    .for_each(|(level, tint)| *level = level.midpoint(tint));
            }
            own.inspect(|&own| *areas.entry(own).or_default() += 1);
        }
        let mut shown: Vec<_> = areas.keys().copied().collect();
        shown.sort_by_key(|label| Reverse(areas[label]));

        let top = (WIDTH * height as f32 / width as f32).min(1.5 * WIDTH);
        let (legend, bottom) = legend(shown.iter().map(|&label| &labels[label]), top + 6.0);
        let href = data_url(&picture.into(), ImageFormat::Jpeg)?;
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {WIDTH} {bottom}")) font-family="sans-serif" font-size="13" {
                rect width=(WIDTH) height=(bottom) fill="#fff" {}
                image href=(href) width=(WIDTH) height=(top) {}
                (legend)
            }
        };
        Ok(Self { svg, pixels: side })
    }

    /// A file of its own.
    pub fn to_svg(&self) -> String {
        self.svg.clone().into_string()
    }

    /// For a page.
    pub fn figure(&self, caption: &str) -> Figure {
        Figure::new(self.svg.clone(), self.pixels, caption)
    }
}

fn scaled(photo: &RgbImage, side: u32) -> RgbImage {
    let scale = f64::from(side) / f64::from(photo.width().max(photo.height()));
    let [width, height] = [photo.width(), photo.height()]
        .map(|length| (f64::from(length) * scale).round().max(1.0) as u32);
    if scale < 0.5 {
        thumbnail(photo, width, height)
    } else {
        resize(photo, width, height, FilterType::Triangle)
    }
}

/// Lays entries out in lines from `top` down, and gives the bottom too.
fn legend<'a>(entries: impl Iterator<Item = &'a (String, [u8; 3])>, top: f32) -> (Markup, f32) {
    let (mut x, mut y, mut marks) = (0.0, top, Vec::new());
    for (name, colour) in entries {
        // XML has no way to write a control character, and East Asian letters are twice as wide.
        let name = name.replace(char::is_control, " ");
        let width = 30.0
            + name
                .chars()
                .map(|letter| if letter < '\u{1100}' { LETTER } else { 2.0 * LETTER })
                .sum::<f32>();
        if x > 0.0 && x + width > WIDTH {
            (x, y) = (0.0, y + LINE);
        }
        marks.push(html! {
            rect x=(x + 2.0) y=(y) width="14" height="14" fill=(css(*colour)) stroke="#444" stroke-width="0.5" {}
            text x=(x + 21.0) y=(y + 12.0) { (name) }
        });
        x += width;
    }
    (html! { @for mark in marks { (mark) } }, y + LINE)
}
