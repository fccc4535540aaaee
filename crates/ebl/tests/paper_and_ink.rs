//! Glyphs among boxes, borders, shadows and rulings, and paper with no glyph.

use std::sync::LazyLock;

use ebl::glyph::{Class, Glyph, Prototype, Recogniser, Trainer};
use ebl::io::glyph::{Options, read_dataset};
use image::imageops::{FilterType, invert, overlay};
use image::{DynamicImage, GrayAlphaImage, GrayImage, Luma, LumaA};

fn fixture(name: &str) -> std::path::PathBuf {
    format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR")).into()
}

static DIGITS: LazyLock<Recogniser> = LazyLock::new(|| {
    let options = Options::new().prototypes(fixture("digits/prototypes"));
    read_dataset(fixture("digits/train"), &options).unwrap().fit(&Trainer::new()).unwrap()
});

fn read(model: &Recogniser, image: impl Into<DynamicImage>) -> Option<String> {
    Some(model.predict(&[model.find(&image.into())?])[0].class_name().to_owned())
}

/// The share of the light that reaches a pixel, from its place and its distance to the nearest edge.
type Light = fn(u32, u32, u32) -> f32;

fn lit(image: &GrayImage, light: Light) -> GrayImage {
    let (width, height) = image.dimensions();
    GrayImage::from_fn(width, height, |x, y| {
        Luma([(f32::from(image[(x, y)][0])
            * light(x, y, x.min(y).min(width - 1 - x).min(height - 1 - y))) as u8])
    })
}

const CLUTTER: [(&str, Light); 7] = [
    ("a frame", |_, _, edge| if edge < 3 { 0.0 } else { 1.0 }),
    ("a box", |_, _, edge| if (6..9).contains(&edge) { 0.0 } else { 1.0 }),
    ("a border", |_, _, edge| if edge < 14 { 0.1 } else { 1.0 }),
    ("a dark side", |x, _, _| if x < 10 { 0.1 } else { 1.0 }),
    ("a shadow", |x, _, _| if x > 56 { 0.5 } else { 1.0 }),
    ("a shade", |x, _, _| 1.0 - x as f32 / 180.0),
    ("squares", |x, y, _| if x % 20 == 7 || y % 20 == 3 { 0.65 } else { 1.0 }),
];

fn paper() -> GrayImage {
    GrayImage::from_pixel(112, 112, Luma([255]))
}

#[test]
fn a_digit_reads_as_it_does_on_clean_paper() {
    let (model, mut changed) = (&*DIGITS, [0; CLUTTER.len()]);
    for index in 0..50 {
        let image =
            image::open(fixture(&format!("digits/test/{}/0{}.png", index % 10, index / 10)))
                .unwrap();
        let (mut digit, mut clean) =
            (image.resize(84, 84, FilterType::CatmullRom).into_luma8(), paper());
        if digit[(0, 0)][0] < 128 {
            invert(&mut digit);
        }
        overlay(&mut clean, &digit, 14, 14);
        let answer = read(model, clean.clone());
        for (changed, (_, light)) in changed.iter_mut().zip(CLUTTER) {
            *changed += usize::from(read(model, lit(&clean, light)) != answer);
        }
    }
    assert!(changed.iter().all(|&count| count <= 1), "{changed:?}");
}

#[test]
fn paper_without_a_glyph_is_blank() {
    let marks: [(&str, Light); 3] = [
        ("a speck", |x, y, _| if x / 5 == 9 && y / 5 == 9 { 0.0 } else { 1.0 }),
        ("a grey column", |x, _, _| if x == 0 { 0.5 } else { 1.0 }),
        ("a smudge", |x, y, _| {
            1.0 - 0.4 * (-((x.abs_diff(60).pow(2) + y.abs_diff(50).pow(2)) as f32) / 900.0).exp()
        }),
    ];
    let model = &*DIGITS;
    for (name, light) in marks.into_iter().chain(CLUTTER) {
        assert_eq!(read(model, lit(&paper(), light)), None, "{name}");
    }
}

#[test]
fn a_glyph_that_is_a_box_stays_whole() {
    let square =
        |low: f32, high: f32| vec![[low, low], [high, low], [high, high], [low, high], [low, low]];
    let person =
        || vec![vec![[56.0, 28.0], [52.0, 58.0], [30.0, 84.0]], vec![[54.0, 52.0], [84.0, 84.0]]];
    let shapes = [
        ("口", vec![square(16.0, 96.0)]),
        ("回", vec![square(16.0, 96.0), square(40.0, 72.0)]),
        ("人", person()),
        ("囚", [vec![square(16.0, 96.0)], person()].concat()),
    ];
    let classes = shapes.clone().map(|(name, strokes)| {
        Class::new(name).with_prototypes([Prototype::new(strokes).unwrap()])
    });
    let model = Trainer::new().fit(&classes).unwrap();
    for (name, strokes) in shapes {
        for width in [3.0, 8.0] {
            let drawn = DynamicImage::from(ebl_hough::draw(&strokes, 112, width));
            let start = 16 - width as u32 / 2;
            for image in [drawn.crop_imm(start, start, 113 - 2 * start, 113 - 2 * start), drawn] {
                assert_eq!(read(&model, image).as_deref(), Some(name), "a pen of {width}");
            }
        }
    }
}

#[test]
fn a_transparent_image_reads_as_it_looks() {
    let radius = |x: u32, y: u32| ((x as f32 - 50.0) / 25.0).hypot((y as f32 - 50.0) / 40.0);
    let ellipse = |inside: [u8; 2], line: u8| {
        GrayAlphaImage::from_fn(100, 100, |x, y| {
            LumaA(match radius(x, y) {
                ..0.8 => inside,
                ..1.0 => [line, 255],
                _ => [0, 0],
            })
        })
    };
    let opaque = GrayImage::from_fn(100, 100, |x, y| {
        Luma([255 * u8::from(!(0.8..1.0).contains(&radius(x, y)))])
    });
    let ring = Glyph::new(&opaque.into()).unwrap();
    for image in [ellipse([255, 255], 0), ellipse([0, 0], 0), ellipse([0, 0], 255)] {
        assert!(Glyph::new(&image.into()).unwrap() == ring);
    }
    assert!(Glyph::new(&GrayAlphaImage::new(40, 40).into()).is_none());
}

#[test]
fn a_crisp_bar_and_a_stroke_that_meets_the_edge_are_ink() {
    let model = &*DIGITS;
    let bars: [Light; 2] = [
        |x, y, _| f32::from(!((52..60).contains(&x) && (20..90).contains(&y))),
        |x, y, _| f32::from(!((54..58).contains(&x) && y > 15)),
    ];
    for bar in bars {
        assert_eq!(read(model, lit(&paper(), bar)).as_deref(), Some("1"));
    }
}
