//! An image as one channel in which ink and paper differ.

use image::{DynamicImage, GrayAlphaImage, GrayImage, Luma};
use imageproc::map::map_pixels;

/// Shades this far apart are two colours, and one above [`LIGHT`] would not show on white.
const TWO_COLOURS: u8 = 48;
const LIGHT: u8 = 200;

pub(crate) fn shades(image: &DynamicImage) -> GrayImage {
    let image = &*ebl_image::in_8_bits(image);
    if !image.color().has_alpha() {
        return image.to_luma8();
    }
    let both = image.to_luma_alpha8();
    if is_stencil(&both) {
        return map_pixels(&both, |pixel| Luma([pixel[1]]));
    }
    DynamicImage::from(ebl_image::on_white(image)).into_luma8()
}

/// Whether the drawing is all in the opacity: ink of one colour, or light ink, on a clear ground.
fn is_stencil(image: &GrayAlphaImage) -> bool {
    let most = image.pixels().map(|pixel| pixel[1]).max().unwrap_or(0);
    // The darkest and the lightest shade at this opacity or above, but for a few strays.
    let range = |opacity: u8| {
        let mut counts = [0_usize; 256];
        image
            .pixels()
            .filter(|pixel| pixel[1] >= opacity)
            .for_each(|pixel| counts[usize::from(pixel[0])] += 1);
        let strays = counts.iter().sum::<usize>() / 50;
        let past_strays = |seen: &mut usize, count: &usize| {
            *seen += count;
            (*seen <= strays).then_some(())
        };
        [
            counts.iter().scan(0, past_strays).count(),
            255 - counts.iter().rev().scan(0, past_strays).count().min(255),
        ]
    };
    let clear = image.pixels().filter(|pixel| pixel[1] < most / 2).count();
    let ([darkest, lightest], [darkest_solid, _]) = (range(most / 10 + 1), range(most - most / 10));
    let is_one_colour = lightest.saturating_sub(darkest) < TWO_COLOURS.into();
    if 4 * clear > image.pixels().len() {
        is_one_colour || darkest_solid > LIGHT.into()
    } else {
        clear > 0 && is_one_colour
    }
}

/// Each pair of pixels that are side by side, or one above the other.
pub(crate) fn neighbours(image: &GrayImage) -> impl Iterator<Item = (u8, u8)> {
    let width = (image.width() as usize).max(1);
    let across = image.chunks(width).flat_map(|row| row.iter().zip(&row[1..]));
    across.chain(image.iter().zip(image.iter().skip(width))).map(|(&a, &b)| (a, b))
}

/// The least and the greatest shade.
pub(crate) fn range(image: &GrayImage) -> [u8; 2] {
    [image.iter().copied().fold(u8::MAX, u8::min), image.iter().copied().fold(0, u8::max)]
}
