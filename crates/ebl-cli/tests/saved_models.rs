//! Models that a released version saved must keep their answers. Never make them again: when the
//! format changes, add a migration, and new models beside the old.

mod common;

use std::fs;
use std::path::Path;

use common::{Sandbox, fixture};

const GLYPHS: &str = "fixtures/digits/test/3 fixtures/digits/test/5 fixtures/digits/test/6";
const PHOTOS: &str = "fixtures/scenes/test/beach/beach-08.jpg fixtures/scenes/test/harbour/harbour-09.jpg \
    fixtures/scenes/test/meadow/meadow-10.jpg fixtures/scenes/test/street/street-11.jpg";

/// The call that gave a kept model's answers.
fn call(name: &str, model: &str) -> String {
    match name.split('-').collect::<Vec<_>>()[..] {
        ["glyph", "mixed", ..] => format!("glyph predict {model} {GLYPHS} --top 3"),
        ["glyph", ..] => format!("glyph predict {model} {GLYPHS}"),
        ["svm", ..] => format!("svm predict {model} fixtures/tables/test.csv"),
        ["scene", "regions", ..] => {
            format!("scene predict {model} fixtures/scenes/regions.jsonl --out out")
        }
        ["scene", "backbone", ..] => {
            format!("scene predict {model} {PHOTOS} --out out --backbone fixtures/scenes/backbone")
        }
        _ => format!("scene predict {model} {PHOTOS} --out out"),
    }
}

/// Text is equal, and numbers are as near as another processor's rounding leaves them.
fn assert_same_cells(name: &str, now: &str, then: &str) {
    let [now, then] = [now, then].map(|text| Vec::from_iter(text.split([',', ':', '\n'])));
    assert_eq!(now.len(), then.len(), "{name}");
    for (now, then) in now.into_iter().zip(then) {
        let is_same = match (now.parse::<f64>(), then.parse::<f64>()) {
            (Ok(now), Ok(then)) => (now - then).abs() < 2e-4,
            _ => now.ends_with(then) && (now == then || then.starts_with("fixtures/")),
        };
        assert!(is_same, "{name}: {now:?}, not {then:?}");
    }
}

fn assert_same_answers(kept: &Path, sandbox: &Sandbox, model: &str) {
    let (name, text) = (kept.file_stem().unwrap().to_str().unwrap(), fs::read_to_string);
    let now = sandbox.succeeds(&call(name, model)).stdout;
    assert_same_cells(name, &now, &text(kept.with_extension("csv")).unwrap());
    if !name.starts_with("scene") {
        return;
    }
    for then in fs::read_dir(kept.with_extension("")).unwrap().map(|entry| entry.unwrap().path()) {
        let now = sandbox.path("out").join(then.file_name().unwrap());
        if then.extension().unwrap() == "png" {
            assert!(image::open(now).unwrap() == image::open(&then).unwrap(), "{then:?}");
        } else {
            assert_same_cells(name, &text(now).unwrap(), &text(then).unwrap());
        }
    }
}

fn kept_models() -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(fixture("models")).unwrap().map(|entry| entry.unwrap().path());
    let mut models: Vec<_> =
        files.filter(|file| file.extension() == Some("ebl".as_ref())).collect();
    assert!(models.len() >= 30);
    models.retain(|model| {
        cfg!(feature = "backbone") || !model.to_string_lossy().contains("scene-backbone")
    });
    models
}

#[test]
fn saved_models_predict_what_they_did() {
    for kept in kept_models() {
        let model = format!("fixtures/models/{}", kept.file_name().unwrap().display());
        assert_same_answers(&kept, &Sandbox::new(), &model);
    }
}

#[test]
fn saved_corrections_teach_a_saved_model() {
    let sandbox = Sandbox::new();
    let update = sandbox.succeeds(
        "glyph update fixtures/models/glyph-templates-v2.ebl \
         --corrections fixtures/models/corrections-v2.json --out new.ebl",
    );
    assert!(update.stderr.contains("4 more samples") && update.stderr.contains("1 marks"));
    let answer = sandbox.succeeds("glyph predict new.ebl fixtures/digits/test/7/01.png").stdout;
    assert!(answer.contains("01.png,7,"), "{answer}");
}
