//! Generated photos with their masks, for `fixtures/scenes` and for timing.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A label's name, its colour in masks, its usual colour in photos, and how grainy it is.
type Label = (&'static str, [u8; 3], [f32; 3], f32);

const SKY: Label = ("sky", [0x87, 0xce, 0xeb], [150.0, 190.0, 235.0], 1.0);
const WATER: Label = ("water", [0x00, 0x40, 0xff], [45.0, 105.0, 150.0], 5.0);
const SAND: Label = ("sand", [0xff, 0xd7, 0x00], [215.0, 190.0, 135.0], 9.0);
const BOAT: Label = ("boat", [0xff, 0x00, 0x00], [190.0, 65.0, 50.0], 3.0);
const BUILDING: Label = ("building", [0xa0, 0x20, 0xf0], [165.0, 135.0, 115.0], 4.0);
const GRASS: Label = ("grass", [0x7c, 0xfc, 0x00], [105.0, 160.0, 60.0], 12.0);
const TREE: Label = ("tree", [0x00, 0x64, 0x00], [45.0, 95.0, 45.0], 24.0);
const ROAD: Label = ("road", [0x80, 0x80, 0x80], [105.0, 105.0, 110.0], 6.0);
const LABELS: [Label; 8] = [SKY, WATER, SAND, BOAT, BUILDING, GRASS, TREE, ROAD];

/// Each scene's labels, from the back to the front.
const SCENES: [(&str, &[Label]); 4] = [
    ("beach", &[SKY, WATER, SAND]),
    ("harbour", &[SKY, BUILDING, WATER, BOAT]),
    ("meadow", &[SKY, GRASS, TREE]),
    ("street", &[SKY, BUILDING, ROAD, TREE]),
];

/// Writes `train/`, `test/`, `knowledge.toml`, and `masks/` with the masks of all test photos and
/// of each scene's first training photo. `scribbles/` has a few dashes of each of the latter.
pub(crate) fn write(folder: &Path, size: (u32, u32), training: usize, test: usize) -> Result<()> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let file = |place: &str, name: String| {
        fs::create_dir_all(folder.join(place)).map(|()| folder.join(place).join(name))
    };
    for (scene, labels) in SCENES {
        for number in 0..training + test {
            let (photo, mask) = draw(labels, size, &mut rng);
            let (part, stem) =
                (if number < training { "train" } else { "test" }, format!("{scene}-{number:02}"));
            let out = File::create(file(&format!("{part}/{scene}"), format!("{stem}.jpg"))?)?;
            photo.write_with_encoder(JpegEncoder::new_with_quality(
                std::io::BufWriter::new(out),
                70,
            ))?;
            if number == 0 || number >= training {
                mask.save(file("masks", format!("{stem}.png"))?)?;
            }
            if number == 0 {
                scribbles(&mask).save(file("scribbles", format!("{stem}.png"))?)?;
            }
        }
    }
    let label = |(name, [red, green, blue], ..): Label| {
        format!("{name} = \"#{red:02x}{green:02x}{blue:02x}\"\n")
    };
    let scene = |(name, labels): (&str, &[Label])| {
        format!("{name} = {:?}\n", labels.iter().map(|label| label.0).collect::<Vec<_>>())
    };
    let text = format!(
        "[labels]\n{}\n[scenes]\n{}",
        LABELS.map(label).concat(),
        SCENES.map(scene).concat()
    );
    Ok(fs::write(folder.join("knowledge.toml"), text)?)
}

fn draw(
    labels: &[Label],
    (width, height): (u32, u32),
    rng: &mut ChaCha8Rng,
) -> (RgbImage, RgbImage) {
    let (mut photo, mut mask) = (RgbImage::new(width, height), RgbImage::new(width, height));
    let (horizon, light) = (rng.random_range(0.42..0.6), rng.random_range(0.8..1.15));
    for &(name, code, colour, grain) in labels {
        let colour = colour.map(|level| light * level + rng.random_range(-14.0..14.0));
        let [a, b, c]: [f32; 3] = rng.random();
        for (column, row, pixel) in photo.enumerate_pixels_mut() {
            let (x, y) = (column as f32 / width as f32, row as f32 / height as f32);
            if let Some(shade) = shade(name, [x, y], horizon, [a, b, c]) {
                let noise = grain * rng.random_range(-1.0..1.0);
                *pixel = Rgb(colour.map(|level| (level + shade + noise) as u8));
                mask[(column, row)] = Rgb(code);
            }
        }
    }
    (photo, mask)
}

/// How much lighter than usual a label is at a point, if its shape covers that point.
fn shade(label: &str, [x, y]: [f32; 2], horizon: f32, [a, b, c]: [f32; 3]) -> Option<f32> {
    let (across, middle) = (x - 0.25 - 0.5 * a, horizon + 0.22 + 0.08 * b);
    let (covers, shade) = match label {
        "sky" => (true, 50.0 * y + 8.0 * (9.0 * x + 6.0 * a).sin()),
        "water" => (y > horizon, 10.0 * (130.0 * y + 2.0 * (20.0 * x).sin()).sin()),
        "sand" => (y > middle + 0.05 * (5.0 * x + 6.0 * c).sin(), 0.0),
        "boat" => (
            (y - middle).abs() < 0.09 && across.abs() < 0.2 + 0.05 * c - 0.6 * (y - middle),
            -150.0 * (y - middle),
        ),
        "building" => {
            let roof = 0.12 + 0.2 * (((4.0 * x + a).floor() + b) * 0.618).fract();
            (
                y > horizon - roof,
                if (16.0 * x).fract() < 0.45 && (14.0 * y).fract() < 0.5 { -55.0 } else { 0.0 },
            )
        }
        "tree" => {
            let crown = across.hypot(0.75 * (y - horizon + 0.12))
                < 0.17 + 0.06 * b + 0.015 * (40.0 * (x + y)).sin();
            (
                crown || (across.abs() < 0.018 && (horizon..middle).contains(&y)),
                12.0 * (50.0 * x).sin() * (45.0 * y).sin(),
            )
        }
        _ => (y > horizon + 0.06 * (c - 0.5) * x, -30.0 * (y - horizon)),
    };
    covers.then_some(shade)
}

/// A few level dashes on black, each well inside one label.
fn scribbles(mask: &RgbImage) -> RgbImage {
    let (width, height) = mask.dimensions();
    RgbImage::from_fn(width, height, |x, y| {
        let near = |dx: i32, dy: i32| {
            mask.get_pixel_checked(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
        };
        let is_inside =
            [(-5, -5), (5, -5), (-5, 5), (5, 5)].iter().all(|&(dx, dy)| near(dx, dy) == near(0, 0));
        let is_dash =
            y % (height / 6) / 2 == height / 24 && (width / 4..3 * width / 4).contains(&x);
        if is_inside && is_dash { mask[(x, y)] } else { Rgb([0; 3]) }
    })
}
