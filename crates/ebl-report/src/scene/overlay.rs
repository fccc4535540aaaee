use std::cmp::Reverse;
use std::collections::BTreeMap;

use ebl_scene::Mask;
use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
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
    picture: RgbImage,
    legend: Vec<(String, [u8; 3])>,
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
        let legend = Vec::from_iter(shown.iter().map(|&label| labels[label].clone()));
        let (places, bottom) = laid_out(&legend, top + 6.0);
        let href = data_url(&picture.clone().into(), ImageFormat::Jpeg)?;
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {WIDTH} {bottom}")) font-family="sans-serif" font-size="13" {
                rect width=(WIDTH) height=(bottom) fill="#fff" {}
                image href=(href) width=(WIDTH) height=(top) {}
                @for ([x, y], (name, colour)) in places.into_iter().zip(&legend) {
                    rect x=(x + 2.0) y=(y) width="14" height="14" fill=(css(*colour)) stroke="#444" stroke-width="0.5" {}
                    // XML has no way to write a control character.
                    text x=(x + 21.0) y=(y + 12.0) { (name.replace(char::is_control, " ")) }
                }
            }
        };
        Ok(Self { svg, pixels: side, picture, legend })
    }

    /// A file of its own.
    pub fn to_svg(&self) -> String {
        self.svg.clone().into_string()
    }

    /// The same in pixels. Its legend has Latin, Greek and hiragana, and `?` for other letters.
    pub fn to_image(&self) -> RgbImage {
        let (scale, (places, bottom)) = (2, laid_out(&self.legend, 6.0));
        let (width, top) = (self.picture.width().max(scale * WIDTH as u32), self.picture.height());
        let mut image = RgbImage::from_pixel(width, top + scale * bottom as u32, Rgb([255; 3]));
        image::imageops::replace(&mut image, &self.picture, 0, 0);
        let mut dot = |x: u32, y: u32, colour: [u8; 3]| {
            for at in 0..scale * scale {
                image
                    .get_pixel_mut_checked(scale * x + at % scale, top + scale * y + at / scale)
                    .into_iter()
                    .for_each(|pixel| pixel.0 = colour);
            }
        };
        for (place, (name, colour)) in places.into_iter().zip(&self.legend) {
            let [x, y] = place.map(|at| at as u32);
            (0..14 * 14).for_each(|at| dot(x + 2 + at % 14, y + at / 14, *colour));
            for (left, letter) in (x + 21..).step_by(LETTER as usize).zip(name.chars()) {
                let known = BASIC_FONTS
                    .get(letter)
                    .or(LATIN_FONTS.get(letter))
                    .or(GREEK_FONTS.get(letter))
                    .or(HIRAGANA_FONTS.get(letter));
                let bits = u64::from_le_bytes(known.or(BASIC_FONTS.get('?')).unwrap_or_default());
                (0..64)
                    .filter(|at| bits >> at & 1 == 1)
                    .for_each(|at| dot(left + at % 8, y + 3 + at / 8, [0; 3]));
            }
        }
        image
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

/// The entries' places, in lines from `top` down, and the bottom.
fn laid_out(entries: &[(String, [u8; 3])], top: f32) -> (Vec<[f32; 2]>, f32) {
    let (mut x, mut y, mut places) = (0.0, top, Vec::new());
    for (name, _) in entries {
        // East Asian letters are twice as wide.
        let width = 30.0
            + name
                .chars()
                .map(|letter| if letter < '\u{1100}' { LETTER } else { 2.0 * LETTER })
                .sum::<f32>();
        if x > 0.0 && x + width > WIDTH {
            (x, y) = (0.0, y + LINE);
        }
        places.push([x, y]);
        x += width;
    }
    (places, y + LINE)
}
