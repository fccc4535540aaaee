//! The slow twins of the fast paths.

use image::GrayImage;
use imageproc::gradients::{horizontal_sobel, vertical_sobel};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::gradients::{LENGTH, edges, pool};

fn seeded() -> impl Iterator<Item = ChaCha8Rng> {
    (0..8).map(ChaCha8Rng::seed_from_u64)
}

#[test]
fn pooled_gradients_equal_a_sum_over_every_pixel_cell_and_direction() {
    for mut random in seeded() {
        let inside = |at: u32| (2..38).contains(&at);
        let image = GrayImage::from_fn(40, 40, |x, y| {
            [if inside(x) && inside(y) { random.random() } else { 0 }].into()
        });
        let (across, down, mut sums) =
            (horizontal_sobel(&image), vertical_sobel(&image), vec![0.0; LENGTH]);
        let reach = |at: u32, cell: usize| -> f32 {
            let tent = |tap: usize| {
                (1.0 - (at as f32 * 17.0 / 39.0 - (2 * cell + tap) as f32).abs()).max(0.0)
            };
            (0..4).map(|tap| tent(tap) * (-0.5 * (tap as f32 - 1.5).powi(2)).exp()).sum()
        };
        for (x, y, _) in image.enumerate_pixels() {
            let [gx, gy] = [&across, &down].map(|gradient| f32::from(gradient[(x, y)][0]));
            for (index, sum) in sums.iter_mut().enumerate().filter(|_| gx.abs() + gy.abs() > 40.0) {
                let direction = [0.0, 180.0, 90.0, 270.0, 45.0, 135.0, 315.0, 225.0_f32][index % 8]
                    .to_radians();
                let off = (gy.atan2(gx) - direction).cos().acos();
                // The sine rule, in the parallelogram of the two nearest directions.
                let strength = gx.hypot(gy)
                    * (std::f32::consts::FRAC_PI_4 - off).max(0.0).sin()
                    * 2.0_f32.sqrt();
                *sum += strength * reach(x, index / 8 % 8) * reach(y, index / 64);
            }
        }
        let total: f32 = sums.iter().sum();
        for (fast, slow) in pool(&edges(&image, 40), 1.0, |edge| edge).iter().zip(sums) {
            assert!((fast - (slow / total).sqrt()).abs() < 1e-3);
        }
    }
}

#[test]
fn a_template_s_distance_is_each_cell_s_best_shift_of_its_neighbourhood() {
    use super::template::{self, Template};

    let square = |range: std::ops::Range<i32>| {
        range.clone().flat_map(move |y| range.clone().map(move |x| [x, y]))
    };
    let place = |[x, y]: [i32; 2]| {
        ((0..16).contains(&x) && (0..16).contains(&y)).then(|| 8 * (16 * y + x) as usize)
    };
    for mut random in seeded().take(3) {
        let template =
            Template((0..template::LENGTH).map(|_| random.random_range(0..40)).collect());
        let detail =
            Vec::from_iter((0..template::LENGTH).map(|_| random.random_range(0.0..0.04_f32)));
        let difference = |[x, y]: [i32; 2], [dx, dy]: [i32; 2]| {
            let own =
                |direction| place([x + dx, y + dy]).map_or(0, |at| template.0[at + direction]);
            let squared = |at: usize, direction: usize| {
                (detail[at + direction] - f32::from(own(direction)) / template::UNIT).powi(2)
            };
            place([x, y])
                .map_or(0.0, |at| (0..8).map(|direction| squared(at, direction)).sum::<f32>())
        };
        let least = |[x, y]: [i32; 2]| {
            let mean = |shift| {
                square(-2..3).map(|[i, j]| difference([x + i, y + j], shift)).sum::<f32>() / 25.0
            };
            square(-2..3).map(mean).fold(f32::INFINITY, f32::min)
        };
        assert!((template.distance(&detail) - square(0..16).map(least).sum::<f32>()).abs() < 1e-4);
    }
}
