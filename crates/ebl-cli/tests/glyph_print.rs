//! Print that is read by a model of another font alone, with letters, digits and signs.

mod common;

use common::Sandbox;
use common::writing::pdf_with;
use image::{DynamicImage, GrayImage, Luma};

fn with_model() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds("glyph train --prototypes fixtures/print/sans.ttf --classes-from fixtures/print/characters.txt --out m.ebl");
    sandbox
}

/// The cells between the bars, in Helvetica of 11 points at 300 pixels an inch. Rows are 100 pixels apart, from a baseline at 150, and columns 400.
fn typeset(sandbox: &Sandbox, rows: &[&str]) -> GrayImage {
    let mut text = String::from("/F 11 Tf ");
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells.split('|')) {
            text += &format!("1 0 0 1 {} {} Tm ({cell}) Tj ", 24 + 96 * column, 264 - 24 * row);
        }
    }
    sandbox.write("page.pdf", pdf_with(&[&GrayImage::from_pixel(864, 600, Luma([255]))], &text));
    let pages =
        ebl::io::glyph::Images::pages(&[sandbox.path("page.pdf")], |error| panic!("{error}"));
    pages.image(0).unwrap().into_luma8()
}

fn read(sandbox: &Sandbox, page: impl Into<DynamicImage>, format: &str) -> String {
    page.into().save(sandbox.path("page.png")).unwrap();
    sandbox.succeeds(&format!("glyph read m.ebl page.png --format {format}")).stdout
}

fn cells(table: &str) -> Vec<String> {
    let rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes()).into_records();
    rows.map(|row| Vec::from_iter(&row.unwrap()).join("|")).collect()
}

const PROSE: [&str; 5] = [
    "The harbour opened in 1908, and by 1921 it had seen 4,310 ships.",
    "Most came from Oslo or Boston, with coal, oil and wool on board.",
    "Some were lost in storms, and others on the sandbank to the north.",
    "Each load paid a toll of 10.50, which rose to 18.75 in later years.",
    "The last clerk kept the books until the port was closed in 1960.",
];

const ROWS: [&str; 9] = [
    "Boston|59,338|72.5|B52",
    "Oslo|35,906|83.1|X7A",
    "Lille|50,379|-6.2|4KE",
    "Toledo|40,643|67.6|R2D",
    "Bilbao|79,573|19.4|9H3",
    "Seoul|15,362|60.3|A6F",
    "Dublin|92,102|30.7|T47",
    "Omaha|88,127|-27.1|3M9",
    "Total|83,111|57.1|E5N",
];

#[test]
fn a_word_tells_its_letters_from_digits_also_in_small_print() {
    let sandbox = with_model();
    let page = typeset(&sandbox, &PROSE);
    assert_eq!(Vec::from_iter(read(&sandbox, page.clone(), "text").lines()), PROSE);
    let small = image::imageops::resize(
        &page,
        page.width() * 9 / 20,
        page.height() * 9 / 20,
        image::imageops::Triangle,
    );
    assert_eq!(Vec::from_iter(read(&sandbox, small, "text").lines()), PROSE);
}

#[test]
fn a_table_keeps_its_commas_points_and_codes_however_it_is_underlined() {
    let sandbox = with_model();
    let mut page = typeset(&sandbox, &ROWS);
    assert_eq!(cells(&read(&sandbox, page.clone(), "table")), ROWS);

    // One through the tail of a comma, one just below a number, one above the sum and two below it.
    for top in [352, 556, 885, 966, 974] {
        let rule = GrayImage::from_pixel(180, 3, Luma([0]));
        image::imageops::replace(&mut page, &rule, 480, top);
    }
    assert_eq!(cells(&read(&sandbox, page, "table")), ROWS);
}

#[test]
fn a_1_is_also_a_plain_stroke_unless_another_class_is() {
    let sandbox = Sandbox::new();
    for (classes, prototypes) in [("1,7", " 5 prototypes"), ("1,7,l", " 4 prototypes")] {
        let said = sandbox
            .succeeds(&format!(
                "glyph train --prototypes fixtures/print/sans.ttf --classes {classes} --out m.ebl"
            ))
            .stderr;
        assert!(said.contains(prototypes), "{said}");
    }
}
