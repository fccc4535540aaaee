//! Nothing is misread or left out in silence.

mod common;

use std::fs;

use common::{Sandbox, fixture};

const MODEL: &str = "fixtures/models/glyph-auto.ebl";
const DRAWINGS: &str = "--prototypes fixtures/digits/prototypes";

/// Five samples of each digit, in the folder and the form that `change` gives.
fn digits(change: impl Fn(u8, u8, image::DynamicImage) -> (u8, image::DynamicImage)) -> Sandbox {
    let sandbox = Sandbox::new();
    for (digit, index) in (0..10).flat_map(|digit| (0..5).map(move |index| (digit, index))) {
        let (folder, image) = change(
            digit,
            index,
            image::open(fixture(&format!("digits/train/{digit}/{index:02}.png"))).unwrap(),
        );
        image.save(sandbox.path(format!("data/{folder}/{digit}-{index}.png"))).unwrap();
    }
    sandbox
}

#[test]
fn transposed_samples_are_refused_until_they_are_turned() {
    let (clean, turned) = (
        digits(|digit, _, image| (digit, image)),
        digits(|digit, _, image| (digit, image.rotate90().fliph())),
    );
    let (train, eval) = (
        format!("glyph train data {DRAWINGS} --method svm --out m.ebl"),
        "glyph eval m.ebl data".to_owned(),
    );
    for line in [&train, &eval] {
        assert!(!clean.succeeds(line).stderr.contains("warning"), "{line}");
        turned.fails(line, 1, &["--transpose"]);
        assert!(
            !turned.succeeds(&format!("{line} --transpose")).stderr.contains("warning"),
            "{line}"
        );
    }
    assert_eq!(turned.read("m.ebl"), clean.read("m.ebl"));
}

#[test]
fn shuffled_labels_get_a_warning_with_or_without_prototypes() {
    let sandbox = digits(|digit, index, image| ((digit + 2 * index + 1) % 10, image));
    for drawings in [DRAWINGS, ""] {
        let outcome =
            sandbox.succeeds(&format!("glyph train data {drawings} --method svm --out m.ebl"));
        assert!(outcome.stderr.contains("no better than chance"), "{drawings}");
    }
}

#[test]
fn unused_drawings_shared_images_and_unread_files_are_named() {
    let sandbox = digits(|digit, _, image| (digit, image));
    fs::remove_dir_all(sandbox.path("data/9")).unwrap();
    sandbox.write("data/2/copy.png", sandbox.read("data/1/1-0.png"));
    for name in ["a.pdf", "b.HEIC", "c.heic"] {
        sandbox.write(&format!("data/3/{name}"), "-");
    }
    let train = format!("glyph train data {DRAWINGS} --method svm --out m.ebl");
    let said = sandbox.succeeds(&train).stderr;
    for words in ["are left out: 9", "1-0.png and data/2/copy.png", "3 of the files"] {
        assert!(said.contains(words), "no {words:?} in {said}");
    }
    assert!(!sandbox.succeeds(&format!("{train} --classes 0,1")).stderr.contains("left out"));
}

#[test]
fn suggestions_stay_on_rejected_rows_under_a_flag() {
    let (sandbox, line) =
        (Sandbox::new(), format!("glyph predict {MODEL} fixtures/digits/test/5/00.png --top 2"));
    let row = |flags: &str| {
        Vec::from_iter(
            sandbox
                .succeeds(&format!("{line} {flags}"))
                .stdout
                .lines()
                .nth(1)
                .unwrap()
                .split(',')
                .map(str::to_owned),
        )
    };
    let (plain, rejected, kept) = (row(""), row("--reject 1"), row("--reject 1 --suggest"));
    assert_eq!([&rejected[1], &rejected[3], &kept[1]], [""; 3]);
    assert_eq!([&kept[5], &kept[3]], [&plain[1], &plain[3]]);
}

/// What training on a table says, and the labels that it then gives to the same rows.
fn learnt(table: &str, flags: &str) -> (String, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.write("t", table.replace('/', "\n"));
    let said =
        sandbox.succeeds(&format!("svm train t --kernel linear -c 100 --out m.ebl {flags}")).stderr;
    (
        said,
        sandbox.succeeds("svm predict m.ebl t").stdout.lines().skip(1).map(str::to_owned).collect(),
    )
}

#[test]
fn large_values_are_centred_before_they_are_rounded() {
    let table = "y,t/u,1700000000/u,1700000010/v,1700000040/v,1700000050";
    assert_eq!(learnt(table, "--standardise").1, ["1,u", "2,u", "3,v", "4,v"]);
    assert_eq!(learnt(table, "--no-standardise").1, ["1,u", "2,u", "3,v", "4,v"]);
}

#[test]
fn no_row_or_class_of_a_table_vanishes() {
    for (table, flags, [first, second]) in [
        ("y,x/1.1,1/1.1,2/1.10,8/1.10,9", "", ["1.1", "1.10"]),
        ("y,x/7,1/7,2/007,8/007,9", "", ["7", "007"]),
        ("y,x/1,1/1.0,2/-1,8/-1.0,9", "", ["1", "-1"]),
        ("C# 1:1/C# 1:2 # a note/C 1:8/C 1:9#another", "", ["C#", "C"]),
        ("y,x/\"# 1\",1/\"# 1\",2/b,8/b,9", "", ["# 1", "b"]),
        ("# of rooms,area,kind/1,1,a/2,1,a/8,2,b/9,2,b", "--target kind", ["a", "b"]),
    ] {
        let expected = Vec::from_iter(
            (1..).zip([first, first, second, second]).map(|(row, label)| format!("{row},{label}")),
        );
        assert_eq!(learnt(table, flags).1, expected, "{table}");
    }
    assert!(learnt("y,x/1.1,1/1.1,2/1.10,8/1.10,9", "").0.contains("look alike"));
    assert!(learnt("y,x/a,1/# 1,2/a,3/b,8/b,9", "").0.contains("skipped as comments: 3"));
}

#[test]
fn terminal_escapes_in_names_are_shown_and_not_obeyed() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "y,x\n\u{1b}[2Ja,1\nb,8\nb,9\n");
    for line in ["svm train t.csv --out m.ebl", "svm eval m.ebl t.csv", "info m.ebl"] {
        let outcome = sandbox.succeeds(line);
        let said = outcome.stdout + &outcome.stderr;
        assert!(said.contains("[2Ja") && !said.contains('\u{1b}'), "{line}: {said}");
    }
}
