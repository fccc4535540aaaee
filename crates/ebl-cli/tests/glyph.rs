//! `ebl glyph`, on what users bring.

mod common;

use common::{Sandbox, fixture};
use image::{DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, Rgba, imageops};

const MODEL: &str = "fixtures/models/glyph-auto.ebl";

/// The cells of each line after the header.
fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

fn copy_digits(sandbox: &Sandbox, digit: u8, folder: &str, count: usize) {
    for index in 0..count {
        std::fs::copy(
            fixture(&format!("digits/train/{digit}/{index:02}.png")),
            sandbox.path(format!("{folder}/{index}.png")),
        )
        .unwrap();
    }
}

#[test]
fn every_way_of_saving_a_glyph_gets_the_same_answer() {
    let sandbox = Sandbox::new();
    for digit in ["3", "6"] {
        let clean =
            image::open(fixture(&format!("digits/test/{digit}/01.png"))).unwrap().into_luma8();
        let ink = |x, y| clean[(x, y)][0];
        let on_page = |side, x, y, ink: &GrayImage| {
            let mut page = GrayImage::new(side, side / 2);
            imageops::replace(&mut page, ink, x, y);
            page[(side - 2, 1)] = Luma([255]);
            imageops::invert(&mut page);
            DynamicImage::from(page)
        };
        let blue = |x, y| {
            Rgb([20.0, 40.0, 150.0]
                .map(|shade: f32| (180.0 + (shade - 180.0) * f32::from(ink(x, y)) / 255.0) as u8))
        };
        let pictures: [(&str, DynamicImage); 10] = [
            ("clean.png", clean.clone().into()),
            ("a.JPG", clean.clone().into()),
            ("a.bmp", clean.clone().into()),
            ("a.pgm", clean.clone().into()),
            (
                "deep.tiff",
                ImageBuffer::from_fn(28, 28, |x, y| Luma([257 * u16::from(ink(x, y))])).into(),
            ),
            (
                "twelve-bits.png",
                ImageBuffer::from_fn(28, 28, |x, y| Luma([16 * u16::from(ink(x, y))])).into(),
            ),
            ("alpha.png", ImageBuffer::from_fn(28, 28, |x, y| Rgba([0, 0, 0, ink(x, y)])).into()),
            ("blue.png", ImageBuffer::from_fn(28, 28, blue).into()),
            ("off-centre-with-dust.png", on_page(300, 10, 100, &clean)),
            (
                "huge.png",
                on_page(4000, 500, 300, &imageops::resize(&clean, 1400, 1400, imageops::Triangle)),
            ),
        ];
        pictures.iter().for_each(|(name, picture)| {
            picture.save(sandbox.path(format!("{digit}/{name}"))).unwrap()
        });
        let bits: String =
            clean.iter().map(|&value| if value > 127 { "1 " } else { "0 " }).collect();
        sandbox.write(&format!("{digit}/one-bit.pbm"), format!("P1 28 28 {bits}"));
        for other in [".DS_Store", "Thumbs.db", "._clean.png", "notes.txt"] {
            sandbox.write(&format!("{digit}/{other}"), "not an image");
        }
        let csv = sandbox.succeeds(&format!("glyph predict {MODEL} {digit}")).stdout;
        assert_eq!(cells(&csv).len(), 11);
        assert!(cells(&csv).iter().all(|row| row[1] == digit && row[2] > "0.9"), "{csv}");
    }
}

#[test]
fn predict_goes_on_past_bad_images_and_gives_a_blank_one_no_label() {
    let sandbox = Sandbox::new();
    copy_digits(&sandbox, 3, "in", 1);
    sandbox.write("in/cut.png", &sandbox.read("in/0.png")[..100]);
    sandbox.write("in/empty.png", "");
    sandbox.write("in/vast.pgm", "P5 100000 100000 255 ");
    GrayImage::from_fn(50, 50, |x, y| Luma([250 + (x * y % 5) as u8]))
        .save(sandbox.path("in/white.png"))
        .unwrap();
    let outcome = sandbox.fails(
        &format!("glyph predict {MODEL} in gone.png"),
        1,
        &["cut.png", "empty.png", "gone.png", "120 megapixels"],
    );
    let rows = cells(&outcome.stdout);
    assert_eq!((rows.len(), rows[0][1], &rows[1][..]), (2, "3", &["in/white.png", "", ""][..]));
}

#[test]
fn top_adds_columns_and_reject_empties_labels() {
    let sandbox = Sandbox::new();
    let csv = sandbox
        .succeeds(&format!("glyph predict {MODEL} fixtures/digits/test/5 --top 5 --reject 0.9"))
        .stdout;
    assert!(csv.starts_with("file,label,probability,label_2,probability_2\n"));
    assert!(
        cells(&csv).iter().all(|row| row[1].is_empty() == (row[2] < "0.9") && row[2] >= row[4])
    );
    assert!(cells(&csv).iter().any(|row| row[1].is_empty()));
    sandbox.fails(&format!("glyph predict {MODEL} . --reject 80"), 2, &["from 0 to 1"]);
}

