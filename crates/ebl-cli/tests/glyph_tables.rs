//! `ebl glyph read` on tables and PDFs, and the formats of archives.

mod common;

use common::Sandbox;
use common::writing::{Paper, pdf, pdf_with};

const ROWS: [[&str; 3]; 8] = [
    ["1", "20.4", "3651"],
    ["2", "35.0", ""],
    ["3", "46.2", "720"],
    ["4", "", "4063"],
    ["5", "50.3", "2"],
    ["6", "63.5", "5304"],
    ["7", "24.6", "36"],
    ["10", "42.0", "6210"],
];
const EDGES: [u32; 4] = [40, 170, 360, 570];

fn with_model() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, sign) in [("U+002E", "point"), ("U+002D", "minus")] {
        let drawing =
            std::fs::read(common::fixture(&format!("pages/awkward/signs/{sign}.svg"))).unwrap();
        sandbox.write(&format!("signs/{name}.svg"), drawing);
    }
    sandbox.succeeds("glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes --prototypes signs --out m.ebl");
    sandbox
}

/// With a rule under every so many rows, if any.
fn table(rows: &[[&str; 3]], has_column_rules: bool, rows_in_a_box: Option<usize>) -> Paper {
    let (mut paper, top) = (Paper::new(620, 760), |row: usize| 120 + 64 * row as u32);
    for (row, cells) in rows.iter().enumerate() {
        cells
            .iter()
            .zip(EDGES)
            .for_each(|(text, edge)| paper.write(text, edge + 24, top(row) + 10));
    }
    EDGES
        .iter()
        .filter(|_| has_column_rules)
        .for_each(|&edge| paper.fill([edge, top(0), 2, top(rows.len()) - top(0)]));
    rows_in_a_box
        .into_iter()
        .flat_map(|step| (0..=rows.len()).step_by(step))
        .for_each(|row| paper.fill([EDGES[0], top(row), EDGES[3] - EDGES[0], 2]));
    paper
}

fn csv(rows: &[[&str; 3]]) -> String {
    rows.iter().map(|row| row.join(",") + "\n").collect()
}

fn read(sandbox: &Sandbox, paper: &Paper, options: &str) -> common::Outcome {
    paper.image.save(sandbox.path("table.png")).unwrap();
    sandbox.succeeds(&format!("glyph read m.ebl table.png --format table {options}"))
}

#[test]
fn a_table_gives_its_cells_however_it_is_ruled() {
    let sandbox = with_model();
    for (has_column_rules, rows_in_a_box) in
        [(false, None), (true, None), (false, Some(1)), (true, Some(1)), (true, Some(4))]
    {
        assert_eq!(
            read(&sandbox, &table(&ROWS, has_column_rules, rows_in_a_box), "").stdout,
            csv(&ROWS),
            "{has_column_rules} {rows_in_a_box:?}"
        );
    }
    sandbox.fails("glyph read m.ebl table.png --grid", 1, &["several glyphs", "as a table"]);
    assert_eq!(
        sandbox.succeeds("glyph read m.ebl table.png --grid --format table").stdout,
        csv(&ROWS)
    );

    let mut rows = ROWS;
    rows[2] = [""; 3];
    assert_eq!(read(&sandbox, &table(&rows, true, Some(1)), "").stdout, csv(&rows));
}

#[test]
fn a_title_is_left_out_and_a_merged_cell_stands_in_its_first_column() {
    let (sandbox, mut rows) = (with_model(), ROWS);
    rows[3] = ["4", "2345602345602", ""];
    let mut paper = table(&rows, false, None);
    paper.write("23456023456023", 60, 20);
    let outcome = read(&sandbox, &paper, "");
    assert_eq!(outcome.stdout, csv(&rows));
    assert!(outcome.stderr.contains("left out: 1"), "{}", outcome.stderr);
}

#[test]
fn a_column_restores_a_point_that_left_a_gap_and_invents_none() {
    let (sandbox, mut rows) = (with_model(), ROWS);
    (rows[2][1], rows[5][1]) = ("46 2", "635");
    let outcome = read(&sandbox, &table(&rows, true, None), "--doubtful doubts.csv");
    rows[2][1] = "46.2";
    assert_eq!(outcome.stdout, csv(&rows));
    let doubts = String::from_utf8(sandbox.read("doubts.csv")).unwrap();
    assert!(
        doubts.starts_with("file,row,column,text,probability,")
            && doubts.contains("table.png,3,2,46.2,0."),
        "{doubts}"
    );
    sandbox.fails("glyph read m.ebl table.png --doubtful doubts.csv", 2, &["--format table"]);
    sandbox.fails(
        "glyph read m.ebl lost.png --format table --doubtful doubts.csv",
        1,
        &["lost.png"],
    );
    assert_eq!(sandbox.read("doubts.csv"), doubts.as_bytes());
}

