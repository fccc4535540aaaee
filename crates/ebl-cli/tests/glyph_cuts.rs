//! `ebl glyph cut` by a transcript or by boxes, `discover`, and renaming.

mod common;

use std::collections::BTreeMap;

use common::Sandbox;
use common::writing::Paper;

const PAGE: &str = "fixtures/pages/digits.jpg";

fn transcript() -> String {
    std::fs::read_to_string(common::fixture("pages/digits.txt")).unwrap()
}

/// The class of each cut, by its pixels.
type Cuts = BTreeMap<Vec<u8>, String>;

fn cuts(sandbox: &Sandbox, folder: &str) -> Cuts {
    let files = ebl::image::folders::Unread::default().images_under(&sandbox.path(folder)).unwrap();
    let class = |file: &std::path::PathBuf| {
        file.parent().unwrap().file_name().unwrap().to_string_lossy().into_owned()
    };
    files.iter().map(|file| (image::open(file).unwrap().into_bytes(), class(file))).collect()
}

fn cut(sandbox: &Sandbox, page: &str, name: &str, text: &str) -> (Cuts, String) {
    sandbox.write(&format!("{name}.txt"), text);
    let warnings =
        sandbox.succeeds(&format!("glyph cut {page} --transcript {name}.txt --out {name}")).stderr;
    (cuts(sandbox, name), warnings)
}

#[test]
fn a_transcript_that_strays_from_its_page_gives_no_glyph_a_wrong_label() {
    let (sandbox, text) = (Sandbox::new(), transcript());
    let (clean, _) = cut(&sandbox, PAGE, "clean", &text);
    assert_eq!(clean.len(), 95);
    assert_eq!(
        cut(
            &sandbox,
            PAGE,
            "packed",
            &format!("\u{feff}\r\n{}", text.replace(' ', "").replace('\n', "\r\n"))
        )
        .0,
        clean
    );

    let lines = Vec::from_iter(text.lines());
    for (name, text, least) in [
        ("short", text[2..].to_owned(), 88),
        ("shifted", format!("{} 3\n{}", &lines[0][2..], lines[1..].join("\n")), 84),
        ("title", format!("m y d i g i t s\n{text}"), 90),
        ("skipped", [&lines[..4], &lines[5..]].concat().join("\n"), 78),
        ("reflowed", lines.join(" "), 78),
        ("begun", lines[..3].join("\n"), 26),
    ] {
        let (found, warnings) = cut(&sandbox, PAGE, name, &text);
        assert!(found.len() >= least, "{name}: {}", found.len());
        assert!(found.iter().all(|(pixels, class)| clean.get(pixels) == Some(class)), "{name}");
        assert!(
            name != "title" || warnings.contains("line 1 of title.txt is left out"),
            "{warnings}"
        );
    }
    sandbox.write("other.txt", String::from_iter(text.chars().rev()));
    sandbox.fails(
        &format!("glyph cut {PAGE} --transcript other.txt --out other"),
        1,
        &["does not fit"],
    );
    assert!(!sandbox.path("other").exists());
}

#[test]
fn plain_text_with_words_serves_with_or_without_a_model() {
    let (sandbox, mut paper) = (Sandbox::new(), Paper::new(700, 400));
    let text = "2034 56 7203\n645 32 07 456\n30 5624 7703\n42 635 0276 54\n";
    (0..)
        .zip(text.lines())
        .for_each(|(line, text)| paper.write(&text.replace(' ', "   "), 30, 40 + 80 * line));
    paper.fill([650, 370, 6, 6]);
    paper.image.save(sandbox.path("page.png")).unwrap();
    sandbox.succeeds("glyph train fixtures/digits/train --out m.ebl");
    sandbox.succeeds("glyph cut page.png --model m.ebl --out read");
    for (page, name) in [("page.png", "alone"), ("page.png --model m.ebl", "helped")] {
        assert!(cut(&sandbox, page, name, text).0.len() >= 15, "{name}");
        assert_eq!(sandbox.json(&format!("glyph eval m.ebl {name} --json"))["error"], 0.0);
    }
    let loose = sandbox
        .path("read")
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_file());
    assert!(loose.count() < 8 && sandbox.json("glyph eval m.ebl read --json")["error"] == 0.0);
}

