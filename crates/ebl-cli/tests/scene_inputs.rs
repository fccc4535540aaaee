//! Photos and masks as people bring them.

mod common;

use std::fs;

use common::{Sandbox, fixture};
use image::{Rgb, RgbImage, imageops};

const TRAIN: &str = "scene train data --knowledge k.toml --masks masks --out m.ebl";
const PREDICT: &str = "scene predict fixtures/models/scene.ebl";

/// Two photos of each of two scenes, and a mask for the first of each.
fn small() -> Sandbox {
    let sandbox = Sandbox::new();
    let copy = |from: String, to: String| {
        fs::copy(fixture(&format!("scenes/{from}")), sandbox.path(to)).unwrap()
    };
    for scene in ["beach", "meadow"] {
        for name in [0, 1].map(|number| format!("{scene}/{scene}-0{number}.jpg")) {
            copy(format!("train/{name}"), format!("data/{name}"));
        }
        copy(format!("masks/{scene}-00.png"), format!("masks/{scene}-00.png"));
    }
    copy("knowledge.toml".into(), "k.toml".into());
    sandbox
}

fn open(sandbox: &Sandbox, name: &str) -> RgbImage {
    image::open(sandbox.path(name)).unwrap().into_rgb8()
}

#[test]
fn capitals_links_and_clutter_change_nothing() {
    let sandbox = small();
    sandbox.succeeds(TRAIN);
    let clean = sandbox.read("m.ebl");
    fs::rename(sandbox.path("data/beach/beach-00.jpg"), sandbox.path("data/beach/beach-00.JPG"))
        .unwrap();
    fs::rename(sandbox.path("masks/beach-00.png"), sandbox.path("masks/beach-00.PNG")).unwrap();
    for name in [
        "data/.DS_Store",
        "data/beach/Thumbs.db",
        "data/beach/._beach-00.jpg",
        "data/meadow/notes.txt",
        "masks/._beach-00.png",
    ] {
        sandbox.write(name, "clutter");
    }
    #[cfg(unix)]
    {
        fs::rename(sandbox.path("data/meadow"), sandbox.path("elsewhere")).unwrap();
        std::os::unix::fs::symlink("../elsewhere", sandbox.path("data/meadow")).unwrap();
    }
    sandbox.succeeds(TRAIN);
    assert_eq!(sandbox.read("m.ebl"), clean);
}

#[test]
fn a_photo_with_an_exif_rotation_is_read_upright() {
    let sandbox = small();
    let name = "data/beach/beach-00.jpg";
    imageops::rotate270(&open(&sandbox, name)).save(sandbox.path(name)).unwrap();
    let (jpeg, exif) = (
        sandbox.read(name),
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
    );
    sandbox.write(name, [&jpeg[..2], exif, &jpeg[2..]].concat());
    sandbox.succeeds(TRAIN);
    sandbox.succeeds(&format!("{PREDICT} {name} --out out"));
    let mask = open(&sandbox, "out/beach-00.png");
    assert_eq!((mask.dimensions(), mask[(80, 5)]), ((160, 120), Rgb([0x87, 0xce, 0xeb])));

    imageops::rotate270(&mask).save(sandbox.path("masks/beach-00.png")).unwrap();
    sandbox.fails(TRAIN, 1, &["beach-00.png", "120 × 160", "beach-00.jpg", "160 × 120", "EXIF"]);
}

#[test]
fn names_in_any_form_match_and_stay_text() {
    let sandbox = small();
    let knowledge = String::from_utf8(sandbox.read("k.toml")).unwrap();
    let knowledge = knowledge
        .replace("beach", "\"=c\u{f4}te, 海\"")
        .replace("\"sky\"", "sky")
        .replace("sky", "\"<b>&\"");
    sandbox.write("k.toml", knowledge);
    fs::rename(sandbox.path("data/beach"), sandbox.path("data/=co\u{302}te, 海")).unwrap();
    sandbox.succeeds(TRAIN);
    assert!(
        sandbox
            .succeeds("scene predict m.ebl data --out out --overlay")
            .stdout
            .contains(",\"'=c\u{f4}te, 海\",")
    );
    sandbox.succeeds("scene eval m.ebl data --masks masks --report r.html");
    for name in ["out/beach-00.overlay.svg", "r.html"] {
        let text = String::from_utf8(sandbox.read(name)).unwrap();
        assert!(text.contains("&lt;b&gt;&amp;") && !text.contains("<b>"), "{name}");
    }
}

#[test]
fn a_broken_photo_stops_training_but_not_prediction() {
    let sandbox = small();
    sandbox.write("m.ebl", "EBLMODEL old");
    sandbox.write("data/beach/cut.jpg", &sandbox.read("data/beach/beach-01.jpg")[..1500]);
    sandbox.write("data/beach/empty.png", "");
    sandbox.fails(TRAIN, 1, &["cut.jpg", "truncated"]);
    assert_eq!(sandbox.read("m.ebl"), b"EBLMODEL old");
    let outcome = sandbox.fails(
        &format!("{PREDICT} data missing.jpg --out out"),
        1,
        &["cut.jpg", "empty.png", "missing.jpg", "3 of the files"],
    );
    assert_eq!(outcome.stdout.lines().count(), 5);
}

