//! `ebl glyph read` on pages whose glyphs touch, are small or faint, or lie in an odd way.

mod common;

use common::Sandbox;
use ebl::metrics::edit_distance;
use image::{GrayImage, Luma};

const AWKWARD: &str = "fixtures/pages/awkward";
const DIGITS: &str = "glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes";

fn with_digits() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{DIGITS} --out digits.ebl"));
    sandbox
}

/// The edit distance over the labels and the ends of the lines.
fn errors(read: &str, name: &str) -> usize {
    let truth =
        std::fs::read_to_string(common::fixture(&format!("pages/awkward/{name}.txt"))).unwrap();
    let labels = |text: &str| {
        Vec::from_iter(
            text.lines().flat_map(|line| line.split(' ').chain(["\n"])).map(String::from),
        )
    };
    edit_distance(&labels(read), &labels(&truth))
}

fn page(name: &str) -> GrayImage {
    image::open(common::fixture(&format!("pages/awkward/{name}.png"))).unwrap().into_luma8()
}

#[test]
fn two_inks_two_columns_and_odd_grids_are_read() {
    let sandbox = with_digits();
    for (name, options) in [
        ("faded-red", ""),
        ("two-columns", ""),
        ("dotted-grid", " --grid"),
        ("merged-cells", " --grid"),
    ] {
        let read = sandbox
            .succeeds(&format!("glyph read digits.ebl {AWKWARD}/{name}.png{options}"))
            .stdout;
        assert!(errors(&read, name) <= 2, "{name}:\n{read}");
    }
}

#[test]
fn a_turned_page_is_read_upright_and_its_boxes_stay_in_the_photo() {
    let (sandbox, mut photo) = (with_digits(), page("upside-down"));
    for _ in 0..4 {
        photo.save(sandbox.path("turned.png")).unwrap();
        assert!(
            errors(&sandbox.succeeds("glyph read digits.ebl turned.png").stdout, "upside-down")
                <= 2
        );
        for row in sandbox.succeeds("glyph read digits.ebl turned.png --csv").stdout.lines().skip(1)
        {
            let at = Vec::from_iter(
                row.split(',').skip(3).take(4).map(|cell| cell.parse::<u32>().unwrap()),
            );
            let ink = |rim: u32| {
                let part = image::imageops::crop_imm(
                    &photo,
                    at[0] - rim,
                    at[1] - rim,
                    at[2] + 2 * rim,
                    at[3] + 2 * rim,
                );
                part.to_image().iter().filter(|&&shade| shade < 100).count()
            };
            assert!(ink(0) > 40 && ink(0) == ink(5), "{row}");
        }
        photo = image::imageops::rotate90(&photo);
    }
}