#[test]
fn boxes_give_the_same_cuts_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("glyph train fixtures/digits/train --out m.ebl");
    let (csv, height) = (
        sandbox.succeeds(&format!("glyph read m.ebl {PAGE} --csv")).stdout,
        image::open(common::fixture("pages/digits.jpg")).unwrap().height(),
    );
    let boxed = |row: &str| {
        let cells = Vec::from_iter(row.split(','));
        let [x, y, across, down] = [3, 4, 5, 6].map(|column| cells[column].parse::<u32>().unwrap());
        format!("{} {x} {} {} {} 0\r\n", cells[7], height - y - down, x + across, height - y)
    };
    sandbox.write("b.box", String::from_iter(csv.lines().skip(1).map(boxed)));
    sandbox.write(
        "b.csv",
        format!("\u{feff}boxes\n\n{}", csv.replace(',', ";").replace("width", "Width")),
    );
    sandbox
        .write("b.xml", sandbox.succeeds(&format!("glyph read m.ebl {PAGE} --format page")).stdout);
    let [first, second, third] = ["csv", "box", "xml"].map(|ending| {
        sandbox.succeeds(&format!("glyph cut {PAGE} --boxes b.{ending} --out {ending}"));
        cuts(&sandbox, ending)
    });
    assert!(first.len() == 95 && first == second && first == third);

    let other = "fixtures/pages/awkward/faded-red.png";
    sandbox.fails(&format!("glyph cut {other} --boxes b.xml --out no"), 1, &["it is of a page of"]);
    sandbox.fails(&format!("glyph cut {other} --boxes b.csv --out no"), 1, &["no box"]);
    sandbox.write("lines.box", "WordStr 10 10 400 50 0 #some text\n");
    sandbox.fails(
        &format!("glyph cut {PAGE} --boxes lines.box --out no"),
        1,
        &["whole line", "--transcript"],
    );
}

#[test]
fn boxes_that_read_printed_give_upright_cuts_of_their_own_page() {
    let (sandbox, page) =
        (Sandbox::new(), image::open(common::fixture("pages/digits.jpg")).unwrap());
    sandbox.succeeds("glyph train fixtures/digits/train --out m.ebl");
    for (folder, page) in [("a", page.rotate180()), ("b", page.rotate270()), ("c", page.rotate90())]
    {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        page.save(sandbox.path(format!("{folder}/page.png"))).unwrap();
    }
    sandbox.write("all.csv", sandbox.succeeds("glyph read m.ebl a b c --csv").stdout);
    for folder in ["a", "b"] {
        sandbox
            .succeeds(&format!("glyph cut {folder}/page.png --boxes all.csv --out cut-{folder}"));
        assert_eq!(cuts(&sandbox, &format!("cut-{folder}")).len(), 95);
        assert!(
            sandbox.json(&format!("glyph eval m.ebl cut-{folder} --json"))["error"]
                .as_f64()
                .unwrap()
                < 0.1
        );
    }
    sandbox.fails("glyph cut c/page.png --boxes all.csv --out no", 1, &["on its side", "--order"]);
    sandbox.succeeds("glyph cut c/page.png --boxes all.csv --order top-to-bottom --out columns");
    page.save(sandbox.path("page.png")).unwrap();
    sandbox.fails("glyph cut page.png --boxes all.csv --out no", 1, &["both", "could be the page"]);
}

#[test]
fn whole_numbers_are_never_taken_for_the_names_of_glyphs() {
    let (sandbox, mut paper) = (Sandbox::new(), Paper::new(700, 1100));
    let number = |index: u32| format!("{}{}", 2 + index % 6, 2 + index / 6 % 6);
    let lines = Vec::from_iter(
        (0..12).map(|line| [0, 1, 2].map(|place| number(7 * (3 * line + place))).join(" ")),
    );
    (0..)
        .zip(&lines)
        .for_each(|(line, text)| paper.write(&text.replace(' ', "    "), 30, 40 + 80 * line));
    paper.image.save(sandbox.path("page.png")).unwrap();
    for (name, count) in [("all", 12), ("some", 6)] {
        let (found, _) = cut(&sandbox, "page.png", name, &lines[..count].join("\n"));
        assert!(found.len() >= 12 && found.values().all(|class| class.len() == 1), "{name}");
    }
}

