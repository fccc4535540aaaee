use image::GrayImage;

/// The shade that paper would have without its dark ink: the morphological closing by a square that
/// reaches `radius` pixels each way, in time that hardly grows with it.
///
/// imageproc's takes time in the square's area, and does not continue the image.
pub fn closing(image: &GrayImage, radius: u16) -> GrayImage {
    if image.is_empty() {
        return image.clone();
    }
    let radius = usize::from(radius);
    let (width, height) = (image.width() as usize, image.height() as usize);
    let padded = |length: usize| {
        (0..length + 4 * radius).map(move |at| at.saturating_sub(2 * radius).min(length - 1))
    };
    let columns: Vec<_> = padded(width).collect();
    let mut pixels = Vec::with_capacity(columns.len() * (height + 4 * radius));
    for y in padded(height) {
        pixels.extend(columns.iter().map(|x| image.as_raw()[y * width + x]));
    }
    let mut plane = (pixels, columns.len());
    for _ in 0..2 {
        plane = slide_down_and_turn(plane, 2 * radius + 1, u8::max);
    }
    for _ in 0..2 {
        plane = slide_down_and_turn(plane, 2 * radius + 1, u8::min);
    }
    GrayImage::from_raw(image.width(), image.height(), plane.0)
        .expect("each pass takes off half of the padding")
}

/// The extreme of each `window` rows, by windows that double; then the rows become the columns.
fn slide_down_and_turn(
    (mut pixels, width): (Vec<u8>, usize),
    window: usize,
    extreme: impl Fn(u8, u8) -> u8,
) -> (Vec<u8>, usize) {
    let mut covered = 1;
    while covered < window {
        let step = covered.min(window - covered);
        pixels = pixels.iter().zip(&pixels[step * width..]).map(|(&a, &b)| extreme(a, b)).collect();
        covered += step;
    }
    let (height, mut turned) = (pixels.len() / width, Vec::with_capacity(pixels.len()));
    (0..width).for_each(|x| turned.extend(pixels[x..].iter().step_by(width)));
    (turned, height)
}

/// The share of the background's light that ink takes away at each pixel, up to 255.
///
/// A [`closing`] follows the lightest specks of the paper, so all bare paper lies `grain` levels below
/// it. A background darker than `floor` counts as that, or its grain would become ink.
pub fn darkness(shades: &GrayImage, background: &GrayImage, grain: f32, floor: f32) -> GrayImage {
    let mut darkness = shades.clone();
    for (value, &background) in darkness.iter_mut().zip(background.iter()) {
        let light = f32::from(background) - grain;
        *value = (255.0 * (light - f32::from(*value)) / light.max(floor)) as u8;
    }
    darkness
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_closing_is_the_least_of_the_greatest_in_each_square() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        for _ in 0..20 {
            let [width, height, radius] = [9, 9, 4].map(|most| random.random_range(1..most));
            let image = GrayImage::from_fn(width as u32, height as u32, |_, _| {
                image::Luma([random.random()])
            });
            let square = |x: i32, y: i32| {
                (-radius..=radius)
                    .flat_map(move |j| (-radius..=radius).map(move |i| (x + i, y + j)))
            };
            let at = |(x, y): (i32, i32)| {
                image[(x.clamp(0, width - 1) as u32, y.clamp(0, height - 1) as u32)][0]
            };
            let slow = |x, y| {
                square(x as i32, y as i32)
                    .map(|(x, y)| square(x, y).map(at).max().unwrap())
                    .min()
                    .unwrap()
            };
            assert_eq!(
                closing(&image, radius as u16),
                GrayImage::from_fn(width as u32, height as u32, |x, y| image::Luma([slow(x, y)]))
            );
        }
    }
}