#[test]
fn points_and_dashes_are_read_if_they_have_a_class_and_else_are_warned_of() {
    let (sandbox, read) = (with_digits(), format!("{AWKWARD}/decimal-points.png --format text"));
    assert!(
        sandbox
            .succeeds(&format!("glyph read digits.ebl {read}"))
            .stderr
            .contains("are of no class, and are left out: 18")
    );
    for (drawing, name) in [("point", "U+002E"), ("minus", "-")] {
        sandbox.write(
            &format!("signs/{name}.svg"),
            std::fs::read(common::fixture(&format!("pages/awkward/signs/{drawing}.svg"))).unwrap(),
        );
    }
    sandbox.succeeds(&format!("{DIGITS} --prototypes signs --out signs.ebl"));
    let outcome = sandbox.succeeds(&format!("glyph read signs.ebl {read}"));
    let shape = outcome.stdout.replace(|letter: char| letter.is_ascii_digit(), "0");
    assert_eq!(shape, "00.00 -0.0\n-00.0 0.00\n00.00 -0.0\n-00.0 0.00\n00.00 -0.0\n-00.0 0.00\n");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_region_limits_the_reading_and_keeps_the_photo_s_pixels() {
    let (sandbox, read) =
        (with_digits(), format!("glyph read digits.ebl {AWKWARD}/two-columns.png"));
    let boxes = |options: &str| {
        let rows = sandbox.succeeds(&format!("{read} --csv{options}")).stdout;
        Vec::from_iter(
            rows.lines()
                .skip(1)
                .map(|row| Vec::from_iter(row.split(',').skip(3).take(5)).join(",")),
        )
    };
    assert_eq!(boxes(" --region 600,40,9999,80"), boxes("")[30..35]);
    sandbox.fails(&format!("{read} --region 5000,0,10,10"), 1, &["holds no part of the image"]);
    sandbox.fails(&format!("{read} --region 1,2,3"), 2, &["four whole numbers"]);
}

#[test]
fn digits_that_touch_on_a_ruling_are_told_apart() {
    let (sandbox, mut wrong) = (with_digits(), 0);
    for (index, truth) in ["20483", "65902", "38746", "90525"].into_iter().enumerate() {
        let (mut word, mut left) =
            (GrayImage::from_fn(220, 64, |_, y| Luma([if y / 2 == 24 { 150 } else { 230 }])), 8);
        for digit in truth.chars() {
            let ink =
                image::open(common::fixture(&format!("digits/test/{digit}/0{index}.png"))).unwrap();
            let ink = ink.resize_exact(56, 56, image::imageops::CatmullRom).into_luma8();
            let inked = Vec::from_iter(
                ink.enumerate_pixels().filter(|pixel| pixel.2[0].abs_diff(ink[(0, 0)][0]) > 110),
            );
            let first = inked.iter().map(|pixel| pixel.0).min().unwrap();
            inked.iter().for_each(|&(x, y, _)| word[(left + x - first, y + 3)] = Luma([30]));
            left += inked.iter().map(|pixel| pixel.0).max().unwrap() - first;
        }
        word.save(sandbox.path("word.png")).unwrap();
        let read = sandbox.succeeds("glyph read digits.ebl word.png --format text").stdout;
        wrong += edit_distance(read.trim().as_bytes(), truth.as_bytes());
    }
    assert!(wrong <= 2, "{wrong}");
}

#[test]
fn a_class_that_is_rare_on_the_page_is_not_lost_to_a_common_one() {
    let (sandbox, mut photo) = (with_digits(), GrayImage::new(900, 420));
    for place in 0..60 {
        let (digit, index) = if place == 27 { (9, 1) } else { (4, place % 20) };
        let ink =
            image::open(common::fixture(&format!("digits/test/{digit}/{index:02}.png"))).unwrap();
        let ink = ink.resize_exact(56, 56, image::imageops::CatmullRom).into_luma8();
        if place == 0 {
            photo.fill(ink[(0, 0)][0]);
        }
        image::imageops::replace(&mut photo, &ink, 30 + place % 12 * 70, 30 + place / 12 * 72);
    }
    photo.save(sandbox.path("fours.png")).unwrap();
    let read = sandbox.succeeds("glyph read digits.ebl fours.png").stdout;
    assert_eq!(read.split_whitespace().nth(27), Some("9"), "{read}");
}

#[test]
fn labels_that_no_folder_could_hold_are_spelt_as_code_points_and_come_back() {
    let sandbox = Sandbox::new();
    sandbox.write("labels.txt", "a A . ../b con\n");
    sandbox.succeeds(&format!(
        "glyph cut {AWKWARD}/two-columns.png --region 0,40,500,80 --transcript labels.txt --out cut"
    ));
    let mut folders = Vec::from_iter(
        sandbox.path("cut").read_dir().unwrap().map(|entry| entry.unwrap().file_name()),
    );
    folders.sort();
    assert_eq!(
        folders,
        ["U+002E", "U+002E_U+002E_U+002F_U+0062", "U+0041", "U+0063_U+006F_U+006E", "a"]
    );
    sandbox.succeeds("glyph train cut --out cut.ebl");
    let read = sandbox
        .succeeds(&format!("glyph read cut.ebl {AWKWARD}/two-columns.png --region 0,40,500,80"));
    assert_eq!(read.stdout, "a A . ../b con\n");
}
