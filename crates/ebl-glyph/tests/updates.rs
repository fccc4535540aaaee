//! Outliers, and what an update promises.

mod letters;

use ebl_glyph::{Class, Error, Glyph, Method, Prediction, Recogniser, Trainer};
use ebl_progress::UNOBSERVED;
use letters::{classes, mistakes, prototype, written};

fn update(model: &Recogniser, classes: &[Class], outliers: &[Glyph]) -> Result<Recogniser, Error> {
    Trainer::new().update(model, classes, outliers, UNOBSERVED)
}

fn outliers(model: &Recogniser, class: usize) -> usize {
    model.predict(&written(class, 5, 40)).iter().filter(|found| found.is_outlier()).count()
}

#[test]
fn an_outlier_is_known_once_its_class_is_added_to_a_saved_model() {
    let mut all = classes(&[(9, true); 4]);
    all.remove(2);
    let old = Trainer::new().fit(&all[..2]).unwrap();
    let old = Recogniser::from_bytes(&old.to_bytes().unwrap()).unwrap();
    assert!(outliers(&old, 3) >= 36 && outliers(&old, 0) + outliers(&old, 1) <= 12);

    let new = update(&old, &all[2..], &[]).unwrap();
    assert_eq!((new.classes(), new.samples()), (&["E", "F", "X"].map(String::from)[..], 27));
    assert!(new.predict(&written(3, 1, 20)).iter().all(|found| found.class_name() == "X"));
    assert!(outliers(&new, 3) <= 8);
    assert_eq!(Recogniser::from_bytes(&new.to_bytes().unwrap()).unwrap(), new);
    assert_eq!(update(&new, &all[2..], &[]).unwrap(), new, "it has seen these already");
}

#[test]
fn samples_or_a_prototype_teach_a_class_another_way_of_writing() {
    let old = Trainer::new().fit(&classes(&[(3, true), (3, false)])).unwrap();
    let as_f = |model: &Recogniser| {
        model.predict(&written(2, 5, 20)).iter().filter(|found| found.class == 1).count()
    };
    assert!(as_f(&old) <= 5);
    for more in [
        Class::new("F").with_samples(written(2, 0, 4)),
        Class::new("F").with_prototypes([prototype(2)]),
    ] {
        let new = update(&old, &[more], &[]).unwrap();
        assert!(as_f(&new) >= 18 && mistakes(&new) <= 2, "{} and {}", as_f(&new), mistakes(&new));
    }
}

#[test]
fn what_is_marked_as_no_glyph_becomes_less_known() {
    let old = Trainer::new().fit(&classes(&[(0, true); 2])).unwrap();
    let new = update(&old, &[], &written(2, 0, 6)).unwrap();
    let known = |model: &Recogniser| {
        let odds = |found: &Prediction| found.known.map(|known| (known / (1.0 - known)).ln());
        model.predict(&written(2, 5, 20)).iter().filter_map(odds).sum::<f64>() / 20.0
    };
    assert!(
        known(&new) < known(&old) - 3.0 && mistakes(&new) == 0,
        "{} from {}, with {} mistakes",
        known(&new),
        known(&old),
        mistakes(&new)
    );
}

#[test]
fn an_update_gives_the_answers_of_training_afresh() {
    let all = classes(&[(6, true), (6, false), (6, true)]);
    let parts = |range: std::ops::Range<usize>| {
        let part = |class: &Class| {
            Class::new(class.name())
                .with_samples(class.samples()[range.clone()].to_vec())
                .with_prototypes(class.prototypes().to_vec())
        };
        Vec::from_iter(all.iter().map(part))
    };
    let old = Trainer::new().fit(&parts(0..2)[..2]).unwrap();
    let updated =
        update(&Recogniser::from_bytes(&old.to_bytes().unwrap()).unwrap(), &parts(0..6), &[])
            .unwrap();
    let glyphs = Vec::from_iter((0..4).flat_map(|class| written(class, 1, 5)));
    for (updated, afresh) in
        updated.predict(&glyphs).iter().zip(Trainer::new().fit(&all).unwrap().predict(&glyphs))
    {
        assert!(
            (updated.probability() - afresh.probability()).abs() < 0.01
                && updated.class == afresh.class
        );
        assert!((updated.known.unwrap() - afresh.known.unwrap()).abs() < 1e-3);
    }
}

#[test]
fn threads_do_not_change_an_update() {
    let all = classes(&[(2, true); 3]);
    let old = Trainer::new().fit(&all[..2]).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| update(&old, &all[2..], &[]).unwrap())
    });
    assert!(one == three);
    assert_eq!(update(&old, &[Class::new("G")], &[]), Err(Error::EmptyClass("G".into())));
}

#[test]
fn the_paper_s_methods_know_no_outliers_and_are_not_updated() {
    let model = Trainer::new().method(Method::Svm).fit(&classes(&[(2, true); 2])).unwrap();
    assert_eq!(model.predict(&written(2, 0, 1))[0].known, None);
    assert_eq!(update(&model, &[], &[]), Err(Error::NotUpdatable(Method::Svm)));
}
