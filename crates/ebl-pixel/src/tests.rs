//! The slow twins of the fast paths, and what tiles and objects promise.

use ebl_image::{Raster, SampleType, Scale};
use ebl_progress::UNOBSERVED;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::features::{STEP, Tile};
use crate::plane::{Plane, ln};
use crate::pyramid::View;
use crate::{Classifier, Example, Grid, Image, NONE, Request, objects};

fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random()).collect()
}

#[test]
fn the_filters_are_sums_over_the_neighbours() {
    for (seed, (width, height)) in (0..).zip([(1, 1), (2, 7), (9, 1), (13, 10), (40, 5)]) {
        let plane = Plane { width, height, values: noise(seed, width * height) };
        let (blurred, derivatives) = (plane.blurred(), plane.of_derivatives(|all| all));
        for (pixel, (x, y)) in
            (0..height as isize).flat_map(|y| (0..width as isize).map(move |x| (x, y))).enumerate()
        {
            let at = |dx: isize, dy: isize| {
                plane.row(y + dy)[(x + dx).clamp(0, width as isize - 1) as usize]
            };
            let tap = |step: isize| [6.0, 4.0, 1.0][step.unsigned_abs()] / 16.0;
            let slow: f32 = (-2..=2)
                .flat_map(|dy| (-2..=2).map(move |dx| (dx, dy)))
                .map(|(dx, dy)| tap(dx) * tap(dy) * at(dx, dy))
                .sum();
            assert!((blurred.values[pixel] - slow).abs() < 1e-5);
            let slow = [
                (at(1, 0) - at(-1, 0)) / 2.0,
                (at(0, 1) - at(0, -1)) / 2.0,
                at(1, 0) - 2.0 * at(0, 0) + at(-1, 0),
                at(0, 1) - 2.0 * at(0, 0) + at(0, -1),
                (at(1, 1) - at(1, -1) - at(-1, 1) + at(-1, -1)) / 4.0,
            ];
            assert!(
                derivatives
                    .iter()
                    .zip(slow)
                    .all(|(fast, slow)| (fast.values[pixel] - slow).abs() < 1e-5)
            );
            assert!(x % 2 + y % 2 > 0 || plane.halved().row(y / 2)[x as usize / 2] == at(0, 0));
        }
    }
}

#[test]
fn the_logarithm_is_the_library_s() {
    for share in noise(0, 1000) {
        assert!((ln(0.01 + 50.0 * share) - (0.01 + 50.0 * share).ln()).abs() < 1e-4);
    }
}

#[test]
fn a_run_of_features_is_those_of_each_pixel() {
    for bands in [1, 2, 3, 6] {
        let raster =
            Raster::of_samples(&[45, 83, bands], &noise(1, 45 * 83 * bands), SampleType::Float)
                .unwrap();
        let (scale, backbone) = (
            Scale(vec![[0.0, 1.0]; bands]),
            Grid::from_fn(4, 3, 2, |channel, [x, y]| (channel + x * y) as f32),
        );
        let image = Image { samples: scale.apply(&raster).unwrap(), backbone: Some(backbone) };
        let tile = Tile::new(&image, View { is_upright: bands == 3, ..View::plain(1) }, [0, 0], 96);
        let mut fast = vec![0.0; 2 * STEP * tile.kinds().len()];
        for y in [0, 17, 44] {
            tile.run([STEP, y], 2 * STEP, &mut fast);
            for x in STEP..83 {
                assert!(
                    tile.at([x, y])
                        .zip(fast.chunks(2 * STEP))
                        .all(|(slow, fast)| (slow - fast[x - STEP]).abs() < 1e-4)
                );
            }
        }
    }
}

/// Bright discs on a noisy ground, and their mask.
fn discs(side: usize, light: f32) -> (Raster, Vec<u16>) {
    let is_disc = |pixel: usize| {
        (pixel % side % 37).abs_diff(18).pow(2) + (pixel / side % 41).abs_diff(20).pow(2) < 60
    };
    let mask = Vec::from_iter((0..side * side).map(|pixel| u16::from(is_disc(pixel))));
    let samples = Vec::from_iter(
        mask.iter()
            .zip(noise(2, side * side))
            .map(|(&label, noise)| light * (0.1 + 0.3 * f32::from(label) + 0.05 * noise)),
    );
    (Raster::of_samples(&[side, side], &samples, SampleType::Float).unwrap(), mask)
}

#[test]
fn tiles_leave_no_seam_another_light_changes_little_and_threads_nothing() {
    let (scale, (small, mask)) = (Scale(vec![[0.0, 1.0]]), discs(150, 1.0));
    let image = |raster| Image { samples: scale.apply(raster).unwrap(), backbone: None };
    let examples =
        [Example { image: image(&small), labels: &mask, allowed: vec![0, 1], tags: None }];
    let [classifier, other] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Classifier::fit(&examples, 2, crate::Effort::Full, UNOBSERVED).unwrap().unwrap()
        })
    });
    assert_eq!(classifier, other);
    let request = Request { allowed: &[0, 1], prior: None, has_probabilities: true };
    let larger = [0.5, 2.0].map(|light| discs(700, light));
    for (large, truth) in &larger {
        let [whole, tiled] = [704, 128].map(|side| {
            classifier.label_in_tiles(&image(large), request, side, UNOBSERVED).unwrap()
        });
        assert!(
            whole.probabilities[1]
                .iter()
                .zip(tiled.probabilities[1].iter())
                .all(|(a, b)| a.abs_diff(*b) <= 1)
        );
        assert!(
            100 * tiled.labels.iter().zip(truth).filter(|(found, truth)| found != truth).count()
                < 2 * truth.len()
        );
    }
}

#[test]
fn discs_that_touch_are_two_things_and_a_line_or_the_ground_is_one() {
    let label = |x: usize, y: usize| match () {
        () if [20, 38]
            .iter()
            .any(|&middle| x.abs_diff(middle).pow(2) + y.abs_diff(20).pow(2) <= 100) =>
        {
            1
        }
        () if y.abs_diff(50) < 2 + 3 * (x / 20 % 2) && (5..95).contains(&x) => 2,
        () if (x, y) == (70, 10) => 1,
        () if y == 69 => NONE,
        () => 0,
    };
    let found =
        objects(&Vec::from_iter((0..7000).map(|pixel| label(pixel % 100, pixel / 100))), 100);
    assert_eq!(Vec::from_iter(found.iter().map(|object| object.label)), [0, 1, 1, 2]);
    assert_eq!(
        Vec::from_iter(found[1..3].iter().map(|disc| disc.centre.map(f64::round))),
        [[20.0, 20.0], [38.0, 20.0]]
    );
    assert_eq!(
        (found[3].bounds, found.iter().map(|object| object.area).sum::<u64>()),
        ([5, 46, 90, 9], 6899)
    );
}
