//! `ebl scene` from end to end, on the fixtures.

mod common;

use std::fmt::Write;

use common::{Sandbox, fixture};
use serde_json::{Value, json};

const TRAIN: &str = "scene train fixtures/scenes/train --knowledge fixtures/scenes/knowledge.toml";
const TEST: &str = "fixtures/scenes/test --masks fixtures/scenes/masks";
const SAVED: &str = "fixtures/models/scene.ebl";

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn masks_scribbles_and_tags_alone_each_train_a_good_model() {
    let sandbox = Sandbox::new();
    for (masks, floor) in [
        ("--masks fixtures/scenes/masks", 0.95),
        ("--masks fixtures/scenes/scribbles", 0.93),
        ("", 0.85),
    ] {
        let warnings = sandbox.succeeds(&format!("{TRAIN} {masks} --out m.ebl")).stderr;
        assert_eq!(warnings.contains("learnt from the tags alone"), masks.is_empty(), "{warnings}");
        let scores = sandbox.json(&format!("scene eval m.ebl {TEST} --json"));
        assert_eq!((&scores["count"], &scores["scene_error"]), (&json!(16), &json!(0.0)));
        assert!(scores["pixel_accuracy"].as_f64().unwrap() > floor, "{masks}: {scores}");
    }
}

#[test]
fn the_papers_methods_train_on_photos() {
    let sandbox = Sandbox::new();
    for method in ["ml", "mul", "mulsc"] {
        sandbox.succeeds(&format!(
            "{TRAIN} --masks fixtures/scenes/masks --method {method} --out m.ebl"
        ));
        assert!(sandbox.succeeds("info m.ebl").stdout.contains(&format!("method: {method}\n")));
        let scores = sandbox.json(&format!("scene eval m.ebl {TEST} --true-scene --json"));
        assert!(scores["pixel_accuracy"].as_f64().unwrap() > 0.8, "{method}: {scores}");
    }
    let mulsc = format!("{TRAIN} --masks fixtures/scenes/masks --method mulsc");
    for place in ["numerator", "everywhere"] {
        sandbox.succeeds(&format!("{mulsc} --constraints {place} --out {place}.ebl"));
    }
    let saved = |name: &str| std::fs::read(sandbox.path(name)).unwrap();
    assert!(saved("numerator.ebl") == saved("m.ebl") && saved("everywhere.ebl") != saved("m.ebl"));
    sandbox.fails(
        &format!("{TRAIN} --constraints everywhere --out m.ebl"),
        2,
        &["needs --method mulsc"],
    );
    sandbox.fails(
        &format!("{TRAIN} --method ml --out m.ebl"),
        1,
        &["needs at least one labelled region"],
    );
}

#[test]
fn the_model_file_does_not_depend_on_the_number_of_threads() {
    let sandbox = Sandbox::new();
    for threads in [1, 3] {
        sandbox.succeeds(&format!(
            "{TRAIN} --masks fixtures/scenes/scribbles --threads {threads} --out {threads}.ebl"
        ));
    }
    assert_eq!(sandbox.read("1.ebl"), sandbox.read("3.ebl"));
}

#[test]
fn the_saved_model_of_the_first_release_keeps_its_answers() {
    let sandbox = Sandbox::new();
    let scores = sandbox.json(&format!("scene eval {SAVED} {TEST} --json"));
    assert_eq!(scores["scene_error"], 0.0);
    for (name, first) in [("pixel_accuracy", 0.9844), ("class_accuracy", 0.9791)] {
        assert!((scores[name].as_f64().unwrap() - first).abs() < 1e-3, "{name}: {}", scores[name]);
    }
}

#[test]
fn predicted_masks_are_the_ones_that_eval_scores() {
    let sandbox = Sandbox::new();
    let rows = sandbox
        .succeeds(&format!("scene predict {SAVED} fixtures/scenes/test --out out --overlay"))
        .stdout;
    assert_eq!((rows.lines().next(), rows.lines().count()), (Some("file,scene,probability"), 17));
    assert!(rows.contains("harbour-08.jpg,harbour,"));
    assert_eq!(image::image_dimensions(sandbox.path("out/harbour-08.png")).unwrap(), (160, 120));
    assert!(text(&sandbox, "out/harbour-08.overlay.svg").contains(">boat</text>"));
    // Saved again, they count as a user's own.
    for file in std::fs::read_dir(sandbox.path("out")).unwrap().map(|entry| entry.unwrap().path()) {
        image::open(&file).into_iter().for_each(|mask| mask.save(&file).unwrap());
    }
    let scores =
        sandbox.json(&format!("scene eval {SAVED} fixtures/scenes/test --masks out --json"));
    assert_eq!(
        (&scores["pixel_accuracy"], &scores["labels"]["count"]),
        (&json!(1.0), &json!(16 * 160 * 120))
    );
}

