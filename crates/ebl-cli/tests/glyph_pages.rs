//! `ebl glyph read`, `cut` and `update`, and `--unknown`.

mod common;

use common::Sandbox;
use ebl::metrics::edit_distance;

const PAGE: &str = "fixtures/pages/digits.jpg";
const TRANSCRIPT: &str = "fixtures/pages/digits.txt";

fn transcript() -> String {
    std::fs::read_to_string(common::fixture("pages/digits.txt")).unwrap()
}

#[test]
fn a_page_is_read_and_its_glyphs_teach_a_model_the_classes_that_it_lacked() {
    let sandbox = Sandbox::new();
    let errors = |model: &str| {
        let read = sandbox.succeeds(&format!("glyph read {model} {PAGE}")).stdout;
        assert_eq!(read.lines().count(), 9);
        edit_distance(read.as_bytes(), transcript().as_bytes())
    };
    sandbox.succeeds("glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes --classes 0,1,2,3,4,5,6,7,8 --out old.ebl");
    let nines = transcript().matches('9').count();
    assert!((nines..nines + 8).contains(&errors("old.ebl")));
    let marked = sandbox.succeeds(&format!("glyph read old.ebl {PAGE} --unknown")).stdout;
    assert!((nines / 2..nines + 12).contains(&marked.matches('?').count()), "{marked}");
    let scores = sandbox.json("glyph eval old.ebl fixtures/digits/test --json");
    assert!(
        scores["unknown"]["count"] == 20
            && scores["unknown"]["area_under_curve"].as_f64() > Some(0.85)
    );

    let csv =
        sandbox.succeeds(&format!("glyph read old.ebl {PAGE} --csv --review review.html")).stdout;
    assert!(csv.starts_with("file,line,position,x,y,width,height,label,probability\n"));
    assert!(csv.lines().nth(2).unwrap().contains("digits.jpg,1,2,314,218,31,44,6,"), "{csv}");
    assert_eq!(
        String::from_utf8(sandbox.read("review.html")).unwrap().matches("\"guesses\":").count(),
        95
    );
    sandbox.fails(&format!("glyph predict old.ebl {PAGE}"), 1, &["`read` reads a page"]);
    sandbox.fails(&format!("glyph read old.ebl {PAGE} --grid"), 1, &["no grid"]);

    sandbox.succeeds(&format!("glyph cut {PAGE} --transcript {TRANSCRIPT} --out cut"));
    assert!(
        sandbox.succeeds("glyph update old.ebl cut --out new.ebl").stderr.contains("new classes 9")
    );
    assert!(errors("new.ebl") <= 1);
    sandbox.fails("glyph update old.ebl cut --out old.ebl", 1, &["would replace the input"]);
    sandbox.write("wrong.json", r#"{"corrections": [{"label": "7", "image": "7.png"}]}"#);
    sandbox.fails(
        "glyph update old.ebl --corrections wrong.json --out new.ebl",
        1,
        &["correction 1"],
    );
}

#[test]
fn a_model_from_an_earlier_release_says_why_it_cannot_be_updated() {
    let update = "glyph update fixtures/models/glyph-auto.ebl fixtures/digits/train --out new.ebl";
    Sandbox::new().fails(update, 1, &["saved by an earlier ebl", "train it once more"]);
}
