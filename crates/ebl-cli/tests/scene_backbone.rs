//! `--backbone`, with a tiny network of seeded random weights.
#![cfg(feature = "backbone")]

mod common;

use std::fs;

use common::{Sandbox, fixture};

const TRAIN: &str = "scene train fixtures/scenes/test --knowledge fixtures/scenes/knowledge.toml --masks fixtures/scenes/masks";
const EVAL: &str = "scene eval m.ebl fixtures/scenes/test --masks fixtures/scenes/masks --no-cache";
const PREDICT: &str = "scene predict m.ebl fixtures/scenes/test/beach/beach-08.jpg --out out";

fn tiny(file: &str) -> Vec<u8> {
    fs::read(fixture(&format!("scenes/backbone/{file}"))).unwrap()
}

#[test]
fn a_backbone_is_cached_found_again_and_told_from_other_weights() {
    let sandbox = Sandbox::new();
    for file in ["config.json", "model.safetensors"] {
        sandbox.write(&format!("net/{file}"), tiny(file));
    }
    let train = format!("{TRAIN} --backbone net --cache cache --out m.ebl");
    sandbox.succeeds(&train);
    let (model, scores) = (sandbox.read("m.ebl"), sandbox.json(&format!("{EVAL} --json")));
    assert!(scores["pixel_accuracy"].as_f64().unwrap() > 0.85, "{scores}");
    assert!(sandbox.succeeds("info m.ebl").stdout.contains("net (SHA-256 "));

    let cached: Vec<_> =
        fs::read_dir(sandbox.path("cache")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(cached.len(), 16);
    fs::write(&cached[0], "damaged").unwrap();
    sandbox.succeeds(&train);
    assert_eq!(sandbox.read("m.ebl"), model);
    // Only a cache that is really read can change the model.
    fs::copy(&cached[0], &cached[1]).unwrap();
    sandbox.succeeds(&train);
    assert_ne!(sandbox.read("m.ebl"), model);

    fs::rename(sandbox.path("net"), sandbox.path("moved")).unwrap();
    sandbox.fails(PREDICT, 1, &["--backbone"]);
    sandbox.succeeds(&format!("{PREDICT} --backbone moved"));
    let mut weights = tiny("model.safetensors");
    *weights.last_mut().unwrap() ^= 1;
    sandbox.write("moved/model.safetensors", &weights);
    sandbox.fails(&format!("{EVAL} --backbone moved"), 1, &["other weights"]);
    sandbox.write("moved/model.safetensors", &weights[..weights.len() / 2]);
    sandbox.fails(&format!("{EVAL} --backbone moved"), 1, &["truncated", "download it again"]);
}

#[test]
fn the_preprocessor_is_obeyed_and_whole_numbers_may_have_a_point() {
    let sandbox = Sandbox::new();
    sandbox.write("net/model.safetensors", tiny("model.safetensors"));
    sandbox.write(
        "net/config.json",
        String::from_utf8(tiny("config.json")).unwrap().replace('}', r#", "mlp_ratio": 4.0}"#),
    );
    let answers = || {
        sandbox.succeeds(&format!("{TRAIN} --backbone net --cache cache --out m.ebl"));
        sandbox.succeeds(PREDICT);
        sandbox.read("m.ebl")
    };
    let usual = answers();
    sandbox.write(
        "net/preprocessor_config.json",
        r#"{"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}"#,
    );
    assert!(answers() == usual);
    sandbox.write(
        "net/preprocessor_config.json",
        r#"{"image_mean": [0.5, 0.5, 0.5], "image_std": 0.5}"#,
    );
    assert!(answers() != usual);

    // The model keeps what it was trained with.
    let before = sandbox.succeeds(EVAL).stdout;
    fs::remove_file(sandbox.path("net/preprocessor_config.json")).unwrap();
    assert_eq!(sandbox.succeeds(EVAL).stdout, before);
}

#[test]
fn the_cache_keeps_to_its_limit_and_the_model_is_the_same() {
    let sandbox = Sandbox::new();
    let train = format!("{TRAIN} --backbone fixtures/scenes/backbone --out m.ebl --cache");
    let size = |folder| -> u64 {
        fs::read_dir(sandbox.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().metadata().unwrap().len())
            .sum()
    };
    sandbox.succeeds(&format!("{train} whole"));
    let (model, half) = (sandbox.read("m.ebl"), size("whole") / 2);
    sandbox.write("half/notes.txt", "mine");
    let limited = format!("{train} half --cache-limit {}K", half / 1000);
    sandbox.succeeds(&limited);
    assert!(sandbox.read("m.ebl") == model);
    assert!((half / 2..=half).contains(&size("half")));

    let before = Vec::from_iter(
        fs::read_dir(sandbox.path("half")).unwrap().map(|entry| entry.unwrap().path()),
    );
    sandbox.succeeds(&limited.replace("scenes/test", "scenes/train"));
    assert!(size("half") <= half && before.iter().any(|file| !file.exists()));
    assert_eq!(sandbox.read("half/notes.txt"), b"mine");
}