#[test]
fn a_minus_or_a_point_stays_though_no_other_cell_of_its_column_has_one() {
    let (sandbox, mut rows) = (with_model(), ROWS);
    rows.iter_mut().for_each(|row| row[1] = "204");
    (rows[2][1], rows[5][1], rows[6][2]) = ("-204", "2.04", "-36");
    assert_eq!(read(&sandbox, &table(&rows, true, None), "").stdout, csv(&rows));

    sandbox.succeeds(
        "glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes --out m.ebl",
    );
    rows[5][1] = "204";
    let warnings = read(&sandbox, &table(&rows, true, None), "--doubtful doubts.csv").stderr;
    assert!(warnings.contains("are of no class"), "{warnings}");
    assert!(String::from_utf8(sandbox.read("doubts.csv")).unwrap().contains("table.png,3,2,204,"));
}

#[test]
fn a_table_of_few_rows_on_a_large_page_is_parted_by_its_short_rules() {
    let (sandbox, mut paper) = (with_model(), Paper::new(1700, 2300));
    image::imageops::replace(&mut paper.image, &table(&ROWS[..3], true, Some(1)).image, 500, 500);
    assert_eq!(read(&sandbox, &paper, "").stdout, csv(&ROWS[..3]));
}

#[test]
fn a_total_after_a_blank_row_belongs_to_an_unruled_table() {
    let (sandbox, mut rows) = (with_model(), ROWS);
    (rows[6], rows[7]) = ([""; 3], ["", "", "6210"]);
    assert_eq!(read(&sandbox, &table(&rows, false, None), "").stdout, csv(&rows[..6]) + ",,6210\n");
}

#[test]
fn a_column_that_is_blank_on_one_page_moves_no_other() {
    let (sandbox, rows) = (with_model(), ROWS.map(|[_, second, third]| ["", second, third]));
    sandbox.write(
        "two.pdf",
        pdf(&[&table(&rows, false, None).image, &table(&ROWS, false, None).image]),
    );
    let outcome = sandbox.succeeds("glyph read m.ebl two.pdf --format table");
    assert_eq!(
        outcome.stdout.replace("two.pdf#1,", "").replace("two.pdf#2,", ""),
        csv(&rows) + &csv(&ROWS)
    );
    assert!(outcome.stderr.contains("the 3 columns of the others: two.pdf#1"));
}

#[test]
fn among_digits_a_letter_that_looks_like_one_is_a_digit() {
    let (sandbox, rows) = (
        with_model(),
        [
            ["20", "4063", "305"],
            ["35", "5204", "720"],
            ["46", "6230", "560"],
            ["50", "2046", "403"],
        ],
    );
    for (name, digit) in [("U+004F", 0), ("x", 8)] {
        for copy in 0..3 {
            let sample =
                std::fs::read(common::fixture(&format!("digits/train/{digit}/0{copy}.png")))
                    .unwrap();
            sandbox.write(&format!("letters/{name}/{copy}.png"), sample);
        }
    }
    sandbox.succeeds("glyph update m.ebl letters --out new.ebl");
    sandbox.write("m.ebl", sandbox.read("new.ebl"));
    assert_eq!(read(&sandbox, &table(&rows, true, None), "").stdout, csv(&rows));
    assert!(sandbox.succeeds("glyph read m.ebl table.png").stdout.contains('O'));
}