#[test]
fn a_blank_photo_gets_a_warning_and_no_label() {
    let sandbox = small();
    RgbImage::from_pixel(50, 40, Rgb([255; 3])).save(sandbox.path("data/beach/white.jpg")).unwrap();
    assert!(sandbox.succeeds(TRAIN).stderr.contains("white.jpg"));
    let rows = sandbox.succeeds("scene predict m.ebl data/beach/white.jpg --out out").stdout;
    assert!(rows.ends_with("white.jpg,,\n"), "{rows}");
    assert_eq!(open(&sandbox, "out/white.png"), RgbImage::new(50, 40));
}

#[test]
fn one_photo_in_a_scene_trains_and_one_scene_does_but_an_empty_one_does_not() {
    let sandbox = small();
    fs::remove_file(sandbox.path("data/meadow/meadow-01.jpg")).unwrap();
    sandbox.succeeds(TRAIN);
    assert_eq!(sandbox.json("scene eval m.ebl data --json")["scene_error"], 0.0);
    fs::remove_file(sandbox.path("data/meadow/meadow-00.jpg")).unwrap();
    sandbox.fails(TRAIN, 1, &["meadow", "no images"]);
    fs::remove_dir(sandbox.path("data/meadow")).unwrap();
    sandbox.succeeds(TRAIN);
    sandbox.fails(&TRAIN.replace("--masks masks", ""), 1, &["two scenes", "beach"]);
}

#[test]
fn masks_that_fit_no_photo_are_refused() {
    let sandbox = small();
    RgbImage::from_pixel(160, 120, Rgb([1, 2, 3]))
        .save(sandbox.path("masks/beach-01.png"))
        .unwrap();
    sandbox.fails(TRAIN, 1, &["beach-01.png", "#010203"]);
    fs::copy(sandbox.path("data/beach/beach-00.jpg"), sandbox.path("data/meadow/beach-00.jpeg"))
        .unwrap();
    sandbox.fails(TRAIN, 1, &["beach-00.jpg", "beach-00.jpeg", "same stem"]);
    sandbox.fails(&format!("{PREDICT} data --out out"), 1, &["same stem"]);
}

#[test]
fn a_forbidden_label_is_refused_at_its_line_and_twins_are_named() {
    let sandbox = small();
    fs::copy(sandbox.path("masks/beach-00.png"), sandbox.path("masks/meadow-00.png")).unwrap();
    sandbox.fails(TRAIN, 1, &["k.toml, line", "\"meadow\" does not allow", "meadow-00.jpg"]);
    fs::remove_file(sandbox.path("masks/meadow-00.png")).unwrap();
    sandbox.fails(TRAIN, 0, &["\"grass\", \"tree\" are allowed in exactly the same photos"]);
}

#[test]
fn a_mask_is_found_with_an_affix_or_by_its_folder() {
    let sandbox = small();
    sandbox.succeeds(TRAIN);
    let (clean, rename) = (sandbox.read("m.ebl"), |from: &str, to: &str| {
        fs::rename(sandbox.path(from), sandbox.path(to)).unwrap()
    });
    rename("masks/beach-00.png", "masks/beach-00_mask.png");
    rename("masks/meadow-00.png", "masks/meadow-00.before-ebl.png");
    sandbox.succeeds(TRAIN);
    assert!(sandbox.read("m.ebl") == clean);
    for (scene, mask) in [("beach", "beach-00_mask"), ("meadow", "meadow-00.before-ebl")] {
        rename(&format!("data/{scene}/{scene}-00.jpg"), &format!("data/{scene}/a.jpg"));
        rename(&format!("masks/{mask}.png"), &format!("masks/{scene}/a.png"));
    }
    sandbox.succeeds(TRAIN);
    assert!(sandbox.read("m.ebl") == clean);
}

#[test]
fn a_photo_unlike_all_others_gets_no_scene() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(
        "scene train fixtures/scenes/train --knowledge fixtures/scenes/knowledge.toml --out m.ebl",
    );
    let rows = sandbox
        .succeeds("scene predict m.ebl fixtures/scenes/test fixtures/pages/digits.jpg --out out")
        .stdout;
    assert!(rows.ends_with("digits.jpg,,\n") && rows.matches(",,").count() == 1, "{rows}");
}

#[test]
fn a_bad_output_is_reported_first_and_no_photo_is_overwritten() {
    let sandbox = small();
    sandbox.fails(
        "scene train nothing --knowledge nothing --out missing/m.ebl",
        1,
        &["missing/m.ebl"],
    );
    open(&sandbox, "data/beach/beach-00.jpg").save(sandbox.path("shots/a.png")).unwrap();
    let photo = sandbox.read("shots/a.png");
    sandbox.fails(&format!("{PREDICT} shots --out ./shots"), 1, &["would replace it"]);
    assert_eq!(sandbox.read("shots/a.png"), photo);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let (sandbox, (reader, writer)) = (small(), std::io::pipe().unwrap());
    drop(reader);
    let output =
        sandbox.command(&format!("{PREDICT} data --out out")).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