#[test]
fn odd_class_names_match_their_prototypes_and_stay_text() {
    let sandbox = Sandbox::new();
    for (digit, folder, file, way) in
        [(0, "e\u{301}", "é", "0/oval"), (1, "=1+1, <b>", "=1+1, <b>", "1/plain")]
    {
        copy_digits(&sandbox, digit, &format!("data/{folder}"), 2);
        std::fs::copy(
            fixture(&format!("digits/prototypes/{way}.svg")),
            sandbox.path(format!("drawn/{file}.svg")),
        )
        .unwrap();
    }
    sandbox.succeeds("glyph train data --prototypes drawn --method ea-svm --out m");
    let csv = sandbox.succeeds("glyph predict m data").stdout;
    assert!(csv.contains(",\"'=1+1, <b>\",") && csv.contains(",é,"), "{csv}");
    sandbox.succeeds("glyph explain m data --out why.html");
    sandbox.succeeds("glyph eval m data --report eval.html");
    for page in ["why.html", "eval.html"].map(|name| String::from_utf8(sandbox.read(name)).unwrap())
    {
        assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"));
    }
}

#[test]
fn training_names_what_is_missing() {
    let sandbox = Sandbox::new();
    copy_digits(&sandbox, 3, "data/3", 2);
    sandbox.fails("glyph train data --out m", 1, &["at least two classes"]);
    sandbox.path("data/x/nothing");
    sandbox.fails("glyph train data --out m", 1, &["data/x", "no images"]);
    sandbox.fails("glyph train data --out nowhere/m", 1, &["nowhere/m", "cannot be written"]);
    copy_digits(&sandbox, 6, "data/x", 1);
    GrayImage::new(9, 9).save(sandbox.path("data/x/blank.png")).unwrap();
    let line = "glyph train data --prototypes fixtures/digits/prototypes --out m";
    sandbox.fails(line, 0, &["blank.png is blank", "no prototype for x"]);
    let good = sandbox.read("m");
    sandbox.fails(&format!("{line} --method feature-kernel"), 1, &["x.svg"]);
    assert_eq!(sandbox.read("m"), good);
    sandbox.fails("glyph train data --method ea-svm --out m", 2, &["--prototypes"]);
    assert!(sandbox.succeeds("info m").stdout.contains("classes: 11"));
    sandbox.succeeds("glyph train data --method svm --out m");
    assert!(
        sandbox.json("glyph eval m fixtures/digits/test --json")["error"].as_f64() >= Some(0.9)
    );
}

#[test]
fn idx_files_and_folders_give_the_same_model() {
    let sandbox = Sandbox::new();
    let idx = "fixtures/digits/idx/train-images-idx3-ubyte.gz --labels fixtures/digits/idx/train-labels-idx1-ubyte.gz";
    sandbox.succeeds(&format!("glyph train {idx} --per-class 10 --method svm --threads 1 --out a"));
    sandbox.succeeds("glyph train fixtures/digits/train --method svm --out b");
    assert!(sandbox.read("a") == sandbox.read("b"));
}

#[test]
fn a_font_or_clean_images_are_prototypes_enough() {
    let sandbox = Sandbox::new();
    let ring: Vec<_> = (0..=20_u8)
        .map(|step| (0.315 * f32::from(step)).sin_cos())
        .map(|(x, y)| [30.0 + 15.0 * x, 30.0 + 22.0 * y])
        .collect();
    let tee = vec![vec![[8.0, 12.0], [52.0, 8.0]], vec![[31.0, 10.0], [27.0, 52.0]]];
    for (name, strokes) in
        [("L", vec![vec![[20.0, 6.0], [15.0, 50.0], [45.0, 48.0]]]), ("O", vec![ring]), ("T", tee)]
    {
        for path in [format!("test/{name}/a.png"), format!("clean/{name}.png")] {
            ebl_hough::draw(&strokes, 60, 3.0).save(sandbox.path(path)).unwrap();
        }
    }
    for source in ["fixtures/three-letters.ttf --classes L,O,T", "clean"] {
        sandbox.succeeds(&format!("glyph train --prototypes {source} --out m"));
        assert_eq!(sandbox.json("glyph eval m test --json")["error"], 0.0);
    }
    sandbox.fails(
        "glyph train --prototypes fixtures/three-letters.ttf --classes L,宋 --out m",
        1,
        &["lacks", "宋"],
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_round_a_loop() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(fixture("digits/train/3"), sandbox.path("in/threes")).unwrap();
    std::os::unix::fs::symlink(".", sandbox.path("in/again")).unwrap();
    assert_eq!(cells(&sandbox.succeeds(&format!("glyph predict {MODEL} in")).stdout).len(), 10);
}
