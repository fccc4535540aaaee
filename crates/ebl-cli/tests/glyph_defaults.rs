//! What the default glyph method withholds, refuses and keeps to itself.

mod common;

use common::{Sandbox, fixture};
use image::{GrayImage, imageops};

fn digit(digit: u8, index: u8) -> GrayImage {
    image::open(fixture(&format!("digits/test/{digit}/{index:02}.png"))).unwrap().into_luma8()
}

fn with_digit_model() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds(
        "glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes --out m.ebl",
    );
    sandbox
}

#[test]
fn foreign_glyphs_get_no_label_and_a_line_is_refused() {
    let (sandbox, sheet) =
        (with_digit_model(), image::open(fixture("omniglot/katakana.png")).unwrap());
    for row in 0..40 {
        sheet
            .crop_imm(0, 105 * row, 105, 105)
            .save(sandbox.path(format!("katakana/{row}.png")))
            .unwrap();
    }
    let withheld = |path: &str| {
        sandbox.succeeds(&format!("glyph predict m.ebl {path}")).stdout.matches(",,").count()
    };
    let counts = ["katakana", "fixtures/digits/idx/t10k-images-idx3-ubyte.gz"].map(withheld);
    assert!(counts[0] >= 20 && counts[1] < 10, "{counts:?}");

    let mut line = GrayImage::new(84, 28);
    (0..)
        .zip([4, 0, 7])
        .for_each(|(at, class)| imageops::replace(&mut line, &digit(class, 1), 28 * at, 0));
    line.save(sandbox.path("line.png")).unwrap();
    sandbox.fails("glyph predict m.ebl line.png", 1, &["3 glyphs", "`read`"]);
    sandbox.fails("glyph explain m.ebl line.png --out why.html", 1, &["`read`"]);
    GrayImage::from_fn(60, 60, |x, y| {
        [255 * u8::from(x.abs_diff(30).pow(2) + y.abs_diff(30).pow(2) < 400)].into()
    })
    .save(sandbox.path("blot.png"))
    .unwrap();
    assert_eq!(withheld("blot.png"), 1);
}

#[test]
fn an_idx_file_is_known_by_its_content_and_refused_if_it_is_transposed() {
    let sandbox = with_digit_model();
    let pixels = (0..100).flat_map(|at| digit(at % 10, at / 10).into_raw());
    sandbox.write(
        "images",
        Vec::from_iter(
            [0, 0, 8, 3, 0, 0, 0, 100, 0, 0, 0, 28, 0, 0, 0, 28].into_iter().chain(pixels),
        ),
    );
    assert_eq!(sandbox.succeeds("glyph predict m.ebl images").stdout.lines().count(), 101);
    sandbox.fails("glyph predict m.ebl images --transpose", 1, &["rows and columns swapped"]);
    sandbox.fails("glyph train --prototypes fixtures/digits/prototypes --unlabelled images --transpose --out n.ebl", 1, &["swapped"]);
}

#[test]
fn the_samples_lie_beside_the_model_which_needs_them_for_nothing_but_pictures() {
    let sandbox = with_digit_model();
    let glyph =
        ebl::glyph::Glyph::new(&image::open(fixture("digits/train/3/09.png")).unwrap()).unwrap();
    let holds = |name: &str| {
        sandbox.read(name).windows(400).any(|bytes| *bytes == glyph.image().as_raw()[600..1000])
    };
    assert!(holds("m.ebl.samples") && !holds("m.ebl"));
    sandbox.write("given.ebl", sandbox.read("m.ebl"));
    for model in ["m", "given"] {
        sandbox.succeeds(&format!("glyph update {model}.ebl --corrections fixtures/models/corrections-v2.json --out {model}-2.ebl"));
    }
    assert!(sandbox.read("m-2.ebl") == sandbox.read("given-2.ebl"));
    sandbox
        .succeeds("glyph train --prototypes fixtures/three-letters.ttf --classes L,T --out m.ebl");
    assert!(!sandbox.path("m.ebl.samples").exists());
}
