//! What explanations promise.

use ebl_hough::{Error, Explainer, Ink, Point, Prototype, Rectangle, draw, find_strokes};
use proptest::prelude::*;

/// A character of five straight strokes, 40 pixels wide, about the origin.
const STROKES: [[Point; 2]; 5] = [
    [[-16.0, -18.0], [16.0, -18.0]],
    [[-20.0, -2.0], [20.0, -2.0]],
    [[0.0, -18.0], [0.0, 20.0]],
    [[-7.0, 7.0], [-19.0, 19.0]],
    [[7.0, 7.0], [19.0, 19.0]],
];

fn prototype() -> Prototype {
    Prototype::new(STROKES.map(Vec::from)).unwrap()
}

/// The strokes, turned, shifted together and one by one, and a pen's width.
fn written() -> impl Strategy<Value = (Vec<Vec<Point>>, f32)> {
    let nudges = prop::array::uniform5(prop::array::uniform2(-1.5..1.5_f32));
    (-0.17..0.17_f32, prop::array::uniform2(32.0..48.0_f32), nudges, 1.5..5.0_f32).prop_map(
        |(turn, centre, nudges, width)| {
            let (sin, cos) = turn.sin_cos();
            let moved = |(stroke, [dx, dy]): (&[Point; 2], Point)| {
                stroke
                    .map(|[x, y]| {
                        [centre[0] + dx + cos * x - sin * y, centre[1] + dy + sin * x + cos * y]
                    })
                    .to_vec()
            };
            (STROKES.iter().zip(nudges).map(moved).collect(), width)
        },
    )
}

fn apart(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Whether the rectangle lies along the stroke and covers most of it.
fn realises(rectangle: &Rectangle, stroke: &[Point]) -> bool {
    let middle = [0, 1].map(|axis| 0.5 * (stroke[0][axis] + stroke[1][axis]));
    rectangle.distance(middle) < 2.0 && stroke.iter().all(|&end| rectangle.distance(end) < 6.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    /// Sun, Wang and DeJong, "Feature Kernel Functions", step 2: explaining an image.
    #[test]
    fn shifted_turned_and_thickened_strokes_are_found_again((strokes, width) in written()) {
        let (prototype, ink) = (prototype(), Ink::new(&draw(&strokes, 80, width)));
        for (found, stroke) in prototype.explain(&ink).rectangles().iter().zip(&strokes) {
            prop_assert!(found.is_some_and(|found| realises(&found, stroke)), "{found:?} for {stroke:?}");
        }
    }

    /// Sun, Wang and DeJong, "Feature Kernel Functions", step 2, by the Hough transform.
    #[test]
    fn extracted_strokes_explain_what_is_there_and_miss_what_is_not((mut strokes, width) in written()) {
        strokes.pop();
        let (prototype, ink) = (prototype(), Ink::new(&draw(&strokes, 80, width)));
        let explanation = prototype.explain_by(Explainer::Hough, &ink);
        prop_assert_eq!(explanation.missing_strokes(), [4]);
        for (found, stroke) in explanation.rectangles().iter().zip(&strokes[..3]) {
            let middle = [0, 1].map(|axis| 0.5 * (stroke[0][axis] + stroke[1][axis]));
            prop_assert!(found.is_some_and(|found| found.distance(middle) < 2.0), "{found:?} for {stroke:?}");
        }
    }

    #[test]
    fn each_stroke_gets_its_own_pixels((strokes, width) in written()) {
        let (prototype, ink) = (prototype(), Ink::new(&draw(&strokes, 80, width)));
        for (pixels, stroke) in prototype.explain(&ink).pixels().iter().zip(&strokes) {
            let alone = draw(std::slice::from_ref(stroke), 80, width).into_raw();
            let shared = pixels.iter().filter(|&&pixel| alone[pixel] > 0).count() as f32;
            prop_assert!(shared > 0.7 * pixels.len() as f32);
            prop_assert!(shared > 0.7 * alone.iter().filter(|&&value| value > 0).count() as f32);
        }
    }

    #[test]
    fn a_stroke_that_is_left_out_has_the_least_support((mut strokes, width) in written(), left_out in 3..5_usize) {
        strokes.remove(left_out);
        let (prototype, ink) = (prototype(), Ink::new(&draw(&strokes, 80, width)));
        let support = prototype.explain(&ink).support();
        prop_assert!(support.iter().all(|&other| other >= support[left_out]), "{support:?}");
    }

    #[test]
    fn the_map_to_the_prototype_takes_each_stroke_home((strokes, width) in written()) {
        let (prototype, ink) = (prototype(), Ink::new(&draw(&strokes, 80, width)));
        for (home, end) in prototype.explain(&ink).to_prototype(&strokes.concat()).iter().zip(STROKES.concat()) {
            prop_assert!(apart(*home, end) < 4.5, "{home:?} for {end:?}");
        }
    }

    #[test]
    fn straight_strokes_are_found_without_a_prototype((strokes, width) in written()) {
        let found = find_strokes(&draw(&strokes, 80, width), 9.0);
        for stroke in &strokes[..3] {
            prop_assert!(found.iter().any(|found| realises(found, stroke)), "{stroke:?} in {found:?}");
        }
    }

    #[test]
    fn a_traced_drawing_is_drawn_the_same((strokes, width) in written()) {
        let traced = Prototype::trace(&draw(&strokes, 80, width)).unwrap();
        for (lines, others) in [(traced.strokes(), &strokes[..]), (&strokes, traced.strokes())] {
            let (thin, thick) = (draw(lines, 80, 1.0), draw(others, 80, 9.0));
            prop_assert!(thin.iter().zip(thick.iter()).all(|(thin, thick)| *thin < 128 || *thick > 0));
        }
    }
}

#[test]
fn a_blank_image_has_every_stroke_missing() {
    for side in [0, 1, 20] {
        let blank = draw(&[], side, 1.0);
        assert_eq!(prototype().explain(&Ink::new(&blank)).missing_strokes(), [0, 1, 2, 3, 4]);
        assert_eq!(find_strokes(&blank, 5.0), []);
        assert_eq!(Prototype::trace(&blank), Err(Error::Empty));
    }
}

#[test]
fn bad_drawings_are_errors() {
    assert_eq!(Prototype::new([vec![]]), Err(Error::Empty));
    assert_eq!(Prototype::new([vec![[0.0, 0.0], [f32::NAN, 1.0]]]), Err(Error::Coordinate));
    assert_eq!(Prototype::new(vec![STROKES[0].to_vec(); 201]), Err(Error::TooManyStrokes(201)));
}

#[test]
fn a_printed_one_loses_its_foot_and_its_flag_and_a_t_keeps_its_arms() {
    let traced = |strokes: &[Vec<[f32; 2]>]| {
        Prototype::trace_without_serifs(&ebl_hough::draw(strokes, 128, 9.0))
    };
    let one = traced(&[
        vec![[42.0, 22.0], [64.0, 14.0], [64.0, 114.0]],
        vec![[38.0, 114.0], [90.0, 114.0]],
    ])
    .unwrap();
    assert!(
        one.strokes().len() == 1
            && one.strokes()[0].iter().all(|point| (point[0] - 64.0).abs() < 8.0),
        "{one:?}"
    );
    assert_eq!(
        traced(&[vec![[64.0, 14.0], [64.0, 114.0]], vec![[20.0, 14.0], [108.0, 14.0]]]),
        None
    );
}
