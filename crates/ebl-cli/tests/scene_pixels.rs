//! `ebl scene` on things that are smaller than a region.

mod common;

use common::{Sandbox, fixture};
use image::{GrayImage, ImageBuffer, Luma};

const NUCLEI: &str = "--knowledge fixtures/nuclei/knowledge.toml";

fn grey(name: &str) -> GrayImage {
    image::open(fixture(&format!("nuclei/{name}.png"))).unwrap().into_luma8()
}

fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!(
        "scene train fixtures/nuclei/train {NUCLEI} --masks fixtures/nuclei/scribbles --out n.ebl"
    ));
    sandbox
}

#[test]
fn nuclei_are_outlined_and_counted_and_an_empty_well_stays_empty() {
    let sandbox = trained();
    let scores =
        sandbox.json("scene eval n.ebl fixtures/nuclei/test --masks fixtures/nuclei/masks --json");
    assert!(scores["mean_iou"].as_f64() > Some(0.8), "{scores}");
    let mut seed = 1_u32;
    let mut noise = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 29) as u8
    };
    GrayImage::from_fn(400, 300, |_, _| Luma([9 + noise()]))
        .save(sandbox.path("empty.png"))
        .unwrap();
    sandbox.succeeds("scene predict n.ebl fixtures/nuclei/test/0ea22171.png empty.png --out out --objects things.csv --probabilities");
    let things = String::from_utf8(sandbox.read("things.csv")).unwrap();
    assert!(things.starts_with("file,label,object,area,x,y,width,height\n"));
    assert!(
        things.contains("empty.png,medium,1,120000,199.5,149.5,400,300")
            && !things.contains("empty.png,nucleus")
    );
    let truth = ebl::scene::Mask::from_fn(696, 520, {
        let mask = grey("masks/0ea22171");
        move |x, y| Some(mask[(x, y)][0].into())
    });
    let (found, all) = (
        things.matches(",nucleus,").count(),
        truth.objects().iter().filter(|thing| thing.label == 1).count(),
    );
    assert!(100 * found.abs_diff(all) <= 15 * all, "{found} of {all}");
    let [medium, nucleus] = ["medium", "nucleus"].map(|label| {
        image::open(sandbox.path(format!("out/0ea22171.{label}.probability.png")))
            .unwrap()
            .into_luma8()
    });
    assert!(
        medium
            .iter()
            .zip(nucleus.iter())
            .all(|(a, b)| (u32::from(*a) + u32::from(*b)).abs_diff(255) <= 1)
    );
    sandbox.write("notes.csv", "mine");
    sandbox.fails("scene predict n.ebl empty.png --out out --objects notes.csv", 1, &["notes.csv"]);
}

#[test]
fn a_mosaic_gets_the_labels_of_its_parts() {
    let (sandbox, part) = (trained(), grey("test/0ea22171"));
    GrayImage::from_fn(3 * 696, 2 * 520, |x, y| part[(x % 696, y % 520)])
        .save(sandbox.path("mosaic.png"))
        .unwrap();
    sandbox.succeeds("scene predict n.ebl mosaic.png fixtures/nuclei/test/0ea22171.png --out out");
    let [mosaic, alone] = ["mosaic", "0ea22171"]
        .map(|name| image::open(sandbox.path(format!("out/{name}.png"))).unwrap().into_luma8());
    let differing = mosaic
        .enumerate_pixels()
        .filter(|&(x, y, label)| *label != alone[(x % 696, y % 520)])
        .count();
    assert!(50 * differing < mosaic.len(), "{differing}");
}

#[test]
fn a_dim_range_of_16_bits_is_learnt_with_masks_that_are_tiffs() {
    let sandbox = Sandbox::new();
    for (folder, name) in [
        ("train", "07fb37aa"),
        ("scribbles", "07fb37aa"),
        ("test", "0ea22171"),
        ("masks", "0ea22171"),
    ] {
        let (levels, offset) =
            (grey(&format!("{folder}/{name}")), if folder.starts_with('t') { 30_000 } else { 0 });
        let deep =
            ImageBuffer::from_fn(696, 520, |x, y| Luma([offset + u16::from(levels[(x, y)][0])]));
        deep.save(sandbox.path(format!("{folder}/{name}.tif"))).unwrap();
    }
    sandbox.succeeds(&format!("scene train train {NUCLEI} --masks scribbles --out deep.ebl"));
    assert!(
        sandbox.json("scene eval deep.ebl test --masks masks --json")["mean_iou"].as_f64()
            > Some(0.8)
    );
    sandbox.fails("scene predict deep.ebl fixtures/nuclei/test --out out", 1, &["has 8 bits"]);
    sandbox.succeeds(
        "scene predict deep.ebl fixtures/tiffs/geotiff.tif fixtures/tiffs/pages.tif --out out",
    );
    assert!(
        ["geotiff.tif", "pages-0001.png", "pages-0002.png"]
            .iter()
            .all(|name| sandbox.path(format!("out/{name}")).is_file())
    );
}

#[test]
fn scribbles_in_one_corner_teach_looks_and_not_places() {
    let sandbox = Sandbox::new();
    let is_cell = |x: u32, y: u32, rows: u32| {
        y < 100 * rows && (x % 100).abs_diff(50).pow(2) + (y % 100).abs_diff(50).pow(2) < 25 * 25
    };
    sandbox.write("knowledge.toml", "[labels]\ncell = 1\nground = 2\n");
    for folder in ["wells", "masks"] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
    }
    for rows in 1..=3 {
        let shade = |x: u32, y: u32| if is_cell(x, y, rows) { 200 } else { 40 } + (x * x * 7 + y * y * 13 + x * y) as u8 % 17;
        GrayImage::from_fn(600, 400, |x, y| Luma([shade(x, y)]))
            .save(sandbox.path(format!("wells/{rows}.png")))
            .unwrap();
    }
    let stroke = |x: u32, y: u32| match (x, y) {
        (35..65, 48..53) | (148..153, 135..165) => 1,
        (10..300, 98..103) | (98..103, 10..200) => 2,
        _ => 0,
    };
    GrayImage::from_fn(600, 400, |x, y| Luma([stroke(x, y)]))
        .save(sandbox.path("masks/3.png"))
        .unwrap();
    sandbox.succeeds("scene train wells --knowledge knowledge.toml --masks masks --out m.ebl");
    sandbox.succeeds("scene predict m.ebl wells/1.png --out out --areas areas.csv");
    let areas = String::from_utf8(sandbox.read("areas.csv")).unwrap();
    let share =
        areas.lines().find_map(|row| row.strip_prefix("wells/1.png,cell,")?.parse::<f64>().ok());
    assert!((0.03..0.07).contains(&share.unwrap()), "{areas}");
}