#[test]
fn eval_counts_unknown_scenes_as_wrong_and_reports_the_worst_photos() {
    let sandbox = Sandbox::new();
    for (stem, scene) in [("beach-08", "street"), ("beach-09", "moon"), ("beach-10", "beach")] {
        std::fs::copy(
            fixture(&format!("scenes/test/beach/{stem}.jpg")),
            sandbox.path(format!("data/{scene}/{stem}.jpg")),
        )
        .unwrap();
    }
    let outcome = sandbox.succeeds(&format!(
        "scene eval {SAVED} data --masks fixtures/scenes/masks --true-scene --report r.html"
    ));
    assert!(outcome.stderr.contains("counts as wrong: moon"));
    assert!(outcome.stdout.starts_with("scene error 66.7 % on 3 images"));
    let page = text(&sandbox, "r.html");
    assert!(page.find("beach-08.jpg: street").unwrap() < page.find("beach-10.jpg: beach").unwrap());
}

#[test]
fn captions_give_knowledge_that_trains() {
    let sandbox = Sandbox::new();
    let labels = "--labels sky,water,sand,boat,building,grass,tree,road,cow --synonyms water=sea,wave --synonyms building=house";
    let outcome = sandbox
        .succeeds(&format!("scene knowledge fixtures/scenes/captions.csv {labels} --out k.toml"));
    assert!(outcome.stderr.contains("allow them: cow"));
    let expected = "# of 3 captions: sky 1, water 2, boat 2, building 2\nharbour = [\"sky\", \"water\", \"boat\", \"building\"]";
    assert!(text(&sandbox, "k.toml").contains(expected));
    sandbox.succeeds("scene train fixtures/scenes/train --knowledge k.toml --out m.ebl");

    sandbox.succeeds(&format!(
        "scene knowledge fixtures/scenes/captions.csv {labels} --min-share 0.5 --out k.toml"
    ));
    assert!(text(&sandbox, "k.toml").contains("harbour = [\"water\", \"boat\", \"building\"]"));
    sandbox.fails(
        "scene knowledge fixtures/scenes/captions.csv --labels sky --synonyms car=van --out k.toml",
        2,
        &["car=van"],
    );
}

#[test]
fn ready_made_regions_train_and_are_labelled() {
    let sandbox = Sandbox::new();
    sandbox.write("k.toml", "[labels]\nsky = 0\ncow = 1\ncar = 2\n[scenes]\nfarm = ['sky', 'cow']\ncity = ['sky', 'car']");
    let mut lines = String::new();
    for (image, (scene, label, features)) in
        [("farm", "cow", [1, 0]), ("city", "car", [0, 1])].repeat(3).into_iter().enumerate()
    {
        let regions = json!([{"features": [0, 0], "position": [5, 1]}, {"features": features, "position": [image / 2, 9], "label": label}]);
        writeln!(lines, "{}", json!({"scene": scene, "regions": regions})).unwrap();
    }
    sandbox.write("r.jsonl", &lines);
    sandbox.succeeds("scene train r.jsonl --knowledge k.toml --out m.ebl");
    assert_eq!(sandbox.json("scene eval m.ebl r.jsonl --json")["pixel_accuracy"], 1.0);
    assert!(
        sandbox
            .succeeds("scene predict m.ebl r.jsonl --out out")
            .stdout
            .contains("r.jsonl#2,city,")
    );
    let first: Value =
        serde_json::from_str(text(&sandbox, "out/r.labels.jsonl").lines().next().unwrap()).unwrap();
    assert_eq!(first["labels"], json!(["sky", "cow"]));

    sandbox.write("wide.jsonl", r#"{"regions": [{"features": [1, 2, 3], "position": [0, 0]}]}"#);
    sandbox.fails(
        "scene predict m.ebl wide.jsonl --out out",
        1,
        &["wide.jsonl", "expected 2 features, found 3"],
    );
    sandbox.fails("scene eval m.ebl fixtures/scenes/test", 1, &[".jsonl"]);
    sandbox.fails(&format!("scene eval {SAVED} r.jsonl"), 1, &["give it photos"]);
}
