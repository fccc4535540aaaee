//! Sun, Wang and DeJong, "Feature Kernel Functions", steps 1 and 2, on random pairs of combs: a stem with
//! bars at its top, middle and bottom, and the same without one bar.

use ebl_glyph::{Contrast, Glyph, Point, Prototype, Shape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Strokes = Vec<Vec<Point>>;
/// The index of the stem, after those of the bars.
const STEM: usize = 3;

/// The whole comb, the other, and the index of the bar that it lacks.
fn combs() -> impl Strategy<Value = (Strokes, Strokes, usize)> {
    let shape = ([40.0..48.0_f32, 40.0..48.0, 40.0..48.0], 28.0..36.0_f32);
    (shape, 0..3_usize, any::<[bool; 2]>()).prop_map(|((ends, middle), bar, [mirrors, turns])| {
        let bars =
            [10.0, middle, 54.0].into_iter().zip(ends).map(|(y, end)| vec![[18.0, y], [end, y]]);
        let mut whole = Vec::from_iter(bars.chain([vec![[18.0, 10.0], [18.0, 54.0]]]));
        for point in whole.iter_mut().flatten() {
            let x = if mirrors { 64.0 - point[0] } else { point[0] };
            *point = if turns { [point[1], x] } else { [x, point[1]] };
        }
        let mut other = whole.clone();
        other.remove(bar);
        (whole, other, bar)
    })
}

fn contrast(first: &Strokes, second: &Strokes) -> Contrast {
    let [first, second] = [first, second].map(|strokes| [Prototype::new(strokes.clone()).unwrap()]);
    Contrast::new(&first, &second).unwrap()
}

fn written(strokes: &Strokes, random: &mut impl Rng) -> Vec<Glyph> {
    let glyph = |_| {
        let mut strokes = strokes.clone();
        strokes.iter_mut().flatten().flatten().for_each(|at| *at += random.random_range(-2.5..2.5));
        Glyph::new(&ebl_hough::draw(&strokes, 64, random.random_range(2.5..5.0)).into()).unwrap()
    };
    (0..10).map(glyph).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None,  ..Default::default() })]

    /// Step 1. Without an outer bar, the other comb is also the whole one squeezed and without its middle
    /// bar, so the explanation may count that one as missing.
    #[test]
    fn a_stroke_that_one_class_lacks_is_a_feature_and_so_is_its_joint((whole, other, bar) in combs()) {
        let contrast = contrast(&whole, &other);
        let shape_of = |segments: &[usize]| contrast.features().iter().find(|feature| feature.side == 0 && feature.segments == segments).map(|feature| feature.shape);
        prop_assert_eq!(shape_of(&[bar]).or(shape_of(&[1])), Some(Shape::Stroke));
        if shape_of(&[bar]).is_some() {
            prop_assert_eq!(shape_of(&[bar, STEM]), Some(if bar == 1 { Shape::Tee } else { Shape::Corner }));
        }
        prop_assert_eq!(shape_of(&[STEM]), None);
    }

    /// Step 1.
    #[test]
    fn the_features_do_not_depend_on_the_order_of_the_classes((whole, other, _) in combs()) {
        let of = |contrast: Contrast, side| Vec::from_iter(contrast.features().iter().filter(|feature| feature.side == side).map(|feature| (feature.segments.clone(), feature.shape)));
        prop_assert_eq!(of(contrast(&whole, &other), 0), of(contrast(&other, &whole), 1));
    }

    /// Step 2.
    #[test]
    fn a_stroke_s_evidence_set_covers_it_and_lies_nearer_to_it_than_to_the_other_bars((whole, other, _) in combs(), seed: u64) {
        let (contrast, random) = (contrast(&whole, &other), &mut ChaCha8Rng::seed_from_u64(seed));
        let sets = contrast.evidence_sets([&written(&whole, random), &written(&other, random)]);
        let feature = contrast.features().iter().position(|feature| feature.side == 0 && feature.shape == Shape::Stroke).unwrap();
        let bar = contrast.features()[feature].segments[0];
        let (set, segments) = (&sets[feature][0], contrast.prototypes()[0][0].segments());
        let [x, y] = contrast.features()[feature].place.map(|at| at.round() as u32);
        prop_assert!(set.contains(&(40 * y + x)));
        let distance = |bar: usize| set.iter().map(|pixel| segments[bar].distance([pixel % 40, pixel / 40].map(|at| at as f32))).sum::<f32>();
        prop_assert!((0..3).all(|other| other == bar || distance(bar) < 0.6 * distance(other)));
    }
}
