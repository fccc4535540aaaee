//! Unlabelled glyphs, and whole scripts.

mod letters;

use ebl_glyph::{Class, Error, Glyph, Method, Prototype, Recogniser, SelfTrained, Trainer};
use ebl_progress::UNOBSERVED;
use letters::{classes, mistakes, written};

fn learnt(unlabelled_set: &[Glyph]) -> SelfTrained {
    Trainer::new().fit_unlabelled(&classes(&[(0, true); 3]), unlabelled_set, UNOBSERVED).unwrap()
}

#[test]
fn an_unlabelled_set_of_unequal_absent_and_foreign_classes_is_sorted_on_any_number_of_threads() {
    let unlabelled_set = [written(0, 2, 60), written(1, 2, 6), written(3, 2, 15)].concat();
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| learnt(&unlabelled_set))
    });
    assert!(one == three);
    let [e, f, c] = &one.taken[..] else { panic!("there are three classes") };
    assert!(e.len() >= 50 && e.iter().all(|&glyph| glyph < 60), "{e:?}");
    assert!(f.len() >= 3 && f.iter().all(|glyph| (60..66).contains(glyph)), "{f:?}");
    assert!(c.is_empty() && mistakes(&one.recogniser) <= 1, "{c:?}");
}

#[test]
fn an_unlabelled_set_of_other_things_teaches_nothing() {
    let SelfTrained { recogniser, taken, .. } = learnt(&written(3, 2, 30));
    assert!(taken.concat().is_empty() && recogniser == learnt(&[]).recogniser);
    let paper = Trainer::new().method(Method::Svm).fit_unlabelled(
        &classes(&[(2, true); 2]),
        &[],
        UNOBSERVED,
    );
    assert_eq!(paper.unwrap_err(), Error::NeedsAuto(Method::Svm));
}

#[test]
fn a_trained_model_adapts() {
    let old = learnt(&[]).recogniser;
    let new = Trainer::new()
        .adapt(&old, &[written(0, 2, 10), written(2, 2, 10)].concat(), UNOBSERVED)
        .unwrap();
    assert!(
        new.taken[0].len() >= 5
            && new.taken[1].is_empty()
            && new.taken[2].iter().all(|&glyph| glyph >= 10)
    );
    assert!(new.recogniser != old && mistakes(&new.recogniser) <= 1);
}

#[test]
fn a_whole_script_is_small_and_can_be_saved_and_updated() {
    // A box with a bar for each bit of the class's number.
    let strokes = |class: usize| {
        let bar = |bit: usize| {
            let [x, y] = [10.0 + 24.0 * (bit % 2) as f32, 16.0 + 11.0 * (bit / 2) as f32];
            vec![[x, y], [x + 18.0, y]]
        };
        let frame = vec![[4.0, 60.0], [4.0, 4.0], [58.0, 4.0], [58.0, 60.0]];
        Vec::from_iter((0..8).filter(|bit| class >> bit & 1 == 1).map(bar).chain([frame]))
    };
    let class = |class: usize| {
        Class::new(class.to_string()).with_prototypes([Prototype::new(strokes(class)).unwrap()])
    };
    let bytes =
        Trainer::new().fit(&Vec::from_iter((96..255).map(class))).unwrap().to_bytes().unwrap();
    assert!(bytes.len() < 5_000_000, "{}", bytes.len());
    let model = Trainer::new()
        .update(&Recogniser::from_bytes(&bytes).unwrap(), &[class(255)], &[], UNOBSERVED)
        .unwrap();
    let glyphs = Vec::from_iter(
        (96..256)
            .map(|class| Glyph::new(&ebl_hough::draw(&strokes(class), 64, 3.0).into()).unwrap()),
    );
    let right = model
        .predict(&glyphs)
        .iter()
        .zip(0..)
        .filter(|(found, class)| found.class == *class)
        .count();
    assert!(right >= 140, "{right} of 160");
}
