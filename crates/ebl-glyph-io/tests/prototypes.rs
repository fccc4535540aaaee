//! Prototypes as drawing programs and data sets save them.

use ebl_glyph::Point;
use ebl_glyph_io::read_prototypes;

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
        r#"<path d="M10 10V50H30" fill="none" style="stroke: light-dark(rgb(0, 0, 0), rgb(255, 255, 255));"/>"#,
        r#"<g fill="none" stroke="red"><path d="M10 10V50H30"/><g opacity="0"><path d="M0 0H9"/></g><path d="M0 5H9" stroke="transparent"/><path d="M0 7H9" stroke-opacity="0"/></g>"#,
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
    for body in [
        r#"<circle cx="50" cy="50" r="20" fill="none" stroke="red"/>"#,
        r#"<path d="M30 50a20 20 0 0 1 40 0"/>"#,
    ] {
        let stroke = &svg(body).unwrap()[0];
        assert!(
            stroke.len() > 12
                && stroke.iter().all(|[x, y]| ((x - 50.0).hypot(y - 50.0) - 20.0).abs() < 0.1)
        );
    }
    let dots =
        svg(r#"<path d="M9 30V90" stroke="red"/><path d="M5 6h8v8h-8zM25 6h8v8h-8z"/>"#).unwrap();
    assert_eq!(Vec::from_iter(dots.iter().map(Vec::len)), [2, 1, 1]);
    assert!(gap(&dots, [9.0, 10.0]) < 0.5 && gap(&dots, [29.0, 10.0]) < 0.5);
}

/// The distance from a place to the nearest stroke.
fn gap(strokes: &[Vec<Point>], [x, y]: Point) -> f32 {
    let between = |[a, b]: [Point; 2]| {
        (0..=100_u8).map(move |step| {
            [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * f32::from(step) / 100.0)
        })
    };
    let points = strokes
        .iter()
        .flat_map(|stroke| stroke.array_windows().copied().flat_map(between).chain([stroke[0]]));
    points.map(|point| (point[0] - x).hypot(point[1] - y)).fold(f32::INFINITY, f32::min)
}

#[test]
fn what_is_filled_is_traced_and_what_is_clipped_is_gone() {
    let tee = svg(r#"<path d="M20 15H80V27H56V85H44V27H20Z"/>"#).unwrap();
    assert!(
        [[30.0, 21.0], [70.0, 21.0], [50.0, 60.0]].iter().all(|&middle| gap(&tee, middle) < 1.5)
    );
    assert!(gap(&tee, [44.0, 60.0]) > 4.0);

    let disc = svg(r#"<circle cx="50" cy="50" r="20"/>"#).unwrap();
    assert!(disc.concat().iter().all(|[x, y]| ((x - 50.0).hypot(y - 50.0) - 20.0).abs() < 0.3));

    let arrow =
        svg(r#"<path d="M10 50H70" stroke="black"/><path d="M70 38L92 50L70 62Z"/>"#).unwrap();
    assert!(gap(&arrow, [90.0, 50.0]) < 2.0 && gap(&arrow, [71.0, 39.0]) < 2.0);

    let clipped = svg(r#"<clipPath id="c"><rect width="50" height="100"/></clipPath><path d="M10 10V50H90" fill="none" stroke="red" clip-path="url(#c)"/>"#).unwrap();
    assert!(gap(&clipped, [45.0, 50.0]) < 0.5 && gap(&clipped, [60.0, 50.0]) > 8.0);
}

#[test]
fn kanjivg_and_hanzi_writer_are_read_upright_under_their_character() {
    let kanji = r#"<?xml version="1.0"?><!DOCTYPE svg [<!ATTLIST g xmlns:kvg CDATA #FIXED "http://kanjivg.tagaini.net" kvg:element CDATA #IMPLIED>]>
        <svg xmlns="http://www.w3.org/2000/svg" width="109" height="109" viewBox="0 0 109 109">
        <g id="kvg:StrokePaths" style="fill:none;stroke:#000"><g kvg:element="一"><path kvg:type="㇐" d="M11,54l80,-4"/></g></g>
        <g id="kvg:StrokeNumbers"><text>1</text></g></svg>"#;
    assert_eq!(
        read("04e00.svg", kanji).unwrap(),
        (
            "一".into(),
            vec![
                [[11.0, 54.0], [91.0, 50.0_f32]]
                    .map(|point| point.map(|at| at * (100.0 / 109.0)))
                    .to_vec()
            ]
        )
    );
    assert_eq!(read("04e00.svg", "<svg><path d='M0 0H5'/></svg>").unwrap().0, "04e00");
    assert_eq!(
        read("一.json", "\u{feff}{\"medians\":\r\n[[[1,800],[9,700]]]}").unwrap().1,
        [[[1.0, -800.0], [9.0, -700.0]]]
    );
}

#[test]
fn what_is_no_drawing_is_refused_with_the_cause() {
    assert!(svg("<text>A</text>").unwrap_err().contains("text"));
    assert!(svg("").unwrap_err().contains("no strokes"));
    assert!(
        svg(&["<g>".repeat(100_000), "</g>".repeat(100_000)].concat())
            .unwrap_err()
            .contains("limit of 200 levels")
    );
    assert!(read("a.json", "{}").unwrap_err().contains("medians"));
    assert!(read("a.json", &format!("{{\"medians\":{}", "[".repeat(100_000))).is_err());
}
