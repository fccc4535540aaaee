//! From masks to region labels and back.

use std::collections::BTreeMap;

use ebl_scene::{Description, Detail, Error, Example, Knowledge, Mask, Patches, Trainer};
use image::imageops::thumbnail;
use image::{Rgb, RgbImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A red disc on blue, and its mask.
fn disc(width: u32, height: u32) -> (RgbImage, Mask) {
    let inside = |x: u32, y: u32| {
        (x as f32 - width as f32 / 2.0).hypot(y as f32 - height as f32 / 2.0) < height as f32 / 3.0
    };
    let photo = RgbImage::from_fn(width, height, |x, y| {
        Rgb(if inside(x, y) { [220, 40, 40] } else { [40, 60, 200] })
    });
    (photo, Mask::from_fn(width, height, |x, y| Some(inside(x, y).into())))
}

#[test]
fn painted_edges_follow_the_photo_even_far_above_the_working_size() {
    for (width, height) in [(160, 120), (2000, 1500)] {
        let (photo, mask) = disc(width, height);
        let description = Description::of_photo(&photo).unwrap();
        let labels: Vec<_> = description.labels(&mask).unwrap().into_iter().flatten().collect();
        let painted = description.mask(&photo, &labels).unwrap();
        let wrong =
            mask.labels().zip(painted.labels()).filter(|(truth, label)| truth != label).count();
        // The disc's edge is 2.1 × height long, so this is half a pixel along it.
        assert!(wrong < height as usize, "{wrong} pixels are wrong at {width} × {height}");
    }
}

#[test]
fn predicted_edges_follow_the_photo_and_not_the_grid_of_patches() {
    // A stand-in for a network: the mean colour of each square of 14 pixels.
    let describe = |photo: &RgbImage, detail| {
        let values = thumbnail(photo, 20, 15).iter().map(|&level| f32::from(level)).collect();
        let patches = Patches::new(20, 15, values, vec![0.0; 3]).unwrap();
        Description::of_patches(photo, &patches, detail).unwrap()
    };
    let (photo, mask) = disc(280, 210);
    let coarse = [&photo, &RgbImage::from_pixel(280, 210, photo[(0, 0)])]
        .map(|photo| describe(photo, Detail::Coarse));
    let knowledge =
        Knowledge::new([("sunset", vec!["sky", "sun"]), ("night", vec!["sky"])]).unwrap();
    let examples = [
        Example::new(&coarse[0], 0).with_labels(coarse[0].labels(&mask).unwrap()).unwrap(),
        Example::new(&coarse[1], 1),
    ];
    let model = Trainer::new().fit(&knowledge, &examples).unwrap();
    let fine = describe(&photo, model.detail());
    assert!(fine.count() > 3 * coarse[0].count());
    let painted = fine.mask(&photo, model.predict(&fine).unwrap().labels()).unwrap();
    let wrong = mask.labels().zip(painted.labels()).filter(|(truth, label)| truth != label).count();
    assert!(wrong < 210, "{wrong} pixels are wrong");
}

#[test]
fn one_pixel_labels_one_region() {
    let (photo, _) = disc(900, 600);
    let dot = Mask::from_fn(900, 600, |x, y| ((x, y) == (451, 299)).then_some(7));
    let labels = Description::of_photo(&photo).unwrap().labels(&dot).unwrap();
    assert_eq!(labels.into_iter().flatten().collect::<Vec<_>>(), [7]);
}

#[test]
fn photos_of_any_shape_get_a_label_for_every_pixel() {
    for (width, height) in [(1, 1), (1, 500), (700, 2), (100_000, 1), (3, 90_000), (321, 241)] {
        let (photo, _) = disc(width, height);
        let description = Description::of_photo(&photo).unwrap();
        let mask = description.mask(&photo, &vec![3; description.count()]).unwrap();
        assert_eq!(mask, Mask::from_fn(width, height, |_, _| Some(3)));
    }
}

#[test]
fn masks_and_photos_of_another_size_are_refused() {
    let ((photo, _), (other, mask)) = (disc(40, 30), disc(30, 40));
    let description = Description::of_photo(&photo).unwrap();
    let error = Error::Size { expected: (40, 30), found: (30, 40) };
    assert_eq!(description.labels(&mask), Err(error.clone()));
    assert_eq!(description.mask(&other, &[]), Err(error));
    assert_eq!(Description::of_photo(&RgbImage::new(0, 5)), Err(Error::EmptyPhoto));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn comparing_runs_equals_counting_pixels(pairs in prop::collection::vec([prop::option::of(0..2usize), prop::option::of(0..3usize)], 24)) {
        let [truth, answer] = [0, 1].map(|side| Mask::from_fn(6, 4, |x, y| pairs[(6 * y + x) as usize][side]));
        let mut counts = BTreeMap::new();
        for [truth, answer] in pairs {
            truth.inspect(|&truth| *counts.entry((truth, answer)).or_default() += 1);
        }
        prop_assert_eq!(truth.compare(&answer).unwrap(), counts);
    }
}
