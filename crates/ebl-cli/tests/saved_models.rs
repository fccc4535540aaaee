//! Models that a released version saved must keep their answers. Never regenerate them: when the
//! format changes, add a migration and a new model beside the old.

mod common;

use common::{Sandbox, fixture};

#[test]
fn saved_models_predict_what_they_did() {
    let glyphs = "fixtures/digits/test/3 fixtures/digits/test/5 fixtures/digits/test/6";
    for (name, kind, input) in [
        ("glyph-auto", "glyph", glyphs),
        ("glyph-svm", "glyph", glyphs),
        ("glyph-feature-kernel", "glyph", glyphs),
        ("glyph-ea-svm", "glyph", glyphs),
        ("svm", "svm", "fixtures/tables/test.csv"),
    ] {
        let now = Sandbox::new()
            .succeeds(&format!("{kind} predict fixtures/models/{name}.ebl {input}"))
            .stdout;
        let then = std::fs::read_to_string(fixture(&format!("models/{name}.csv"))).unwrap();
        assert_eq!(now.lines().count(), then.lines().count());
        for (now, then) in now.lines().zip(then.lines()).skip(1) {
            let [now, then] = [now, then].map(|line| Vec::from_iter(line.rsplit(',')));
            let [p, q] = [now[0], then[0]].map(|cell| cell.parse::<f64>().unwrap());
            assert!(now[1] == then[1] && (p - q).abs() < 2e-3, "{name}: {now:?}, not {then:?}");
        }
    }
}
