//! The generator's promises.

use approx::assert_abs_diff_eq;
use ebl_synth::{Error, Setting};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn knowledge() -> impl Strategy<Value = Vec<Vec<usize>>> {
    prop::collection::vec(prop::collection::vec(0usize..9, 1..5), 1..5)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn generated_scenes_obey_their_knowledge(allowed in knowledge(), seed: u64) {
        let mut world = Setting::new(allowed.clone()).regions(30).dimension(3).world(seed).unwrap();
        for (scene, allowed) in allowed.iter().enumerate() {
            let image = world.sample(scene).unwrap();
            prop_assert_eq!(image.regions.len(), 30);
            prop_assert!(image.regions.iter().all(|region| allowed.contains(&region.label)));
        }
    }

    #[test]
    fn without_noise_the_best_labeller_is_always_right(seed: u64, scene in 0usize..4) {
        let mut world = Setting::paper().noise(1e-3).regions(200).world(seed).unwrap();
        let image = world.sample(scene).unwrap();
        let truth: Vec<usize> = image.regions.iter().map(|region| region.label).collect();
        prop_assert_eq!(world.best_labels(&image.regions, scene), Ok(truth));
        prop_assert_eq!(world.best_scene(&image.regions), Ok(scene));
    }
}

#[test]
fn the_seed_fixes_the_images() {
    let image = |seed| Setting::paper().world(seed).unwrap().sample(1);
    assert_eq!(image(5), image(5));
    assert_ne!(image(5), image(6));
}

#[test]
fn regions_have_the_stated_spreads() {
    let setting = Setting::new(vec![vec![0]]).regions(10_000).noise(2.0).scatter(0.1);
    let regions = setting.world(0).unwrap().sample(0).unwrap().regions;
    let spread = |values: Vec<f32>| {
        let mean = values.iter().sum::<f32>() / 1e4;
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / 1e4).sqrt()
    };
    assert_abs_diff_eq!(
        spread(regions.iter().map(|region| region.appearance[3]).collect()),
        2.0,
        epsilon = 0.05
    );
    assert_abs_diff_eq!(
        spread(regions.iter().map(|region| region.position[1]).collect()),
        0.1,
        epsilon = 0.003
    );
}

#[test]
fn bad_settings_are_refused() {
    let paper = Setting::paper;
    let bad = [
        paper().noise(f32::NAN),
        paper().regions(0),
        Setting::new(vec![]),
        Setting::new(vec![vec![1], vec![]]),
    ];
    for setting in bad {
        assert!(matches!(setting.world(0), Err(Error::Parameter(..))), "{setting:?}");
    }
    assert_eq!(paper().world(0).unwrap().sample(4), Err(Error::UnknownScene(4)));
}
