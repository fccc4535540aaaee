//! `ebl glyph train` from an unlabelled set, several fonts, a flat folder and a list of classes.

mod common;

use common::{Sandbox, fixture};

#[test]
fn an_unlabelled_set_is_learnt_reported_and_shown_though_one_of_its_files_is_damaged() {
    let sandbox = Sandbox::new();
    sandbox.write("classes.txt", "\u{feff}358\r\n");
    sandbox.write("scans/damaged.png", "no picture");
    let train = "glyph train --prototypes fixtures/digits/prototypes --classes-from classes.txt --out m.ebl";
    let said = sandbox.succeeds(&format!("{train} --review r.html --unlabelled fixtures/digits/test/3 fixtures/digits/test/5 scans")).stderr;
    for words in [
        "of the 41 unlabelled images",
        " as 3, ",
        "1 of the unlabelled images cannot be read",
        "3 classes",
    ] {
        assert!(said.contains(words), "{said}");
    }
    let page = String::from_utf8(sandbox.read("r.html")).unwrap();
    assert_eq!(page.matches("\"guesses\":").count(), 40);
    sandbox.fails(&format!("{train} --unlabelled fixtures/digits/test/3 nowhere"), 1, &["nowhere"]);
    sandbox.fails(&format!("{train} --unlabelled scans --method ea-svm"), 2, &["--method auto"]);
    sandbox.fails(&format!("{train} --unlabelled scans --review m.ebl"), 1, &["two outputs"]);
    assert!(
        sandbox
            .succeeds("glyph read m.ebl fixtures/pages/digits.jpg --adapt")
            .stderr
            .contains("adapted to")
    );
}

#[test]
fn a_flat_folder_has_a_class_for_each_image() {
    let sandbox = Sandbox::new();
    for (class, name) in [("0", "ring"), ("1", "stick")] {
        std::fs::copy(
            fixture(&format!("digits/test/{class}/01.png")),
            sandbox.path(format!("flat/{name}.png")),
        )
        .unwrap();
    }
    assert!(
        sandbox.succeeds("glyph train flat --out m.ebl").stderr.contains("each image is a class")
    );
    assert!(
        sandbox
            .succeeds("glyph predict m.ebl fixtures/digits/test/0/02.png")
            .stdout
            .contains(",ring,")
    );
}

#[test]
fn fonts_and_folders_add_up() {
    let sandbox = Sandbox::new();
    std::fs::copy(fixture("three-letters.ttf"), sandbox.path("fonts/a.TTF")).unwrap();
    std::fs::copy(fixture("three-letters.ttf"), sandbox.path("fonts/b.ttf")).unwrap();
    let train = "glyph train --prototypes fonts --classes L,0 --out m.ebl";
    sandbox.fails(train, 1, &["lacks the character \"0\""]);
    let said = sandbox.succeeds(&format!("{train} --prototypes fixtures/digits/prototypes")).stderr;
    assert!(said.contains("2 classes, 0 samples, 2 prototypes"), "{said}");
}
