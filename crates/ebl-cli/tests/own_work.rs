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
fn an_output_that_is_an_input_or_of_another_kind_is_refused_however_it_is_spelt() {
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
        ("scene knowledge c.csv --labels sky,water --out", "c.csv"),
        ("glyph read g.ebl fixtures/pages/digits.jpg --review", "digits/3/a.png"),
        ("svm train t.csv --out", "e.csv"),
        ("svm export fixtures/models/svm.ebl --out", "e.csv"),
        ("scene knowledge c.csv --labels sky,water --out", "k.toml"),
        ("scene predict fixtures/models/scene.ebl digits --out out --areas", "t.csv"),
        (scenes, "k.toml"),
        (scenes, "masks/beach-00.png"),
    ] {
        let before = sandbox.read(input);
        sandbox.fails(&format!("{line} {input}"), 1, &["would replace"]);
        assert_eq!(sandbox.read(input), before, "{line}");
    }
}

#[test]
fn a_corrected_mask_stays_in_use_and_an_uncorrected_one_is_replaced_and_no_truth() {
    let sandbox = with_copies(&[
        ("scenes/test/beach/beach-08.jpg", "photos/a.jpg"),
        ("scenes/test/beach/beach-09.jpg", "photos/b.jpg"),
    ]);
    let (line, eval) = (
        format!("{PREDICT} photos --out masks"),
        "scene eval fixtures/models/scene.ebl photos --masks masks --json",
    );
    sandbox.succeeds(&format!("{line} --polygons labelme"));
    sandbox.succeeds(&format!("{line} --polygons coco"));
    sandbox.fails(eval, 1, &["uncorrected"]);
    let (corrected, first) =
        (fs::read(fixture("scenes/masks/beach-08.png")).unwrap(), sandbox.read("masks/b.png"));
    sandbox.write("masks/a.png", &corrected);
    assert!(
        sandbox.succeeds(&format!("{line} --reject 1")).stderr.contains("a.png is your own work")
    );
    assert!(sandbox.read("masks/a.png") == corrected && sandbox.read("masks/b.png") != first);
    let scores = sandbox.json(eval);
    assert!(scores["count"] == 1 && scores["pixel_accuracy"].as_f64() < Some(1.0), "{scores}");
}

#[test]
fn cuts_of_another_page_stay_and_stale_ones_go() {
    let sandbox =
        with_copies(&[("pages/digits.jpg", "day1/scan.jpg"), ("pages/digits.txt", "right.txt")]);
    image::open(sandbox.path("day1/scan.jpg"))
        .unwrap()
        .brighten(3)
        .save(sandbox.path("day2/scan.jpg"))
        .unwrap();
    sandbox.write("wrong.txt", [b"x", &sandbox.read("right.txt")[1..]].concat());
    let cut = |day: u8, text: &str| {
        sandbox
            .succeeds(&format!("glyph cut day{day}/scan.jpg --transcript {text}.txt --out cuts"));
        ebl::image::folders::Unread::default().images_under(&sandbox.path("cuts")).unwrap()
    };
    assert_eq!([cut(1, "wrong").len(), cut(2, "right").len()], [95, 190]);
    let mended = cut(1, "right");
    assert!(mended.len() == 190 && !sandbox.path("cuts/x").exists());
    let moved = sandbox.path("cuts/mine").join(mended[0].file_name().unwrap());
    fs::create_dir(moved.parent().unwrap()).unwrap();
    fs::rename(&mended[0], &moved).unwrap();
    assert!(cut(1, "right").len() == 190 && cut(2, "right").contains(&moved));
}

#[test]
fn files_are_written_though_nobody_reads_the_output() {
    let sandbox = Sandbox::new();
    for (line, file) in [
        (
            "glyph read fixtures/models/glyph-auto.ebl fixtures/pages/digits.jpg --review r.html",
            "r.html",
        ),
        (&format!("{PREDICT} fixtures/scenes/test --out out --areas areas.csv"), "areas.csv"),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        assert!(
            sandbox.command(line).stdout(writer).status().unwrap().success()
                && sandbox.path(file).exists(),
            "{line}"
        );
    }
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
    sandbox.write("m.ebl", "EBLMODEL old");
    let set = |mode| {
        fs::set_permissions(sandbox.path("m.ebl"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set(0o444);
    sandbox.fails("svm train t.csv --out m.ebl", 1, &["read-only"]);
    assert_eq!(sandbox.read("m.ebl"), b"EBLMODEL old");
    set(0o600);
    sandbox.succeeds("svm train t.csv --out m.ebl");
    assert_eq!(sandbox.path("m.ebl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
