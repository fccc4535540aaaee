//! The shades of ink and of paper, where the light is even.

use image::GrayImage;

/// Ink and paper that are fewer grey levels apart are paper and its grain.
pub(crate) const CONTRAST: f32 = 16.0;
/// So are those that are fewer of the paper's standard deviations apart. Noise alone gives 2.7.
const SEPARATION: f32 = 3.0;

/// The pixels on one side of Otsu's threshold.
#[derive(Debug, Clone, Copy)]
struct Side {
    count: f32,
    mean: f32,
    deviation: f32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tones {
    level: u8,
    dark: Side,
    light: Side,
}

/// Paper gives long runs of one shade, which would each wait for the same counter, so four tables take turns.
pub(crate) fn histogram(values: &[u8]) -> [u32; 256] {
    let (mut tables, (fours, rest)) = ([[0; 256]; 4], values.as_chunks::<4>());
    fours
        .iter()
        .for_each(|four| (0..4).for_each(|turn| tables[turn][usize::from(four[turn])] += 1));
    rest.iter().for_each(|&value| tables[0][usize::from(value)] += 1);
    std::array::from_fn(|value| tables.iter().map(|table| table[value]).sum())
}

/// The first level with the greatest variance between its two sides.
fn otsu_level(counts: &[u32; 256]) -> u8 {
    let weighted = || (0..=u8::MAX).zip(counts).map(|(shade, &count)| (shade, f64::from(count)));
    let (total, sum) = weighted().fold((0.0, 0.0), |sums, (shade, count)| {
        (sums.0 + count, sums.1 + f64::from(shade) * count)
    });
    let (mut dark, mut dark_sum, mut best) = (0.0, 0.0, (0.0, 0));
    for (shade, count) in weighted().filter(|entry| entry.1 > 0.0) {
        (dark, dark_sum) = (dark + count, dark_sum + f64::from(shade) * count);
        let variance =
            dark * (total - dark) * (dark_sum / dark - (sum - dark_sum) / (total - dark)).powi(2);
        if variance > best.0 {
            best = (variance, shade);
        }
    }
    best.1
}

impl Tones {
    /// `None` if the image is all of one shade, or nearly.
    pub(crate) fn of(shades: &GrayImage) -> Option<Self> {
        shades.first()?;
        let counts = histogram(shades);
        let level = otsu_level(&counts);
        let side = |is_dark: bool| {
            let members =
                (0..=u8::MAX).zip(counts).filter(|(shade, _)| (*shade <= level) == is_dark);
            let members = members.map(|(shade, count)| (f32::from(shade), count as f32));
            let count: f32 = members.clone().map(|(_, count)| count).sum();
            let mean = members.clone().map(|(shade, count)| shade * count).sum::<f32>() / count;
            let squares: f32 = members.map(|(shade, count)| (shade - mean).powi(2) * count).sum();
            Side { count, mean, deviation: (squares / count).sqrt() }
        };
        let (dark, light) = (side(true), side(false));
        (dark.count > 0.0 && light.count > 0.0 && light.mean - dark.mean >= CONTRAST)
            .then_some(Self { level, dark, light })
    }

    /// Paper covers more than ink does, and most of all at the border.
    pub(crate) fn is_paper_dark(&self, shades: &GrayImage) -> bool {
        let (right, bottom) = (shades.width() - 1, shades.height() - 1);
        let across = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
        let border = across.chain((0..=bottom).flat_map(|y| [(0, y), (right, y)]));
        let dark_border = border.clone().filter(|&place| shades[place][0] <= self.level).count()
            as f32
            / border.count() as f32;
        self.dark.count / (self.dark.count + self.light.count) + 0.3 * (dark_border - 0.5) > 0.5
    }

    /// Maps the paper's shade to 0 and the ink's to 255. `None` if they are only the halves of noise.
    pub(crate) fn ink(&self, shades: &GrayImage, is_paper_dark: bool) -> Option<GrayImage> {
        let (paper, ink) =
            if is_paper_dark { (self.dark, self.light) } else { (self.light, self.dark) };
        if (ink.mean - paper.mean).abs() < SEPARATION * paper.deviation {
            return None;
        }
        let table: [u8; 256] = std::array::from_fn(|shade| {
            (255.0 * ((shade as f32 - paper.mean) / (ink.mean - paper.mean) - 0.1) / 0.6).round()
                as u8
        });
        GrayImage::from_raw(
            shades.width(),
            shades.height(),
            shades.iter().map(|&shade| table[usize::from(shade)]).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_level_is_that_of_imageproc() {
        for seed in 0..50 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let image =
                GrayImage::from_fn(13, 9, |_, _| [random.random_range(0..=5 * seed as u8)].into());
            assert_eq!(otsu_level(&histogram(&image)), imageproc::contrast::otsu_level(&image));
        }
    }
}