#[test]
fn discovered_groups_are_pure_and_once_named_they_read_the_page() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("glyph discover {PAGE} --out found.ebl"));
    sandbox.succeeds(&format!("glyph discover {PAGE} --out again.ebl --threads 1"));
    assert!(sandbox.read("found.ebl") == sandbox.read("again.ebl"));
    assert_eq!(String::from_utf8(sandbox.read("found.html")).unwrap().matches("<img").count(), 95);

    let (read, truth) =
        (sandbox.succeeds(&format!("glyph read found.ebl {PAGE}")).stdout, transcript());
    let mut groups = BTreeMap::<usize, Vec<&str>>::new();
    read.split_whitespace()
        .zip(truth.split_whitespace())
        .for_each(|(group, digit)| groups.entry(group.parse().unwrap()).or_default().push(digit));
    assert!(
        groups.values().filter(|own| own.iter().any(|digit| *digit != own[0])).count() <= 2
            && groups.values().is_sorted_by(|a, b| a.len() >= b.len()),
        "{groups:?}"
    );

    let hinted =
        sandbox.succeeds(&format!("glyph discover {PAGE} --symbols 10 --out hinted.ebl")).stderr;
    assert!(hinted.contains("13 groups"), "{hinted}");

    let commonest = |own: &[&str]| {
        own.iter()
            .max_by_key(|digit| own.iter().filter(|other| other == digit).count())
            .unwrap()
            .to_string()
    };
    sandbox.write(
        "names.csv",
        String::from_iter(
            ["class;name\n".to_owned()]
                .into_iter()
                .chain(groups.iter().map(|(group, own)| format!("{group};{}\n", commonest(own)))),
        ),
    );
    assert!(
        sandbox
            .succeeds("glyph update found.ebl --renames names.csv --out named.ebl")
            .stderr
            .contains("which leaves 10")
    );
    let named = sandbox.succeeds(&format!("glyph read named.ebl {PAGE}")).stdout;
    assert!(ebl::metrics::edit_distance(named.as_bytes(), truth.as_bytes()) <= 12, "{named}");

    for rows in ["1,a\n2,\"\n3,b\n", "class,glyphs,name\n1,12,a\n", "1,a\n2,,\n"] {
        sandbox.write("slip.csv", rows);
        sandbox.fails(
            "glyph update found.ebl --renames slip.csv --out no.ebl",
            1,
            &["line 2", "just one new name"],
        );
    }
    sandbox.write("notes.csv", "old,New name,note\n1,a,unsure\n");
    sandbox.succeeds("glyph update found.ebl --renames notes.csv --out noted.ebl");
    assert!(sandbox.succeeds("info noted.ebl").stdout.contains("(a, 2,"));
    sandbox.succeeds(&format!("glyph read named.ebl {PAGE} --review mine.html"));
    sandbox.fails(
        &format!("glyph discover {PAGE} --out mine.ebl"),
        1,
        &["mine.html", "no sheet of groups"],
    );
    sandbox.succeeds(&format!("glyph discover {PAGE} --out found.ebl"));
    sandbox.fails("glyph update named.ebl --rename x=y --out no.ebl", 1, &["no class \"x\""]);
    Paper::new(300, 300).image.save(sandbox.path("blank.png")).unwrap();
    sandbox.fails("glyph discover blank.png --out no.ebl", 1, &["no two kinds of symbol"]);
}

#[test]
fn renaming_changes_no_answer_but_by_its_name() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(
        "glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes --out m.ebl",
    );
    sandbox.succeeds(
        "glyph update m.ebl --rename 1=7 --rename 7=1 --rename 4=9 --rename 0=? --out new.ebl",
    );
    let labels = |model: &str, digit: u8| {
        let rows = sandbox
            .succeeds(&format!("glyph predict {model} fixtures/digits/train/{digit}"))
            .stdout;
        String::from_iter(rows.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()))
    };
    for (digit, name) in [(1, "7"), (7, "1"), (4, "9"), (9, "9"), (0, "")] {
        assert_eq!(
            labels("new.ebl", digit),
            labels("m.ebl", digit).replace(&digit.to_string(), name)
        );
    }
    sandbox.succeeds("glyph explain new.ebl fixtures/digits/train/9/00.png --out why.html");
}