#[test]
fn a_pdf_gives_its_scans_pixel_for_pixel_and_names_its_pages() {
    let (sandbox, first, second) =
        (with_model(), table(&ROWS, true, None), table(&ROWS[2..], false, None));
    let file = pdf(&[&first.image, &second.image]);
    sandbox.write("scans/forms.PDF", &file);
    let pages = ebl::io::glyph::Images::pages(&[sandbox.path("scans")], |error| panic!("{error}"));
    assert!(pages.len() == 2 && pages.image(1).unwrap().into_luma8() == second.image);

    let named = |page: u8, rows| {
        String::from_iter(csv(rows).lines().map(|row| format!("scans/forms.PDF#{page},{row}\n")))
    };
    assert_eq!(
        sandbox.succeeds("glyph read m.ebl scans --format table").stdout,
        named(1, &ROWS) + &named(2, &ROWS[2..])
    );
    sandbox.succeeds("glyph cut scans/forms.PDF --out cuts");
    assert!(sandbox.path("cuts/forms-p2-01-01.png").exists());

    // Type that shows is not drawn as coarsely as the picture behind it, unless it is only a stamp.
    for (letters, width) in [(7, 620), (300, 620 * 300 / 144)] {
        sandbox.write(
            "typeset.pdf",
            pdf_with(&[&first.image], &format!("({}) Tj", "7".repeat(letters))),
        );
        let pages = ebl::io::glyph::Images::pages(&[sandbox.path("typeset.pdf")], |error| {
            panic!("{error}")
        });
        assert!(pages.image(0).unwrap().width().abs_diff(width) <= 1);
    }

    sandbox.write("text.pdf", "no PDF");
    sandbox.fails("glyph read m.ebl text.pdf", 1, &["text.pdf", "damaged"]);
    let at = file.windows(22).position(|keys| keys == b"/Width 620 /Height 760").unwrap();
    sandbox.write(
        "huge.pdf",
        [&file[..at], b"/Width 99999/Height 99999 /ColorSpace /DeviceGray", &file[at + 46..]]
            .concat(),
    );
    sandbox.fails("glyph read m.ebl huge.pdf", 1, &["huge.pdf#1", "past the limit"]);
}

#[test]
fn the_formats_of_archives_keep_labels_text_and_a_corrected_file_stays() {
    let (sandbox, paper) = (with_model(), table(&ROWS, false, None));
    sandbox.write("two.pdf", pdf(&[&paper.image; 2]));
    sandbox.succeeds("glyph update m.ebl --rename 7=<b>&\" --out odd.ebl");
    for (format, word) in [("hocr", "class=\"ocrx_word\""), ("alto", "<String ")] {
        let text =
            sandbox.succeeds(&format!("glyph read odd.ebl two.pdf --format {format}")).stdout;
        assert!(text.contains("&lt;b&gt;&amp;&quot;") && !text.contains("<b>"));
        assert_eq!(text.matches(word).count(), 2 * 22, "{format}");
    }
    sandbox.fails("glyph read m.ebl two.pdf --format page", 2, &["one page", "--out"]);
    sandbox.succeeds("glyph read m.ebl two.pdf --format page --out xml");
    let corrected =
        String::from_utf8(sandbox.read("xml/two-p2.page.xml")).unwrap().replace("3651", "3657");
    sandbox.write("xml/two-p2.page.xml", &corrected);
    assert!(
        sandbox
            .succeeds("glyph read m.ebl two.pdf --format page --out xml")
            .stderr
            .contains("two-p2.page.xml is your own work")
    );
    assert_eq!(sandbox.read("xml/two-p2.page.xml"), corrected.as_bytes());
}

#[test]
fn a_rule_that_has_faded_from_a_real_table_still_parts_two_columns() {
    let read = with_model()
        .succeeds("glyph read m.ebl fixtures/forms/barometer.jpg --format table")
        .stdout;
    let truth = std::fs::read_to_string(common::fixture("forms/barometer.csv")).unwrap();
    let [read, truth] = [&read, &truth].map(|text| Vec::from_iter(text.split([',', '\n'])));
    assert_eq!(read.len(), truth.len());
    assert!(read.iter().zip(truth).filter(|(read, truth)| read != &truth).count() <= 2, "{read:?}");
}

#[test]
fn the_last_rows_stay_though_they_fill_few_columns() {
    let (sandbox, mut paper) = (with_model(), Paper::new(1200, 760));
    image::imageops::replace(&mut paper.image, &table(&ROWS, false, None).image, 0, 0);
    let mut rows = Vec::from_iter(csv(&ROWS).lines().map(String::from));
    for (row, text) in (0..).zip(&mut rows) {
        for column in 0..4 {
            let number = if row < 6 { "52" } else { "" };
            paper.write(number, 600 + 140 * column, 130 + 64 * row);
            *text += &format!(",{number}");
        }
    }
    paper.write("2", 64, 642);
    paper.write("36", 194, 642);
    assert_eq!(read(&sandbox, &paper, "").stdout, rows.join("\n") + "\n2,36,,,,,\n");
}
