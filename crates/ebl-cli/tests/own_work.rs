//! No command destroys an input, or a file that a user made.

mod common;

use std::fs;

use common::{Sandbox, fixture};

const PREDICT: &str = "scene predict fixtures/models/scene.ebl";
const TABLE: &str = "y,x\na,1\na,2\nb,5\nb,6\n";

fn with_copies(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (from, to) in files {
        sandbox.write(to, fs::read(fixture(from)).unwrap());
    }
    sandbox
}

#[test]
fn an_output_that_is_an_input_is_refused_however_it_is_spelt() {
    let sandbox = with_copies(&[
        ("tables/train.csv", "t.csv"),
        ("tables/explanations.csv", "e.csv"),
        ("models/glyph-auto.ebl", "g.ebl"),
        ("digits/test/3/00.png", "digits/3/a.png"),
        ("digits/prototypes/7/plain.svg", "drawings/7.svg"),
        ("scenes/knowledge.toml", "k.toml"),
        ("scenes/captions.csv", "c.csv"),
        ("scenes/masks/beach-00.png", "masks/beach-00.png"),
    ]);
    fs::hard_link(sandbox.path("t.csv"), sandbox.path("linked.csv")).unwrap();
    let scenes = "scene train fixtures/scenes/train --knowledge k.toml --masks masks --out";
    for (line, input) in [
        ("svm train t.csv --out", "t.csv"),
        ("svm train t.csv --out", "masks/../t.csv"),
        ("svm train t.csv --out", "linked.csv"),
        ("svm train t.csv --explanations e.csv --out", "e.csv"),
        ("glyph explain g.ebl digits/3/a.png --out", "./digits/3/a.png"),
        ("glyph explain g.ebl digits --out", "g.ebl"),
        ("glyph eval g.ebl digits --report", "digits/3/a.png"),
        ("glyph train digits --prototypes drawings --out", "drawings/7.svg"),
        ("scene knowledge c.csv --labels sky --out", "c.csv"),
        (scenes, "k.toml"),
        (scenes, "masks/beach-00.png"),
    ] {
        let before = sandbox.read(input);
        sandbox.fails(&format!("{line} {input}"), 1, &["would replace the input"]);
        assert_eq!(sandbox.read(input), before, "{line}");
    }
}

#[test]
fn a_painted_mask_is_set_aside_and_our_own_is_replaced() {
    let sandbox = with_copies(&[
        ("scenes/test/beach/beach-08.jpg", "photos/a.jpg"),
        ("scenes/masks/beach-08.png", "masks/a.png"),
    ]);
    let (painted, line) = (sandbox.read("masks/a.png"), format!("{PREDICT} photos --out masks"));
    assert!(sandbox.succeeds(&line).stderr.contains("a.before-ebl.png"));
    assert_eq!(sandbox.succeeds(&line.replace("scene.ebl", "scene-ml.ebl")).stderr, "");

    let mut corrected = image::open(sandbox.path("masks/a.png")).unwrap().into_rgb8();
    corrected[(0, 0)].0 = [255, 0, 0];
    corrected.save(sandbox.path("masks/a.png")).unwrap();
    let corrected = sandbox.read("masks/a.png");
    sandbox.succeeds(&line);
    assert_eq!(
        [sandbox.read("masks/a.before-ebl.png"), sandbox.read("masks/a.before-ebl-2.png")],
        [painted, corrected]
    );
}

#[test]
fn an_edited_knowledge_file_is_set_aside() {
    let sandbox = with_copies(&[("scenes/knowledge.toml", "k.toml")]);
    let edited = sandbox.read("k.toml");
    sandbox
        .succeeds("scene knowledge fixtures/scenes/captions.csv --labels sky,water --out k.toml");
    assert_eq!(sandbox.read("k.before-ebl.toml"), edited);
}

#[test]
fn masks_within_the_folder_of_photos_are_no_photos() {
    let sandbox = with_copies(&[("scenes/test/beach/beach-08.jpg", "ph/a.jpg")]);
    let first = sandbox.succeeds(&format!("{PREDICT} ph --out ph/labelled --overlay")).stdout;
    for out in ["ph/labelled --overlay", "ph/other", "ph", "ph"] {
        assert_eq!(sandbox.succeeds(&format!("{PREDICT} ph --out {out}")).stdout, first, "{out}");
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_a_read_only_one_stays() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("t.csv", TABLE);
    sandbox.write("m.ebl", "old");
    let set = |mode| {
        fs::set_permissions(sandbox.path("m.ebl"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set(0o444);
    sandbox.fails("svm train t.csv --out m.ebl", 1, &["read-only"]);
    assert_eq!(sandbox.read("m.ebl"), b"old");
    set(0o600);
    sandbox.succeeds("svm train t.csv --out m.ebl");
    assert_eq!(sandbox.path("m.ebl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
