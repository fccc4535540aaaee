//! Prototypes as drawing programs and data sets save them.

use ebl_glyph::Point;
use ebl_io::glyph::read_prototypes;

fn read(name: &str, text: &str) -> Result<(String, Vec<Vec<Point>>), String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let (class, drawn) = read_prototypes(folder.path(), None)
        .map_err(|error| error.to_string())?
        .pop_first()
        .unwrap();
    Ok((class, drawn[0].strokes().to_vec()))
}

fn svg(body: &str) -> Result<Vec<Vec<Point>>, String> {
    Ok(read(
        "a.svg",
        &format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">{body}</svg>"#
        ),
    )?
    .1)
}

#[test]
fn one_drawing_saved_in_many_ways_gives_the_same_strokes() {
    for body in [
        r#"<path d="M10 10V50H30"/>"#,
        r#"<polyline points="10,10 10,50 30,50" fill="none" stroke="red"/>"#,
        r#"<g transform="translate(10 10)"><g transform="scale(2)"><path d="m0 0l0 20h10" style="stroke:#000"/></g></g>"#,
        r#"<style>.a{fill:none;stroke:#000}</style><rect width="100" height="100" fill="white"/><path class="a" d="M10 10V50H30"/>"#,
        r#"<defs><path id="a" d="M0 0V40H20"/></defs><use href='#a' x="10" y="10"/><path d="M0 0H9" display="none"/>"#,
    ] {
        assert_eq!(svg(body).unwrap(), [[[10.0, 10.0], [10.0, 50.0], [30.0, 50.0]]], "{body}");
    }
    assert_eq!(
        read("a.SVG", "\u{feff}\r\n<svg><line x2='5' y2='0' stroke='red'/></svg>").unwrap().1,
        [[[0.0, 0.0], [5.0, 0.0]]]
    );
}

#[test]
fn circles_and_arcs_stay_round_and_a_filled_dot_is_a_dot() {
    for body in [r#"<circle cx="50" cy="50" r="20"/>"#, r#"<path d="M30 50a20 20 0 0 1 40 0"/>"#] {
        let stroke = &svg(body).unwrap()[0];
        assert!(
            stroke.len() > 12
                && stroke.iter().all(|[x, y]| ((x - 50.0).hypot(y - 50.0) - 20.0).abs() < 0.1)
        );
    }
    assert_eq!(
        svg(r#"<path d="M9 30V90" stroke="red"/><circle cx="9" cy="10" r="4"/>"#).unwrap()[1],
        [[9.0, 10.0]]
    );
}

#[test]
fn kanjivg_and_hanzi_writer_are_read_upright_under_their_character() {
    let kanji = r#"<?xml version="1.0"?><!DOCTYPE svg [<!ATTLIST g xmlns:kvg CDATA #FIXED "http://kanjivg.tagaini.net" kvg:element CDATA #IMPLIED>]>
        <svg xmlns="http://www.w3.org/2000/svg" width="109" height="109" viewBox="0 0 109 109">
        <g id="kvg:StrokePaths" style="fill:none;stroke:#000"><g kvg:element="一"><path kvg:type="㇐" d="M11,54l80,-4"/></g></g>
        <g id="kvg:StrokeNumbers"><text>1</text></g></svg>"#;
    assert_eq!(
        read("04e00.svg", kanji).unwrap(),
        ("一".into(), vec![vec![[11.0, 54.0], [91.0, 50.0]]])
    );
    assert_eq!(read("04e00.svg", "<svg><path d='M0 0H5'/></svg>").unwrap().0, "04e00");
    assert_eq!(
        read("一.json", "\u{feff}{\"medians\":\r\n[[[1,800],[9,700]]]}").unwrap().1,
        [[[1.0, -800.0], [9.0, -700.0]]]
    );
}

#[test]
fn what_is_no_drawing_is_refused_with_the_cause() {
    assert!(svg(r#"<path d="M0 0H9V9z" fill="black"/>"#).unwrap_err().contains("no centre lines"));
    assert!(svg("").unwrap_err().contains("no strokes"));
    assert!(
        svg(&["<g>".repeat(100_000), "</g>".repeat(100_000)].concat())
            .unwrap_err()
            .contains("limit of 200 levels")
    );
    assert!(read("a.json", "{}").unwrap_err().contains("medians"));
    assert!(read("a.json", &format!("{{\"medians\":{}", "[".repeat(100_000))).is_err());
}
