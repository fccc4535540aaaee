//! The network against its slow twin, and files that cannot be used.

mod tiny;

use std::fs;

use ebl_backbone::{Backbone, Error, Files};
use image::{Rgb, RgbImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiny::{PATCH, Tiny};

fn saved(tiny: &Tiny) -> (tempfile::TempDir, Files) {
    let folder = tempfile::tempdir().unwrap();
    tiny.save(folder.path());
    let files = Files::in_folder(folder.path());
    (folder, files)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn features_equal_the_plain_forward_pass(
        seed: u64, heads in 1..4usize, depth in 4..26usize, swiglu: bool, columns in 1..10usize, rows in 1..10usize,
    ) {
        let tiny = Tiny::new(seed, heads, depth, swiglu);
        let level = |n: u32| (n.wrapping_mul(2_654_435_761) >> 24) as u8;
        let photo = RgbImage::from_fn((columns * PATCH) as u32, (rows * PATCH) as u32, |x, y| Rgb([x, y, 77 * x + y].map(level)));
        let found = Backbone::load(&saved(&tiny).1).unwrap().features(&photo, columns * rows).unwrap();
        let expected = tiny.forward(&photo);
        prop_assert_eq!((found.columns, found.rows, found.whole.len() + found.patches.len()), (columns, rows, expected.len()));
        for (found, expected) in found.whole.iter().chain(&found.patches).zip(expected) {
            prop_assert!((f64::from(*found) - expected).abs() < 2e-4, "{found} is not {expected}");
        }
    }

    #[test]
    fn altered_files_load_or_are_refused(in_weights: bool, place in 0..3000usize, byte in b'0'..=b'9') {
        let (folder, files) = saved(&Tiny::new(0, 2, 4, false));
        let path = folder.path().join(if in_weights { "model.safetensors" } else { "config.json" });
        let mut bytes = fs::read(&path).unwrap();
        let place = place % bytes.len();
        bytes[place] = byte;
        fs::write(&path, &bytes).unwrap();
        match Backbone::load(&files) {
            Ok(backbone) => prop_assert_eq!(backbone.features(&RgbImage::new(9, 9), 4).unwrap().columns, 2),
            Err(error) => prop_assert!(error.to_string().contains(folder.path().to_str().unwrap())),
        }
        fs::write(&path, &bytes[..place]).unwrap();
        let is_damaged = matches!(Backbone::load(&files), Err(Error::Damaged { .. }));
        prop_assert!(is_damaged);
    }
}

#[test]
fn any_aspect_ratio_gets_about_the_patches_asked_for() {
    let backbone = Backbone::load(&saved(&Tiny::new(0, 1, 4, false)).1).unwrap();
    for (size, grid) in
        [((300, 200), (6, 4)), ((1, 1), (5, 5)), ((5000, 1), (24, 1)), ((2, 900), (1, 24))]
    {
        let found = backbone.features(&RgbImage::new(size.0, size.1), 24).unwrap();
        assert_eq!((found.columns, found.rows), grid);
    }
}

#[test]
fn another_architecture_a_missing_file_and_a_bad_name_say_what_to_do() {
    let (folder, files) = saved(&Tiny::new(0, 1, 4, false));
    let message = || Backbone::load(&files).err().unwrap().to_string();
    fs::remove_file(folder.path().join("model.safetensors")).unwrap();
    assert!(message().contains("holds config.json and model.safetensors"));
    fs::write(folder.path().join("config.json"), r#"{"model_type": "resnet"}"#).unwrap();
    assert!(message().contains("\"resnet\"") && message().contains("facebook/dinov2-small"));
    assert!(matches!(
        Files::download("../weights", ebl_progress::UNOBSERVED),
        Err(Error::BadName(_))
    ));
}
